import { costOf, isUnpriced } from '../../pricing/cost.ts';
import type { Meter, Quantities } from '../../pricing/meters.ts';
import type { Usd } from '../../pricing/money.ts';
import type { PriceKey, PricePeriod, RateCard, Unpriced, Usage } from '../../pricing/types.ts';
import type { Day } from './calendar.ts';
import type { Call } from './call.ts';

/** A day's distinct calls that share every label and one rate card, summed. */
export interface LoggedLine {
  day: Day;
  /** The same calls' day in the provider's billing zone. */
  billingDay: Day;
  provider: string;
  /** False when `provider` is only the maker of the model or the API, whose calls a cloud may bill instead. */
  providerStated?: boolean;
  /** Set by the month when a cloud billed the calls instead: the provider that they were logged under. */
  loggedProvider?: string;
  account: string | undefined;
  project: string | undefined;
  apiKey: string | undefined;
  /** The calls' own label. Owners and aliases are applied by the month. */
  team: string | undefined;
  /** From `PriceBook.modelId`. */
  model: string | undefined;
  /** `standard` when the calls named none. */
  serviceTier: string;
  region: string | undefined;
  status: Usage['status'];
  anomaly: string | undefined;
  /** Set when the prompts are within 10% of a context threshold. */
  nearThreshold: 'under' | 'over' | undefined;
  /** A call's extra legs add quantities to a line, but no calls. */
  calls: number;
  /** How many of `calls` were logged without usage. */
  callsWithoutUsage: number;
  quantities: Quantities;
  /** Undefined when the tables don't have the model, tier or day. */
  card: RateCard | undefined;
  /** Why the calls have no price: no card, or a meter that the card has no rate for. */
  unpricedReason: string | undefined;
  /** At table prices; 0 when unpriced. */
  cost: Usd;
  /** A few response ids, or all of them for a biller whose export lists single calls. */
  callIds: string[];
  /** Calls that it leaves out were read for the default dimensions, and have none. */
  byDimensions?: DimensionSums;
}

/** The prices that some of a day's calls could be given. By these a changed rate can spare reading the calls. */
export interface Tariff {
  key: PriceKey;
  /** A leg's cost counts under its call's model. */
  isOfLeg: boolean;
  modelId: string | undefined;
  periods: PricePeriod[];
}

export type Measure = Meter | 'calls' | 'callsWithoutUsage';

/** Each row's code is 1 + its index in `values`, or 0 for none. A day's lines share their `values`. */
export interface CodedColumn {
  values: string[];
  codes: ArrayLike<number>;
}

/**
 * A line's calls, summed in a row for each combination of dimensions' values. They stay in columns, which
 * the reconciler never reads, so that a hundred thousand customers make no more lines than one.
 */
export interface DimensionSums {
  /** As in `Call`. */
  readFor: CodedColumn;
  dimensions: (CodedColumn & { name: string })[];
  measures: { measure: Measure; sums: ArrayLike<number> }[];
}

/** A distinct call with its source and its price. */
export interface PricedCall extends Omit<Call, 'id' | 'span' | 'parentSpan'> {
  path: string;
  /** From `PriceBook.modelId`. */
  modelId: string | undefined;
  card: RateCard | undefined;
  /** Legs included. Undefined when the call is unpriced or its usage is missing. */
  cost: Usd | undefined;
  unpricedReason: string | undefined;
}

const NEAR_SHARE = 0.1;

/** Which side of a context threshold a prompt is on, when it is within 10% of one. */
export function nearThreshold(
  promptTokens: number,
  { aboveTokens, throughTokens }: RateCard,
): LoggedLine['nearThreshold'] {
  if (aboveTokens > 0 && promptTokens - aboveTokens <= aboveTokens * NEAR_SHARE) return 'over';
  const isJustUnder =
    throughTokens !== undefined && throughTokens - promptTokens <= throughTokens * NEAR_SHARE;
  return isJustUnder ? 'under' : undefined;
}

/** The line at another price. */
export function withCard(line: LoggedLine, price: RateCard | Unpriced | undefined): LoggedLine {
  if (!price || price === line.card) return line;
  const cost = isUnpriced(price)
    ? price
    : costOf(line.quantities, price, line.calls - line.callsWithoutUsage);
  const card = isUnpriced(price) ? undefined : price;
  if (isUnpriced(cost)) return { ...line, card, unpricedReason: cost.reason, cost: 0n };
  return { ...line, card, unpricedReason: undefined, cost };
}
