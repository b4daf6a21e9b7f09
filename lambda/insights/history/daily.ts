import { CENT, DOLLAR, formatCents, type Usd } from '../../../pricing/money.ts';
import type { Day } from '../../model/calendar.ts';

/** Daily series are whole nanodollars, which a number holds exactly up to $9 million a day. */
export const NANOS_PER_DOLLAR = 1e9;
const NANO: Usd = DOLLAR / BigInt(NANOS_PER_DOLLAR);

const NANO_UNITS = Number(NANO);

export function nanosOf(amount: Usd): number {
  return Math.round(Number(amount) / NANO_UNITS);
}

export function fromNanos(nanos: number): Usd {
  return BigInt(Math.round(nanos)) * NANO;
}

/** An estimate is given in cents. */
export function estimateOf(nanos: number): string {
  return formatCents(BigInt(Math.round(nanos / nanosOf(CENT))) * CENT);
}

/** A day's position in its month's series. */
export function indexOf(day: Day): number {
  return Number(day.slice(8)) - 1;
}

export function zeros(length: number): number[] {
  return new Array<number>(length).fill(0);
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function addAt(series: number[], at: number, value: number): void {
  series[at] = (series[at] ?? 0) + value;
}

export function addSeries(total: number[], more: number[], times = 1, from = 0): void {
  for (let at = 0; at < more.length; at++) addAt(total, from + at, times * (more[at] ?? 0));
}

/** The lower of the middle two, where there are two. 0 for no values. */
export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[(values.length - 1) >> 1] ?? 0;
}

/** Weekdays count from Sunday, as `Date` does. */
export function isWeekend(weekday: number): boolean {
  return weekday % 7 === 0 || weekday % 7 === 6;
}
