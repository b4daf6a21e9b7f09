import { rememberedFor } from '../../../pricing/remembered.ts';
import { addDays, type Day } from '../../model/calendar.ts';
import { compositeKey, flatMapOf, groupAlike, groupBy } from '../../model/collections.ts';
import { mix, quickHash } from '../../model/fingerprint.ts';
import { type ChunkNumbers, numberedSeries } from './chunks.ts';
import { type Delivery, deliveryOf } from './delivery.ts';
import { arrivedAfter, isCost, type Part, type Row } from './parts.ts';

/** Merges extracts of an append-only table. A row that is twice in one and once in another counts twice. */
export function mergeExtracts(parts: Part[], numbers: ChunkNumbers): Delivery[] {
  const current = parts.map((part) => withoutRepeatedDownloads(withoutRestatedRows(part, parts)));
  const extracts = numberedSeries(current, numbers).map((shards) => deliveryOf(shards));
  // A query that leaves out the project has rows that no other extract's can be matched with.
  const lacksProjects = (extract: Delivery): boolean =>
    extract.naming === 'none' && extract.scopes.length > 0;
  const partsOf = (extract: Delivery): Part[] => extract.parts;
  return [...groupBy(extracts, lacksProjects).values()].map((alike) => ({
    ...deliveryOf(alike.flatMap(partsOf), mergedRows(alike)),
    scopes: alike.flatMap((extract) => extract.scopes),
    covers: alike.flatMap((extract) => extract.covers),
  }));
}

function mergedRows(extracts: Delivery[]): Row[] {
  if (extracts.length === 1) return flatMapOf(extracts, (extract) => extract.rows);
  const stalestFirst = extracts.toSorted((a, b) => (a.lastBucket?.toMs ?? 0) - (b.lastBucket?.toMs ?? 0));
  const copies = groupAlike(
    flatMapOf(stalestFirst, ({ rows }) => byIdentity(rows)),
    (rows) => hashOf(rows[0] as Row),
    (a, b) => isSameRow(a[0] as Row, b[0] as Row),
  );
  return flatMapOf(copies, (same) => (same.length === 1 ? (same[0] as Row[]) : mergedCopies(same)));
}

/** Given each extract's copies of one row, keeps the most. Copies with different labels all count. */
function mergedCopies(copies: Row[][]): Row[] {
  const longest = (lists: Row[][]): Row[] => lists.reduce((a, b) => (a.length > b.length ? a : b));
  const isAlike = (rows: Row[]): boolean =>
    rows.every(({ line }) => line.labelsId === copies[0]?.[0]?.line.labelsId);
  if (copies.every(isAlike)) return longest(copies);
  const labelled = copies.filter((rows) => rows.some(({ line }) => line.labelsId !== undefined));
  const alike = labelled.flatMap((rows) => [...groupBy(rows, ({ line }) => line.labelsId).values()]);
  const byLabels = groupBy(alike, ([row]) => row?.line.labelsId);
  return longest([...copies, [...byLabels.values()].flatMap(longest)]);
}

function kindOf({ line }: Row): string | undefined {
  return isCost(line) ? line.kind : undefined;
}

function placeOf(row: Row): string {
  const { callId, project, invoiceMonth, rowId } = row.line;
  if (callId !== undefined) return compositeKey(callId, kindOf(row));
  return compositeKey(row.period.fromMs, project, invoiceMonth, rowId, kindOf(row));
}

/** They have one place and one amount. But two extracts may give LLM spend different shares of the same tax. */
function isSameRow(a: Row, b: Row): boolean {
  if (kindOf(a) !== kindOf(b) || a.line.callId !== b.line.callId) return false;
  if (a.line.callId !== undefined) return true;
  const isSameTime = a.period.fromMs === b.period.fromMs && a.line.invoiceMonth === b.line.invoiceMonth;
  const isSameSize = a.size === b.size || kindOf(a) === 'tax';
  return isSameTime && isSameSize && a.line.project === b.line.project && a.line.rowId === b.line.rowId;
}

function hashOf(row: Row): number {
  const { callId, project = '', rowId = '' } = row.line;
  if (callId !== undefined) return quickHash(callId);
  const size = kindOf(row) === 'tax' ? 0 : Number(row.size) % 0x7fff_ffff;
  return mix(mix(mix(row.period.fromMs / 1000) ^ quickHash(project)) ^ mix(size) ^ quickHash(rowId));
}

const byIdentity = rememberedFor((rows: Row[]) => groupAlike(rows, hashOf, isSameRow));

/** A booked extract that was deleted gives up the rows that a later one has, at whatever amount. */
function withoutRestatedRows(booked: Part, parts: Part[]): Part {
  // A tax row's id holds its amount.
  const keyOf = (row: Row): string =>
    placeOf(
      isCost(row.line) && row.line.kind === 'tax' ? { ...row, line: { ...row.line, rowId: undefined } } : row,
    );
  const restated = new Set(parts.flatMap((part) => (arrivedAfter(part, booked) ? part.rows.map(keyOf) : [])));
  return restated.size === 0
    ? booked
    : { ...booked, rows: booked.rows.filter((row) => !restated.has(keyOf(row))) };
}

/** Fewer rows than this may all have a twin by chance. */
const MIN_REPEATED_ROWS = 3;

/**
 * JSON Lines have no header to show where a second download was appended. But a table has few twins, so a
 * day on which every row occurs twice is in the file twice. So is part of the day on which a download ended.
 */
function withoutRepeatedDownloads(part: Part): Part {
  if (byIdentity(part.rows).length === part.rows.length) return part;
  const twins = groupAlike(
    part.rows,
    (row) => hashOf(row) ^ quickHash(row.line.labelsId ?? ''),
    (a, b) => isSameRow(a, b) && a.line.labelsId === b.line.labelsId,
  );
  const copies = new Map<Day, number>();
  const dayOf = (same: Row[]): Day => same[0]?.line.day ?? part.source.firstDay;
  for (const same of twins)
    copies.set(dayOf(same), Math.min(same.length, copies.get(dayOf(same)) ?? same.length));
  if (twins.filter((same) => copies.get(dayOf(same)) !== 1).length < MIN_REPEATED_ROWS) return part;
  const rows = twins.flatMap((same) => {
    const downloads = Math.max(...[-1, 0, 1].map((days) => copies.get(addDays(dayOf(same), days)) ?? 1));
    return same.slice(0, Math.ceil(same.length / downloads));
  });
  return { ...part, rows };
}
