import { abs, DOLLAR, divide, sumOf, type Usd } from '../../../pricing/money.ts';
import { remembered } from '../../../pricing/remembered.ts';
import { countOf } from '../../model/collections.ts';
import { type Difference, totalOf } from '../difference.ts';
import { averageRate, type PricedQuantity, quantityOf, tableCost } from '../priced-quantity.ts';
import {
  DUST,
  percentOff,
  type RateClaim,
  type RateDifference,
  type RateVariance,
  type Repricing,
  ratesTimes,
  times,
  usagePayers,
} from './variance.ts';

type Terms = Pick<Difference, 'cause' | 'proven' | 'topic'>;

function paidFor({ usage, discount, table }: RateVariance): Usd {
  if (discount === DOLLAR) return table;
  return sumOf(usage, ({ rate = 0n, quantity }) => times(rate, discount) * BigInt(quantity));
}

export function lessClaim(variance: RateVariance, claim: RateClaim): RateVariance {
  if ('amount' in claim) {
    if (claim.amount === 0n) return variance;
    const claims = variance.claims.concat(ofAmount(variance, claim));
    return { ...variance, left: variance.left - claim.amount, claims };
  }
  const next =
    'discount' in claim
      ? { ...variance, discount: claim.discount, isDiscountProven: claim.proven }
      : repriced(variance, claim.repriced, claim);
  if (variance.estimated) return { ...next, billed: next.table };
  return { ...next, left: variance.left - (paidFor(next) - paidFor(variance)) };
}

function repriced(variance: RateVariance, changes: Repricing[], terms: Terms): RateVariance {
  const changeOf = new Map(changes.map((change) => [change.priced, change]));
  const usage = variance.usage.map((priced) => {
    const change = changeOf.get(priced);
    return change ? { ...priced, sku: change.sku, rate: change.rate } : priced;
  });
  const differences = changes.map(({ priced, sku, rate, ratio }) => ({
    ...atRate(variance, { ...priced, sku }, rate, terms),
    impliedRates: ratio === undefined ? undefined : ratesTimes([priced], times(ratio, variance.discount)),
  }));
  const priceChange = (changes.length === usage.length && changes[0]?.ratio) || variance.priceChange;
  return {
    ...variance,
    usage,
    table: sumOf(usage, tableCost),
    priceChange,
    claims: variance.claims.concat(differences),
  };
}

/** The difference that another rate makes to one quantity. */
function atRate(
  variance: RateVariance,
  priced: PricedQuantity,
  chargedRate: Usd | undefined,
  terms: Terms,
): RateDifference {
  const { scope, sku, meter, quantity, rate: expectedRate, payers } = priced;
  const { day, account = scope.account, project = scope.project, apiKey = scope.apiKey } = variance.scope;
  return {
    kind: 'rate_difference',
    cause: terms.cause,
    topic: terms.topic,
    proven: terms.proven,
    scope: { day, account, project, apiKey, model: sku.model, unnamedAccount: variance.scope.unnamedAccount },
    amount: ((chargedRate ?? 0n) - (expectedRate ?? 0n)) * BigInt(quantity),
    payers,
    sku,
    meter,
    quantity,
    metered: quantity,
    expectedRate,
    chargedRate,
  };
}

/** An amount on a line of one meter is a rate as well, unless the line has another count than the usage. */
function ofAmount(
  variance: RateVariance,
  claim: Terms & Partial<RateDifference> & { amount: Usd },
): RateDifference {
  const { scope, meter, costs, usage, discount } = variance;
  const metered = meter && quantityOf(usage);
  const isCounted = meter && costs.length > 0 && costs.every(({ line }) => line.quantity !== undefined);
  const billed = isCounted ? Math.round(countOf(costs, ({ line }) => line.quantity ?? 0)) : undefined;
  const quantity = metered && (billed ?? metered) === metered ? metered : undefined;
  const rate = meter && averageRate(usage);
  const expectedRate = rate === undefined ? undefined : times(rate, discount);
  const chargedRate = quantity ? (expectedRate ?? 0n) + divide(claim.amount, BigInt(quantity)) : undefined;
  const evidence = {
    sku: meter && usage[0]?.sku,
    meter,
    quantity,
    metered,
    billed,
    expectedRate,
    chargedRate,
  };
  return {
    kind: 'rate_difference',
    scope,
    ...evidence,
    ...claim,
    payers: claim.payers ?? usagePayers(variance),
  };
}

const topicOf = remembered(percentOff);

/** The claims on a line, and its discount on the rates that they leave. */
export function rateDifferences(variance: RateVariance): RateDifference[] {
  const { usage, discount, isDiscountProven: proven, claims } = variance;
  if (discount === DOLLAR && claims.length === 0) return [];
  const terms = { cause: 'discount', proven, topic: discount === DOLLAR ? '' : topicOf(discount) } as const;
  const discounts = (discount === DOLLAR ? [] : usage).map((priced) =>
    atRate(variance, priced, times(priced.rate ?? 0n, discount), terms),
  );
  const isDust = ({ cause, amount }: Difference): boolean => cause === 'rounding' && abs(amount) <= DUST;
  const all = discounts.concat(claims).filter(({ amount }) => amount !== 0n);
  if (!all.some(isDust)) return all;
  const [last, ...others] = all.filter((each) => !isDust(each)).reverse();
  // What floats leave beside another cause is not worth a finding of its own.
  return last ? [...others.reverse(), { ...last, amount: last.amount + totalOf(all.filter(isDust)) }] : all;
}
