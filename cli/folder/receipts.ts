import { storedReceipts, toRuns } from '../../lambda/ledger/receipt-runs.ts';
import { DamagedObject } from '../../lambda/ledger/stored.ts';
import type { Store } from '../../lambda/model/store.ts';
import type { Receipts } from '../../lambda/stages/storage.ts';
import { getJson, putJson } from '../../lambda/stages/store/objects.ts';

const RECEIPTS_KEY = 'ledger/receipts.json';

export interface FolderReceipts extends Receipts {
  /** Writes out the commits so far, all or none. */
  save(): Promise<void>;
}

/** Without receipts, every file in the inbox is read again, and replaces what it gave before. */
function startAfresh(error: unknown): undefined {
  if (!(error instanceof DamagedObject)) throw error;
  console.error(`${error.message}. The next run rebuilds it from the inbox.`);
}

/** All the receipts in one file, for the one process that holds the folder's lock. */
export async function folderReceipts(store: Store): Promise<FolderReceipts> {
  const saved = (await getJson(store, RECEIPTS_KEY, storedReceipts).catch(startAfresh)) ?? [];
  const byPath = new Map(saved.map((receipt) => [receipt.path, receipt]));
  let hasChanged = false;
  return {
    async get(paths) {
      const found = paths.flatMap((path) => byPath.get(path) ?? []);
      return new Map(found.map((receipt) => [receipt.path, receipt]));
    },
    async commit(receipt) {
      byPath.set(receipt.path, receipt);
      hasChanged = true;
      return true;
    },
    list: async () => [...byPath.values()],
    async save() {
      if (hasChanged) await putJson(store, RECEIPTS_KEY, storedReceipts, toRuns(byPath.values()));
      hasChanged = false;
    },
  };
}
