import { keys, nameOf, type Partition } from '../../ledger/keys.ts';
import { type Manifest, storedManifest } from '../../ledger/manifest.ts';
import { decodeJson, encodeJson } from '../../ledger/stored.ts';
import { type Day, type Month, monthOf } from '../../model/calendar.ts';
import { countOf, distinct } from '../../model/collections.ts';
import type { Store } from '../../model/store.ts';

/** A manifest is read again soon after it is written. Comparing its bytes is far quicker than parsing them. */
const recent = new Map<Partition, { bytes: Buffer; manifest: Manifest }>();
const RECENT_BYTES = 16e6;

function remember(partition: Partition, bytes: Buffer, manifest: Manifest): Manifest {
  recent.delete(partition);
  if (countOf(recent.values(), (each) => each.bytes.length) > RECENT_BYTES) recent.clear();
  recent.set(partition, { bytes, manifest });
  return manifest;
}

/** Callers share what this gives, and must not change it. */
export async function getManifest(store: Store, partition: Partition): Promise<Manifest> {
  const key = keys.manifest(partition);
  const bytes = await store.get(key);
  if (!bytes) return { revision: 0, files: [], objects: [], retired: [] };
  const known = recent.get(partition);
  if (known?.bytes.equals(bytes)) return known.manifest;
  return remember(partition, Buffer.from(bytes), decodeJson(storedManifest, bytes, key));
}

export async function putManifest(store: Store, partition: Partition, manifest: Manifest): Promise<void> {
  const bytes = Buffer.from(encodeJson(manifest));
  await store.put(keys.manifest(partition), bytes);
  remember(partition, bytes, manifest);
}

export async function allDays(store: Store): Promise<Day[]> {
  return (await store.list(keys.allDays)).map(({ key }) => nameOf(key));
}

/** Those of the days that have an object in their month's folder, with its etag. */
export async function etagsOf(
  store: Store,
  days: Day[],
  folderOf: (month: Month) => string,
): Promise<Map<Day, string>> {
  const folders = distinct(days.map(monthOf)).map(folderOf);
  const objects = (await Promise.all(folders.map((folder) => store.list(folder)))).flat();
  const etags = objects.map(({ key, etag }): [Day, string] => [nameOf(key), etag]);
  return new Map(etags.filter(([day]) => days.includes(day)));
}
