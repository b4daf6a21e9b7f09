import { randomUUID } from 'node:crypto';
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { sortedBy } from '../../lambda/model/collections.ts';
import type { Store, StoredObject } from '../../lambda/model/store.ts';

/** Files being written. They are renamed into place when whole, so a killed run leaves its litter here. */
export const UNFINISHED_FOLDER = 'ledger/unfinished';

/** The processes that want the folder to themselves. Every output folder has this one. */
export const CLAIMS_FOLDER = 'ledger/running';

function rangeOf(path: string, length: number, start: number): Buffer {
  const [descriptor, bytes] = [openSync(path, 'r'), Buffer.alloc(length)];
  try {
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
  } finally {
    closeSync(descriptor);
  }
}

/** A store in a folder. Its calls block: the CLI gets its parallelism from threads. */
export function folderStore(root: string, unfinishedFolder = UNFINISHED_FOLDER): Store {
  const madeFolders = new Set<string>();
  const inFolder = (path: string): string => {
    const folder = dirname(path);
    if (!madeFolders.has(folder)) mkdirSync(folder, { recursive: true });
    madeFolders.add(folder);
    return path;
  };

  const listFolder = (folder: string): StoredObject[] => {
    if (!existsSync(join(root, folder))) return [];
    return readdirSync(join(root, folder)).flatMap((name) => {
      const key = folder + name;
      // File managers leave dotfiles in the folders that they show.
      const stats = name.startsWith('.') ? undefined : statSync(join(root, key), { throwIfNoEntry: false });
      if (!stats) return [];
      return stats.isDirectory()
        ? listFolder(`${key}/`)
        : { key, etag: `${stats.ino}-${stats.size}-${stats.mtimeMs}`, sizeBytes: stats.size };
    });
  };

  return {
    async get(key, length, start = 0) {
      const path = join(root, key);
      if (!existsSync(path)) return undefined;
      return length ? rangeOf(path, length, start) : readFileSync(path);
    },
    async put(key, body) {
      const unfinished = inFolder(join(root, unfinishedFolder, randomUUID()));
      writeFileSync(unfinished, body);
      renameSync(unfinished, inFolder(join(root, key)));
    },
    list: async (folder) => sortedBy(listFolder(folder), ({ key }) => key),
    async delete(keys) {
      for (const key of keys) rmSync(join(root, key), { force: true });
    },
  };
}
