import { divide, sumOf, type Usd } from '../../../pricing/money.ts';
import { addDays } from '../../model/calendar.ts';
import { countOf, groupBy } from '../../model/collections.ts';
import { count, plural } from '../../model/format.ts';
import { readDiscount, writePremium } from '../caching.ts';
import { isIncomplete, readTokens, writtenTokens } from '../figures.ts';
import type { ModelUse, TeamLine } from '../types.ts';
import { cardWithoutCliff, type SavingRule } from './rule.ts';

/** Judged day by day, so that a week with a broken prefix shows inside a healthy month. */
export const cacheNeverRead: SavingRule = {
  kind: 'cache_never_read',
  estimated: false,
  fix: 'Move whatever changes between calls, such as a timestamp, an id or the order of tools, after the stable part of the prompt. If prompts never repeat, turn caching off for them.',
  measure(use) {
    if (use.lines.every((line) => writtenTokens(line.quantities) === 0)) return { parts: [], evidence: '' };
    const linesByDay = groupBy(use.lines.concat(use.laterLines), (line) => line.day);
    const parts = [...groupBy(use.lines, (line) => line.day)]
      .map(([day, lines]) => ({ day, ...unreadWrites(lines, linesByDay.get(addDays(day, 1)) ?? [], use) }))
      .filter((part) => part.amount > 0n);
    const written = count(countOf(parts, (part) => part.written));
    const read = count(countOf(parts, (part) => part.read));
    return {
      parts,
      evidence: `On ${plural(parts.length, 'day')}, ${written} tokens were written to the cache and ${read} read back, too few to repay the write premium.`,
    };
  },
};

interface UnreadWrites {
  written: number;
  read: number;
  amount: Usd;
}

/** A conversation's last write is never read, so a day counts only when its cache lost money. */
function unreadWrites(lines: TeamLine[], nextDay: TeamLine[], use: ModelUse): UnreadWrites {
  const written = countOf(lines, (line) => writtenTokens(line.quantities));
  const read = countOf(lines, (line) => readTokens(line.quantities)) + readsOfEarlierWrites(nextDay);
  const isMostlyUnread = read < written / 2;
  if (!isMostlyUnread || sumOf(lines, readDiscount) >= sumOf(lines, writePremium)) {
    return { written, read, amount: 0n };
  }
  const premium = sumOf(lines, (line) =>
    isIncomplete(line) ? 0n : writePremium({ ...line, card: cardWithoutCliff(line, use) }),
  );
  return { written, read, amount: divide(premium * BigInt(written - read), BigInt(written)) };
}

/** The reads that this day's own writes cannot explain, even if every other call read each of them. */
function readsOfEarlierWrites(lines: TeamLine[]): number {
  const otherCalls = Math.max(0, countOf(lines, (line) => line.calls) - 1);
  const read = countOf(lines, (line) => readTokens(line.quantities));
  return Math.max(0, read - countOf(lines, (line) => writtenTokens(line.quantities)) * otherCalls);
}
