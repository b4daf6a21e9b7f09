import type { StoredCall } from '../../ledger/chunk.ts';
import type { Contribution } from '../../ledger/manifest.ts';
import type { Day } from '../../model/calendar.ts';
import { countOf } from '../../model/collections.ts';
import { isSum } from '../../model/sums.ts';
import { COPY_EVIDENCE, type CopyEvidence } from '../copies.ts';
import {
  type DayCalls,
  type DayRows,
  isNearMidnight,
  isOn,
  mergeCandidates,
  withDoubts,
} from '../day-calls.ts';
import { type DayRecords, originalsIn, originsOf, type StoredDay, withoutCopies } from '../day-records.ts';
import { dropRedated } from '../kept.ts';
import { rowsWhere, type Selection, selectionOf, takeRows, wholly } from '../selection.ts';
import { loggedScopes, settleSums } from '../sums.ts';
import type { Facts, SomeFacts } from './facts.ts';
import { byRecord, byTwin, byUsage, type RowHash, shardBy } from './hashes.ts';
import { byTrace, linksIn } from './traces.ts';

// `recordsOf` and `dayCallsOf` for a day that is too large for one memory. No one hash keeps together all the rows
// that their rules compare, so each step applies some of the rules, and deals the rows out again for the next.

export interface Shard {
  day: Day;
  shards: number;
  /** The day itself, then its neighbours: all their files, and this shard's rows. */
  days: StoredDay[];
  /** As the steps so far have found them. */
  facts: Facts;
}

/** Rows in the order of `days`, and the shard that each goes to. */
export interface Deal {
  rows: Selection[][];
  shardOf: RowHash;
}

export interface Outcome {
  facts?: SomeFacts;
  /** Without it, the next step has the same rows as this one. */
  deal?: Deal;
  /** The last step's result. Repeats are counted in the facts. */
  calls?: DayCalls;
}

interface Step {
  isNeeded(facts: Facts, files: Contribution[][]): boolean;
  take(shard: Shard): Outcome;
}

const always = (): boolean => true;
const hasKept = (files: Contribution[][]): boolean => files.some((own) => own.some(({ keptFor }) => keptFor));
const hasOverlaps = ({ copies }: Facts): boolean => copies.some(({ shared }) => shared.size > 0);
const needsPairing = ({ layouts, summed }: Facts): boolean => layouts.size > 1 || summed.size > 0;

/** In order. Logs of one layout, with ids and without traces, need only the two that are always taken. */
export const STEPS: Step[] = [
  { isNeeded: always, take: split },
  { isNeeded: ({ copies }) => copies.some(({ records }) => records.size > 1), take: copyEvidence('shared') },
  { isNeeded: hasOverlaps, take: copyEvidence('during') },
  { isNeeded: (facts, files) => hasOverlaps(facts) || hasKept(files), take: dropCopiesAndKept },
  {
    isNeeded: ({ hasSpans }) => hasSpans,
    take: ({ days }) => ({ facts: { links: linksIn(days.flatMap(({ chunks }) => chunks)) } }),
  },
  { isNeeded: ({ hasSpans }) => hasSpans, take: gatherTraces },
  { isNeeded: always, take: mergeRepeats },
  { isNeeded: needsPairing, take: pairTwins },
];

/** Past the last step, a shard has only distinct calls. */
export function takeStep(step: number, shard: Shard): Outcome {
  return STEPS[step]?.take(shard) ?? { calls: callsOf(ownRows(shard), { readings: [], loggers: [] }) };
}

function rowsOf({ files, chunks }: StoredDay): DayRows {
  return { selections: chunks.map(wholly), origins: originsOf(files) };
}

/** Takes any of the ledger's chunks. A kept record is compared with its lookalikes, which include its copies. */
function split({ days, shards }: Shard): Outcome {
  const selected = days.map(originalsIn);
  const chunks = days.flatMap((each) => each.chunks);
  const summed = selected
    .flatMap(({ selections }) => selections)
    .flatMap((selection) => sumRows(selection).map((row) => selection.chunk.conversation?.at(row)));
  return {
    facts: {
      layouts: new Set(chunks.flatMap(({ labelSets }) => labelSets.flatMap(({ layout }) => layout || []))),
      hasSpans: chunks.some(({ text }) => text.span),
      summed: new Set(summed),
      copies: selected.map(({ selections, origins }) => COPY_EVIDENCE.records(selections, origins)),
      records: selected[0]?.records ?? 0,
    },
    deal: {
      rows: selected.map(({ selections }) => selections),
      shardOf: shardBy(hasKept(days.map(({ files }) => files)) ? byUsage : byRecord, shards),
    },
  };
}

function sumRows(selection: Selection): number[] {
  const spans = selection.chunk.text.span;
  return spans ? rowsWhere(selection, (row) => isSum({ span: spans.at(row) })) : [];
}

function copyEvidence(round: 'shared' | 'during'): Step['take'] {
  return ({ days, facts }) => {
    const copies = days
      .map(rowsOf)
      .map(({ selections, origins }, index) =>
        COPY_EVIDENCE[round](selections, origins, facts.copies[index] as CopyEvidence),
      );
    return { facts: { copies } };
  };
}

function dropCopiesAndKept({ days, facts, shards }: Shard): Outcome {
  const all = days.map((stored, index) =>
    withoutCopies({ ...rowsOf(stored), files: stored.files, records: 0 }, facts.copies[index]),
  );
  const [own, ...neighbours] = all as [DayRecords];
  const records = own.records - countOf(neighbours, (other) => dropRedated(own, other));
  return {
    facts: { records },
    deal: { rows: all.map(({ selections }) => selections), shardOf: shardBy(byRecord, shards) },
  };
}

function gatherTraces({ days, facts, shards }: Shard): Outcome {
  const hash = byTrace(
    days.flatMap(({ chunks }) => chunks),
    facts.links,
  );
  return { deal: { rows: days.map(({ chunks }) => chunks.map(wholly)), shardOf: shardBy(hash, shards) } };
}

function mergeRepeats({ day, days, facts, shards }: Shard): Outcome {
  const all = days.map(rowsOf);
  const [own, ...neighbours] = all as [DayRows];
  const traits = { hasSpans: facts.hasSpans, hasSeveralLayouts: facts.layouts.size > 1 };
  const { candidates, merged, duplicatesOfDayBefore } = mergeCandidates(day, own, neighbours, traits);
  const found: SomeFacts = { duplicatesOfDayBefore };
  if (!needsPairing(facts)) return distinctCalls(day, own, merged, found);

  if (facts.summed.size > 0) {
    const others = all.flatMap(({ selections }) => selections);
    found.logged = loggedScopes([...merged, ...candidates], others, (each) => facts.summed.has(each));
  }
  const isToday = isOn(day);
  const wanted = merged.filter((call) => isToday(call) || isNearMidnight(call.timeMs));
  const rows = [[...own.selections, selectionOf(wanted)]];
  return { facts: found, deal: { rows, shardOf: shardBy(byTwin, shards) } };
}

function pairTwins(shard: Shard): Outcome {
  const own = ownRows(shard);
  const nearMidnight = (selection: Selection): number[] =>
    rowsWhere(selection, (row) => isNearMidnight(selection.chunk.timeMs[row] as number));
  const taken = [...takeRows(own.selections, sumRows), ...takeRows(own.selections, nearMidnight)];
  return distinctCalls(shard.day, own, settleSums(taken, shard.facts.logged));
}

/** Once repeats are merged, a call may have the source of a neighbour's record. */
function ownRows({ days }: Shard): DayRows {
  return rowsOf({ files: days.flatMap(({ files }) => files), chunks: days[0]?.chunks ?? [] });
}

function distinctCalls(day: Day, own: DayRows, merged: StoredCall[], facts?: SomeFacts): Outcome {
  const { distinct, selections, ...doubts } = withDoubts(day, own.selections, merged);
  return { facts: { ...facts, distinct }, calls: callsOf({ ...own, selections }, doubts) };
}

function callsOf(rows: DayRows, doubts: Pick<DayCalls, 'readings' | 'loggers'>): DayCalls {
  return { ...rows, ...doubts, files: [], duplicates: 0, duplicatesOfDayBefore: 0 };
}
