import { type Meter, noQuantities } from '../../pricing/meters.ts';
import type { Leg } from '../../pricing/types.ts';
import { type Call, COLUMN_NAMES } from '../model/call.ts';
import { type Label, labelsWith } from '../model/labels.ts';
import type { NameColumn, Numbers, TextColumn } from './columns.ts';
import type { LabelSet, StoredCall } from './labels.ts';

export type { StoredCall };

export const COLUMN_LABELS = labelsWith('storage', 'column');
type LabelColumns = Record<(typeof COLUMN_NAMES)[number], NameColumn | undefined>;
export const TEXT_COLUMNS = ['id', 'span', 'parentSpan', 'statedCost', 'legs'] as const;
type TextColumns = Record<(typeof TEXT_COLUMNS)[number], TextColumn | undefined>;

export interface MeterColumn {
  meter: Meter;
  values: Numbers;
}

/** Unpriced calls of one day, by column. A column that no row uses is left out. */
export interface Chunk extends LabelColumns {
  rows: number;
  /** The parts of files that the rows came from; `source` indexes this. */
  sources: string[];
  source: Numbers;
  line: Numbers;
  timeMs: Numbers;
  /** `labels` indexes this. */
  labelSets: LabelSet[];
  labels: Numbers;
  /** 0 for a call without an id. Finds repeats without decoding the ids. */
  idHash: Numbers;
  latencyMs: Numbers | undefined;
  lagMs: Numbers | undefined;
  recordHash: Numbers | undefined;
  meters: MeterColumn[];
  dimensions: { name: string; column: NameColumn }[];
  text: TextColumns;
}

export function recordOf<Key extends string, T>(keys: readonly Key[], of: (key: Key) => T): Record<Key, T> {
  return Object.fromEntries(keys.map((key) => [key, of(key)])) as Record<Key, T>;
}

export function labelColumns(of: (label: Label, index: number) => NameColumn | undefined): LabelColumns {
  return Object.fromEntries(
    COLUMN_LABELS.map((label, index) => [label.name, of(label, index)]),
  ) as LabelColumns;
}

function legsAt(chunk: Chunk, row: number): Leg[] | undefined {
  const text = chunk.text.legs?.at(row);
  if (text === undefined) return undefined;
  const legs: Leg[] = JSON.parse(text);
  return legs.map((leg) => ({ model: leg.model, quantities: Object.assign(noQuantities(), leg.quantities) }));
}

export function dimensionsAt({ dimensions }: Chunk, row: number): Call['dimensions'] {
  let values: Call['dimensions'];
  for (const { name, column } of dimensions) {
    const value = column.at(row);
    if (value === undefined) continue;
    values ??= {};
    values[name] = value;
  }
  return values;
}

/** Reads a row's own values, except its ids, place and dimensions, into a copy of its label set. */
export function readRow(call: Omit<Call, 'id' | 'span' | 'parentSpan'>, chunk: Chunk, row: number): void {
  call.timeMs = chunk.timeMs[row] as number;
  call.legs = legsAt(chunk, row);
  call.statedCost = chunk.text.statedCost?.at(row);
  call.latencyMs = chunk.latencyMs?.[row] || undefined;
  for (const name of COLUMN_NAMES) call[name] = chunk[name]?.at(row);
  const { quantities } = call;
  if (!quantities) return;
  for (const { meter, values } of chunk.meters) quantities[meter] = values[row] as number;
}

export function callAt(chunk: Chunk, row: number): StoredCall {
  const call = { ...(chunk.labelSets[chunk.labels[row] as number] as LabelSet) };
  call.quantities &&= noQuantities();
  call.source = chunk.sources[chunk.source[row] as number] as string;
  call.line = chunk.line[row] as number;
  call.id = chunk.text.id?.at(row);
  call.lagMs = chunk.lagMs?.[row] || undefined;
  call.recordHash = chunk.recordHash?.[row] || undefined;
  call.span = chunk.text.span?.at(row);
  call.parentSpan = chunk.text.parentSpan?.at(row);
  call.dimensions = dimensionsAt(chunk, row);
  readRow(call, chunk, row);
  return call;
}
