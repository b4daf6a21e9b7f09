import { pMapIterable } from 'p-map';
import { callAt } from '../../ledger/chunk.ts';
import { isDay, type Partition } from '../../ledger/keys.ts';
import type { Receipt } from '../../ledger/receipt.ts';
import { distinct, getOrAdd } from '../../model/collections.ts';
import type { Store } from '../../model/store.ts';
import { CallWriter } from './call-writer.ts';
import { getChunk, PARALLEL, unlessUnreadable } from './objects.ts';

/**
 * The files of a batch share chunks, but are committed one by one. A day that listed such a chunk for one file
 * could merge it away before another came. So it copies the rows of the files that it adopts, and gets back
 * their receipts as if they had been written there. A chunk that is lost stays named, for the audit to find.
 */
export async function unshared(
  store: Store,
  day: Partition,
  receipts: Receipt[],
  isAdopted: (source: string) => boolean,
): Promise<Receipt[]> {
  const sharing = receipts.filter(({ sharesChunks, objects }) => sharesChunks && isDay(day) && objects[day]);
  // The chunks of a file that is adopted, or has no rows, are of no more use.
  const keysBySource = new Map<string, string[]>();
  const wanted: string[] = [];
  for (const { parts, objects } of sharing) {
    for (const { source } of parts.filter((part) => !isAdopted(part.source))) {
      keysBySource.set(source, []);
      wanted.push(...(objects[day] ?? []));
    }
  }

  const writer = new CallWriter(store);
  const lost = new Set<string>();
  const load = async (key: string) => ({ key, chunk: await unlessUnreadable(getChunk(store, key)) });
  for await (const { key, chunk } of pMapIterable(distinct(wanted), load, PARALLEL)) {
    if (!chunk) lost.add(key);
    for (let row = 0; chunk && row < chunk.rows; row++) {
      const call = callAt(chunk, row);
      if (keysBySource.has(call.source)) writer.add(call, call.source);
    }
    await writer.drain();
  }
  for (const { key, sources } of await writer.finish()) {
    for (const source of sources) getOrAdd(keysBySource, source, () => []).push(key);
  }

  const moved = new Set(sharing);
  return receipts.map((receipt) => {
    if (!moved.has(receipt)) return receipt;
    const copies = receipt.parts.flatMap(({ source }) => keysBySource.get(source) ?? []);
    const missing = receipt.objects[day]?.filter((key) => lost.has(key)) ?? [];
    return { ...receipt, objects: { ...receipt.objects, [day]: [...copies, ...missing] } };
  });
}
