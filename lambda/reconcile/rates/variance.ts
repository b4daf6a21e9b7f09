import type { Meter } from '../../../pricing/meters.ts';
import { abs, DOLLAR, divide, formatUsd, sumOf, type Usd } from '../../../pricing/money.ts';
import { UNALLOCATED } from '../../config/owners.ts';
import { countOf } from '../../model/collections.ts';
import { type Payers, sharedBy } from '../../model/payers.ts';
import type { StatementKind } from '../../model/reconciliation.ts';
import type { Rule } from '../claims.ts';
import { commonScope, type Difference, type ImpliedRate, type Scope } from '../difference.ts';
import type { Logged } from '../logs.ts';
import { type CostGroup, isToolCharge } from '../match/costs.ts';
import { isTool, type PricedQuantity, payersOf, quantityOf, tableCost } from '../priced-quantity.ts';
import type { Cost, ProviderBill } from '../provider-bill.ts';
import type { Sku } from '../skus.ts';

/** A multiple, in the same fixed point as `Usd`: `DOLLAR` is 1. */
export type Ratio = bigint;

export type RateDifference = Difference & { kind: StatementKind };

/** A quantity was billed under another SKU, or at another list rate. */
export interface Repricing {
  priced: PricedQuantity;
  sku: Sku;
  rate: Usd | undefined;
  /** The new list rate over the old, for a change of price. */
  ratio?: Ratio;
}

/** A line should be quantity × rate × discount. A cause corrects a rate or the discount, or claims an amount. */
export type RateClaim = Pick<Difference, 'cause' | 'proven' | 'topic'> &
  ({ repriced: Repricing[] } | { discount: Ratio } | (Partial<RateDifference> & { amount: Usd }));

/** Lines of the bill, against their usage at table prices. */
export interface RateVariance {
  /** In the SKU and at the list rate that it was billed at, as far as the claims have found. */
  readonly usage: PricedQuantity[];
  readonly costs: Cost[];
  readonly scope: Scope;
  readonly meter: Meter | undefined;
  /** True when no cost export covers the usage, so that its table price stands in for the bill. */
  readonly estimated: boolean;
  readonly isTool: boolean;
  /** False without lines, and where one is unclassified or counts other tokens than the usage does. */
  readonly isForUsage: boolean;
  readonly billed: Usd;
  /** The most that rounding can have moved `billed`. */
  readonly precision: Usd;
  /** `usage` before the discount. */
  readonly table: Usd;
  /** What no claim explains yet. */
  readonly left: Usd;
  readonly discount: Ratio;
  readonly isDiscountProven: boolean;
  readonly priceChange: Ratio;
  /** All but the discount, which is taken last. */
  readonly claims: readonly RateDifference[];
}

export interface RateFacts {
  bill: ProviderBill;
  logged: Logged[];
}

/** A rule sees all of a provider's variances, in order of day. */
export type RateRule = Rule<RateVariance, RateClaim, RateFacts>;
export type RateClaims = ReturnType<RateRule>;

const NO_CLAIMS: RateVariance['claims'] = [];

export function rateVariance({ ours: usage, theirs: costs }: CostGroup, estimated: boolean): RateVariance {
  const table = sumOf(usage, tableCost);
  const billed = estimated ? table : sumOf(costs, ({ line }) => line.amount);
  const meters = costs.length > 0 ? costs.map(({ line }) => line.meter) : usage.map(({ meter }) => meter);
  const meter = meters.every((each) => each === meters[0]) ? meters[0] : undefined;
  const hasOtherCount =
    meter !== undefined &&
    isCounted({ usage }) &&
    Math.abs(countOf(costs, ({ line }) => line.quantity ?? Number.NaN) - quantityOf(usage)) > costs.length;
  return {
    usage,
    costs,
    scope: commonScope((costs.length > 0 ? costs : usage).map(({ scope }) => scope)),
    meter,
    estimated,
    isTool: costs.length > 0 ? costs.every(isToolCharge) : usage.every(({ meter }) => isTool(meter)),
    isForUsage: costs.length > 0 && !hasOtherCount && costs.every(({ line }) => line.kind !== 'unclassified'),
    billed,
    precision: sumOf(costs, ({ line }) => line.precision),
    table: table === billed ? billed : table,
    left: table === billed ? 0n : billed - table,
    discount: DOLLAR,
    isDiscountProven: false,
    priceChange: DOLLAR,
    claims: NO_CLAIMS,
  };
}

/** Amounts that passed through a float, or a rate that does not divide, are off by less than this. */
export const DUST: Usd = DOLLAR / 10n ** 9n;

/** No region or reseller adds more than this share. Without the provider's count, a higher bill is more calls. */
export const MAX_SURCHARGE = 0.25;

export function times(amount: Usd, ratio: Ratio): Usd {
  return ratio === DOLLAR ? amount : divide(amount * ratio, DOLLAR);
}

/** For estimating ratios only: no amount is computed in floats. */
export function asFloat(amount: Usd | Ratio): number {
  return Number(amount) / Number(DOLLAR);
}

export function percentOff(ratio: Ratio): string {
  return formatUsd(divide((DOLLAR - ratio) * 100n, DUST) * DUST);
}

export function ratesTimes(usage: PricedQuantity[], ratio: Ratio): ImpliedRate[] {
  return usage.map(({ sku, meter, rate = 0n }) => ({ sku, meter, rate: times(rate, ratio) }));
}

export function isWithinPrecision(variance: RateVariance, amount: Usd): boolean {
  return amount === 0n || abs(amount) <= variance.precision + DUST;
}

export function tiesOut(variance: RateVariance): boolean {
  return isWithinPrecision(variance, variance.left);
}

export function billsOnlyUsage({ costs }: RateVariance): boolean {
  return costs.every(({ line }) => line.kind === 'usage');
}

export function lacksRate({ rate, quantity }: PricedQuantity): boolean {
  return rate === undefined && quantity > 0;
}

export function hasUnpriced({ usage }: RateVariance): boolean {
  return usage.some(lacksRate);
}

/** True when it has cost lines, and they are for calls, not tools. */
export function isForCalls({ costs, isTool }: RateVariance): boolean {
  return costs.length > 0 && !isTool;
}

/** True when the provider itself counted all of the usage. */
export function isCounted({ usage }: Pick<RateVariance, 'usage'>): boolean {
  return usage.every(({ basis }) => basis === 'metered');
}

/** True when no export counts the line's tokens, so that its amount is all there is to go by. */
export function isUncounted(variance: RateVariance, bill: ProviderBill): boolean {
  if (!isForCalls(variance) || !billsOnlyUsage(variance)) return false;
  return (
    variance.usage.every(({ basis }) => basis === 'assumed') && bill.usageCoverage(variance.scope) === 'none'
  );
}

/** The teams whose calls the line covers, else its owner. */
export function usagePayers(variance: RateVariance): Payers {
  return variance.usage.length > 0 ? payersOf(variance.usage) : costOwner(variance);
}

/** Who pays for what no call accounts for. A line without a key falls to the owner of its usage's keys. */
export function costOwner({ usage, costs }: RateVariance): Payers {
  const owners = sharedBy(costs.map(({ owner, line }) => ({ payers: owner, weight: abs(line.amount) })));
  const owner = usage[0]?.owner;
  return owners === UNALLOCATED && owner && usage.every((each) => each.owner === owner) ? owner : owners;
}
