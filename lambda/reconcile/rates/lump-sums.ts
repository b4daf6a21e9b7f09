import type { Meter } from '../../../pricing/meters.ts';
import { DOLLAR, divide, sumOf, usd } from '../../../pricing/money.ts';
import { NO_END } from '../../model/calendar.ts';
import { distinct, groupBy } from '../../model/collections.ts';
import { contractOf } from '../difference.ts';
import { baseMeter, type PricedQuantity, quantityOf } from '../priced-quantity.ts';
import { atNewPrice } from './price-change.ts';
import { roundPriceChange, roundUnpricedRates } from './round-rates.ts';
import {
  bestSolution,
  isRoundAmount,
  type Solution,
  SPARE_EQUATIONS,
  type Term,
  unpricedTerms,
} from './solve-lump-sums.ts';
import { unpricedClaim } from './unpriced.ts';
import {
  billsOnlyUsage,
  hasUnpriced,
  isCounted,
  isForCalls,
  isUncounted,
  lacksRate,
  type RateClaims,
  type RateRule,
  type RateVariance,
  tiesOut,
} from './variance.ts';

/** One amount covers many meters, such as one figure a day. */
export function isLumpSum(variance: RateVariance): boolean {
  return (
    !variance.meter && isForCalls(variance) && billsOnlyUsage(variance) && variance.priceChange === DOLLAR
  );
}

function seriesOf(variances: RateVariance[]): RateVariance[][] {
  const series = groupBy(variances.filter(isLumpSum), ({ scope }) => `${scope.model} ${contractOf(scope)}`);
  return [...series.values()].filter((own) => !own.every(tiesOut));
}

function claimsOf(variances: RateVariance[], { terms, factors, changed, unchanged }: Solution): RateClaims {
  const solved = (kind: Term['kind']): [Term, bigint][] =>
    terms.flatMap((term, at): [Term, bigint][] =>
      term.kind === kind ? [[term, usd((factors[at] ?? 0).toPrecision(8))]] : [],
    );
  // A new price holds from the first day that shows it, until a day shows the old one again.
  const days = distinct(changed.map(({ scope }) => scope.day));
  const [first = NO_END, last = ''] = [days[0], days.at(-1)];
  const reverts = [
    ...unchanged,
    ...variances.filter((each) => isRoundAmount(each, each.left) || tiesOut(each)),
  ].some(({ scope }) => scope.day > last);
  const discount = DOLLAR + (solved('discount')[0]?.[1] ?? 0n);
  const reproduced = new Set([...changed, ...unchanged]);

  return variances
    .filter((each) => !tiesOut(each) && (reproduced.has(each) || !isRoundAmount(each, each.left)))
    .flatMap((of): RateClaims => {
      const proven = isCounted(of) && reproduced.has(of);
      const isChanged = of.scope.day >= first && (of.scope.day <= last || !reverts);
      const prices = (isChanged ? solved('price') : []).flatMap(([{ holds }, factor]) =>
        factor === 0n ? [] : atNewPrice(of.usage.filter(holds), DOLLAR + divide(factor * DOLLAR, discount)),
      );
      const unpriced = solved('unpriced').flatMap(([{ holds }, perMillion]) => {
        const [usage, rate] = [of.usage.filter(holds), perMillion / 1_000_000n];
        return usage.length > 0 ? [unpricedClaim(of, usage, rate * BigInt(quantityOf(usage)), rate)] : [];
      });
      return [
        ...(discount === DOLLAR ? [] : [{ of, cause: 'discount' as const, proven, discount }]),
        { of, cause: 'price_change', proven, repriced: prices },
        ...unpriced,
      ];
    });
}

/** A discount, a new price or an unpriced model's rates that turn the metered usage into several days' totals. */
export const solvedFromTotals: RateRule = (variances, { bill }) =>
  seriesOf(variances.filter((each) => !isUncounted(each, bill))).flatMap((series) => {
    const priced = series.filter((each) => !hasUnpriced(each));
    const whole = bestSolution(series);
    if (whole?.terms.some(({ kind }) => kind !== 'unpriced')) return claimsOf(series, whole);
    // A new price that shares no day with an unpriced model is solved for apart from it.
    const rest = (priced.length < series.length && bestSolution(priced)) || roundPriceChange(priced);
    return [
      ...(whole ? claimsOf(series, whole) : []),
      ...(rest ? claimsOf(whole ? priced : series, rest) : []),
    ];
  });

const USUAL_WEIGHTS: Partial<Record<Meter, bigint>> = { cache_read: 1n, output: 50n };

/** The likely cost of unpriced tokens in cache reads, at the usual 1 : 10 : 50 for cache, input and output. */
function weightOf(usage: PricedQuantity[]): bigint {
  return sumOf(usage, ({ meter, quantity }) => BigInt(quantity) * (USUAL_WEIGHTS[baseMeter(meter)] ?? 10n));
}

/**
 * Where an unpriced model's rates are neither solved for nor round, it gets the excess on the days that it ran,
 * provided that most other days tie out. A day at over twice the usual rate gets only the usual amount.
 */
export const unpricedInTotals: RateRule = (variances) =>
  seriesOf(variances).flatMap((series) => {
    const [unpriced, others] = [series.filter(hasUnpriced), series.filter((each) => !hasUnpriced(each))];
    const isSolved = unpriced.some(({ claims }) => claims.some(({ cause }) => cause === 'unpriced_model'));
    if (isSolved || series[0]?.scope.model !== undefined) return [];
    const solution = roundUnpricedRates(unpriced);
    if (solution) return claimsOf(unpriced, solution);
    const couldBeSolved = unpriced.length >= unpricedTerms(unpriced).length + SPARE_EQUATIONS;
    const quiet = others.filter((each) => tiesOut(each) || isRoundAmount(each, each.left)).length;
    if (2 * quiet < others.length || (couldBeSolved && quiet < SPARE_EQUATIONS)) return [];
    const days = unpriced
      .map((of) => ({ of, usage: of.usage.filter((each) => lacksRate(each) && each.sku.model) }))
      .filter(({ of, usage }) => of.left > 0n && usage.length > 0);
    const rates = days.map(({ of, usage }) => of.left / weightOf(usage)).sort((a, b) => Number(a - b));
    return days.map(({ of, usage }) => {
      const usual = (rates[rates.length >> 1] ?? 0n) * weightOf(usage);
      return unpricedClaim(of, usage, of.left > 2n * usual ? usual : of.left);
    });
  });
