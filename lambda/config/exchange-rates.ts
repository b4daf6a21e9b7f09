import * as z from 'zod';
import { parseUsd } from '../../pricing/money.ts';
import type { Day } from '../model/calendar.ts';
import { day, decimal, IN_ORDER, isInOrder, isOn } from './fields.ts';

export const exchangeRate = z
  .strictObject({
    currency: z
      .string()
      .regex(/^[A-Za-z]{3}$/, 'expected a three-letter code such as EUR')
      .toUpperCase(),
    from: day.optional(),
    to: day.optional().describe('The last day on which the rate holds.'),
    usd: decimal
      .refine((rate) => (parseUsd(rate) ?? 1n) > 0n, 'expected a rate above zero')
      .describe('Dollars for one unit of the currency.'),
  })
  .refine(isInOrder, IN_ORDER)
  .describe('Converts a bill in another currency that gives no rate of its own.');

export type ExchangeRate = z.output<typeof exchangeRate>;

/** Of the rates that hold on a day, the one that began last; of those, the one listed last. */
export function rateOn(rates: ExchangeRate[], currency: string, onDay: Day): ExchangeRate | undefined {
  let latest: ExchangeRate | undefined;
  for (const rate of rates) {
    if (rate.currency === currency && isOn(rate, onDay) && (rate.from ?? '') >= (latest?.from ?? ''))
      latest = rate;
  }
  return latest;
}
