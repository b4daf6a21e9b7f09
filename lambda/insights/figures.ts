import { METERS, type Meter, type Quantities, TOKEN_CLASS } from '../../pricing/meters.ts';
import type { Usd } from '../../pricing/money.ts';
import type { RateCard, Usage } from '../../pricing/types.ts';

/** To four decimals; 0 when there is no whole. */
export function ratio(part: number, whole: number): number {
  return whole === 0 ? 0 : Math.round((part / whole) * 10_000) / 10_000;
}

export const READ_METERS = METERS.filter((meter) => TOKEN_CLASS[meter] === 'cache_read');
export const OUTPUT_METERS = METERS.filter((meter) => TOKEN_CLASS[meter] === 'output');

// The next two run for every call that states a cost, so they name their meters where `tokenCounts` loops over all.

export function readTokens(used: Quantities): number {
  return used.cache_read + used.cache_read_audio + used.cache_read_image;
}

export function writtenTokens(used: Quantities): number {
  return used.cache_write + used.cache_write_1h + used.cache_write_12h;
}

export function isIncomplete({ status }: Pick<Usage, 'status'>): boolean {
  return status === 'incomplete' || status === 'failed';
}

/** How much more one meter's rate is than another's; 0 when the card lacks either. */
export function rateGap({ rates }: RateCard, dearer: Meter, cheaper: Meter): Usd {
  const [high, low] = [rates[dearer], rates[cheaper]];
  return high === undefined || low === undefined ? 0n : high - low;
}
