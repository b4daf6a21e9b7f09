import type { Month } from '../../model/calendar.ts';
import { distinct, groupBy } from '../../model/collections.ts';
import { dollars } from '../../model/format.ts';
import { monthOfLine } from '../../model/terms.ts';
import { isCost, type Part, type Row, rowKey, totalSize } from './parts.ts';

/**
 * Where one download was pasted under another without its header, the days that both have come twice, mostly
 * with the same figures. Each row then counts once. Two keys with one name repeat only their own rows, and with
 * other figures, so those add up. So does a row that the provider billed twice, which lies with its own day's.
 */
export function withoutPastedRepeats(part: Part): Part {
  const repeats = [...groupBy(part.rows, rowKey).values()].filter((same) => same.length > 1);
  const starts = [...new Set(repeats.flat().map(({ period }) => period.fromMs))].sort((a, b) => a - b);
  if (distinct(repeats.flat().map(({ line }) => line.day)).length < MIN_DAYS) return part;

  const runOf = runsOfDays(part.rows);
  const isCopy = (same: Row[]): boolean =>
    new Set(same.map(({ size }) => size)).size < same.length &&
    new Set(same.map((row) => runOf.get(row))).size > 1;
  const copies = new Set(repeats.filter(isCopy).flat());
  // The earlier download's last day may be partial.
  const [fromMs = 0, partialMs = 0] = [starts[0], starts.at(-1)];
  const shared = part.rows.filter(({ period }) => fromMs <= period.fromMs && period.fromMs < partialMs);
  if (shared.filter((row) => copies.has(row)).length <= shared.length * MIN_COPIED_SHARE) return part;

  const dropped = new Set(
    repeats.flatMap((same) => {
      const isPartial = same[0]?.period.fromMs === partialMs;
      const counted = same.reduce((kept, row) => (isPartial && kept.size > row.size ? kept : row));
      return same.filter((row) => row !== counted);
    }),
  );
  return { ...part, rows: part.rows.filter((row) => !dropped.has(row)), repeatedRows: [...dropped] };
}

/** Numbers the stretches of a file in which the day stays the same. */
function runsOfDays(rows: Row[]): Map<Row, number> {
  let run = 0;
  return new Map(rows.map((row, at) => [row, row.line.day === rows[at - 1]?.line.day ? run : ++run]));
}

/** The same rows could be a real second charge, so the report says what was left out. */
export function repeatNotes({ path, repeatedRows = [] }: Part, month: Month): string[] {
  const costs = repeatedRows.filter(({ line }) => isCost(line) && monthOfLine(line) === month);
  if (costs.length === 0) return [];
  const amount = dollars(totalSize(costs));
  return [
    `${path} lists some days twice, as if one download were pasted under another. The second ${amount} is left out: check the total against the invoice.`,
  ];
}

/** On fewer days, equal figures may be chance. */
const MIN_DAYS = 3;
/** The rest may have been restated between the two downloads. */
const MIN_COPIED_SHARE = 0.75;
