import { DOLLAR, divide, type Usd } from '../../../pricing/money.ts';
import { compositeKey, groupBy } from '../../model/collections.ts';
import { type PricedQuantity, payersOf, quantityOf } from '../priced-quantity.ts';
import { fitting, rangeOf, simplestRatio } from './ratios.ts';
import {
  hasUnpriced,
  isCounted,
  isForCalls,
  lacksRate,
  type RateClaims,
  type RateRule,
  type RateVariance,
} from './variance.ts';

const MAX_RATES = 4;

/** Claims an amount for usage that the tables have no rate for, with the rate that the bill implies. */
export function unpricedClaim(
  of: RateVariance,
  usage: PricedQuantity[],
  amount: Usd,
  rate?: Usd,
): RateClaims[number] {
  const model = usage[0]?.sku.model;
  return {
    of,
    cause: 'unpriced_model',
    kind: usage.every(({ unlogged }) => unlogged) ? 'unlogged' : 'direct',
    scope: { ...of.scope, model: usage.every(({ sku }) => sku.model === model) ? model : undefined },
    amount,
    payers: payersOf(usage),
    proven: of.scope.model !== undefined || (rate !== undefined && isCounted(of)),
    impliedRates: rate === undefined ? undefined : usage.map(({ sku, meter }) => ({ sku, meter, rate })),
  };
}

/** The rate behind each line of one meter: the roundest that fits most lines, then the same for the rest. */
function ratesOf(variances: RateVariance[]): [RateVariance, Usd][] {
  const rates = new Map<RateVariance, Usd>();
  // Against a dollar for each million units, a ratio is the rate per million.
  let ranges = variances.map((each) =>
    rangeOf(each, (BigInt(quantityOf(each.usage)) * DOLLAR) / 1_000_000n, each.billed),
  );
  for (let tries = 0; tries < MAX_RATES; tries++) {
    const ratio = simplestRatio(ranges);
    if (ratio === undefined) break;
    for (const { variance } of ranges.filter(fitting(ratio))) rates.set(variance, divide(ratio, 1_000_000n));
    ranges = ranges.filter(({ variance }) => !rates.has(variance));
  }
  return [...rates];
}

function isForUnpricedModel(variance: RateVariance): boolean {
  const { costs, usage, table, scope } = variance;
  if (!isForCalls(variance) || !hasUnpriced(variance)) return false;
  // Calls that the export lists singly and no log holds are unlogged traffic.
  if (costs.every((cost) => cost.scope.loggedWith === '') && usage.every(({ unlogged }) => unlogged))
    return false;
  const model = usage[0]?.sku.model;
  return (
    scope.model !== undefined ||
    (table === 0n && model !== undefined && usage.every(({ sku }) => sku.model === model))
  );
}

/** A line is for one model, and the tables lack its rate. */
export const unpricedModel: RateRule = (variances) => {
  const own = variances.filter(isForUnpricedModel);
  const series = groupBy(
    own.filter(({ meter, table }) => meter !== undefined && table === 0n),
    ({ meter, usage }) => compositeKey(meter, ...Object.values(usage[0]?.sku ?? {})),
  );
  const rates = new Map([...series.values()].flatMap(ratesOf));
  return own.map((each) => unpricedClaim(each, each.usage.filter(lacksRate), each.left, rates.get(each)));
};
