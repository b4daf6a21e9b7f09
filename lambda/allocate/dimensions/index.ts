import { formatCents, roundToCents } from '../../../pricing/money.ts';
import { dimensionsIn } from '../../config/dimensions.ts';
import { compareText, countOf, flatMapOf, sortedGroups } from '../../model/collections.ts';
import {
  type DimensionReport,
  type DimensionTables,
  type DimensionValue,
  OTHER_VALUES,
  type ValueTotal,
} from '../../model/dimensions.ts';
import { inCents } from '../../model/payers.ts';
import type { Bridge } from '../../reconcile/bridge.ts';
import { totalOf } from '../../reconcile/difference.ts';
import type { SplitAt } from '../../reconcile/invoices.ts';
import type { MonthInput } from '../../reconcile/types.ts';
import { lineSpendsOf, rowAmounts } from './lines.ts';
import { taggedSpend } from './tags.ts';
import { DimensionTotals } from './totals.ts';

const LISTED_VALUES = 50;
const LISTED_FOR_A_TEAM = 10;

/** The month by each dimension that a call has or `tieout.yaml` names. */
export function dimensionsOf(
  bridges: Bridge[],
  { config, logged }: MonthInput,
  splitAt: SplitAt,
): { reports: DimensionReport[]; tables: DimensionTables } {
  const present = new Set(
    flatMapOf(logged, ({ byDimensions }) => byDimensions?.dimensions.map(({ name }) => name) ?? []),
  );
  const wanted = dimensionsIn(config.dimensions).filter(({ name, isNamed }) => isNamed || present.has(name));
  const spends = wanted.length > 0 ? bridges.flatMap((bridge) => lineSpendsOf(bridge, splitAt)) : [];
  const sums = wanted.map((dimension) => ({
    totals: new DimensionTotals(dimension),
    teams: [] as DimensionReport['teams'],
  }));
  for (const [team, own] of sortedGroups(spends, ({ team }) => team)) {
    for (const spend of own) {
      const { amounts, rest } = rowAmounts(spend);
      for (const { totals } of sums) totals.add(spend, amounts, rest);
    }
    for (const { totals, teams } of sums) {
      const values = summarized(totals.finishTeam(), LISTED_FOR_A_TEAM);
      if (values.length > 0) teams.push({ team, values: rounded(values).map(entryOf) });
    }
  }
  const dimensions = sums
    .filter(({ totals }) => totals.dimension.isNamed || totals.count > 0)
    .map((each) => ({ ...each, values: valuesOf(each.totals) }));
  const reports = dimensions.map(({ totals, teams, values }) => {
    const count = totals.count;
    return {
      name: totals.dimension.name,
      count,
      uncovered: formatCents(totals.uncovered),
      values: [...summarized(values.slice(0, count), LISTED_VALUES), ...values.slice(count)].map(entryOf),
      teams,
    };
  });
  const values = new Map(dimensions.map(({ totals, values }) => [totals.dimension.name, values]));
  return {
    reports,
    tables: { values, tagged: taggedSpend(dimensions.length > 0 ? spends : [], dimensions) },
  };
}

function largerFirst(a: ValueTotal, b: ValueTotal): number {
  if (a.amount === b.amount) return compareText(a.value ?? '', b.value ?? '');
  return a.amount > b.amount ? -1 : 1;
}

function rounded<T extends ValueTotal>(values: T[]): T[] {
  return inCents(values, roundToCents(totalOf(values)));
}

/** Every value in whole cents, largest first, and then null if it has anything. */
function valuesOf({ labelled, unlabelled }: DimensionTotals): ValueTotal[] {
  return rounded([...labelled.sort(largerFirst), unlabelled]).filter(
    ({ value, amount, calls }) => value !== null || amount !== 0n || calls > 0,
  );
}

/** The largest values, and the rest as one. It sorts only those that are listed, of what may be very many. */
function summarized(values: ValueTotal[], listed: number): (ValueTotal & { others?: number })[] {
  const largest: ValueTotal[] = [];
  for (const value of values) {
    const last = largest[listed - 1];
    if (last && largerFirst(last, value) < 0) continue;
    largest.push(value);
    largest.sort(largerFirst).splice(listed);
  }
  if (values.length === largest.length) return largest;
  const callsIn = (some: ValueTotal[]): number => countOf(some, ({ calls }) => calls);
  const rest = { amount: totalOf(values) - totalOf(largest), calls: callsIn(values) - callsIn(largest) };
  return [...largest, { value: OTHER_VALUES, ...rest, others: values.length - largest.length }];
}

function entryOf({ value, amount, calls, others }: ValueTotal & { others?: number }): DimensionValue {
  return { value, total: formatCents(amount), calls, others };
}
