import { tzOffset } from '@date-fns/tz/tzOffset';
import type { Zone } from '../../pricing/provider-records.ts';
import { remembered } from '../../pricing/remembered.ts';
import {
  addDays,
  DAY_MS,
  type Day,
  dayOf,
  firstDayOf,
  lastDayOf,
  MINUTE_MS,
  type Month,
  monthOf,
  startMs,
} from './calendar.ts';

export const HOUR_MS = 3_600_000;

function dayPeriodsIn(zone: Zone): (day: Day) => Period {
  const midnightMs = (day: Day): number => {
    const utcMs = startMs(day);
    if (zone === 'UTC') return utcMs;
    // At 07:00 UTC it is midnight or an hour before in the Pacific, and the clocks change later, at two.
    return utcMs - tzOffset(zone, new Date(utcMs + 7 * HOUR_MS)) * MINUTE_MS;
  };
  return remembered((day) => ({ fromMs: midnightMs(day), toMs: midnightMs(addDays(day, 1)) }));
}

const DAY_PERIODS = { UTC: dayPeriodsIn('UTC'), 'America/Los_Angeles': dayPeriodsIn('America/Los_Angeles') };

/** Both days included. */
export function periodOfDays(firstDay: Day, lastDay: Day, zone: Zone): Period {
  const first = DAY_PERIODS[zone](firstDay);
  return lastDay === firstDay ? first : widened(first, DAY_PERIODS[zone](lastDay));
}

export function periodOfMonth(month: Month, zone: Zone): Period {
  return periodOfDays(firstDayOf(month), lastDayOf(month), zone);
}

export function dayIn(zone: Zone, timeMs: number): Day {
  const day = dayOf(timeMs);
  return zone !== 'UTC' && timeMs < DAY_PERIODS[zone](day).fromMs ? dayIn('UTC', timeMs - DAY_MS) : day;
}

/** The whole UTC days that a period touches. */
export function wholeDays({ fromMs, toMs }: Period): Period {
  return { fromMs: Math.floor(fromMs / DAY_MS) * DAY_MS, toMs: Math.ceil(toMs / DAY_MS) * DAY_MS };
}

export function widened(period: Period | undefined, more: Period): Period {
  if (period === undefined) return more;
  if (contains(period, more)) return period;
  return { fromMs: Math.min(period.fromMs, more.fromMs), toMs: Math.max(period.toMs, more.toMs) };
}

export function contains(outer: Period, inner: Period): boolean {
  return outer.fromMs <= inner.fromMs && inner.toMs <= outer.toMs;
}

/** Whether the periods, taken together, leave no part of `whole` out. */
export function fills(periods: Period[], whole: Period): boolean {
  let reachedMs = whole.fromMs;
  for (const { fromMs, toMs } of periods.toSorted((a, b) => a.fromMs - b.fromMs)) {
    if (fromMs <= reachedMs) reachedMs = Math.max(reachedMs, toMs);
  }
  return reachedMs >= whole.toMs;
}

export function later(a: Period | undefined, b: Period): Period {
  return a !== undefined && (a.toMs - b.toMs || a.fromMs - b.fromMs) >= 0 ? a : b;
}

export function overlaps(a: Period, b: Period): boolean {
  return a.fromMs < b.toMs && b.fromMs < a.toMs;
}

/** Usage that was reported too late for its own month's invoice, or a correction to it. */
export function isLate(period: Period, invoiceMonth: Month | undefined): boolean {
  return invoiceMonth !== undefined && invoiceMonth > monthOf(dayIn('UTC', period.fromMs));
}

/** The UTC day that holds a time. */
export function dayAround(timeMs: number): Period {
  return wholeDays({ fromMs: timeMs, toMs: timeMs + 1 });
}

/** From `fromMs` up to, but not including, `toMs`. */
export interface Period {
  fromMs: number;
  toMs: number;
}

export type { Zone };
