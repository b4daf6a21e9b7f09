import pMap from 'p-map';
import type { Chunk } from '../../../ledger/chunk.ts';
import { type Contribution, LARGE_FILE_CALLS, type ListedObject } from '../../../ledger/manifest.ts';
import { groupBy } from '../../../model/collections.ts';
import type { Store } from '../../../model/store.ts';
import { originsOf } from '../../../rollup/day-records.ts';
import { getChunk, PARALLEL } from '../../store/objects.ts';

/** What one job of the first step reads. */
export interface Batch {
  /** Which of a plan's days the chunks are of. */
  side: number;
  /** Each with the sources whose rows are this job's. */
  chunks: { key: string; sources: string[] }[];
  /** How much of a job it is so far. */
  share: number;
}

/** Shares out a day's chunks. A file's rows stay together, unless it is a large one. */
export function batchesOf(
  side: number,
  files: Contribution[],
  objects: ListedObject[],
  shareOf: (key: string) => number,
): Batch[] {
  const origins = originsOf(files);
  const homes = new Map<Contribution, Batch>();
  const batches: Batch[] = [{ side, chunks: [], share: 0 }];
  const batchFor = (source: string): Batch => {
    const file = origins.get(source)?.file as Contribution;
    if (!homes.has(file) && (batches.at(-1) as Batch).share >= 1)
      batches.push({ side, chunks: [], share: 0 });
    const home = homes.get(file) ?? (batches.at(-1) as Batch);
    if ((file.calls ?? 0) <= LARGE_FILE_CALLS) homes.set(file, home);
    return home;
  };
  for (const { key, sources } of objects) {
    for (const [batch, own] of groupBy(
      sources.filter((source) => origins.has(source)),
      batchFor,
    )) {
      batch.chunks.push({ key, sources: own });
      batch.share += shareOf(key);
    }
  }
  // A round needs a job, even if it has nothing to read.
  return batches.filter(({ chunks }) => side === 0 || chunks.length > 0);
}

/** Another job's rows lose their source, and so count here no more than a deleted file's. */
export function getBatch(ledger: Store, { chunks }: Batch): Promise<Chunk[]> {
  const read = async ({ key, sources }: Batch['chunks'][number]): Promise<Chunk> => {
    const [chunk, own] = [await getChunk(ledger, key), new Set(sources)];
    return { ...chunk, sources: chunk.sources.map((source) => (own.has(source) ? source : '')) };
  };
  return pMap(chunks, read, PARALLEL);
}
