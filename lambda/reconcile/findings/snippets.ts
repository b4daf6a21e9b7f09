import { DOLLAR } from '../../../pricing/money.ts';
import { type Day, monthOf } from '../../model/calendar.ts';
import { distinct, flatMapOf, getOrAdd } from '../../model/collections.ts';
import { type Difference, groupByDay, type ImpliedRate } from '../difference.ts';
import type { PricedQuantity } from '../priced-quantity.ts';
import { showsRate } from '../rates/ratios.ts';
import { ratesTimes, tiesOut } from '../rates/variance.ts';
import { hasPrivateRate, rateKey } from '../skus.ts';
import { type RatesBySku, termsOf } from './price-terms.ts';
import type { Problem } from './types.ts';
import { type Fields, yamlList, yamlText } from './yaml.ts';

/** The problem's last day, if the bill goes on without it. */
function endOf({ to, bill, account }: Problem, model?: string): Day | undefined {
  const goesOn = bill.costs.findLast(
    ({ scope, line }) =>
      scope.day > to &&
      monthOf(scope.day) === bill.month &&
      scope.account === account &&
      line.kind === 'usage' &&
      line.amount > 0n &&
      (model === undefined || (scope.model ?? model) === model),
  );
  return goesOn ? to : undefined;
}

/**
 * A new list price stays, and applies to the quantities that the provider metered. Higher rates that end
 * again, that spare other projects, that rest on other quantities or that exceed the contract are no price
 * to adopt.
 */
export function isOvercharge(problem: Problem): boolean {
  const { bill, account, differences } = problem;
  const rises = differences.filter(({ amount }) => amount > 0n);
  if (rises.length === 0) return false;
  const isAgreed = ({ scope: { day }, impliedRates = [] }: Difference): boolean =>
    impliedRates.some(({ sku }) => hasPrivateRate(bill.tables.card(sku, day, account)));
  const isDoubtful = ({ proven, metered, billed = metered }: Difference): boolean =>
    !proven || billed !== metered;
  const hasEnded = endOf(problem, rises[0]?.scope.model) !== undefined;
  return hasEnded || sparesOtherProjects(problem) || rises.some(isAgreed) || rises.every(isDoubtful);
}

/** True when other projects paid the old price for the same rates on the same days. */
function sparesOtherProjects({ differences, variances }: Problem): boolean {
  const keyOf = ({ scope, sku, meter }: Difference | PricedQuantity): string =>
    `${scope.day} ${sku?.model} ${rateKey(meter, sku)}`;
  const raised = new Set(differences.map(keyOf));
  const projects = new Set(differences.map(({ scope }) => scope.project));
  return variances.some(
    (each) =>
      each.priceChange === DOLLAR &&
      !projects.has(each.scope.project) &&
      showsRate(each) &&
      tiesOut(each) &&
      each.usage.every((priced) => raised.has(keyOf(priced))),
  );
}

/** Accounts have their own contracts, so a snippet is for the account whose bill showed its rates. */
function whose({ bill, account }: Problem): Fields {
  return { provider: yamlText(bill.provider), account: account && yamlText(account) };
}

/** True when other projects paid in full for the same models and days, as those of a second account would. */
export function isForSomeProjects({ differences, variances, from, to }: Problem): boolean {
  const [projects, models] = (['project', 'model'] as const).map(
    (label) => new Set(differences.map(({ scope }) => scope[label])),
  );
  return variances.some((variance) => {
    const { day, project, model } = variance.scope;
    const isBeside = from <= day && day <= to && models?.has(model) && !projects?.has(project);
    return isBeside && variance.discount === DOLLAR && showsRate(variance);
  });
}

export function discountSnippet(problem: Problem, percent: string): string {
  const [{ from }, to] = [problem, endOf(problem)];
  const exceptions = modelsLeftOut(problem).map((model) => ({ model: yamlText(model), percent: '0' }));
  const entries = [{ percent }, ...exceptions].map((terms) => ({ ...whose(problem), ...terms, from, to }));
  return yamlList('discounts', entries);
}

/** The models without a private rate that were billed undiscounted on the discount's days. */
function modelsLeftOut({ bill, account, differences, from, to }: Problem): string[] {
  const discounted = new Set(differences.map(({ scope }) => scope.model));
  if (discounted.has(undefined) || bill.contractRatio(from, account) !== DOLLAR) return [];
  const leftOut = bill.costs.filter(({ scope, sku, line }) => {
    if (discounted.has(scope.model) || line.kind !== 'usage' || scope.day < from || scope.day > to)
      return false;
    const card = bill.tables.card(sku, scope.day, account);
    return card !== undefined && !hasPrivateRate(card) && scope.account === account;
  });
  return distinct(leftOut.flatMap(({ scope }) => scope.model ?? []));
}

/** What was paid, on a problem's days, for its meters in the tiers and bands whose price did not change. */
function unchangedRates({ differences, variances, from, to }: Problem): Map<Day, ImpliedRate[]> {
  const changed = flatMapOf(differences, ({ impliedRates = [] }) => impliedRates);
  const keyOf = ({ sku, meter }: ImpliedRate | PricedQuantity): string => rateKey(meter, sku);
  const [known, meters] = [new Set(changed.map(keyOf)), new Set(changed.map(({ meter }) => meter))];
  const isRelated = (priced: PricedQuantity): boolean =>
    priced.sku.model === changed[0]?.sku.model && meters.has(priced.meter) && !known.has(keyOf(priced));
  const byDay = new Map<Day, ImpliedRate[]>();
  for (const variance of variances) {
    const { day } = variance.scope;
    if (day < from || day > to || variance.priceChange !== DOLLAR) continue;
    if (!variance.usage.some(isRelated) || !showsRate(variance)) continue;
    getOrAdd(byDay, day, (): ImpliedRate[] => []).push(
      ...ratesTimes(variance.usage.filter(isRelated), variance.discount),
    );
  }
  return byDay;
}

/** A `prices` entry for each stretch of days on which the bill's rates stay the same. */
export function priceSnippet(problem: Problem): string | undefined {
  const byDay = groupByDay(problem.differences);
  const unchanged = unchangedRates(problem);
  const stretches: { from: Day; bySku: RatesBySku }[] = [];
  for (const day of distinct([...byDay.keys(), ...unchanged.keys()])) {
    const changed = (byDay.get(day) ?? []).flatMap(({ impliedRates = [] }) => impliedRates);
    const rates = [...changed, ...(unchanged.get(day) ?? [])];
    const known = stretches.at(-1)?.bySku;
    const differs = ({ sku, meter, rate }: ImpliedRate): boolean =>
      (known?.get(sku)?.get(meter) ?? rate) !== rate;
    if (!known || rates.some(differs)) stretches.push({ from: day, bySku: new Map() });
    const bySku = stretches.at(-1)?.bySku ?? new Map();
    for (const { sku, meter, rate } of rates) getOrAdd(bySku, sku, () => new Map()).set(meter, rate);
  }
  const model = stretches.flatMap(({ bySku }) => [...bySku.keys()])[0]?.model;
  if (model === undefined) return undefined;
  const to = endOf(problem, model);
  const entries = stretches.map(({ from, bySku }) => {
    return { ...whose(problem), model: yamlText(model), from, to, ...termsOf(bySku, from, problem) };
  });
  return yamlList('prices', entries);
}
