import { type Meter, TOKEN_CLASS } from '../../../pricing/meters.ts';
import { abs, CENT, divide, formatUsd, type Usd } from '../../../pricing/money.ts';
import { type Day, monthOf } from '../../model/calendar.ts';
import { groupBy } from '../../model/collections.ts';
import { exactDollars, plural, smallDollars } from '../../model/format.ts';
import { dayOfMonth, longDayName } from '../../model/wording.ts';
import { type Difference, totalOf } from '../difference.ts';
import type { Problem } from './types.ts';

const MAX_NAMED = 3;

/** Without its sign. */
export function money(amount: Usd): string {
  return smallDollars(abs(amount));
}

export function dateRange(from: Day, to: Day): string {
  if (from === to) return `on ${longDayName(from)}`;
  return `from ${monthOf(from) === monthOf(to) ? dayOfMonth(from) : longDayName(from)} to ${longDayName(to)}`;
}

/** Sorted days, which may have breaks. */
export function someDays(days: Day[]): string {
  const [first = '', last = ''] = [days[0], days.at(-1)];
  const isUnbroken = dayOfMonth(last) - dayOfMonth(first) + 1 === days.length;
  return isUnbroken ? dateRange(first, last) : `on ${days.length} days ${dateRange(first, last)}`;
}

/** `a`, `a and b`, `a, b and c`, or `7 models`. */
export function listed(names: string[], noun: string): string {
  if (names.length > MAX_NAMED) return plural(names.length, noun);
  return names.length > 1 ? `${names.slice(0, -1).join(', ')} and ${names.at(-1)}` : names.join('');
}

/** Per million tokens, or per unit of any other meter. */
export function quotedRate(rate: Usd, meter: Meter): string {
  const quoted = TOKEN_CLASS[meter] ? rate * 1_000_000n : rate;
  const step = CENT / 10n ** 7n;
  return formatUsd(divide(quoted, step) * step);
}

/** The rate change that cost most: ` (output at $15 a million tokens, not $10)`. */
export function describeRates({ differences }: Problem): string {
  const weightOf = (own: Difference[]): Usd => abs(totalOf(own));
  const byRate = [...groupBy(differences, ({ meter, expectedRate }) => `${meter} ${expectedRate}`).values()];
  const [largest] = byRate.reduce((best, own) => (weightOf(own) > weightOf(best) ? own : best));
  const { meter, expectedRate, impliedRates } = largest ?? {};
  const charged = impliedRates?.[0]?.rate;
  if (!meter || !TOKEN_CLASS[meter] || expectedRate === undefined || charged === undefined) return '';
  const [now, before] = [quotedRate(charged, meter), quotedRate(expectedRate, meter)];
  return ` (${meter.replaceAll('_', ' ')} at ${exactDollars(now)} a million tokens, not ${exactDollars(before)})`;
}
