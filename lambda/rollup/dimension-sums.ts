import { dimensionsIn, marksOf } from '../config/dimensions.ts';
import type { MeterColumn } from '../ledger/chunk.ts';
import type { Numbers } from '../ledger/columns.ts';
import { getOrAdd, groupBy } from '../model/collections.ts';
import { mix } from '../model/fingerprint.ts';
import type { DimensionSums, Measure } from '../model/logged-line.ts';
import { slotsFor } from './id-index.ts';
import type { PricedRows } from './priced-rows.ts';

const USUAL_MARKS = marksOf(dimensionsIn());
/** Stands for `readFor` among the dimensions, none of which has this name. */
export const MARKS = '';

/** For each price group of a chunk: its line's code, and its sums. */
export interface GroupSums {
  lines: number[];
  calls: Float64Array;
  meters: MeterColumn[];
  callsInRow: number;
}

/** Numbers the values of one dimension on one day, from 1. 0 stands for none. */
export class Dictionary {
  readonly values: string[] = [];
  readonly #known = new Map<string, number>();

  codeOf(value: string | undefined): number {
    return value === undefined ? 0 : getOrAdd(this.#known, value, () => this.values.push(value));
  }
}

/** A dimension, with each row's code. */
class Column extends Dictionary {
  readonly codes: number[];

  constructor(rows: number) {
    super();
    this.codes = new Array(rows).fill(0);
  }
}

/** A day's calls, summed in a row for each combination of a line and its dimensions' values. */
export class DayDimensions {
  readonly #lines: number[] = [];
  readonly #columns = new Map<string, Column>();
  readonly #sums = new Map<Measure, number[]>();
  /** For each slot, 1 + a row whose hash leads there. A `Map` is several times slower. */
  #slots = new Uint32Array(1);

  /** A chunk that was read as usual, and has no dimension, has nothing to say. */
  add({ chunk, groups, codes }: PricedRows, { lines, calls, meters, callsInRow }: GroupSums): void {
    const hasVersions = groups.some(({ labels }) => labels.promptVersion);
    const isByRow = chunk.dimensions.length > 0;
    if (!isByRow && !hasVersions && groups.every(({ labels }) => labels.readFor === USUAL_MARKS)) return;

    // Without a column of dimensions, a whole group is one entry.
    const entries = (ofGroup: number[]): Uint32Array =>
      isByRow ? translated(codes, [0, ...ofGroup]) : Uint32Array.from(ofGroup);
    const given = new Map<Column, Uint32Array>();
    const marks = this.#column(MARKS);
    given.set(marks, entries(groups.map(({ labels }) => marks.codeOf(labels.readFor ?? ''))));
    for (const { name, column: own } of chunk.dimensions) {
      const column = this.#column(name);
      given.set(column, translated(own.codes, [0, ...own.names.map((value) => column.codeOf(value))]));
    }
    // The prompt's version is summed like a dimension, to explain a spike.
    if (hasVersions) {
      const versions = this.#column('prompt_version');
      given.set(versions, entries(groups.map(({ labels }) => versions.codeOf(labels.promptVersion))));
    }

    const rows = this.#rowsOf(entries(lines), given);
    const callsWhere = (counts: (hasUsage: boolean) => boolean): Numbers => {
      const flags = groups.map(({ labels }) => Number(counts(labels.quantities !== undefined)));
      return isByRow
        ? entries(flags.map((flag) => flag * callsInRow))
        : calls.map((all, at) => all * Number(flags[at]));
    };
    this.#sum(
      'calls',
      rows,
      callsWhere(() => true),
    );
    this.#sum(
      'callsWithoutUsage',
      rows,
      callsWhere((hasUsage) => !hasUsage),
    );
    for (const { meter, values } of isByRow ? chunk.meters : meters) this.#sum(meter, rows, values);
  }

  /** By the line's code. */
  finish(): Map<number, DimensionSums> {
    const byLine = groupBy(this.#lines.keys(), (row) => this.#lines[row] as number);
    return new Map(
      Array.from(byLine, ([line, rows]) => {
        const [readFor, ...dimensions] = Array.from(this.#columns, ([name, { values, codes }]) => ({
          name,
          values,
          codes: picked(codes, rows),
        }));
        const measures = Array.from(this.#sums, ([measure, sums]) => ({ measure, sums: picked(sums, rows) }));
        return [
          line,
          {
            readFor,
            dimensions,
            measures: measures.filter(({ sums }) => sums.some(Boolean)),
          } as DimensionSums,
        ];
      }),
    );
  }

  #column(name: string): Column {
    return getOrAdd(this.#columns, name, () => new Column(this.#lines.length));
  }

  /** Each entry's row, or -1. */
  #rowsOf(lines: Uint32Array, given: Map<Column, Uint32Array>): Int32Array {
    const all = [...this.#columns.values()];
    const stored = [this.#lines, ...all.map(({ codes }) => codes)];
    const wanted = [lines, ...all.map((column) => given.get(column) ?? new Uint32Array(lines.length))];
    if (this.#slots.length < 2 * (this.#lines.length + lines.length)) {
      this.#slots = new Uint32Array(slotsFor(this.#lines.length + lines.length));
      for (let row = 0; row < this.#lines.length; row++)
        this.#slots[slotOf(this.#slots, stored, stored, row)] = row + 1;
    }
    const slots = this.#slots;
    const rows = new Int32Array(lines.length).fill(-1);
    for (let entry = 0; entry < lines.length; entry++) {
      if (lines[entry] === 0) continue;
      const slot = slotOf(slots, stored, wanted, entry);
      if (slots[slot] === 0) {
        for (let at = 0; at < wanted.length; at++) stored[at]?.push(wanted[at]?.[entry] as number);
        slots[slot] = this.#lines.length;
      }
      rows[entry] = (slots[slot] as number) - 1;
    }
    return rows;
  }

  #sum(measure: Measure, rows: Int32Array, values: Numbers): void {
    const sums = getOrAdd(this.#sums, measure, (): number[] => []);
    while (sums.length < this.#lines.length) sums.push(0);
    for (let entry = 0; entry < rows.length; entry++) {
      const row = rows[entry] as number;
      if (row >= 0) (sums[row] as number) += values[entry] as number;
    }
  }
}

/** Where the stored row with an entry's codes is, or else the free place for it. A column of zeros changes no hash. */
function slotOf(slots: Uint32Array, stored: number[][], columns: ArrayLike<number>[], entry: number): number {
  let hash = 0;
  for (let at = columns.length - 1; at >= 0; at--) hash = mix(hash + (columns[at]?.[entry] as number));
  for (let slot = hash & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
    const row = (slots[slot] as number) - 1;
    let at = 0;
    while (row >= 0 && at < columns.length && stored[at]?.[row] === columns[at]?.[entry]) at++;
    if (row < 0 || at === columns.length) return slot;
  }
}

function translated(codes: Numbers, meanings: number[]): Uint32Array {
  const result = new Uint32Array(codes.length);
  for (let row = 0; row < codes.length; row++) result[row] = meanings[codes[row] as number] as number;
  return result;
}

function picked(values: number[], rows: number[]): number[] {
  return rows.map((row) => values[row] ?? 0);
}
