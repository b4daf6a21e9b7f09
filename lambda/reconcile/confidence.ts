import type { Difference } from './difference.ts';
import type { MatchGroup } from './match/calls.ts';
import type { Matched } from './match/month.ts';
import { quantityOf } from './priced-quantity.ts';

/** Unlogged counts that equal those given to calls with no project, key or owner, which fit either as well. */
function tiedWithLogged(groups: MatchGroup[]): MatchGroup['theirs'] {
  const unlogged = groups.filter(({ ours }) => ours.length === 0);
  const countsOf = ({ theirs }: MatchGroup): string =>
    `${theirs[0]?.scope.day} ${theirs[0]?.scope.model} ${quantityOf(theirs)}`;
  const isGuessed = ({ ours, theirs }: MatchGroup): boolean =>
    ours.some(({ scope, team }) => !scope.project && !scope.apiKey && theirs[0]?.owner !== team);
  const guessed = new Set((unlogged.length > 0 ? groups : []).filter(isGuessed).map(countsOf));
  return unlogged.filter((each) => guessed.has(countsOf(each))).flatMap(({ theirs }) => theirs);
}

/** A rule sees only its own variance. This takes `proven` back where the rest of the month allows another reading. */
export function withConfidence(
  volumes: Difference[],
  rates: Difference[],
  { bill, comparisons, inferredSkus }: Matched,
): Difference[] {
  const keyOf = ({ scope }: Pick<Difference, 'scope'>): string =>
    `${scope.day} ${scope.model} ${scope.project}`;
  const tied = new Set(tiedWithLogged(comparisons.map(({ group }) => group)).map(keyOf));
  const inferredModels = new Set(inferredSkus.map(({ sku }) => sku.model));
  const unreadDays = new Set(
    bill.costs.filter(({ line }) => line.kind === 'unclassified').map(({ scope }) => scope.day),
  );
  const miscounted = new Set(volumes.map(keyOf));
  const isDoubtful = (each: Difference): boolean =>
    // A name that could not be classified proves nothing, and may be the charge that seems to be missing.
    inferredModels.has(each.scope.model) ||
    (each.amount < 0n && unreadDays.has(each.scope.day) && each.cause !== 'discount') ||
    // Counts of a month in another zone are off by the calls of some hours.
    (each.logged !== undefined && bill.periods.beginsEarly(each.scope.day)) ||
    (each.cause === 'unlogged_traffic' && tied.size > 0 && tied.has(keyOf(each))) ||
    // Where the counts differ too, which of the tokens changed tier is an estimate.
    (each.cause.endsWith('_tier') && miscounted.has(keyOf(each)));
  return [...volumes, ...rates].map((each) =>
    each.proven && isDoubtful(each) ? { ...each, proven: false } : each,
  );
}
