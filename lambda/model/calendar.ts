import { remembered } from '../../pricing/remembered.ts';
/** A UTC day, `2026-09-04`. Days and months sort as text. */
export type Day = string;
/** `2026-09`. */
export type Month = string;

export const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;

/** Sorts after every day, so it stands for a missing `to`, as '' does for a missing `from`. */
export const NO_END: Day = '~';

const dayNumbered = remembered((days: number) => new Date(days * DAY_MS).toISOString().slice(0, 10));

export function dayOf(timeMs: number): Day {
  return dayNumbered(Math.floor(timeMs / DAY_MS));
}

const minuteNumbered = remembered((minutes: number) =>
  new Date(minutes * MINUTE_MS).toISOString().slice(0, -7),
);

/** As `toISOString` has it. That takes a microsecond, and calls come in order of time. */
export function isoTime(timeMs: number): string {
  const minutes = Math.floor(timeMs / MINUTE_MS);
  const digits = String(Math.floor(timeMs - minutes * MINUTE_MS)).padStart(5, '0');
  return `${minuteNumbered(minutes)}${digits.slice(0, 2)}.${digits.slice(2)}Z`;
}

export const startMs: (day: Day) => number = remembered((day) => Date.parse(day));

/** Stands for the time of a call of which only the day is known. */
export function noonMs(day: Day): number {
  return startMs(day) + DAY_MS / 2;
}

/** 1 from one day to the next, and negative when `to` is the earlier. */
export function daysApart(from: Day, to: Day): number {
  return (startMs(to) - startMs(from)) / DAY_MS;
}

export function addDays(day: Day, days: number): Day {
  return dayOf(startMs(day) + days * DAY_MS);
}

/** Sunday is 0. */
export function weekdayOf(day: Day): number {
  return new Date(startMs(day)).getUTCDay();
}

/** A month's rows share one text. */
export const monthOf: (day: Day) => Month = remembered((day) => day.slice(0, 7));

export function addMonths(month: Month, months: number): Month {
  const date = new Date(month);
  return monthOf(dayOf(date.setUTCMonth(date.getUTCMonth() + months)));
}

export function firstDayOf(month: Month): Day {
  return `${month}-01`;
}

export function lastDayOf(month: Month): Day {
  return addDays(firstDayOf(addMonths(month, 1)), -1);
}

/** Both ends included. */
export function daysBetween(first: Day, last: Day): Day[] {
  const days: Day[] = [];
  for (let day = first; day <= last; day = addDays(day, 1)) days.push(day);
  return days;
}

export function daysOf(month: Month): Day[] {
  return daysBetween(firstDayOf(month), lastDayOf(month));
}
