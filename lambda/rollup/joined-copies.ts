import { type Contribution, LARGE_FILE_CALLS } from '../ledger/manifest.ts';
import { timesOf } from '../ledger/receipt.ts';
import { DAY_MS } from '../model/calendar.ts';
import { getOrAdd } from '../model/collections.ts';
import { lookalikeAt } from './lookalikes.ts';
import type { Origins, Selection } from './selection.ts';

// Identical records of one file are separate calls, unless the file starts over: a log joined to its own copy
// or to an earlier snapshot has a day's records again, in the same order.

/** Fewer times than this may come again in order where writers share a log. */
const MIN_TIMES = 3;
/** Records that are no more lines apart than this are neighbours. */
const NEAR_LINES = 4;

/** The rows of a chunk that came from one part of a file. */
interface Stretch {
  selection: Selection;
  from: number;
  to: number;
  lineOffset: number;
}

interface Entry {
  selection: Selection;
  row: number;
  line: number;
  timeMs: number;
}

/** Where a day begins in its file, and the time that the whole file covers. */
interface Place {
  firstLine: number;
  spanMs: number;
}

export function dropJoinedCopies(selections: Selection[], origins: Origins): void {
  for (const [file, stretches] of stretchesOf(selections, origins)) {
    // A large file's day is spread over several jobs, none of which sees it whole.
    if ((file.calls ?? 0) > LARGE_FILE_CALLS || !startsOver(stretches)) continue;
    let entries = stretches.flatMap(entriesOf).sort((a, b) => a.line - b.line);
    const { firstMs, lastMs } = timesOf(file);
    const place = { firstLine: (entries[0] as Entry).line, spanMs: lastMs - firstMs };
    for (let copy = copyIn(entries, place); copy; copy = copyIn(entries, place)) {
      for (const { selection, row } of entries.slice(copy.from, copy.to))
        if (selection.chunk.recordHash?.[row]) selection.counts[row] = 0;
      entries = entries.toSpliced(copy.from, copy.to - copy.from);
    }
  }
}

function stretchesOf(selections: Selection[], origins: Origins): Map<Contribution, Stretch[]> {
  const byFile = new Map<Contribution, Stretch[]>();
  for (const selection of selections) {
    const { sources, source, rows, recordHash } = selection.chunk;
    for (let from = 0, to = 0; recordHash && from < rows; from = to) {
      const index = source[from] as number;
      if (sources.length === 1) to = rows;
      while (to < rows && source[to] === index) to++;
      const origin = origins.get(sources[index] as string);
      if (origin) getOrAdd(byFile, origin.file, () => []).push({ selection, from, to, ...origin });
    }
  }
  return byFile;
}

function entryAt({ selection, lineOffset }: Stretch, row: number): Entry {
  const { line, timeMs } = selection.chunk;
  return { selection, row, line: lineOffset + (line[row] as number), timeMs: timeMs[row] as number };
}

function entriesOf(stretch: Stretch): Entry[] {
  return Array.from({ length: stretch.to - stretch.from }, (_, at) => entryAt(stretch, stretch.from + at));
}

function areSame(a: Entry, b: Entry | undefined): boolean {
  const hashOf = ({ selection: { chunk }, row }: Entry): unknown =>
    chunk.recordHash?.[row] || chunk.idHash[row];
  const usageOf = ({ selection, row }: Entry): string => lookalikeAt(selection, row).usage;
  return a.timeMs === b?.timeMs && hashOf(a) === hashOf(b) && usageOf(a) === usageOf(b);
}

/** Whether the first record comes again here, and not as one more in a row of its own moment. */
function isRestart(first: Entry, before: Entry | undefined, entry: Entry): boolean {
  const follows = before?.timeMs === entry.timeMs && entry.line - before.line <= NEAR_LINES;
  return entry.line > first.line && !follows && areSame(first, entry);
}

/** One search of the times for each file, so that a log without a copy costs next to nothing. */
function startsOver(stretches: Stretch[]): boolean {
  const first = stretches.map((each) => entryAt(each, each.from)).reduce((a, b) => (b.line < a.line ? b : a));
  return stretches.some((stretch) => {
    const times = stretch.selection.chunk.timeMs.subarray(0, stretch.to);
    for (let row = stretch.from - 1; ; ) {
      row = times.indexOf(first.timeMs, row + 1);
      if (row < 0) return false;
      const before = row > stretch.from ? entryAt(stretch, row - 1) : undefined;
      if (isRestart(first, before, entryAt(stretch, row))) return true;
    }
  });
}

/** Of the records before and after the first restart, the shorter run, if the other begins with all of it. */
function copyIn(entries: Entry[], place: Place): { from: number; to: number } | undefined {
  const first = entries[0] as Entry;
  const seam = entries.findIndex((entry, at) => isRestart(first, entries[at - 1], entry));
  const shared = entries.slice(0, Math.max(0, Math.min(seam, entries.length - seam)));
  if (seam < 0 || !shared.every((entry, at) => areSame(entry, entries[seam + at]))) return undefined;
  const hasTimes = new Set(shared.map(({ timeMs }) => timeMs)).size >= MIN_TIMES;
  if (!hasTimes && !liesAsCopy(entries, seam, shared.length, place)) return undefined;
  return shared.length === seam ? { from: 0, to: seam } : { from: seam, to: entries.length };
}

/**
 * A day with a time or two shows little by itself, but its lines do. The file's other days lie between its runs,
 * and the first run is no further into the file than the two are apart. Each copy is just that far from its
 * original, which alike calls in an unsorted file are not. If the run is short, that must hold for the whole day.
 */
function liesAsCopy(entries: Entry[], seam: number, shared: number, { firstLine, spanMs }: Place): boolean {
  const lineAt = (at: number): number => (entries[at] as Entry).line;
  // A date without a clock is read as midnight or noon. One such record has an equal by chance too easily.
  if (shared === 1 && (entries[0] as Entry).timeMs % (DAY_MS / 2) === 0) return false;
  const apart = lineAt(seam) - lineAt(0);
  const spansOtherDays = spanMs > NEAR_LINES * DAY_MS && apart - seam >= spanMs / DAY_MS / 2;
  const copies = entries.slice(seam, shared < MIN_TIMES ? undefined : seam + shared);
  const isInStep = copies.every((copy, at) => copy.line - lineAt(at) === apart && areSame(copy, entries[at]));
  return spansOtherDays && firstLine <= apart + 1 && isInStep;
}
