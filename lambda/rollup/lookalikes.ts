import { withoutBedrockWrapping, withoutResourcePath } from '../../pricing/cloud-ids.ts';
import { type Meter, TOKEN_CLASS } from '../../pricing/meters.ts';
import { remembered } from '../../pricing/remembered.ts';
import { type Chunk, callAt } from '../ledger/chunk.ts';
import type { LabelSet } from '../ledger/labels.ts';
import { compareText, getOrAdd } from '../model/collections.ts';
import type { Selection } from './selection.ts';

/** No call lasts longer. A line that is later than this after its call is a replay. */
const LONGEST_CALL_MS = 3_600_000;

/** One name for a model, whichever route, cloud or snapshot a logger spells it with. */
export const modelFamily = remembered((model: string): string =>
  withoutBedrockWrapping(withoutResourcePath(model.toLowerCase()).replace(/^.*\//, ''))
    .replace(/[-@](\d{8}|\d{4}-\d\d-\d\d|latest)$/, '')
    .replaceAll('.', '-'),
);

/** Loggers agree on these totals, though some leave out how much of them was cached or reasoning. */
export function sideOf(meter: Meter): 'prompt' | 'output' | 'other' {
  const tokenClass = TOKEN_CLASS[meter];
  if (!tokenClass) return 'other';
  return tokenClass === 'output' ? 'output' : 'prompt';
}

/** A row that may describe the same call as another. */
export interface Lookalike {
  selection: Selection;
  row: number;
  labels: LabelSet;
  /** Its model and counts. */
  usage: string;
  /** The call was under way at some time between these. */
  fromMs: number;
  toMs: number;
  whole?: string;
}

function totalAt({ meters }: Chunk, row: number, side: 'prompt' | 'output'): number {
  let total = 0;
  for (const { meter, values } of meters) if (values[row] && sideOf(meter) === side) total += values[row];
  return total;
}

export function lookalikeAt(selection: Selection, row: number): Lookalike {
  const { chunk } = selection;
  const labels = chunk.labelSets[chunk.labels[row] as number] as LabelSet;
  const timeMs = chunk.timeMs[row] as number;
  const latencyMs = Math.min(chunk.latencyMs?.[row] ?? 0, LONGEST_CALL_MS);
  const lagMs = Math.min(chunk.lagMs?.[row] ?? 0, LONGEST_CALL_MS);
  const mayBeEnd = labels.stamp === 'either' || labels.layout === undefined;
  return {
    selection,
    row,
    labels,
    usage: `${totalAt(chunk, row, 'prompt')} ${totalAt(chunk, row, 'output')} ${modelFamily(labels.model ?? '')}`,
    fromMs: mayBeEnd ? timeMs - latencyMs : timeMs,
    toMs: timeMs + Math.max(latencyMs, lagMs),
  };
}

export interface Pairing<T> {
  /** How far apart two records' times may be, beyond the call's own length. */
  slackMs: number;
  /** Everything about a record that `canJoin` looks at. */
  kindOf(record: T): string;
  canJoin(a: T, b: T): boolean;
}

interface Queue<T> {
  groups: T[][];
  next: number;
}

/**
 * Groups records of one usage that overlap in time, one for one. Each joins the oldest group that it can,
 * its own team's before another. Groups of one kind wait in one queue, so that a busy second costs no square.
 */
export function pairInTime<T extends Lookalike>(
  records: T[],
  { slackMs, kindOf, canJoin }: Pairing<T>,
): T[][] {
  const queues = new Map<string, Queue<T>>();
  const paired: T[][] = [];
  const isOver = (group: T[], { fromMs }: T): boolean => group.every(({ toMs }) => toMs + slackMs < fromMs);
  records.sort(
    (a, b) =>
      a.fromMs - b.fromMs ||
      compareText(kindOf(a), kindOf(b)) ||
      hashOf(a) - hashOf(b) ||
      compareText(wholeOf(a), wholeOf(b)),
  );
  // Nearly always the counts are those of one call alone.
  if (records.length <= 2) {
    const [first, second] = records;
    return first && second && !isOver([first], second) && canJoin(first, second) ? [records] : [];
  }
  for (const record of records) {
    let best: { queue: Queue<T>; group: T[]; rank: number } | undefined;
    for (const [kind, queue] of queues) {
      let group = queue.groups[queue.next];
      while (group && isOver(group, record)) group = queue.groups[++queue.next];
      if (!group) queues.delete(kind);
      else if (group.every((member) => canJoin(member, record))) {
        const { labels, fromMs } = group[0] as T;
        const rank = fromMs - (labels.team === record.labels.team ? 4 * LONGEST_CALL_MS : 0);
        if (!best || rank < best.rank) best = { queue, group, rank };
      }
    }
    if (best) best.queue.next++;
    const group = best?.group ?? [];
    if (group.push(record) === 2) paired.push(group);
    getOrAdd(queues, group.map(kindOf).join(), (): Queue<T> => ({ groups: [], next: 0 })).groups.push(group);
  }
  return paired;
}

/** A team as part of a map's key, which no other name can imitate. Several times quicker than `compositeKey`. */
export function teamKey(team: string | undefined): string {
  return `:${team?.length}:${team}`;
}

/** A record that names no team may be any team's. */
export function teamsAgree({ labels: a }: Lookalike, { labels: b }: Lookalike): boolean {
  return a.team === b.team || a.team === undefined || b.team === undefined;
}

function hashOf({ selection: { chunk }, row }: Lookalike): number {
  return chunk.idHash[row] || (chunk.recordHash?.[row] ?? 0);
}

/** All that a record says. It orders those that are otherwise alike, as the order of rows is an accident. */
function wholeOf(record: Lookalike): string {
  if (record.whole === undefined) {
    const { source, line, dimensions = {}, ...said } = callAt(record.selection.chunk, record.row);
    record.whole = JSON.stringify([said, Object.entries(dimensions).sort(), line]);
  }
  return record.whole;
}
