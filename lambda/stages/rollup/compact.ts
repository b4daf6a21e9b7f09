import { pMapIterable } from 'p-map';
import { callAt } from '../../ledger/chunk.ts';
import { keys } from '../../ledger/keys.ts';
import type { ListedObject } from '../../ledger/manifest.ts';
import type { Day } from '../../model/calendar.ts';
import type { Store } from '../../model/store.ts';
import type { Pipeline } from '../pipeline.ts';
import { CallWriter } from '../store/call-writer.ts';
import { getChunk, PARALLEL, unlessUnreadable } from '../store/objects.ts';

const MAX_SMALL_CHUNKS = 8;
/** About 20,000 calls. */
const FULL_CHUNK_BYTES = 2_000_000;
/** Reading a chunk takes as long as this share of a job's bytes does, however small it is. */
const LEAST_SHARE = 1 / 2000;

export async function chunkSizes(store: Store, day: Day): Promise<Map<string, number>> {
  return new Map((await store.list(keys.objects(day))).map(({ key, sizeBytes }) => [key, sizeBytes]));
}

/** How much of a job a chunk is. */
export function shareOf(sizeBytes: number, jobBytes: number): number {
  return Math.max(sizeBytes / jobBytes, LEAST_SHARE);
}

/**
 * Merges a day's small chunks once there are too many, up to a shard's worth at a time. Without this, steady
 * traffic in small files would have each rollup read all the files before it.
 */
export async function compact(
  { store, maxSmallChunks = MAX_SMALL_CHUNKS, shardBytes }: Pipeline,
  day: Day,
  objects: ListedObject[],
  liveSources: Set<string>,
): Promise<ListedObject[]> {
  const isSmall = ({ full, lost }: ListedObject): boolean => !full && !lost;
  if (objects.filter(isSmall).length <= maxSmallChunks) return objects;
  const sizes = await chunkSizes(store, day);
  const measured = objects.map((object) =>
    (sizes.get(object.key) ?? 0) >= FULL_CHUNK_BYTES ? { ...object, full: true } : object,
  );
  let taken = 0;
  const small = measured.filter(isSmall).filter(({ key }) => {
    taken += shardBytes ? shareOf(sizes.get(key) ?? 0, shardBytes) : 0;
    return taken <= 1;
  });
  if (small.length < 2) return measured;

  // One that can't be read stays listed, for the audit to find.
  const load = async (object: ListedObject) => ({
    object,
    chunk: await unlessUnreadable(getChunk(store, object.key)),
  });
  const kept = new Set(measured);
  const writer = new CallWriter(store);
  for await (const { object, chunk } of pMapIterable(small, load, PARALLEL)) {
    if (!chunk) continue;
    kept.delete(object);
    for (let row = 0; row < chunk.rows; row++) {
      const call = callAt(chunk, row);
      if (liveSources.has(call.source)) writer.add(call, call.source);
    }
    await writer.drain();
  }
  return [...kept, ...(await writer.finish()).map(({ key, sources }) => ({ key, sources }))];
}
