import pMap from 'p-map';
import { type Contribution, filesOf } from '../../../ledger/manifest.ts';
import { addDays, type Day } from '../../../model/calendar.ts';
import { countOf } from '../../../model/collections.ts';
import type { Pipeline } from '../../pipeline.ts';
import { getManifest } from '../../store/manifests.ts';
import { chunkSizes, shareOf } from '../compact.ts';
import { ownView } from '../day-reader.ts';
import { type Batch, batchesOf } from './batches.ts';

/** A day and its neighbours as they were at one moment, and how the work on them is shared out. */
export interface Plan {
  day: Day;
  /** Those of the day itself, then of each neighbour. */
  files: Contribution[][];
  /** One for each job of the first step. */
  batches: Batch[];
  /** With 1, the day is worked out whole. */
  shards: number;
  /** Of all the chunks. It is 0 where the calls are too few to be worth measuring. */
  bytes: number;
}

/** A neighbour's rows mostly stay in their columns, where a day's own may all become objects. */
const NEIGHBOUR_WEIGHT = 0.25;
/** The first step only copies rows, so its jobs take more. */
export const SHARDS_IN_A_BATCH = 3;
/** Few calls take more in a chunk. */
const MOST_BYTES_OF_CALL = 400;

export function sidesOf(day: Day): Day[] {
  return [day, addDays(day, -1), addDays(day, 1)];
}

export function shardsFor(ownBytes: number, neighboursBytes: number, shardBytes: number): number {
  return Math.max(1, Math.ceil((ownBytes + NEIGHBOUR_WEIGHT * neighboursBytes) / shardBytes));
}

export async function planOf(pipeline: Pipeline, day: Day, view = ownView): Promise<Plan> {
  const { store, shardBytes } = pipeline;
  const whole: Plan = { day, files: [], batches: [], shards: 1, bytes: 0 };
  if (!shardBytes) return whole;
  const sides = await pMap(sidesOf(day), async (each) => ({
    day: each,
    manifest: await getManifest(store, each),
  }));
  const files = sides.map((side) => view(side.day, filesOf(side.manifest)));
  const mostCalls = countOf(sides, ({ manifest }) =>
    countOf(manifest.files, ({ calls }) => calls ?? Number.POSITIVE_INFINITY),
  );
  if (mostCalls * MOST_BYTES_OF_CALL <= shardBytes) return { ...whole, files };

  const sizes = new Map(
    (await pMap(sides, (side) => chunkSizes(store, side.day))).flatMap((some) => [...some]),
  );
  const objects = sides.map(({ manifest }) => manifest.objects.filter(({ lost }) => !lost));
  const [own = 0, ...neighbours] = objects.map((some) => countOf(some, ({ key }) => sizes.get(key) ?? 0));
  const beside = countOf(neighbours, (bytes) => bytes);
  const shards = shardsFor(own, beside, shardBytes);
  if (shards === 1) return { ...whole, files, bytes: own + beside };
  const share = (key: string): number => shareOf(sizes.get(key) ?? 0, SHARDS_IN_A_BATCH * shardBytes);
  const batches = objects.flatMap((some, side) => batchesOf(side, files[side] ?? [], some, share));
  return { day, files, batches, shards, bytes: own + beside };
}
