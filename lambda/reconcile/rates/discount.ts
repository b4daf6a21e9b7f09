import { DOLLAR, sumOf, type Usd } from '../../../pricing/money.ts';
import { flatMapOf, groupBy } from '../../model/collections.ts';
import { contractOf } from '../difference.ts';
import type { PricedQuantity } from '../priced-quantity.ts';
import type { ProviderBill } from '../provider-bill.ts';
import { hasPrivateRate } from '../skus.ts';
import {
  FIRM_SUPPORT,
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
  simplestRatio,
} from './ratios.ts';
import { isRoundAmount } from './solve-lump-sums.ts';
import {
  asFloat,
  isCounted,
  isWithinPrecision,
  MAX_SURCHARGE,
  type RateClaims,
  type RateRule,
  type RateVariance,
  type Ratio,
  tiesOut,
  times,
} from './variance.ts';

function countByModel(ranges: RatioRange[]): Map<string | undefined, number> {
  const counts = new Map<string | undefined, number>();
  for (const { variance } of ranges) {
    for (const { sku } of variance.usage) counts.set(sku.model, (counts.get(sku.model) ?? 0) + 1);
  }
  return counts;
}

function listAmountOf({ costs }: RateVariance): Usd {
  return sumOf(costs, ({ line }) => line.listAmount ?? line.amount);
}

/** The line itself says that it is at list prices, and is large enough for the discount to show. */
function rulesOut({ costs, billed, precision }: RateVariance, ratio: Ratio): boolean {
  return (
    costs.every(({ line }) => line.listAmount === line.amount) &&
    billed - times(billed, ratio) > 2n * precision
  );
}

/** `elsewhere` has the models that other projects pay table prices for, which rules out a new list price. */
function holdsAcrossModels(
  { inFavour, against, misfits, ratio }: RatioEvidence,
  elsewhere: Map<unknown, number>,
): boolean {
  if (inFavour.length < 2 || misfits.length - against.length > 3 * inFavour.length) return false;
  const areCounted = inFavour.every(({ variance }) => isCounted(variance));
  if (!areCounted && ratio > DOLLAR && (asFloat(ratio) > 1 + MAX_SURCHARGE || mayBeChance(inFavour, ratio)))
    return false;
  if (4 * inFavour.filter(({ variance }) => rulesOut(variance, ratio)).length > inFavour.length) return false;
  // Only some projects' discount has little to go on, so hardly any of their lines may contradict it.
  if (elsewhere.size > 0 && (inFavour.length < FIRM_SUPPORT || 10 * against.length > inFavour.length))
    return false;
  const [supporting, opposing] = [countByModel(inFavour), countByModel(against)];
  const models = [...new Set([...supporting.keys(), ...opposing.keys()])];
  const agreeing = models.filter((model) => (supporting.get(model) ?? 0) > (opposing.get(model) ?? 0));
  const isNoNewPrice =
    agreeing.length > 1 || (ratio < DOLLAR && agreeing.some((model) => elsewhere.has(model)));
  return ratio % DOLLAR !== 0n && 2 * agreeing.length > models.length && isNoNewPrice;
}

const atTable = fitting(DOLLAR);

/** The lines of projects that pay table prices while others get the commonest ratio: another account's, unnamed. */
function underAnotherContract(ranges: RatioRange[]): RatioRange[] {
  const open = ranges.filter((range) => !atTable(range));
  const fits = fitting(simplestRatio(open) ?? DOLLAR);
  const days = new Set(open.filter(fits).map(({ variance }) => variance.scope.day));
  const during = ranges.filter(
    (range) => days.has(range.variance.scope.day) && atTable(range) !== fits(range),
  );
  return [...groupBy(during, ({ variance }) => variance.scope.project).values()]
    .filter((own) => 10 * own.filter(fits).length < own.length)
    .flat();
}

function discountsOf(
  variances: RateVariance[],
  all: RatioRange[],
  bill: ProviderBill,
  outside: RatioRange[],
): RateClaims {
  const projects = new Set(outside.map(({ variance }) => variance.scope.project));
  const isInside = ({ scope }: RateVariance): boolean => projects.size === 0 || !projects.has(scope.project);
  const own = variances.filter(isInside);
  const ranges = all.filter(({ variance }) => isInside(variance));
  const elsewhere = countByModel(outside);
  const agreed = bill.contractRatio(own[0]?.scope.day ?? '', own[0]?.scope.account);
  const runs = findRuns(ranges, (evidence) => holdsAcrossModels(evidence, elsewhere), agreed);
  if (runs.length === 0) return [];
  const discounted = countByModel(ranges.filter((range) => !atTable(range)));
  // A model that is billed at table prices throughout is left out of the discount. So is a private rate.
  const mayBeLeftOut = ({ sku, scope }: PricedQuantity): boolean =>
    !discounted.has(sku.model) || hasPrivateRate(bill.tables.card(sku, scope.day, scope.account));
  return flatMapOf(own, (of): RateClaims => {
    const ratios = ratiosOn(of, runs);
    if (ratios.length > 0 && of.usage.every(mayBeLeftOut)) ratios.push(DOLLAR);
    const ratio = ratioFor(of, ratios);
    if (ratio === DOLLAR || rulesOut(of, ratio)) return [];
    const fits = isWithinPrecision(of, of.billed - times(of.table, ratio));
    // A total that is the table's but for a round sum has no discount in it.
    if (!fits && (of.isTool || (!of.meter && isRoundAmount(of, of.left)))) return [];
    const proven = isProven(of, ratio, runs) && (fits || of.meter !== undefined);
    return [{ of, cause: 'discount', proven, discount: ratio }];
  });
}

/** One ratio to the table holds for most models of an account, or of some of its projects. */
export const discount: RateRule = (variances, { bill }) => {
  const charged = variances.filter(({ costs }) => costs.length > 0);
  return [...groupBy(charged, ({ scope }) => contractOf(scope)).values()]
    .filter((own) => !own.every(tiesOut))
    .flatMap((own) => {
      const ranges = own.filter((each) => showsRate(each) && !each.isTool).map((each) => rangeOf(each));
      const outside = underAnotherContract(ranges);
      const inSome = outside.length > 0 ? discountsOf(own, ranges, bill, outside) : [];
      return inSome.length > 0 ? inSome : discountsOf(own, ranges, bill, []);
    });
};

/** The line itself gives a list amount above what it charges. That needs no other line to bear it out. */
export const discountOffListAmount: RateRule = (variances, { bill }) => {
  const stated = variances.filter(
    (each) =>
      each.discount === DOLLAR &&
      !tiesOut(each) &&
      each.billed > 0n &&
      listAmountOf(each) - each.billed > 2n * each.precision &&
      bill.contractRatio(each.scope.day, each.scope.account) === DOLLAR &&
      !each.usage.some(({ sku, scope }) => hasPrivateRate(bill.tables.card(sku, scope.day, scope.account))),
  );
  return [...groupBy(stated, ({ scope }) => `${contractOf(scope)} ${scope.model}`).values()].flatMap(
    (own) => {
      const ranges = own.map((each) =>
        rangeOf({ ...each, precision: 2n * each.precision }, listAmountOf(each), each.billed),
      );
      const common = simplestRatio(ranges) ?? DOLLAR;
      return own.map((of, at) => {
        const range = ranges.slice(at, at + 1);
        const ratio = range.every(fitting(common)) ? common : (simplestRatio(range) ?? DOLLAR);
        return { of, cause: 'discount' as const, proven: isCounted(of), discount: ratio };
      });
    },
  );
};
