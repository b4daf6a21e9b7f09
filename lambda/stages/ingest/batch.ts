import pMap from 'p-map';
import { readBytes } from '../../formats/content.ts';
import { isIgnoredPath } from '../../formats/paths.ts';
import { CONFIG_PATH } from '../../ledger/keys.ts';
import type { ReceiptDraft } from '../../ledger/receipt.ts';
import type { Pipeline } from '../pipeline.ts';
import type { InboxFile } from '../storage.ts';
import { PARALLEL } from '../store/objects.ts';
import { recordFiles, textBytes } from './record.ts';
import type { ReadingConfig } from './settings.ts';
import { eachFile, type FileJob, ingestAll, type Outcome, recordFile, type Unread } from './stage.ts';

/** Of text, once gunzipped. */
export interface BatchSizes {
  /** Up to here files share chunks, whose rows the day then copies. */
  sharingBytes: number;
  /** A larger file is left out of a batch. */
  fileBytes: number;
  /** So are the largest files of a batch that holds more than this. */
  batchBytes: number;
}

/** Ingests the small files among the jobs', with their requests under way together. Gives the paths of the rest. */
export async function ingestBatch(
  pipeline: Pipeline,
  jobs: FileJob[],
  sizes: BatchSizes,
): Promise<Outcome & { tooLarge: string[] }> {
  const { store } = pipeline;
  const tooLarge: string[] = [];
  const downloads = { failures: new Map<string, unknown>() };
  let spareBytes = sizes.batchBytes;

  function fits({ file }: Unread): boolean {
    const isSmall = textBytes(file) <= Math.min(sizes.fileBytes, spareBytes);
    if (isSmall) spareBytes -= textBytes(file);
    else tooLarge.push(file.path);
    return isSmall;
  }

  async function record(unread: Unread[], config: ReadingConfig): Promise<ReceiptDraft[]> {
    const small = unread.toSorted((a, b) => textBytes(a.file) - textBytes(b.file)).filter(fits);
    const sharing: InboxFile[] = [];
    const apart: Unread[] = [];
    const files = small.map(({ file, previous }) => ({ ...file, previous }));
    await eachFile(files, downloads, async ({ previous, ...remote }) => {
      const file = isIgnoredPath(remote.path) ? remote : await downloaded(remote);
      if (textBytes(file) <= sizes.sharingBytes && file.path !== CONFIG_PATH) sharing.push(file);
      else apart.push({ file, previous });
    });
    const shared = await recordFiles(store, sharing, config);
    const own = await pMap(apart, (each) => recordFile(store, each, config), PARALLEL);
    return [
      ...shared.map((draft) => (shared.length > 1 ? { ...draft, sharesChunks: true } : draft)),
      ...own.flat(),
    ];
  }

  const { receipts, failures } = await ingestAll(pipeline, jobs, record);
  return { receipts, failures: new Map([...failures, ...downloads.failures]), tooLarge };
}

async function downloaded(file: InboxFile): Promise<InboxFile> {
  const bytes = await readBytes(file, 0, file.sizeBytes);
  return { ...file, read: (start, end) => [bytes.subarray(start, end)] };
}
