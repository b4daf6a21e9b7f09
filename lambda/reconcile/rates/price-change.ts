import { DOLLAR, divide } from '../../../pricing/money.ts';
import { flatMapOf, groupBy } from '../../model/collections.ts';
import { contractOf } from '../difference.ts';
import { averageRate, type PricedQuantity } from '../priced-quantity.ts';
import type { ProviderBill } from '../provider-bill.ts';
import { rateKey } from '../skus.ts';
import {
  findRuns,
  fitting,
  isProven,
  mayBeChance,
  type RatioEvidence,
  type RatioRange,
  rangeOf,
  ratioFor,
  ratiosOn,
  showsRate,
  supportOf,
} from './ratios.ts';
import {
  isCounted,
  isForCalls,
  isWithinPrecision,
  type RateClaims,
  type RateRule,
  type RateVariance,
  type Ratio,
  type Repricing,
  tiesOut,
  times,
} from './variance.ts';

function seriesOf(variance: RateVariance): string {
  return rateKey(variance.meter, variance.usage[0]?.sku ?? variance.costs[0]?.sku);
}

/** A change may be to all of a model's rates, to one meter's, or to one meter's in one tier. */
const SCOPES: ((variance: RateVariance) => string | undefined)[] = [
  () => undefined,
  (each) => each.meter,
  seriesOf,
];

function modelOf({ scope, usage }: RateVariance): string | undefined {
  const model = scope.model ?? usage[0]?.sku.model;
  return scope.model || usage.every(({ sku }) => sku.model === model) ? model : undefined;
}

/** A new price must show on more than one day, and on at least half the lines of each rate that it covers. */
function holds({ inFavour, misfits, ratio }: RatioEvidence, { periods }: ProviderBill): boolean {
  const [first = '', last = ''] = [inFavour[0]?.variance.scope.day, inFavour.at(-1)?.variance.scope.day];
  if (first === periods.endOf(last)) return false;
  // Without the provider's count, twice the amount, or more for the same calls each day, is more calls.
  const mayBeMoreCalls = ratio >= 2n * DOLLAR || (ratio > DOLLAR && supportOf(inFavour) < 3);
  const areCounted = inFavour.every(({ variance }) => isCounted(variance));
  if (!areCounted && (mayBeMoreCalls || mayBeChance(inFavour, ratio))) return false;
  const bySeries = (ranges: RatioRange[]): Map<string, RatioRange[]> =>
    groupBy(ranges, ({ variance }) => seriesOf(variance));
  const supporting = bySeries(inFavour);
  return [...bySeries(misfits)].every(([series, own]) => own.length <= (supporting.get(series)?.length ?? 0));
}

/** `paid` differs from `ratio` on the day of a change, when some of the calls still had the old price. */
export function atNewPrice(usage: PricedQuantity[], ratio: Ratio, paid = ratio): Repricing[] {
  return usage.map((priced) => ({
    priced,
    sku: priced.sku,
    rate: priced.rate && times(priced.rate, paid),
    ratio,
  }));
}

function changesAmong(variances: RateVariance[], ranges: RatioRange[], bill: ProviderBill): RateClaims {
  const rate = ranges[0] && averageRate(ranges[0].variance.usage);
  const runs = findRuns(ranges, (evidence) => holds(evidence, bill), rate);
  return flatMapOf(runs.length > 0 ? variances : [], (of): RateClaims => {
    const ratio = ratioFor(of, [...ratiosOn(of, runs), DOLLAR]);
    if (ratio === DOLLAR || of.table <= 0n) return [];
    const before = times(of.table, of.discount);
    const [billed, after] = [before + of.left, times(before, ratio)];
    const isBetween = billed > before === billed < after && !isWithinPrecision(of, billed - after);
    const paid = isBetween && before > 0n ? divide(billed * DOLLAR, before) : ratio;
    // A whole multiple could be rows billed again, unless the bill's own counts rule that out.
    const isPlain = ratio % DOLLAR !== 0n || of.costs.every(({ line }) => line.quantity !== undefined);
    return [
      {
        of,
        cause: 'price_change',
        proven: isProven(of, ratio, runs) && isPlain,
        repriced: atNewPrice(of.usage, ratio, paid),
      },
    ];
  });
}

function changesOfModel(variances: RateVariance[], bill: ProviderBill): RateClaims {
  const ranges = variances.filter(showsRate).map((each) => rangeOf(each));
  const atTable = fitting(DOLLAR);
  return SCOPES.reduce((found: RateClaims, scopeOf) => {
    const changed = new Set(found.map(({ of }) => of));
    const isLeft = (each: RateVariance): boolean => changed.size === 0 || !changed.has(each);
    const left = ranges.filter(({ variance }) => isLeft(variance));
    if (left.every(atTable)) return found;
    const rangesOf = groupBy(left, ({ variance }) => scopeOf(variance));
    const series = groupBy(variances.filter(isLeft), scopeOf);
    return found.concat(
      flatMapOf(series, ([scope, some]) => changesAmong(some, rangesOf.get(scope) ?? [], bill)),
    );
  }, []);
}

/** A model's rates differ from the table by one ratio on several days. */
export const priceChange: RateRule = (variances, { bill }) => {
  const charged = variances.filter((each) => isForCalls(each) && modelOf(each) !== undefined);
  const byModel = [...groupBy(charged, modelOf).values()].flatMap((own) => [
    ...groupBy(own, ({ scope }) => contractOf(scope)).values(),
  ]);
  const claims = byModel.filter((own) => !own.every(tiesOut)).flatMap((own) => changesOfModel(own, bill));
  // Nor do several models' prices rise by one ratio, as their amounts do when a log is missing.
  const rises = groupBy(
    claims.filter(({ of }) => !isCounted(of) && of.left > 0n),
    (each) => 'repriced' in each && each.repriced[0]?.ratio,
  );
  const moreCalls = new Set(
    [...rises.values()].filter((own) => new Set(own.map(({ of }) => modelOf(of))).size > 1).flat(),
  );
  return claims.filter((each) => !moreCalls.has(each));
};
