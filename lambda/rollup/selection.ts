import { type Chunk, callAt, type StoredCall } from '../ledger/chunk.ts';
import { ChunkBuilder } from '../ledger/chunk-builder.ts';
import type { Numbers } from '../ledger/columns.ts';
import type { LabelSet } from '../ledger/labels.ts';
import type { Contribution } from '../ledger/manifest.ts';
import { compareText } from '../model/collections.ts';

/** A chunk, and for each of its rows 1 if it counts and 0 if not. */
export interface Selection {
  chunk: Chunk;
  counts: Uint8Array;
}

/** Where a source's rows came from. */
export interface Origin {
  file: Contribution;
  lineOffset: number;
}

export type Origins = Map<string, Origin>;

/** The order of chunks is an accident of arrival; that of paths and lines is not. */
export function comparePlaces(a: Origin, aLine: number, b: Origin, bLine: number): number {
  return (
    (a.file === b.file ? 0 : compareText(a.file.path, b.file.path)) ||
    a.lineOffset + aLine - (b.lineOffset + bLine) ||
    (a.file.arrival ?? 0) - (b.file.arrival ?? 0)
  );
}

/** The file of each of a chunk's sources. One that no longer counts has none. */
export function filesIn({ sources }: Chunk, origins: Origins): (Contribution | undefined)[] {
  return sources.map((source) => origins.get(source)?.file);
}

export function selectionOf(calls: StoredCall[]): Selection {
  const builder = new ChunkBuilder();
  for (const call of calls) builder.add(call, call.source);
  return wholly(builder.finish());
}

export function wholly(chunk: Chunk): Selection {
  return { chunk, counts: new Uint8Array(chunk.rows).fill(1) };
}

export function rowsWhere({ counts }: Selection, holds: (row: number) => boolean): number[] {
  const rows: number[] = [];
  for (let row = 0; row < counts.length; row++) if (counts[row] && holds(row)) rows.push(row);
  return rows;
}

/** Takes a row out of its selection. */
export function takeRow({ chunk, counts }: Selection, row: number): StoredCall {
  counts[row] = 0;
  return callAt(chunk, row);
}

export function takeRows(
  selections: Selection[],
  rowsOf: (selection: Selection, index: number) => number[],
): StoredCall[] {
  return selections.flatMap((selection, index) =>
    rowsOf(selection, index).map((row) => takeRow(selection, row)),
  );
}

/** How many rows count under each set of labels. */
export function rowsByLabels({ chunk, counts }: Selection): { labels: LabelSet; rows: number }[] {
  const totals = countByCode(chunk.labels, counts, chunk.labelSets.length);
  return chunk.labelSets
    .map((labels, code) => ({ labels, rows: totals[code] as number }))
    .filter(({ rows }) => rows > 0);
}

function countByCode(codes: Numbers, counts: Uint8Array, length: number): Uint32Array {
  const totals = new Uint32Array(length);
  for (let row = 0; row < counts.length; row++)
    (totals[codes[row] as number] as number) += counts[row] as number;
  return totals;
}

export function inFileOrder(calls: StoredCall[], origins: Origins): StoredCall[] {
  const placed = calls.map((call) => ({ call, origin: origins.get(call.source) as Origin }));
  placed.sort(
    (a, b) => comparePlaces(a.origin, a.call.line, b.origin, b.call.line) || a.call.timeMs - b.call.timeMs,
  );
  return placed.map(({ call }) => call);
}
