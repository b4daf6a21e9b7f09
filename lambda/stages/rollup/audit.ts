import pMap from 'p-map';
import { storedExports } from '../../ledger/exports.ts';
import { CONFIG, keys, type Partition } from '../../ledger/keys.ts';
import type { ListedObject } from '../../ledger/manifest.ts';
import type { Receipt } from '../../ledger/receipt.ts';
import { DAY_MS, monthOf } from '../../model/calendar.ts';
import { countOf, getOrAdd } from '../../model/collections.ts';
import type { Store, StoredObject } from '../../model/store.ts';
import type { IngestJob, Pipeline, RollupJob } from '../pipeline.ts';
import { getManifest, putManifest } from '../store/manifests.ts';
import { announce } from '../store/notes.ts';
import { getChunk, getRequiredJson, PARALLEL, unlessUnreadable } from '../store/objects.ts';

/** Far longer than a reading takes to commit. */
const STRAY_AFTER_MS = DAY_MS;

/**
 * Holds the manifests against the receipts, and announces again each file on which they disagree: one
 * that is still on its way, or whose manifest was lost. Gives their partitions.
 */
export async function announceUnadopted(
  pipeline: Pipeline,
  isWanted: (partition: Partition) => boolean = () => true,
): Promise<Partition[]> {
  const byPartition = new Map<Partition, Receipt[]>();
  for (const receipt of await pipeline.receipts.list()) {
    for (const partition of receipt.touched)
      getOrAdd(byPartition, partition, (): Receipt[] => []).push(receipt);
  }
  const unadoptedIn = async ([partition, receipts]: [Partition, Receipt[]]): Promise<Receipt[]> => {
    const { files } = await getManifest(pipeline.store, partition);
    const adopted = new Map(files.filter(({ keptFor }) => !keptFor).map((file) => [file.path, file]));
    return receipts.filter(({ path, objects, parts }) => {
      const file = adopted.get(path);
      return objects[partition] ? !file || file.parts[0]?.source !== parts[0]?.source : file !== undefined;
    });
  };
  const wanted = [...byPartition].filter(([partition]) => partition !== CONFIG && isWanted(partition));
  const unadopted = await pMap(wanted, unadoptedIn, PARALLEL);
  if (unadopted.some(({ length }) => length > 0)) await announce(pipeline, [...new Set(unadopted.flat())]);
  return wanted.flatMap(([partition], index) => (unadopted[index]?.length ? partition : []));
}

/**
 * Marks a partition's lost objects and has their files read again, and deletes the chunks that nothing
 * counts. Only the partition's writer may call it.
 */
export async function auditObjects(
  pipeline: Pipeline,
  { partition, audit, suspect }: RollupJob,
): Promise<{ hasChanged: boolean; hasLost: boolean }> {
  const { store, shardBytes = Number.POSITIVE_INFINITY } = pipeline;
  const manifest = await getManifest(store, partition);
  const stored = new Map((await store.list(keys.objects(partition))).map((object) => [object.key, object]));
  const opensAll = audit === 'open' && countOf(stored.values(), ({ sizeBytes }) => sizeBytes) <= shardBytes;
  const marked = async ({ lost, ...object }: ListedObject): Promise<ListedObject> => {
    const isInDoubt = opensAll || lost || object.key === suspect;
    const isSound = stored.has(object.key) && (!isInDoubt || (await opens(store, object.key)));
    return isSound ? object : { ...object, lost: true };
  };
  const objects = await pMap(manifest.objects, marked, PARALLEL);
  const hasChanged = objects.some(({ lost }, index) => lost !== manifest.objects[index]?.lost);
  if (hasChanged)
    await putManifest(store, partition, { ...manifest, revision: manifest.revision + 1, objects });

  const lostSources = new Set(objects.flatMap(({ sources, lost }) => (lost ? sources : [])));
  const rereads = manifest.files.flatMap(({ path, parts, keptFor }): IngestJob[] => {
    const lostSource = parts.find(({ source }) => lostSources.has(source))?.source;
    return lostSource && !keptFor ? [{ stage: 'ingest', path, lostSource }] : [];
  });
  await pipeline.schedule(rereads);

  for (const { key } of objects) stored.delete(key);
  await sweep(store, partition, [...stored.values()]);
  return { hasChanged, hasLost: lostSources.size > 0 };
}

async function opens(store: Store, key: string): Promise<boolean> {
  const read = key.endsWith('.arrow') ? getChunk(store, key) : getRequiredJson(store, key, storedExports);
  return (await unlessUnreadable<unknown>(read)) !== undefined;
}

/** A killed reading leaves chunks behind. In a closed month one may be all that is left of an archived file. */
async function sweep(store: Store, partition: Partition, unlisted: StoredObject[]): Promise<void> {
  const strays = unlisted.filter(
    ({ key, writtenMs = 0 }) => key.endsWith('.arrow') && writtenMs < Date.now() - STRAY_AFTER_MS,
  );
  if (strays.length === 0 || (await store.get(keys.closed(monthOf(partition))))) return;
  await store.delete(strays.map(({ key }) => key));
}
