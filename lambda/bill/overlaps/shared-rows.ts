import { rememberedFor } from '../../../pricing/remembered.ts';
import { getOrAdd, groupBy } from '../../model/collections.ts';
import type { ProviderExport } from '../../model/provider-export.ts';
import { isCost, type Row } from '../deliveries/parts.ts';

type Field = (line: Row['line']) => string | undefined;

/** What an export may be grouped by. A field that one of two exports lacks tells none of their rows apart. */
const STATED: Field[] = [
  (line) => line.project,
  (line) => line.apiKeyName ?? line.apiKey,
  (line) => line.callId,
  (line) => line.labelsId,
  (line) => (isCost(line) ? line.description : undefined),
];
const SKU: Field[] = [
  (line) => line.model,
  (line) => line.serviceTier,
  (line) => line.region,
  (line) => line.band,
  (line) => (isCost(line) ? line.meter : undefined),
];
const rowId: Field = (line) => line.rowId;

/**
 * Tells whether two of these exports, all of one layout, have a row for the same time and dimensions. A
 * negative row corrects a positive one, and is never another version of it.
 */
export function sharingRows(
  exports: { rows: Row[] }[],
  combines: ProviderExport['combines'],
): (a: Row[], b: Row[]) => boolean {
  const lists = exports.map(({ rows }) => rows);
  // A cloud's SKU is read from its description, which the release that stored an export may have read otherwise.
  const known = combines === 'chunks' ? [...STATED, rowId] : [...STATED, ...SKU, rowId];
  const fieldsOf = rememberedFor((rows: Row[]): Field[] =>
    known.filter((field) => rows.some(({ line }) => field(line) !== undefined)),
  );
  const shapes = [
    ...groupBy(lists, (rows) =>
      fieldsOf(rows)
        .map((field) => known.indexOf(field))
        .join(),
    ).values(),
  ];
  const sharers = new Map(lists.map((rows) => [rows, new Set<Row[]>()]));

  for (const [index, ours] of shapes.entries()) {
    for (const theirs of shapes.slice(index)) {
      const theirFields = fieldsOf(theirs[0] ?? []);
      const fields = fieldsOf(ours[0] ?? []).filter((field) => theirFields.includes(field));
      for (const holders of holdersOfRows(ours === theirs ? ours : [...ours, ...theirs], fields)) {
        const others = holders.filter((rows) => theirs.includes(rows));
        for (const rows of holders.filter((each) => ours.includes(each)))
          for (const other of others) sharers.get(rows)?.add(other);
      }
    }
  }
  return (a, b) => Boolean(sharers.get(a)?.has(b) || sharers.get(b)?.has(a));
}

/** Each set of two or more exports that have some row in common. */
function holdersOfRows(lists: Row[][], fields: Field[]): Row[][][] {
  // Rows that span days begin wherever their download does.
  const timeOf = ({ line, period }: Row): unknown => (line.lastDay === undefined ? period.fromMs : 'span');
  const slices = lists.flatMap((rows, holder) =>
    Array.from(groupBy(rows, timeOf), ([time, own]) => ({ time, holder, rows: own })),
  );
  const sets = new Map<string, number[]>();
  for (const atOnce of groupBy(slices, ({ time }) => time).values()) {
    if (atOnce.length === 1) continue;
    for (const holders of holdersByRow(atOnce, fields)) {
      // One row that all of them have leaves nothing more to find.
      if (holders.length === lists.length) return [lists];
      if (holders.length > 1) sets.set(holders.join(), holders);
    }
  }
  return Array.from(sets.values(), (holders) => holders.map((holder) => lists[holder] ?? []));
}

/** For each distinct row of one time, the exports that have it. */
function holdersByRow(slices: { holder: number; rows: Row[] }[], fields: Field[]): number[][] {
  const dimensions = fields.filter((field) => field !== rowId);
  const hasIds = fields.includes(rowId);
  const places = new Map<string, Map<string | undefined, number[]>>();
  for (const { holder, rows } of slices) {
    for (const { line, size } of rows) {
      const key = `${size < 0n} ${dimensions.map((field) => field(line)).join('\n')}`;
      const byId = getOrAdd(places, key, () => new Map());
      for (const id of hasIds ? [line.rowId, ...(line.rowSample ?? [])] : [undefined]) {
        const holders = getOrAdd(byId, id, (): number[] => []);
        if (holders.at(-1) !== holder) holders.push(holder);
      }
    }
  }
  return [...places.values()].flatMap((byId) => [...byId.values()]);
}
