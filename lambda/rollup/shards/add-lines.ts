import { addQuantities, noQuantities } from '../../../pricing/meters.ts';
import { sumOf } from '../../../pricing/money.ts';
import { providerOf } from '../../../pricing/provider-records.ts';
import { TextBuilder } from '../../ledger/column-builders.ts';
import { compareText, countOf, distinct, getOrAdd, groupBy, sortedBy } from '../../model/collections.ts';
import type { CodedColumn, DimensionSums, LoggedLine, Measure } from '../../model/logged-line.ts';
import { Dictionary, MARKS } from '../dimension-sums.ts';
import { keyOfLine } from '../logged-lines.ts';

/** Adds up the lines of a day's shards, into those that the whole day would have. */
export function addLines(lines: LoggedLine[]): LoggedLine[] {
  const names = lines.flatMap(({ byDimensions }) => byDimensions?.dimensions.map(({ name }) => name) ?? []);
  const dictionaries = [MARKS, ...distinct(names)].map((name) => ({ name, dictionary: new Dictionary() }));
  return sortedBy(groupBy(lines, keyOfLine), ([key]) => key).map(([, same]) => {
    const first = same[0] as LoggedLine;
    const quantities = noQuantities();
    for (const line of same) addQuantities(quantities, line.quantities);
    const ids = same.flatMap(({ callIds }) => callIds);
    const byDimensions = same.flatMap((line) => line.byDimensions ?? []);
    return {
      ...first,
      calls: countOf(same, ({ calls }) => calls),
      callsWithoutUsage: countOf(same, ({ callsWithoutUsage }) => callsWithoutUsage),
      quantities,
      // A cost is whole quantities times whole rates, so costs add up exactly.
      cost: sumOf(same, ({ cost }) => cost),
      callIds: providerOf(first.provider).exportsListCalls ? ids.sort() : sampleOf(ids),
      byDimensions: byDimensions.length > 0 ? addRows(byDimensions, dictionaries) : undefined,
    };
  });
}

/** Joins the rows that have the same values. */
function addRows(
  parts: DimensionSums[],
  dictionaries: { name: string; dictionary: Dictionary }[],
): DimensionSums {
  const columns = dictionaries.map(({ name, dictionary: { values } }) => ({
    name,
    values,
    codes: [] as number[],
  }));
  const totals = new Map<Measure, number[]>();
  const rows = new Map<string, number>();
  for (const { readFor, dimensions, measures } of parts) {
    const given = [
      readFor,
      ...columns.slice(1).map(({ name }) => dimensions.find((each) => each.name === name)),
    ];
    const pairs = measures.map(({ measure, sums }) => ({
      sums,
      total: getOrAdd(totals, measure, (): number[] => []),
    }));
    for (let own = 0; own < readFor.codes.length; own++) {
      const codes = dictionaries.map(({ dictionary }, at) => {
        const column = given[at];
        return dictionary.codeOf(column?.values[(column.codes[own] as number) - 1]);
      });
      const row = getOrAdd(rows, codes.join(), () => rows.size);
      for (const [at, column] of columns.entries()) column.codes[row] = codes[at] as number;
      for (const { sums, total } of pairs) total[row] = (total[row] ?? 0) + (sums[own] as number);
    }
  }
  const [readFor, ...dimensions] = columns;
  const filled = (sums: number[]): number[] => Array.from({ length: rows.size }, (_, row) => sums[row] ?? 0);
  const measures = Array.from(totals, ([measure, sums]) => ({ measure, sums: filled(sums) }));
  return { readFor: readFor as CodedColumn, dimensions, measures };
}

/** The id with the lowest hash, as in each shard. */
function sampleOf(ids: string[]): string[] {
  const texts = new TextBuilder();
  for (const [row, id] of ids.entries()) texts.set(row, id);
  const hashes = texts.finish(ids.length)?.hashes() ?? [];
  const hashed = ids.map((id, row) => ({ id, hash: hashes[row] as number }));
  return hashed
    .sort((a, b) => a.hash - b.hash || compareText(a.id, b.id))
    .slice(0, 1)
    .map(({ id }) => id);
}
