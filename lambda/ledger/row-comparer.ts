import type { Meter } from '../../pricing/meters.ts';
import { COLUMN_NAMES } from '../model/call.ts';
import { distinct } from '../model/collections.ts';
import { type Chunk, TEXT_COLUMNS } from './chunk.ts';
import type { NameColumn, Numbers, TextColumn } from './columns.ts';
import { type LabelSet, LabelSets } from './labels.ts';

export interface RowPlace {
  /** Its place in the comparer's list. */
  chunk: number;
  row: number;
}

/** A chunk's columns, in an order that all the chunks under comparison share. */
interface Columns {
  chunk: Chunk;
  labels: number[];
  fixed: (Numbers | undefined)[];
  growing: (Numbers | undefined)[];
  names: (NameColumn | undefined)[];
  texts: (TextColumn | undefined)[];
}

/** Compares rows in everything but their time, file and line, without making objects of them. */
export class RowComparer {
  readonly #columns: Columns[];
  readonly #labelSets = new LabelSets();

  constructor(chunks: Chunk[], fixedMeters: Meter[]) {
    const meters = distinct(chunks.flatMap((chunk) => chunk.meters.map(({ meter }) => meter)));
    const dimensions = distinct(chunks.flatMap((chunk) => chunk.dimensions.map(({ name }) => name)));
    const metersOf = (chunk: Chunk, areFixed: boolean): (Numbers | undefined)[] =>
      meters
        .filter((meter) => fixedMeters.includes(meter) === areFixed)
        .map((meter) => chunk.meters.find((column) => column.meter === meter)?.values);
    this.#columns = chunks.map((chunk) => ({
      chunk,
      labels: chunk.labelSets.map(() => -1),
      fixed: [chunk.latencyMs, chunk.recordHash, ...metersOf(chunk, true)],
      growing: metersOf(chunk, false),
      names: [
        ...COLUMN_NAMES.map((name) => chunk[name]),
        ...dimensions.map((name) => chunk.dimensions.find((each) => each.name === name)?.column),
      ],
      texts: TEXT_COLUMNS.map((name) => chunk.text[name]),
    }));
  }

  /** 0 if they say the same. 1 or -1 if the first only has more, or less, of meters that are not fixed. Else NaN. */
  compare({ chunk, row }: RowPlace, { chunk: otherChunk, row: otherRow }: RowPlace): number {
    const a = this.#columns[chunk] as Columns;
    const b = this.#columns[otherChunk] as Columns;
    let isAlike = this.#labelsAt(a, row) === this.#labelsAt(b, otherRow);
    for (let at = 0; isAlike && at < a.fixed.length; at++)
      isAlike = (a.fixed[at]?.[row] ?? 0) === (b.fixed[at]?.[otherRow] ?? 0);
    for (let at = 0; isAlike && at < a.texts.length; at++)
      isAlike = isSameText(a.texts[at], row, b.texts[at], otherRow);
    for (let at = 0; isAlike && at < a.names.length; at++)
      isAlike = a.names[at]?.at(row) === b.names[at]?.at(otherRow);
    let order = 0;
    for (let at = 0; isAlike && at < a.growing.length; at++) {
      const sign = Math.sign((a.growing[at]?.[row] ?? 0) - (b.growing[at]?.[otherRow] ?? 0));
      isAlike = sign * order >= 0;
      order ||= sign;
    }
    return isAlike ? order : Number.NaN;
  }

  #labelsAt({ chunk, labels }: Columns, row: number): number {
    const code = chunk.labels[row] as number;
    const set = chunk.labelSets[code] as LabelSet;
    if (labels[code] === -1) labels[code] = this.#labelSets.codeOf(set, set.quantities !== undefined);
    return labels[code] as number;
  }
}

function isSameText(
  a: TextColumn | undefined,
  row: number,
  b: TextColumn | undefined,
  otherRow: number,
): boolean {
  if (!a || !b) return !(a?.has(row) || b?.has(otherRow));
  const start = a.offsets[row] as number;
  const end = a.offsets[row + 1] as number;
  const shift = (b.offsets[otherRow] as number) - start;
  if (b.offsets[otherRow + 1] !== end + shift) return false;
  for (let at = start; at < end; at++) if (a.bytes[at] !== b.bytes[at + shift]) return false;
  return true;
}
