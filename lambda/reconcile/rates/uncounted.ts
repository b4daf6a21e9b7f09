import { sumOf, type Usd } from '../../../pricing/money.ts';
import { addDays, monthOf } from '../../model/calendar.ts';
import { compositeKey, countOf, groupBy } from '../../model/collections.ts';
import { amountsByTeam, sharedBy } from '../../model/payers.ts';
import { groupByDay, PLACES } from '../difference.ts';
import { countWithUsage, type Logged } from '../logs.ts';
import { MONTH_EDGE } from '../topics.ts';
import { mostCalls } from '../volume/missing-usage.ts';
import {
  costOwner,
  isUncounted,
  type RateRule,
  type RateVariance,
  tiesOut,
  usagePayers,
} from './variance.ts';

// Differences in volume, where no export counts tokens and amounts are all there is to go by.

/** A day's shortfall equals the excess of the next day or the one before. */
export const oppositeAmounts: RateRule = (variances, { bill }) => {
  const uncounted = variances.filter((each) => each.left !== 0n && isUncounted(each, bill));
  const keyOf = ({ scope }: RateVariance, offset: number, amount: Usd): string =>
    compositeKey(addDays(scope.day, offset), scope.account, scope.project, scope.model, String(amount));
  const byAmount = groupBy(uncounted, (each) => keyOf(each, 0, each.left));
  return uncounted.flatMap((short) => {
    const on = (offset: number): RateVariance | undefined =>
      byAmount.get(keyOf(short, offset, -short.left))?.pop();
    const surplus = short.left < 0n && (on(1) ?? on(-1));
    if (!surplus) return [];
    const topic = monthOf(short.scope.day) === monthOf(surplus.scope.day) ? undefined : MONTH_EDGE;
    const terms = {
      cause: 'timing',
      kind: 'direct',
      topic,
      payers: usagePayers(short),
      proven: false,
    } as const;
    return [short, surplus].map((of) => ({ ...terms, of, amount: of.left }));
  });
};

/** Finds the logged lines that a line of the bill is for. */
function lineFinder(logged: Logged[]): (variance: RateVariance) => Logged[] {
  const byDay = groupByDay(logged);
  return (variance) =>
    (byDay.get(variance.scope.day) ?? []).filter(({ scope, team }) =>
      [...PLACES, 'model' as const].every((label) => {
        if (variance.scope[label] === undefined) return true;
        return scope[label] === undefined
          ? costOwner(variance) === team
          : scope[label] === variance.scope[label];
      }),
    );
}

/** Calls without usage take an excess that so many calls could have cost. */
export const missingUsageInAmount: RateRule = (variances, { bill, logged }) => {
  const lacking = logged.filter(({ size }) => size.unsized > 0);
  if (lacking.length === 0) return [];
  const costPerCall = new Map<string | undefined, Usd>();
  for (const [model, own] of groupBy(logged, ({ scope }) => scope.model)) {
    costPerCall.set(model, sumOf(own, ({ line }) => line.cost) / BigInt(countWithUsage(own) || 1));
  }
  const linesOf = lineFinder(lacking);
  return variances.flatMap((of) => {
    const lines = of.left > 0n && isUncounted(of, bill) ? linesOf(of) : [];
    const calls = countOf(lines, ({ size }) => size.unsized);
    const shares = lines.map(({ team, size, scope }) => ({
      payers: team,
      weight: BigInt(size.unsized) * (costPerCall.get(scope.model) ?? 0n),
    }));
    if (
      calls === 0 ||
      of.left * BigInt(calls) > sumOf(shares, ({ weight }) => weight) * BigInt(mostCalls(calls))
    )
      return [];
    const terms = { cause: 'missing_usage', kind: 'direct', proven: false } as const;
    return [{ ...terms, of, amount: of.left, calls, payers: sharedBy(shares) }];
  });
};

/** A team's log is missing where the bill is higher without it, and every day that ties out has it. */
export const silentCaller: RateRule = (variances, { bill }) => {
  const uncounted = variances.filter((each) => isUncounted(each, bill));
  const series = groupBy(uncounted, ({ scope }) => compositeKey(scope.account, scope.project, scope.model));
  return [...series.values()].flatMap((own) => {
    const teamsOn = ({ usage }: RateVariance): Map<string, Usd> =>
      amountsByTeam(usage.map(({ payers }) => ({ payers, amount: 0n })));
    const [first, ...others] = own.filter(tiesOut).map(teamsOn);
    const regulars = [...(first?.keys() ?? [])].filter(
      (team) => others.length > 0 && others.every((teams) => teams.has(team)),
    );
    return own
      .filter((each) => each.left > 0n && regulars.some((team) => !teamsOn(each).has(team)))
      .map((of) => ({
        of,
        cause: 'unlogged_traffic',
        kind: 'unlogged',
        proven: false,
        amount: of.left,
        payers: costOwner(of),
      }));
  });
};
