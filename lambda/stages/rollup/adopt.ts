import { isDay, type Partition } from '../../ledger/keys.ts';
import { type Contribution, type ListedObject, type Manifest, sourcesOf } from '../../ledger/manifest.ts';
import type { Receipt } from '../../ledger/receipt.ts';
import { type Month, monthOf } from '../../model/calendar.ts';
import { getOrAdd, groupBy, sortedBy } from '../../model/collections.ts';
import type { Pipeline } from '../pipeline.ts';
import { getManifest, putManifest } from '../store/manifests.ts';
import { readNotes } from '../store/notes.ts';
import { unshared } from '../store/shared-chunks.ts';
import { compact } from './compact.ts';
import { keeperOf } from './keep.ts';

type Contents = Pick<Manifest, 'files' | 'objects'>;

/**
 * Brings a partition's manifest into line with the receipts that its notes point to. `onChange` runs
 * before the notes are deleted, so that a crash repeats it.
 */
export async function adopt(
  pipeline: Pipeline,
  partition: Partition,
  onChange: () => Promise<void>,
): Promise<void> {
  const { store } = pipeline;
  const notes = await readNotes(store, partition);
  if (notes.keys.length === 0) return;
  const before = await getManifest(store, partition);
  const receipts = [...(await pipeline.receipts.get(notes.paths)).values()];

  let { files, objects } = await withReceipts(pipeline, partition, before, receipts);
  const unneeded = new Set([...notes.objects, ...before.objects.map(({ key }) => key)]);
  if (isDay(partition)) objects = await compact(pipeline, partition, objects, sourcesOf(files));
  for (const { key } of objects) unneeded.delete(key);

  await store.delete(before.retired);
  if (
    files.length !== before.files.length ||
    JSON.stringify([files, objects]) !== JSON.stringify([before.files, before.objects])
  ) {
    await putManifest(store, partition, {
      revision: before.revision + 1,
      files,
      objects,
      retired: [...unneeded],
    });
  }
  await store.delete([...unneeded]);
  await onChange();
  await store.delete(notes.keys);
}

async function withReceipts(
  { store }: Pipeline,
  partition: Partition,
  before: Manifest,
  receipts: Receipt[],
): Promise<Contents> {
  const files = groupBy(before.files, ({ path }) => path);
  const adoptedSources = sourcesOf(before.files);
  const added = new Map<string, ListedObject>();
  const months = isDay(partition) ? [monthOf(partition)] : undefined;
  const keep = keeperOf(store, partition, before);
  const arrivals = new Map(before.files.map(({ contentHash, arrival = 0 }) => [contentHash, arrival]));
  for (const receipt of await unshared(store, partition, receipts, (source) => adoptedSources.has(source))) {
    const objectKeys = receipt.objects[partition];
    const versions = files.get(receipt.path);
    const kept = versions ? await keep(versions, receipt) : [];
    const arrival = arrivals.get(receipt.contentHash) ?? before.revision + 1;
    if (objectKeys) kept.push(contributionOf(receipt, months ?? receipt.months, arrival));
    files.set(receipt.path, kept);

    // Once a source is adopted, its rows may have moved: the receipt's keys are then out of date.
    const newSources = receipt.parts
      .map(({ source }) => source)
      .filter((source) => !adoptedSources.has(source));
    for (const key of objectKeys ?? []) {
      getOrAdd(added, key, (): ListedObject => ({ key, sources: [] })).sources.push(...newSources);
    }
  }
  const sorted = sortedBy([...files.values()].flat(), ({ path }) => path);
  const live = sourcesOf(sorted);
  const objects = [...before.objects, ...added.values()];
  return {
    files: sorted,
    objects: objects.filter(({ sources }) => sources.some((source) => live.has(source))),
  };
}

/** Its fields are in their stored order, as manifests are compared and fingerprinted as text. */
function contributionOf(receipt: Receipt, months: Month[], arrival: number): Contribution {
  const { path, contentHash, parts, calls, rejected, rejects, pathFacts, gainedByUpgrade } = receipt;
  const rejection = { path, wholeFile: receipt.status === 'rejected', rejected, rejects };
  return {
    path,
    contentHash,
    parts,
    months,
    calls,
    rejection: rejected > 0 ? rejection : undefined,
    pathFacts,
    gainedByUpgrade,
    arrival,
  };
}
