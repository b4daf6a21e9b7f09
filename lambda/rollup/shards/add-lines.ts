import { METERS } from '../../../pricing/meters.ts';
import { providerOf } from '../../../pricing/provider-records.ts';
import { TextBuilder } from '../../ledger/column-builders.ts';
import { compareText, getOrAdd, sortedBy } from '../../model/collections.ts';
import type { CodedColumn, DimensionSums, LoggedLine, Measure } from '../../model/logged-line.ts';
import { keyOfLine } from '../logged-lines.ts';

/** Numbers the values of one dimension, from 1. A day's lines share `values`. */
interface Dictionary {
  values: string[];
  codes: Map<string, number>;
}

/** A line's calls that have the same dimensions. `codes` are in the order of the dictionaries, and may stop short. */
interface DimensionRow {
  codes: number[];
  sums: Partial<Record<Measure, number>>;
}

/** Stands for `readFor` among the dimensions, none of which has this name. */
const MARKS = '';

/** Adds up the lines of a day's shards, into those that the whole day would have. */
export class LineTotals {
  readonly #lines = new Map<string, { line: LoggedLine; rows: Map<string, DimensionRow> }>();
  readonly #dictionaries = new Map<string, Dictionary>([[MARKS, { values: [], codes: new Map() }]]);

  /** The lines are used up. */
  add(lines: LoggedLine[]): void {
    for (const more of lines) {
      const { line, rows } = getOrAdd(this.#lines, keyOfLine(more), () => ({ line: more, rows: new Map() }));
      if (more.byDimensions) this.#addRows(rows, more.byDimensions);
      if (line === more) continue;
      line.calls += more.calls;
      line.callsWithoutUsage += more.callsWithoutUsage;
      // A cost is whole quantities times whole rates, so costs add up exactly.
      line.cost += more.cost;
      for (const meter of METERS) line.quantities[meter] += more.quantities[meter];
      for (const id of more.callIds) line.callIds.push(id);
    }
  }

  finish(): LoggedLine[] {
    return sortedBy(this.#lines, ([key]) => key).map(([, { line, rows }]) => ({
      ...line,
      callIds: providerOf(line.provider).exportsListCalls ? line.callIds.sort() : sampleOf(line.callIds),
      byDimensions: rows.size > 0 ? this.#columnsOf([...rows.values()]) : undefined,
    }));
  }

  #addRows(rows: Map<string, DimensionRow>, { readFor, dimensions, measures }: DimensionSums): void {
    const given = new Map([[MARKS, readFor], ...dimensions.map((column) => [column.name, column] as const)]);
    for (const name of given.keys())
      getOrAdd(this.#dictionaries, name, () => ({ values: [], codes: new Map() }));
    const columns = Array.from(this.#dictionaries, ([name, dictionary]) => ({
      dictionary,
      own: given.get(name),
    }));
    for (let row = 0; row < readFor.codes.length; row++) {
      const codes = columns.map(({ dictionary, own }) =>
        codeIn(dictionary, own?.values[(own.codes[row] as number) - 1]),
      );
      while (codes.at(-1) === 0) codes.pop();
      const { sums: totals } = getOrAdd(rows, codes.join(), (): DimensionRow => ({ codes, sums: {} }));
      for (const { measure, sums } of measures)
        totals[measure] = (totals[measure] ?? 0) + (sums[row] as number);
    }
  }

  #columnsOf(rows: DimensionRow[]): DimensionSums {
    const [readFor, ...dimensions] = Array.from(this.#dictionaries, ([name, { values }], index) => ({
      name,
      values,
      codes: rows.map(({ codes }) => codes[index] ?? 0),
    }));
    const measures = (['calls', 'callsWithoutUsage', ...METERS] as const)
      .filter((measure) => rows.some(({ sums }) => sums[measure]))
      .map((measure) => ({ measure, sums: rows.map(({ sums }) => sums[measure] ?? 0) }));
    return { readFor: readFor as CodedColumn, dimensions, measures };
  }
}

function codeIn({ values, codes }: Dictionary, value: string | undefined): number {
  return value === undefined ? 0 : getOrAdd(codes, value, () => values.push(value));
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
