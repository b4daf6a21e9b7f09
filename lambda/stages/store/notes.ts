import pMap from 'p-map';
import { CONFIG, isDay, keys, type Partition } from '../../ledger/keys.ts';
import { type Note, type Receipt, storedNote } from '../../ledger/receipt.ts';
import { distinct, getOrAdd } from '../../model/collections.ts';
import type { Store } from '../../model/store.ts';
import { type Pipeline, rollupJob } from '../pipeline.ts';
import { getRequiredJson, PARALLEL, putJson } from './objects.ts';

/**
 * Leaves a note for every partition that the files have been in, and wakes it. A partition deletes the objects
 * in its notes, so a shared chunk is named only together with all of its files.
 */
export async function announce(
  { store, schedule }: Pipeline,
  receipts: Receipt[],
  { isWholeBatch = false } = {},
): Promise<void> {
  const notes = new Map<Partition, Note>();
  for (const { path, touched, objects, sharesChunks } of receipts) {
    for (const partition of touched) {
      const note = getOrAdd(notes, partition, (): Note => ({ paths: [], objects: [] }));
      note.paths.push(path);
      if (isWholeBatch || !sharesChunks || !isDay(partition))
        note.objects.push(...(objects[partition] ?? []));
    }
  }
  // The configuration is read straight from its receipt, so its partition needs only the wake-up.
  const toWrite = [...notes].filter(([partition]) => partition !== CONFIG);
  const write = ([partition, { paths, objects }]: [Partition, Note]): Promise<void> =>
    putJson(store, keys.newNote(partition), storedNote, { paths, objects: distinct(objects) });
  await pMap(toWrite, write, PARALLEL);
  await schedule([...notes.keys()].map(rollupJob));
}

/** A partition's notes as one, with the keys to delete once they have been acted on. */
export async function readNotes(store: Store, partition: Partition): Promise<Note & { keys: string[] }> {
  const noteKeys = (await store.list(keys.notes(partition))).map(({ key }) => key);
  const notes = await pMap(noteKeys, (key) => getRequiredJson(store, key, storedNote), PARALLEL);
  return {
    keys: noteKeys,
    paths: distinct(notes.flatMap(({ paths }) => paths)),
    objects: notes.flatMap(({ objects }) => objects),
  };
}

export async function partitionsWithNotes(store: Store): Promise<Partition[]> {
  const notes = await store.list(keys.allNotes);
  return distinct(notes.map(({ key }) => key.slice(keys.allNotes.length, key.lastIndexOf('/'))));
}
