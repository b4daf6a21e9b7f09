import type { Usd } from '../../../pricing/money.ts';
import { monthOf } from '../../model/calendar.ts';
import { getOrAdd } from '../../model/collections.ts';
import type { LoggedLine, Measure } from '../../model/logged-line.ts';
import type { Bridge } from '../../reconcile/bridge.ts';
import type { SplitAt } from '../../reconcile/invoices.ts';
import { Amounts } from './amounts.ts';
import { spendOf, tableParts } from './spend.ts';

/** What the calls of one logged line came to, with all that follows them. Without a line, spend that has no calls. */
export interface LineSpend {
  team: string;
  provider: string;
  model: string | undefined;
  line: LoggedLine | undefined;
  /** 0 for a line of another month that is on this one's bill. */
  calls: number;
  amount: Usd;
  byMeasure: Map<Measure, Usd>;
}

export function lineSpendsOf(bridge: Bridge, splitAt: SplitAt): LineSpend[] {
  const { provider, month } = bridge.bill;
  const blank = (team: string, model: string | undefined, line: LoggedLine | undefined): LineSpend => {
    const calls = line && monthOf(line.day) === month ? line.calls : 0;
    return { team, provider, model, line, calls, amount: 0n, byMeasure: new Map() };
  };
  const lines = new Map<object, LineSpend>(
    bridge.logged.map(({ team, scope, line }) => [line, blank(team, scope.model, line)]),
  );
  for (const spend of spendOf(bridge, splitAt)) {
    const { team, scope, calls, amount } = spend;
    const own = getOrAdd(lines, calls?.line ?? spend, () => blank(team, scope.model, calls?.line));
    own.amount += amount;
    if (calls) own.byMeasure.set(calls.measure, (own.byMeasure.get(calls.measure) ?? 0n) + amount);
  }
  return [...lines.values()];
}

/**
 * The amount of each row of a line's `byDimensions`: its quantities at the rates that the line came to. A rate is
 * cut at 10⁻¹⁸ dollars, and that dust is in the `rest`, with the calls that have no row.
 */
export function rowAmounts({ line, amount, byMeasure }: Pick<LineSpend, 'line' | 'amount' | 'byMeasure'>): {
  amounts: Amounts;
  rest: Usd;
} {
  let rest = amount;
  if (!line?.byDimensions) return { amounts: new Amounts(), rest };
  const { readFor, measures } = line.byDimensions;
  const amounts = new Amounts(readFor.codes.length);
  for (const { measure, sums } of measures) {
    const whole =
      measure === 'calls' || measure === 'callsWithoutUsage' ? line[measure] : line.quantities[measure];
    const rate = (byMeasure.get(measure) ?? 0n) / BigInt(whole);
    if (rate === 0n) continue;
    amounts.addProducts(sums, rate);
    let inRows = 0;
    for (let row = 0; row < sums.length; row++) inRows += sums[row] as number;
    rest -= rate * BigInt(inRows);
  }
  return { amounts, rest };
}

/** A line's cost at table prices for those of its calls that have the dimension. A value may come more than once. */
export function costsByValue(line: LoggedLine, name: string): { value: string; cost: Usd }[] {
  const column = line.byDimensions?.dimensions.find((each) => each.name === name);
  if (!column) return [];
  const byMeasure = new Map(tableParts(line).map(({ measure, amount }) => [measure, amount]));
  const { amounts } = rowAmounts({ line, amount: line.cost, byMeasure });
  return Array.from(column.codes).flatMap((code, row) => {
    const value = column.values[code - 1];
    return value === undefined ? [] : { value, cost: amounts.at(row) };
  });
}
