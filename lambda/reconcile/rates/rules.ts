import { DOLLAR, sumOf } from '../../../pricing/money.ts';
import { once } from '../../../pricing/remembered.ts';
import { countOf, distinct, flatMapOf, groupBy, setOf } from '../../model/collections.ts';
import { oneByOne, subtractClaims } from '../claims.ts';
import { groupByDay } from '../difference.ts';
import { matchCosts } from '../match/costs.ts';
import { type PricedQuantity, quantityOf } from '../priced-quantity.ts';
import type { Cost } from '../provider-bill.ts';
import { UNCHARGED } from '../topics.ts';
import { discount, discountOffListAmount } from './discount.ts';
import { solvedFromTotals, unpricedInTotals } from './lump-sums.ts';
import { stillFillingIn } from './pending.ts';
import { priceChange } from './price-change.ts';
import { contextTier, serviceTier, tierInAmount } from './tiers.ts';
import { missingUsageInAmount, oppositeAmounts, silentCaller } from './uncounted.ts';
import { unpricedModel } from './unpriced.ts';
import { lessClaim } from './value.ts';
import {
  billsOnlyUsage,
  costOwner,
  isCounted,
  isWithinPrecision,
  type RateDifference,
  type RateFacts,
  type RateRule,
  type RateVariance,
  rateVariance,
  tiesOut,
} from './variance.ts';

function toOwner(variance: RateVariance): Pick<RateDifference, 'kind' | 'payers'> {
  return { kind: 'unlogged', payers: costOwner(variance) };
}

/** The same row stands on the bill more than once, and the usage accounts for it once. */
const billedTwice: RateRule = oneByOne((variance) => {
  const { usage, costs, billed, table, left } = variance;
  if (costs.length < 2 || left <= 0n || tiesOut(variance) || !isCounted(variance)) return undefined;
  // Two hours may well have the same count. A row without one gives NaN, and may be a repeat.
  if (countOf(costs, ({ line }) => line.quantity ?? Number.NaN) <= quantityOf(usage)) return undefined;
  // With no row repeated, nothing is claimed.
  if (new Set(costs.map(({ line }) => line.amount)).size === costs.length) return undefined;
  const rows = groupBy(costs, ({ line }) => `${line.amount} ${line.quantity} ${line.meter} ${line.model}`);
  const once = sumOf(rows.values(), ([first]) => first?.line.amount ?? 0n);
  const fits =
    table > 0n &&
    (rows.size === 1
      ? 4n * once <= 5n * table && 2n * once >= table
      : isWithinPrecision(variance, once - table));
  return fits && { cause: 'unexplained', topic: 'billed twice', proven: false, amount: billed - once };
});

const rounding: RateRule = oneByOne((variance) => {
  const { usage, left, priceChange, claims } = variance;
  // A count or a price that was derived from rounded amounts is rounded twice.
  const roundings = priceChange !== DOLLAR || usage.some(({ basis }) => basis === 'implied') ? 2n : 1n;
  const fits =
    left !== 0n && usage.length + claims.length > 0 && isWithinPrecision(variance, left / roundings);
  return fits && { cause: 'rounding', proven: true, amount: left };
});

/** Usage on capacity that is paid for in advance, which cost exports such as Anthropic's leave out. */
const onCapacity: RateRule = oneByOne(
  ({ costs, left, usage }, { bill }) =>
    costs.length === 0 &&
    usage.every(bill.mayBeOnCapacity) && {
      cause: 'service_tier',
      topic: UNCHARGED,
      proven: false,
      amount: left,
    },
);

const nonTokenCharge: RateRule = oneByOne((variance) => {
  const { isTool, costs, left, usage, meter } = variance;
  if (!isTool || costs.length === 0 || (left < 0n && usage.some(({ unlogged }) => !unlogged)))
    return undefined;
  const description = costs[0]?.line.description;
  const topic = meter?.replace('_', ' ') ?? (description && `"${description}"`);
  return { cause: 'non_token_charge', topic, proven: true, amount: left, ...toOwner(variance) };
});

/** The charge is for tokens, and the logs have no call that the tables could price. */
const unloggedTraffic: RateRule = oneByOne((variance, { bill }) => {
  const { left, usage, costs, scope } = variance;
  if (left <= 0n || !billsOnlyUsage(variance) || !usage.every(({ unlogged, rate }) => unlogged && !rate))
    return undefined;
  if (usage.length === 0 && bill.usageCoverage(scope) !== 'none') return undefined;
  const sampleIds = costs.flatMap(({ line }) => line.callId ?? []);
  return {
    cause: 'unlogged_traffic',
    kind: 'unlogged',
    proven: sampleIds.length > 0,
    sampleIds,
    amount: left,
  };
});

const unbilledCalls: RateRule = oneByOne(
  ({ left, costs, usage }) =>
    left < 0n &&
    costs.length === 0 &&
    usage.every(({ basis }) => basis === 'assumed') && {
      cause: 'unbilled_calls',
      kind: 'direct',
      proven: false,
      amount: left,
    },
);

function whyUnexplained(variance: RateVariance): string | undefined {
  if (variance.costs.some(({ line }) => line.kind === 'unclassified')) return 'unclassified';
  if (!isCounted(variance)) return 'no usage';
  return variance.scope.model === undefined ? 'no line items' : undefined;
}

const unexplained: RateRule = oneByOne((variance) => {
  const { left, costs } = variance;
  const owed = left > 0n && costs.length > 0 ? toOwner(variance) : {};
  return (
    left !== 0n && {
      cause: 'unexplained',
      topic: whyUnexplained(variance),
      proven: false,
      amount: left,
      ...owed,
    }
  );
});

/** The rules that find the rates in force. */
export const RATIO_RULES: Record<string, RateRule> = {
  serviceTier,
  contextTier,
  billedTwice,
  discount,
  discountOffListAmount,
  priceChange,
};

/** Each rule claims from what the earlier ones left, so the most specific come first. */
export const AMOUNT_RULES: Record<string, RateRule> = {
  onCapacity,
  tierInAmount,
  solvedFromTotals,
  unpricedInTotals,
  unpricedModel,
  rounding,
  nonTokenCharge,
  oppositeAmounts,
  stillFillingIn,
  missingUsageInAmount,
  unloggedTraffic,
  silentCaller,
  unbilledCalls,
};

/** Matches the bill's lines with the usage, and finds the rates that they were charged at. */
export function findRates(usage: PricedQuantity[], costs: Cost[], facts: RateFacts): RateVariance[] {
  // Quantities that were read off a line of the bill have that line's scope, and are never an estimate.
  const billed = once(() => setOf(costs, ({ scope }) => scope));
  const listedDays = new Set(
    costs.filter(({ line }) => line.callId !== undefined).map(({ scope }) => scope.day),
  );
  const sides = groupBy(
    usage,
    ({ scope }) =>
      facts.bill.costCoverage(scope) === 'none' && !listedDays.has(scope.day) && !billed().has(scope),
  );
  const variances = [
    ...matchCosts(sides.get(false) ?? [], costs).map((group) => rateVariance(group, false)),
    ...matchCosts(sides.get(true) ?? [], []).map((group) => rateVariance(group, true)),
  ];
  const byDay = groupByDay(variances);
  const inOrder = flatMapOf(distinct(byDay.keys()), (day) => byDay.get(day) ?? []);
  return subtractClaims(inOrder, RATIO_RULES, facts, lessClaim);
}

/** The second half of the bridge: from what the provider metered to what it billed. */
export function explainRates(usage: PricedQuantity[], costs: Cost[], facts: RateFacts): RateVariance[] {
  // Most lines are of one meter and agree to the last digit. They leave the other rules nothing to go by.
  const sides = groupBy(
    findRates(usage, costs, facts),
    ({ left, meter }) => left === 0n && meter !== undefined,
  );
  const open = subtractClaims(sides.get(false) ?? [], { ...AMOUNT_RULES, unexplained }, facts, lessClaim);
  return open.concat(sides.get(true) ?? []);
}
