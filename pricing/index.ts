import { priceBook } from './book.ts';
import { type Priced, priceUsage } from './cost.ts';
import { providerId } from './providers.ts';
import type { PriceBook, Unpriced, Usage } from './types.ts';
import { readStream, readUsage } from './usage/read.ts';

export { priceBook } from './book.ts';
export { costOf, isUnpriced, type Priced, priceUsage, type WorkingLine } from './cost.ts';
export { METERS, type Meter, noQuantities, type Quantities, tokenCounts } from './meters.ts';
export { formatCents, formatUsd, type Usd, usd } from './money.ts';
export type { Contract, Discount, PriceEntry } from './tables/entry.ts';
export type { Leg, PriceBook, PriceKey, PricePeriod, RateCard, Schedule, Unpriced, Usage } from './types.ts';
export { readStream, readUsage, UsageError } from './usage/read.ts';

/** What the response does not say, or says wrongly. */
export interface PriceOptions {
  /** The biller. Without it, it is inferred from the response. */
  provider?: string;
  /** Bedrock's Converse and OpenAI's images name no model. */
  model?: string;
  /** For a batch, whose results don't say that they were one. */
  serviceTier?: string;
  region?: string;
  /** For the book's rules that name an account. */
  account?: string;
  /** When the call was made. Without it, the response's own time, or else now. */
  at?: Date | number;
  /** From `priceBook(contract)`. Without it, list prices. */
  book?: PriceBook;
}

export type PricedResponse =
  | (Priced & { usage: Usage; reason?: undefined })
  | (Unpriced & { usage: Usage | undefined; cost?: undefined; lines?: undefined });

const listPrices = priceBook();

/**
 * The exact cost of a response, or of a stream's events, with its working. When there is no price,
 * `cost` is undefined and `reason` says why. Throws `UsageError` when a count is not a count.
 *
 * @example
 * const { cost, reason } = priceResponse(await openai.responses.create(request));
 * console.log(cost === undefined ? reason : formatUsd(cost));
 */
export function priceResponse(response: object, options: PriceOptions = {}): PricedResponse {
  const usage = Array.isArray(response) ? readStream(response) : readUsage(response);
  if (!usage) return { usage, reason: 'this is not a response in a shape that tieout knows' };
  if (options.provider) usage.provider = providerId(options.provider);
  usage.model = options.model ?? usage.model;
  usage.serviceTier = options.serviceTier ?? usage.serviceTier;
  usage.region = options.region ?? usage.region;
  const timed = Object.assign(usage, { timeMs: Number(options.at ?? usage.timeMs ?? Date.now()) });
  const { account, book = listPrices } = options;
  const priced = priceUsage(book, account === undefined ? timed : { ...timed, account });
  return 'reason' in priced
    ? { usage, reason: priced.reason }
    : { usage, cost: priced.cost, lines: priced.lines };
}
