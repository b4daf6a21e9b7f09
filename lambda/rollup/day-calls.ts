import type { StoredCall } from '../ledger/chunk.ts';
import type { Numbers } from '../ledger/columns.ts';
import type { Contribution } from '../ledger/manifest.ts';
import { DAY_MS, type Day, startMs } from '../model/calendar.ts';
import { countOf } from '../model/collections.ts';
import type { LoggerCount, Reading } from '../model/doubts.ts';
import { asRequest } from '../model/requests.ts';
import { isSum } from '../model/sums.ts';
import { DayDoubts } from './day-doubts.ts';
import type { DayRecords } from './day-records.ts';
import { distinctCalls } from './distinct.ts';
import { IdIndex } from './id-index.ts';
import { dropRedated, relabelKept } from './kept.ts';
import { mergePlainRepeats } from './plain-repeats.ts';
import {
  inFileOrder,
  type Origin,
  type Origins,
  type Selection,
  selectionOf,
  takeRow,
  takeRows,
} from './selection.ts';

import { SpanIndex } from './span-index.ts';
import { loggedScopes, settleSums } from './sums.ts';
import { hasSeveralLayouts, twinsIn } from './twins.ts';

/** Two days look for twins together this near to the midnight between them. */
const NEAR_MIDNIGHT_MS = 300_000;

/** A day's distinct calls. */
export interface DayCalls {
  files: Contribution[];
  origins: Origins;
  /** The calls that are certain. */
  selections: Selection[];
  readings: Reading<Selection>[];
  loggers: LoggerCount[];
  /** The day's records that certainly repeat another. */
  duplicates: number;
  /** How many of those repeat a call of the day before, and so count with that day. */
  duplicatesOfDayBefore: number;
}

/** What a day's logs and its neighbours' have between them. A rule is skipped where they lack what it needs. */
export interface Traits {
  hasSpans: boolean;
  hasSeveralLayouts: boolean;
}

export type DayRows = Pick<DayRecords, 'selections' | 'origins'>;

export function dayCallsOf(day: Day, own: DayRecords, neighbours: DayRecords[]): DayCalls {
  const { files, origins, selections } = own;
  const records = own.records - countOf(neighbours, (other) => dropRedated(own, other));
  const threeDays = [own, ...neighbours].flatMap((each) => each.selections);
  const { candidates, merged, duplicatesOfDayBefore } = mergeCandidates(day, own, neighbours, {
    hasSpans: threeDays.some(({ chunk }) => chunk.text.span),
    hasSeveralLayouts: hasSeveralLayouts(threeDays),
  });
  const calls = merged.some(isSum)
    ? settleSums(merged, loggedScopes([...merged, ...candidates], threeDays))
    : merged;
  const { distinct, ...counted } = withDoubts(day, selections, calls);
  return { files, origins, ...counted, duplicates: records - distinct, duplicatesOfDayBefore };
}

/**
 * Most rows share their id with no other and stay in their columns. Only those that may be repeats, of
 * each other or of a neighbouring day's, are taken out as objects and merged.
 */
export function mergeCandidates(
  day: Day,
  own: DayRows,
  neighbours: DayRows[],
  { hasSpans, hasSeveralLayouts }: Traits,
): { candidates: StoredCall[]; merged: StoredCall[]; duplicatesOfDayBefore: number } {
  const taken = takeCandidates(own, neighbours, hasSeveralLayouts ? midnightsOf(day) : [], hasSpans);
  const candidates = inFileOrder(taken, own.origins);
  const merged = distinctCalls(candidates, hasSpans);

  const [dayStartMs, isToday] = [startMs(day), isOn(day)];
  const earlierIds = new Set(merged.flatMap(({ id, timeMs }) => (timeMs < dayStartMs ? (id ?? []) : [])));
  const ofDayBefore = (calls: StoredCall[]): number =>
    countOf(calls, (call) => Number(isToday(call) && call.id !== undefined && earlierIds.has(call.id)));
  return { candidates, merged, duplicatesOfDayBefore: ofDayBefore(candidates) - ofDayBefore(merged) };
}

/**
 * Sets aside the twins and the calls of uncertain day, among the day's rows and the `merged` calls, which include all
 * that are near a midnight. `distinct` is how many calls the day has if no twins are one.
 */
export function withDoubts(
  day: Day,
  rows: Selection[],
  merged: StoredCall[],
): Pick<DayCalls, 'selections' | 'readings' | 'loggers'> & { distinct: number } {
  const today = merged.filter(isOn(day));
  const distinct = countOf(rows, ({ counts }) => countOnes(counts)) + today.length;
  const doubts = new DayDoubts(day);
  const across = midnightsOf(day).flatMap((midnightMs) => twinsAcross(midnightMs, merged));
  for (const twins of across) doubts.addTwins(twins, false);
  const paired = new Set(across.flat());
  const selections = [...rows, selectionOf(today.filter((call) => !paired.has(call)))];
  for (const twins of twinsIn(selections))
    doubts.addTwins(
      twins.records.map(({ selection, row }) => takeRow(selection, row)),
      twins.isByChance,
    );
  doubts.addRest(selections);
  return { selections, ...doubts.finish(), distinct };
}

function midnightsOf(day: Day): number[] {
  return [startMs(day), startMs(day) + DAY_MS];
}

export function isOn(day: Day): (call: StoredCall) => boolean {
  const fromMs = startMs(day);
  return ({ timeMs }) => timeMs >= fromMs && timeMs < fromMs + DAY_MS;
}

/** Whether `withDoubts` looks at a call of this time together with a neighbouring day's. */
export function isNearMidnight(timeMs: number): boolean {
  return Math.abs(timeMs - Math.round(timeMs / DAY_MS) * DAY_MS) < NEAR_MIDNIGHT_MS;
}

/** Takes out the rows that a trace relates to others, those whose id is repeated, and those near these midnights. */
function takeCandidates(
  own: DayRows,
  neighbours: DayRows[],
  midnightsMs: number[],
  hasSpans: boolean,
): StoredCall[] {
  const { origins, selections } = own;
  const ids = new IdIndex(selections);
  const traces = new SpanIndex(hasSpans ? [own, ...neighbours].flatMap((day) => day.selections) : []);
  const tracedRows = (selection: Selection): number[] => (hasSpans ? traces.relatedRows(selection) : []);
  const traced = takeRows(selections, tracedRows);
  const spans = new Set(
    traced.flatMap(({ span, parentSpan, id }) => [span, parentSpan, asRequest(id)?.span]),
  );
  spans.delete(undefined);
  const sharesSpan = ({ chunk: { text } }: Selection, row: number): boolean =>
    spans.has(text.span?.at(row)) ||
    spans.has(text.parentSpan?.at(row)) ||
    spans.has(asRequest(text.id?.at(row))?.span);
  // Twice as far, so that each call near midnight comes with its repeats.
  const nearMidnight = (selection: Selection): number[] =>
    midnightsMs.flatMap((midnightMs) =>
      rowsNear(midnightMs, 2 * NEAR_MIDNIGHT_MS, selection.chunk.timeMs, selection.counts),
    );
  const taken: StoredCall[][] = [];
  for (const other of neighbours) {
    const calls = [
      takeRows(other.selections, (selection) => ids.sharedRows(selection)),
      takeRows(other.selections, (selection) =>
        tracedRows(selection).filter((row) => sharesSpan(selection, row)),
      ),
      takeRows(other.selections, nearMidnight),
    ].flat();
    relabelKept(calls, other.origins);
    for (const { source } of calls)
      if (!origins.has(source)) origins.set(source, other.origins.get(source) as Origin);
    taken.push(calls);
  }
  const all = selections.map((selection) => ids.ownRows(selection, 'repeated'));
  // A traced row may have the id of one that is not.
  const repeated = hasSpans ? all : mergePlainRepeats(selections, origins, all);
  const calls = [
    traced,
    takeRows(selections, (selection, index) => [
      ...(repeated[index] ?? []),
      ...ids.ownRows(selection, 'shared'),
    ]),
    takeRows(selections, nearMidnight),
  ].flat();
  relabelKept(calls, origins);
  return [...taken, calls].flat();
}

/** The days on both sides of a midnight pair the same calls here, and so agree on which of them has each. */
function twinsAcross(midnightMs: number, calls: StoredCall[]): StoredCall[][] {
  const near = calls.filter(({ timeMs }) => Math.abs(timeMs - midnightMs) < NEAR_MIDNIGHT_MS);
  return twinsIn([selectionOf(near)])
    .map(({ records }) => records.map(({ row }) => near[row] as StoredCall))
    .filter((twins) => new Set(twins.map(({ timeMs }) => timeMs < midnightMs)).size > 1);
}

function rowsNear(momentMs: number, withinMs: number, timesMs: Numbers, counts: Uint8Array): number[] {
  const rows: number[] = [];
  for (let row = 0; row < counts.length; row++)
    if (Math.abs((timesMs[row] as number) - momentMs) < withinMs && counts[row] !== 0) rows.push(row);
  return rows;
}

function countOnes(flags: Uint8Array): number {
  let ones = 0;
  for (let index = 0; index < flags.length; index++) ones += flags[index] as number;
  return ones;
}
