import { METERS } from '../../../pricing/meters.ts';
import { daysBetween, firstDayOf, lastDayOf, type Month, monthOf } from '../../model/calendar.ts';
import { groupBy } from '../../model/collections.ts';
import { oneByOne } from '../claims.ts';
import { comparedAs } from '../match/compare.ts';
import { MONTH_EDGE } from '../topics.ts';
import { callers, inputSize, isSettled, type VolumeRule, type VolumeVariance } from './variance.ts';

const MIN_DAYS = 10;
const MOST_DAYS = 0.8;

/**
 * A row spans two months, or the first UTC hours of the month are missing exactly: Google's invoice month
 * starts at midnight Pacific, so an extract of one invoice lacks them.
 */
export const onAnotherInvoice: VolumeRule = oneByOne(({ scope: { day }, left, comparison }, { bill }) => {
  const claim = { cause: 'timing', topic: MONTH_EDGE, quantities: left } as const;
  if (bill.periods.straddlesMonths(day)) return { ...claim, proven: false };
  if (day !== firstDayOf(monthOf(day))) return undefined;
  const rest = { ...left };
  for (const { line } of comparison.group.ours.filter((item) => item.line.billingDay < day)) {
    for (const meter of METERS) rest[comparedAs(meter, bill)] += line.quantities[meter];
  }
  return isSettled({ left: rest }) && { ...claim, proven: true };
});

/**
 * Busy traffic has calls in flight at every midnight. Each day then loses some calls and gains the day
 * before's, so the variances alternate in sign and their running total stays level.
 */
function staysLevel(variances: VolumeVariance[], month: Month): boolean {
  if (variances.length < MIN_DAYS) return false;
  const sizes = variances.map(({ left }) => inputSize(left));
  const days = variances.map(({ scope }) => scope.day);
  const span = daysBetween(days[0] ?? '', days.at(-1) ?? '').length;
  const isDaily = new Set(days).size === days.length && days.length >= MOST_DAYS * span;
  if (!isDaily || !(days.includes(firstDayOf(month)) || days.includes(lastDayOf(month)))) return false;
  const turns = sizes.filter((size, at) => size * (sizes[at - 1] ?? 0) < 0).length;
  const totals = [0];
  for (const size of sizes) totals.push((totals.at(-1) ?? 0) + size);
  const isLevel = Math.max(...totals) - Math.min(...totals) <= 1.5 * Math.max(...sizes.map(Math.abs));
  return isLevel && 3 * turns >= variances.length;
}

/** Where the bill's month begins and ends some hours before the UTC month, up to a day's calls are on another bill. */
export const inAnotherZone: VolumeRule = oneByOne(
  ({ scope: { day }, left, logged }, { bill: { periods } }) => {
    if (!periods.beginsEarly(day)) return undefined;
    const isSlight =
      Math.abs(inputSize(left)) * daysBetween(day, periods.endOf(day)).length <= inputSize(logged);
    return isSlight && { cause: 'timing', topic: MONTH_EDGE, proven: false, quantities: left };
  },
);

export function inFlight(variances: VolumeVariance[], month: Month): VolumeVariance[] {
  const whole = variances.filter(({ mayBePending }) => !mayBePending);
  return [...groupBy(whole, ({ team }) => team).values()].filter((own) => staysLevel(own, month)).flat();
}

export const inFlightAtMidnight: VolumeRule = (variances, { bill }) =>
  inFlight(variances, bill.month).map((of) => {
    const payers = callers(of, ({ line }) => line.calls);
    return { of, cause: 'timing', proven: false, payers, quantities: of.left };
  });
