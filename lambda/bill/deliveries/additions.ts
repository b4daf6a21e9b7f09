import type { Month } from '../../model/calendar.ts';
import { compositeKey, groupBy } from '../../model/collections.ts';
import { overlaps } from '../../model/periods.ts';
import { monthOfLine } from '../../model/terms.ts';
import type { Notes } from '../overlaps/notes.ts';
import { arrivedAfter, isCost, type Part, type Row, rowKey, rowKeyWithSize, totalSize } from './parts.ts';

/**
 * Invoice lines add to the bill, each as often as any one file has it. A copy, or a file that has grown by
 * a line, then repeats nothing.
 */
export function unitedAdditions(
  all: Part[],
  month: Month,
): Pick<Notes, 'superseded' | 'conflicts'> & { parts: Part[] } {
  const notes: Pick<Notes, 'superseded' | 'conflicts'> = { superseded: [], conflicts: [] };
  const current = all.map((part) => withoutRestated(part, all)).sort((a, b) => b.rows.length - a.rows.length);
  const counted = new Map<string, Part[]>();
  const inMonth = (rows: Row[]): Row[] => rows.filter(({ line }) => monthOfLine(line) === month);

  const parts = current.map((part) => {
    const repeated = new Set<Part>();
    const rows = [...groupBy(part.rows, rowKeyWithSize)].flatMap(([key, same]) => {
      const holders = counted.get(key) ?? [];
      const added = same.slice(holders.length);
      counted.set(key, [...holders, ...added.map(() => part)]);
      const [holder] = holders;
      const [first] = inMonth(same);
      if (holder && first) {
        repeated.add(holder);
        const { day, lastDay = day } = first.line;
        if (holder.path !== part.path)
          notes.superseded.push({ path: part.path, by: holder.path, from: day, to: lastDay });
      }
      return added;
    });
    // A file that repeats some of another's lines, and differs on the same days, may be its correction.
    for (const other of repeated) {
      const isMissed = (row: Row): boolean =>
        overlaps(row.period, part.span) && !keys.has(rowKeyWithSize(row));
      const keys = new Set(part.rows.map(rowKeyWithSize));
      if (inMonth(rows).length === 0 || !inMonth(other.rows).some(isMissed)) continue;
      const [total, otherTotal] = [totalSize(inMonth(other.rows)), totalSize(inMonth(part.rows))];
      notes.conflicts.push({ path: other.path, total, otherPath: part.path, otherTotal });
    }
    return { ...part, rows };
  });
  return { ...notes, parts: parts.filter(({ rows }) => rows.length > 0) };
}

/** A line is known again by all but its amount, or by its amount. */
function likenessesOf(row: Row): string[] {
  const { line, size } = row;
  return [rowKey(row), compositeKey(monthOfLine(line), isCost(line) && line.kind, String(size))];
}

/** A booked file that was deleted gives up each month in which a later file has one of its lines again. */
function withoutRestated(booked: Part, all: Part[]): Part {
  const laterRows = all.filter((part) => arrivedAfter(part, booked)).flatMap(({ rows }) => rows);
  const known = new Set(laterRows.flatMap(likenessesOf));
  const restated = booked.rows.filter((row) => likenessesOf(row).some((key) => known.has(key)));
  const months = new Set(restated.map(({ line }) => monthOfLine(line)));
  return { ...booked, rows: booked.rows.filter(({ line }) => !months.has(monthOfLine(line))) };
}
