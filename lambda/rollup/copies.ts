import type { Contribution } from '../ledger/manifest.ts';
import { timesOf } from '../ledger/receipt.ts';
import { compareText, countOf, getOrAdd, groupBy } from '../model/collections.ts';
import { mix } from '../model/fingerprint.ts';
import { type Hashed, hashedRows, keepClashes } from './clashes.ts';
import { cameAfter } from './kept.ts';
import { type Lookalike, lookalikeAt } from './lookalikes.ts';
import { filesIn, type Origins, type Selection } from './selection.ts';

// Identical records without ids are separate calls, unless their files show that one copies the other:
// a file saved again, an earlier snapshot of a growing log, or two downloads that overlap.

/** A record in more files than this is compared with only so many, so that it costs no square. */
const MAX_ORIGINALS = 8;

/**
 * Counts of a day's records without ids, by a file's name or by two with a space between. A file's name here is its
 * first source. Those of a day's shards add up to the day's.
 */
export interface CopyEvidence {
  records: Map<string, number>;
  /** Those of the first file that the second has too, and how many of these are timed to the millisecond. */
  shared: Map<string, number>;
  toTheMillisecond: Map<string, number>;
  /** Those of the first file within the times of the second. */
  during: Map<string, number>;
}

/** The times of each file's records without ids. */
type Logs = Map<string, number[]>;

/** Of two copies, the one whose path gives labels counts. Names decide nothing. */
export function byPathFacts(
  { pathFacts: a = '' }: Contribution,
  { pathFacts: b = '' }: Contribution,
): number {
  return compareText(b, a);
}

export function dropCopies(selections: Selection[], origins: Origins, wholeDay?: CopyEvidence): void {
  const clashes = clashesIn(selections, origins);
  if (clashes.length === 0) return;
  const logs = logsOf(selections, origins);
  const overlaps = overlapsOf(clashes, origins, wholeDay?.records ?? sizesOf(logs));
  const evidence = wholeDay ?? { ...sharesOf(overlaps), during: duringIn(logs, origins, overlaps.keys()) };
  for (const [pair, records] of overlaps) {
    if (areCopies(pair, origins, evidence))
      for (const { selection, row } of records) selection.counts[row] = 0;
  }
}

/** A shard's part of the evidence, in three rounds. Each needs the whole day's sums of the one before. */
export const COPY_EVIDENCE = {
  records: (selections: Selection[], origins: Origins) => ({ records: sizesOf(logsOf(selections, origins)) }),
  shared: (selections: Selection[], origins: Origins, { records }: CopyEvidence) =>
    sharesOf(overlapsOf(clashesIn(selections, origins), origins, records)),
  during: (selections: Selection[], origins: Origins, { shared }: CopyEvidence) => ({
    during: duringIn(logsOf(selections, origins), origins, shared.keys()),
  }),
};

function nameOf({ parts }: Contribution): string {
  return parts[0]?.source ?? '';
}

function filesOfPair(pair: string, origins: Origins): [Contribution, Contribution] {
  return pair.split(' ').map((name) => origins.get(name)?.file) as [Contribution, Contribution];
}

/** The records that another file may have too. */
function clashesIn(selections: Selection[], origins: Origins): Lookalike[] {
  const hashed = selections.filter(({ chunk }) => chunk.recordHash).map(hashRecords);
  const files = new Set(hashed.flatMap(({ selection }) => filesIn(selection.chunk, origins)));
  if (files.size < 2) return [];
  const numbers = new Map([...files].map((file, index) => [file, index]));
  keepClashes(hashed, ({ chunk }) => {
    const tags = filesIn(chunk, origins).map((file) => numbers.get(file));
    return (row) => tags[chunk.source[row] as number] as number;
  });
  return hashed.flatMap((each) => hashedRows(each).map((row) => lookalikeAt(each.selection, row)));
}

/** For a file and a likelier original, the file's records that both have. */
function overlapsOf(
  clashes: Lookalike[],
  origins: Origins,
  sizes: Map<string, number>,
): Map<string, Lookalike[]> {
  const fileOf = ({ selection: { chunk }, row }: Lookalike): Contribution =>
    origins.get(chunk.sources[chunk.source[row] as number] as string)?.file as Contribution;
  const sizeOf = (file: Contribution): number => sizes.get(nameOf(file)) ?? 0;
  const overlaps = new Map<string, Lookalike[]>();
  for (const same of groupBy(clashes, contentOf).values()) {
    const holders = [...groupBy(same, fileOf)].sort(
      ([a], [b]) => byPathFacts(a, b) || sizeOf(b) - sizeOf(a) || compareText(a.contentHash, b.contentHash),
    );
    for (const [index, [file, rows]] of holders.entries()) {
      for (const [original, { length }] of holders.slice(0, Math.min(index, MAX_ORIGINALS))) {
        const shared = getOrAdd(overlaps, `${nameOf(file)} ${nameOf(original)}`, (): Lookalike[] => []);
        for (const row of rows.slice(0, length)) shared.push(row);
      }
    }
  }
  return overlaps;
}

function sizesOf(lists: Map<string, unknown[]>): Map<string, number> {
  return new Map(Array.from(lists, ([name, { length }]) => [name, length]));
}

function sharesOf(overlaps: Map<string, Lookalike[]>): Pick<CopyEvidence, 'shared' | 'toTheMillisecond'> {
  const exact = (records: Lookalike[]): number =>
    countOf(records, (record) => Number(timeOf(record) % 1000 !== 0));
  return {
    shared: sizesOf(overlaps),
    toTheMillisecond: new Map(Array.from(overlaps, ([pair, records]) => [pair, exact(records)])),
  };
}

function duringIn(logs: Logs, origins: Origins, pairs: Iterable<string>): Map<string, number> {
  const during = new Map<string, number>();
  for (const pair of [...pairs].flatMap((each) => [each, reversed(each)])) {
    const [file, other] = filesOfPair(pair, origins);
    const { firstMs, lastMs } = timesOf(other);
    during.set(
      pair,
      countOf(logs.get(nameOf(file)) ?? [], (timeMs) => Number(timeMs >= firstMs && timeMs <= lastMs)),
    );
  }
  return during;
}

function reversed(pair: string): string {
  return pair.split(' ').reverse().join(' ');
}

/** Two writers' logs differ over the time that both cover. Copies don't. */
function areCopies(
  pair: string,
  origins: Origins,
  { shared, toTheMillisecond, during }: Omit<CopyEvidence, 'records'>,
): boolean {
  const [a, b] = filesOfPair(pair, origins);
  // A closed month's file and its successor have a rule of their own.
  if (cameAfter(a, b) || cameAfter(b, a) || precedes(a, b) || precedes(b, a)) return false;
  const expected = Math.min(during.get(pair) ?? 0, during.get(reversed(pair)) ?? 0);
  // Separate calls seldom agree to the millisecond, so such a copy may have been edited too.
  return (shared.get(pair) ?? 0) >= expected || 2 * (toTheMillisecond.get(pair) ?? 0) > expected;
}

/** A log that was cut between two calls of one second ends as the next piece begins. */
function precedes(a: Contribution, b: Contribution): boolean {
  const [first, next] = [timesOf(a), timesOf(b)];
  return first.lastMs === next.firstMs && first.firstMs < next.firstMs && first.lastMs < next.lastMs;
}

function timeOf({ selection: { chunk }, row }: Lookalike): number {
  return (chunk.timeMs[row] as number) + (chunk.lagMs?.[row] ?? 0);
}

function contentOf(record: Lookalike): string {
  const { selection, row, labels, usage } = record;
  return `${selection.chunk.recordHash?.[row]} ${timeOf(record)} ${labels.layout} ${usage}`;
}

function hashRecords(selection: Selection): Hashed {
  const { chunk, counts } = selection;
  const hashes = new Int32Array(chunk.rows);
  for (let row = 0; row < chunk.rows; row++) {
    const hash = chunk.recordHash?.[row];
    if (hash && counts[row]) hashes[row] = mix(hash ^ (chunk.timeMs[row] as number)) || 1;
  }
  return { selection, hashes };
}

function logsOf(selections: Selection[], origins: Origins): Logs {
  const logs: Logs = new Map();
  for (const { chunk, counts } of selections) {
    const { recordHash, source, timeMs } = chunk;
    if (!recordHash) continue;
    const ofSource = filesIn(chunk, origins).map(
      (file) => file && getOrAdd(logs, nameOf(file), (): number[] => []),
    );
    for (let row = 0; row < chunk.rows; row++) {
      if (counts[row] && recordHash[row]) ofSource[source[row] as number]?.push(timeMs[row] as number);
    }
  }
  return logs;
}
