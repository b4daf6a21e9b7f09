import pMap from 'p-map';
import { decodeChunk, encodeChunk } from '../../../ledger/arrow.ts';
import type { Chunk } from '../../../ledger/chunk.ts';
import { MissingObject } from '../../../ledger/stored.ts';
import type { Store } from '../../../model/store.ts';
import { deal } from '../../../rollup/shards/deal.ts';
import { addFacts, type Facts, noFacts, type SomeFacts } from '../../../rollup/shards/facts.ts';
import { type Deal, type Shard, STEPS } from '../../../rollup/shards/steps.ts';
import { PARALLEL } from '../../store/objects.ts';
import { getBatch } from './batches.ts';
import type { Plan } from './plan.ts';

/** One job's rows of one day, as a chunk for each shard, end to end in one object. */
export interface Pile {
  key: string;
  side: number;
  /** Where each shard's chunk begins, and where the last ends. */
  offsets: Uint32Array;
}

/** One step, as its jobs need to know it. */
export interface Round {
  /** In `STEPS`. Past their end come the round for conversations, and those that add summaries up. */
  step: number;
  jobs: number;
  facts: Facts;
  piles: Pile[];
  /** The keys of those that are still to be added up. */
  summaries: string[];
}

/** What one job leaves for the next round. */
export interface Finished {
  facts?: SomeFacts | undefined;
  piles?: Pile[] | undefined;
  summary?: string;
}

/** The most that one job adds up. */
export const SUMMARIES_IN_ONE_JOB = 16;

export function isAdding({ step }: Round): boolean {
  return step > STEPS.length;
}

export function firstRound({ batches, files }: Plan): Round {
  return { step: 0, jobs: batches.length, facts: noFacts(files.length), piles: [], summaries: [] };
}

export function nextRound({ shards, files }: Plan, round: Round, all: Finished[]): Round {
  const { step, facts } = round;
  for (const finished of all) addFacts(facts, finished.facts ?? {});
  const piles = all.some((each) => each.piles) ? all.flatMap((each) => each.piles ?? []) : round.piles;
  const summaries = [
    ...(isAdding(round) ? [] : round.summaries),
    ...all.flatMap(({ summary }) => summary ?? []),
  ];
  const next = STEPS.findIndex((each, index) => index > step && each.isNeeded(facts, files));
  if (next >= 0 || piles.length > 0)
    return { step: next >= 0 ? next : STEPS.length, jobs: shards, facts, piles, summaries };
  const jobs = Math.ceil(summaries.length / SUMMARIES_IN_ONE_JOB);
  return { step: Math.max(step, STEPS.length) + 1, jobs, facts, piles, summaries };
}

/** The first step reads the ledger's chunks, and each later one its share of every pile. */
export async function getShard(
  ledger: Store,
  scratch: Store,
  plan: Plan,
  round: Round,
  index: number,
): Promise<Shard> {
  const batch = round.step === 0 ? plan.batches[index] : undefined;
  const chunksOf = (side: number): Promise<Chunk[]> =>
    batch?.side === side
      ? getBatch(ledger, batch)
      : getShare(
          scratch,
          round.piles.filter((pile) => pile.side === side),
          index,
        );
  const days = await pMap(plan.files, async (files, side) => ({ files, chunks: await chunksOf(side) }));
  return { day: plan.day, shards: plan.shards, days, facts: round.facts };
}

export async function getShare(scratch: Store, piles: Pile[], index: number): Promise<Chunk[]> {
  const read = async ({ key, offsets }: Pile): Promise<Chunk[]> => {
    const [start = 0, end = 0] = offsets.subarray(index, index + 2);
    if (end <= start) return [];
    const bytes = await scratch.get(key, end - start, start);
    if (!bytes) throw new MissingObject(key);
    return [decodeChunk(bytes, key)];
  };
  return (await pMap(piles, read, PARALLEL)).flat();
}

/** One object for all the shards, as S3 charges twelve times more for a write than for a read of a range. */
export async function putPiles(
  scratch: Store,
  prefix: string,
  { rows, shardOf }: Deal,
  shards: number,
): Promise<Pile[]> {
  const piles: Pile[] = [];
  for (const [side, selections] of rows.entries()) {
    const parts = Array.from(deal(selections, shardOf, shards), (chunk) =>
      chunk.rows > 0 ? encodeChunk(chunk) : new Uint8Array(),
    );
    const offsets = new Uint32Array(shards + 1);
    for (const [shard, { length }] of parts.entries())
      offsets[shard + 1] = (offsets[shard] as number) + length;
    if (offsets[shards] === 0) continue;
    const key = `${prefix}-${side}`;
    await scratch.put(key, Buffer.concat(parts));
    piles.push({ key, side, offsets });
  }
  return piles;
}
