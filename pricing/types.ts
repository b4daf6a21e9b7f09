import type { Meter, Quantities } from './meters.ts';
import type { Usd } from './money.ts';

/** One pass of a model that is priced on its own, such as a compaction or an advisor's answer. */
export interface Leg {
  /** Undefined when it is the call's own model. */
  model: string | undefined;
  quantities: Quantities;
}

/** What a provider's response says about a call. A field is undefined when the response is silent. */
export interface Usage {
  /** The provider-issued response id. */
  id: string | undefined;
  /** The biller, as far as the response gives it away. */
  provider: string;
  /** As written, so that later tables can resolve it afresh. */
  model: string | undefined;
  timeMs: number | undefined;
  /** `standard`, `batch`, `flex`, `priority`, `fast`, or the provider's own word for another. */
  serviceTier: string | undefined;
  /** Where it was served, when that can change the price: `us`, `eu`, `global`, or a routed host. */
  region: string | undefined;
  status: 'completed' | 'incomplete' | 'failed' | undefined;
  reasoningEffort: string | undefined;
  /** Undefined for a call whose usage is missing, such as an aborted stream. */
  quantities: Quantities | undefined;
  /** Passes that are billed on top of `quantities`. */
  legs: Leg[] | undefined;
  /** The charge that the record states itself, as a decimal in dollars. It never prices the call. */
  statedCost: string | undefined;
  /** What was impossible about the counts. A fixed phrase, never the record's own text. */
  anomaly: string | undefined;
}

/** The rates for one model, period, service tier, region and context band. */
export interface RateCard {
  /** The model's id in the tables. */
  model: string;
  /** For a moving name, the model that it meant at the time. A bill may name that one. */
  pricedAs?: string | undefined;
  /** The tier that these rates are for; `standard` when the call named none. */
  serviceTier: string;
  /** Set when the call's region has a price of its own. */
  region?: string | undefined;
  /** True for the hours of the day that cost more. */
  isPeak?: boolean;
  /** The day from which the table holds; undefined when it always has. */
  effectiveFrom: string | undefined;
  /** For a promotion's rates, the last day that the biller promised them. Past it they are assumed. */
  promisedUntil?: string | undefined;
  /** The card is for prompts of more than this many tokens; 0 for the base band. */
  aboveTokens: number;
  /** The largest prompt in this band; undefined for the top band. */
  throughTokens: number | undefined;
  /** Dollars for one unit, fallbacks and discounts applied. A meter without a rate is unpriced. */
  rates: Partial<Record<Meter, Usd>>;
  /** Dollars for each call, where the biller has such a fee. */
  requestFee?: Usd;
  source: string;
}

/** Why there is no price. Unknown is never zero. */
export interface Unpriced {
  reason: string;
}

/** What decides a price before the call's time and size do. */
export interface PriceKey {
  provider: string;
  model: string | undefined;
  serviceTier?: string | undefined;
  region?: string | undefined;
  /** Selects the contract's rules for that account, beside those for all. */
  account?: string | undefined;
}

/** Picks the card for a call. It allocates nothing: the same answer is always the same object. */
export type Schedule = (timeMs: number, promptTokens: number) => RateCard | Unpriced;

/** All that a schedule can give from one moment until the next period's. */
export interface PricePeriod {
  fromMs: number;
  /** Names the hours that cost more, if some do. */
  peak: string | undefined;
  /** By context band, and then the same for the peak hours. */
  prices: (RateCard | Unpriced)[];
}

/** The built-in tables with a user's contract rates on top. */
export interface PriceBook {
  /** Changes whenever a built-in table does. */
  version: string;
  /** The day on which the list prices were last checked against their sources. */
  checkedOn: string;
  /** One id for all of a model's spellings; the cleaned name when the tables don't know it. */
  modelId(provider: string, name: string, account?: string): string;
  schedule(key: PriceKey): Schedule;
  /** The schedule's periods from one moment up to another, the first cut to begin there. */
  periods(key: PriceKey, fromMs: number, toMs: number): PricePeriod[];
}
