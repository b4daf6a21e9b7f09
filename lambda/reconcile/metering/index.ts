import { groupBy, pairKey } from '../../model/collections.ts';
import { groupByDay, type Scope } from '../difference.ts';
import type { Logged } from '../logs.ts';
import { type MatchGroup, matchCalls } from '../match/calls.ts';
import { type Comparison, compare } from '../match/compare.ts';
import { isTool, type PricedQuantity } from '../priced-quantity.ts';
import type { Cost, ProviderBill } from '../provider-bill.ts';
import { withImpliedQuantities } from './implied.ts';
import { type Metering, meteringOf } from './metered.ts';

/** Compares the logs with the provider's counts. Where it charges for calls and counts none, the logs stand in. */
export function compareWithMetered(logged: Logged[], bill: ProviderBill): Comparison[] {
  const metering = withImpliedQuantities(meteringOf(logged, bill), logged, bill);
  const isInUncountedCharge = uncountedTest(metering, bill);
  return matchCalls(logged, metering.metered, bill).map((group) => {
    const comparison = compare(group, bill);
    if (comparison.shortfall.length === 0) return comparison;
    const isUncounted = isInUncountedCharge(group);
    const standsIn = ({ meter, scope }: PricedQuantity): boolean =>
      isUncounted || (isTool(meter) && !bill.countsTool(meter, scope.day));
    const { shared, shortfall } = comparison;
    return {
      ...comparison,
      shared: [...shared, ...shortfall.filter(standsIn)],
      shortfall: shortfall.filter((each) => !standsIn(each)),
    };
  });
}

function keyOf({ day, account, model }: Scope): string {
  return pairKey(pairKey(day, account), model);
}

/** Finds a day's charges that may be for the calls of a scope, one for each account and model. */
function chargeFinder(costs: Cost[]): (calls: Scope) => Scope[] {
  const byDay = groupByDay(new Map(costs.map((cost) => [keyOf(cost.scope), cost])).values());
  const mayBe = (a: string | undefined, b: string | undefined): boolean => !a || !b || a === b;
  return (calls) =>
    (byDay.get(calls.day) ?? [])
      .map(({ scope }) => scope)
      .filter(({ account, model }) => mayBe(account, calls.account) && mayBe(model, calls.model));
}

function uncountedTest({ metered, uncounted }: Metering, bill: ProviderBill): (group: MatchGroup) => boolean {
  const counted = groupBy(uncounted.length > 0 ? metered : [], ({ scope }) => keyOf(scope));
  const uncountedFor = chargeFinder(uncounted);
  const lumpSumsFor = chargeFinder(bill.costs.filter(({ line }) => line.kind === 'usage' && !line.model));
  const isInUncounted = (calls: Scope): boolean =>
    uncountedFor(calls).some(
      (charge) => charge.model || !counted.has(keyOf({ ...charge, model: calls.model })),
    );
  // One figure a day also holds what the usage export leaves out, such as embeddings beside completions.
  const isOnlyInLumpSum = (calls: Scope): boolean =>
    bill.usageCoverage(calls) === 'none' && lumpSumsFor(calls).length > 0;
  return ({ ours, theirs }) =>
    ours.some(({ scope }) => isInUncounted(scope) || (theirs.length === 0 && isOnlyInLumpSum(scope)));
}
