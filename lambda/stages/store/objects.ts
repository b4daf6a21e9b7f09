import type { ZodType } from 'zod';
import { decodeChunk } from '../../ledger/arrow.ts';
import type { Chunk } from '../../ledger/chunk.ts';
import { decodeJson, encodeJson, MissingObject, UnreadableObject } from '../../ledger/stored.ts';
import type { Store } from '../../model/store.ts';

/** How many requests a stage has under way at once. */
export const PARALLEL = { concurrency: 16 };
/** The same for summaries, which may be large. */
export const FEW_AT_ONCE = { concurrency: 4 };

export async function getRequired(store: Store, key: string): Promise<Uint8Array> {
  const bytes = await store.get(key);
  if (!bytes) throw new MissingObject(key);
  return bytes;
}

/**
 * A partition's writer deletes the objects that it has replaced, perhaps under a reader that holds
 * the old manifest. That reader starts again.
 */
export async function rereading<T>(read: () => Promise<T>, attempts = 3): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof MissingObject && attempts > 1) return rereading(read, attempts - 1);
    throw error;
  }
}

/** Undefined where an object is missing or damaged. */
export function unlessUnreadable<T>(read: Promise<T>): Promise<T | undefined> {
  return read.catch((error) => {
    if (error instanceof UnreadableObject) return undefined;
    throw error;
  });
}

export async function getChunk(store: Store, key: string): Promise<Chunk> {
  return decodeChunk(await getRequired(store, key), key);
}

export async function getJson<T>(store: Store, key: string, format: ZodType<T>): Promise<T | undefined> {
  const bytes = await store.get(key);
  return bytes && decodeJson(format, bytes, key);
}

export async function getRequiredJson<T>(store: Store, key: string, format: ZodType<T>): Promise<T> {
  return decodeJson(format, await getRequired(store, key), key);
}

/** The format is there for the compiler: what is written is what will be read. */
export function putJson<T>(
  store: Store,
  key: string,
  _format: ZodType<unknown, T>,
  content: NoInfer<T>,
): Promise<void> {
  return store.put(key, encodeJson(content));
}
