import type { Bill, Superseded } from '../../model/bill.ts';
import type { Month } from '../../model/calendar.ts';
import { compositeKey, distinctOf, flatMapOf, getOrAdd, groupBy, sortedBy } from '../../model/collections.ts';
import { monthOfLine } from '../../model/terms.ts';
import { isCost, type Row, totalSize } from '../deliveries/parts.ts';
import { type Dispute, isDisputed } from './disputes.ts';
import type { Replacement } from './replacements.ts';

export type Notes = Pick<Bill, 'superseded' | 'conflicts' | 'gaps'>;

/** Which files superseded which in a month, and the disagreements that the user must settle. */
export function notesOn(
  replacements: Replacement[],
  month: Month,
  among: Pick<Dispute, 'deliveries' | 'relationOf'>,
): Notes {
  const notes: Notes = { superseded: [], conflicts: [], gaps: [] };
  const isInMonth = ({ line }: Row): boolean => monthOfLine(line) === month;
  const pairs = [...groupBy(replacements, ({ counted }) => counted.delivery).values()].flatMap((own) => [
    ...groupBy(own, ({ superseded }) => superseded.delivery).values(),
  ]);

  for (const pair of pairs as Dispute['pair'][]) {
    const [{ counted, superseded }] = pair;
    const inMonth = pair.filter(
      (each) => each.counted.rows.some(isInMonth) || each.superseded.rows.some(isInMonth),
    );
    if (inMonth.length === 0) continue;
    const dropped = flatMapOf(inMonth, (each) => each.superseded.rows).filter(isInMonth);
    const path = counted.delivery.path;
    const otherPath = superseded.delivery.path;
    notes.superseded.push(...supersededBy(path, dropped));
    if (!isDisputed({ pair, inMonth, ...among })) continue;
    const kept = inMonth.flatMap((each) => each.counted.rows).filter(isInMonth);
    if ([...kept, ...dropped].some(({ line }) => isCost(line))) {
      notes.conflicts.push({ path, total: totalSize(kept), otherPath, otherTotal: totalSize(dropped) });
    } else {
      notes.gaps.push(
        `${path} meters ${totalSize(kept)} units where ${otherPath} meters ${totalSize(dropped)}, and their ` +
          'content does not show which is right. The first is used: delete the wrong one, or put each in an ' +
          'account=NAME/ folder.',
      );
    }
  }
  return notes;
}

function supersededBy(by: string, dropped: Row[]): Superseded[] {
  const others = dropped.filter(({ origin }) => origin.path !== by);
  return Array.from(
    groupBy(others, ({ origin }) => origin.path),
    ([path, rows]) => {
      const [from = ''] = distinctOf(rows, ({ line }) => line.day);
      const to = distinctOf(rows, ({ line }) => line.lastDay ?? line.day).at(-1) ?? from;
      return { path, by, from, to };
    },
  );
}

/** One range of days for each pair of files, in path order. */
export function mergedRanges(ranges: Superseded[]): Superseded[] {
  const merged = new Map<string, Superseded>();
  for (const range of ranges) {
    const whole = getOrAdd(merged, compositeKey(range.path, range.by), () => ({ ...range }));
    if (range.from < whole.from) whole.from = range.from;
    if (range.to > whole.to) whole.to = range.to;
  }
  return sortedBy(merged, ([pair]) => pair).map(([, range]) => range);
}
