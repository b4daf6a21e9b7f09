import type { Meter } from '../../../pricing/meters.ts';
import { DOLLAR, sumOf } from '../../../pricing/money.ts';
import { compositeKey, distinct, getOrAdd, groupBy, sortedBy } from '../../model/collections.ts';
import { type PricedQuantity, quantityOf, tableCost } from '../priced-quantity.ts';
import { dot, type Equation, solve } from './linear.ts';
import { asFloat, DUST, hasUnpriced, lacksRate, type RateVariance, tiesOut, times } from './variance.ts';

/**
 * One unknown in a lump sum. For a discount or a price change, it is the amount added to each dollar of the
 * usage that it holds for. For unpriced usage, it is the rate per million.
 */
export interface Term {
  kind: 'discount' | 'price' | 'unpriced';
  holds(priced: PricedQuantity): boolean;
}

/** Values for the unknowns that reproduce several days' lump sums exactly. */
export interface Solution {
  terms: Term[];
  factors: number[];
  /** The lump sums that it reproduces with the price change, and without it. */
  changed: RateVariance[];
  unchanged: RateVariance[];
}

type LumpSum = Equation & { variance: RateVariance };

export const MAX_EQUATIONS = 120;
const MAX_MODELS = 20;
const MAX_UNKNOWNS = 8;
/** A solution must reproduce this many more lump sums than it has unknowns. */
export const SPARE_EQUATIONS = 2;
/** Fees for each use are whole multiples of this, and a sum of token charges almost never is. */
const FEE_DOLLARS = 0.0005;

/** Whether an amount left over is nothing, or a round figure that has nothing to do with tokens. */
export function isRound(amount: number, { precision }: RateVariance): boolean {
  const margin = asFloat(precision + DUST);
  const off = Math.abs(amount - Math.round(amount / FEE_DOLLARS) * FEE_DOLLARS);
  return amount > -margin && off <= margin && margin < FEE_DOLLARS / 1000;
}

export function isRoundAmount(variance: RateVariance, amount: bigint): boolean {
  return isRound(asFloat(amount), variance);
}

export function unpricedTerms(variances: RateVariance[]): Term[] {
  const keyOf = ({ sku, meter }: PricedQuantity): string =>
    compositeKey(sku.model, sku.serviceTier ?? 'standard', meter);
  return distinct(variances.flatMap(({ usage }) => usage.filter(lacksRate)).map(keyOf)).map((key) => ({
    kind: 'unpriced',
    holds: (each) => each.rate === undefined && keyOf(each) === key,
  }));
}

/** Rates that a provider moves by one ratio, leaving the model's others. */
const MOVED_TOGETHER: Meter[][] = [['output'], ['input', 'cache_read']];

/** No change of price, then one to all rates of one model, to its output or input, and to each of its rates. */
export function priceHypotheses(variances: RateVariance[]): Term[][] {
  const withRate = variances.flatMap(({ usage }) => usage).filter(({ rate }) => rate);
  const models = [...groupBy(withRate, ({ sku }) => sku.model)]
    .sort(([, a], [, b]) => Number(sumOf(b, tableCost) - sumOf(a, tableCost)))
    .slice(0, MAX_MODELS);
  const term = (model: string | undefined, meters?: Meter[]): Term => ({
    kind: 'price',
    holds: (each) => each.sku.model === model && (meters?.includes(each.meter) ?? true),
  });
  return [
    [],
    ...models.map(([model]) => [term(model)]),
    ...models.flatMap(([model]) => MOVED_TOGETHER.map((meters) => [term(model, meters)])),
    ...models.map(([model, usage]) =>
      distinct(usage.map(({ meter }) => meter)).map((meter) => term(model, [meter])),
    ),
  ];
}

export function sizeOf({ kind, holds }: Term, variance: RateVariance): number {
  const usage = variance.usage.filter(holds);
  return kind === 'unpriced'
    ? quantityOf(usage) / 1e6
    : asFloat(times(sumOf(usage, tableCost), variance.discount));
}

/** The simplest hypothesis among those that reproduce most lump sums, which are given in order of day. */
export function bestSolution(allVariances: RateVariance[]): Solution | undefined {
  // A project's days are solved together, first those that can show an unpriced model's rates.
  const order = (variance: RateVariance): string =>
    `${Number(!hasUnpriced(variance))} ${variance.scope.project}`;
  const variances = sortedBy(allVariances, order).slice(0, MAX_EQUATIONS);
  const unpriced = unpricedTerms(variances);
  const everything: Term = { kind: 'discount', holds: () => true };
  const discounts = variances.some((each) => each.discount !== DOLLAR) ? [[]] : [[], [everything]];
  const sizes = new Map<Term, number[]>();
  const sizesOf = (term: Term): number[] =>
    getOrAdd(sizes, term, () => variances.map((each) => sizeOf(term, each)));
  const scoreOf = (each?: Solution): number => (each ? each.changed.length + each.unchanged.length : 0);
  let best: Solution | undefined;
  for (const price of priceHypotheses(variances)) {
    for (const discount of discounts) {
      const terms = [...unpriced, ...discount, ...price];
      if (terms.length === 0 || terms.length > MAX_UNKNOWNS) continue;
      const equations = variances.map((variance, at) => ({
        variance,
        total: asFloat(variance.left),
        terms: terms.map((term) => sizesOf(term)[at] ?? 0),
      }));
      const relevant = equations.filter((equation) => equation.terms.some(Boolean));
      const solution = solutionOf(terms, relevant);
      if (scoreOf(solution) > scoreOf(best)) best = solution;
    }
  }
  return best;
}

/** As many days as unknowns. A new price may begin or end among the few days that show an unpriced model. */
function* stretchesOf(terms: Term[], equations: LumpSum[]): Generator<Equation[]> {
  const atOldPrice = (each: Equation): Equation => ({
    total: each.total,
    terms: each.terms.map((size, at) => (terms[at]?.kind === 'price' ? 0 : size)),
  });
  const mayOverlap = terms[0]?.kind === 'unpriced' && terms.at(-1)?.kind === 'price';
  for (let start = 0; start + terms.length <= equations.length; start++) {
    const stretch = equations.slice(start, start + terms.length);
    yield stretch;
    for (
      let cut = 1;
      mayOverlap && stretch[0] && hasUnpriced(stretch[0].variance) && cut < terms.length;
      cut++
    ) {
      yield stretch.map((each, at) => (at < cut ? atOldPrice(each) : each));
      yield stretch.map((each, at) => (at < cut ? each : atOldPrice(each)));
    }
  }
}

/** Solves each stretch of days in turn, since any day may hold a charge that the terms know nothing of. */
function solutionOf(terms: Term[], equations: LumpSum[]): Solution | undefined {
  const priceTerms = terms.filter(({ kind }) => kind === 'price').length;
  for (const stretch of stretchesOf(terms, equations)) {
    const factors = solve(stretch)?.map(tidy);
    if (!factors?.every((factor, at) => (terms[at]?.kind === 'unpriced' ? factor >= 0 : factor > -1)))
      continue;
    const before = factors.map((factor, at) => (terms[at]?.kind === 'price' ? 0 : factor));
    const fittedBy = (values: number[]): RateVariance[] =>
      equations.flatMap(({ variance, terms: sizes, total }) => {
        const part = dot(sizes, values);
        // A line that ties out as it is does not hide a discount and a fee of the same size.
        return part !== 0 && !tiesOut(variance) && isRound(total - part, variance) ? [variance] : [];
      });
    const unchanged = fittedBy(before);
    const changed = fittedBy(factors).filter((each) => !unchanged.includes(each));
    const days = new Set(changed.map(({ scope }) => scope.day)).size;
    const isChangeShown = priceTerms === 0 || days > priceTerms;
    if (isChangeShown && changed.length + unchanged.length >= terms.length + SPARE_EQUATIONS)
      return { terms, factors, changed, unchanged };
  }
  return undefined;
}

/** Drops the noise that floats leave in a solution. */
function tidy(factor: number): number {
  return Math.abs(factor) < 1e-7 ? 0 : Number(factor.toPrecision(10));
}
