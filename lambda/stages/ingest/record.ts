import { randomBytes } from 'node:crypto';
import { readFile } from '../../formats/read-file.ts';
import type { CallSink, Reading } from '../../formats/types.ts';
import { encodeExports, storedExports } from '../../ledger/exports.ts';
import { CONFIG_PATH, EXPORTS, keys, type Partition } from '../../ledger/keys.ts';
import { emptyDraft, type Part, type Receipt, type ReceiptDraft } from '../../ledger/receipt.ts';
import { LEDGER_VERSION } from '../../ledger/stored.ts';
import { monthOf } from '../../model/calendar.ts';
import { distinct } from '../../model/collections.ts';
import type { Store } from '../../model/store.ts';
import type { InboxFile } from '../storage.ts';
import { CallWriter, type WrittenChunk } from '../store/call-writer.ts';
import { putJson } from '../store/objects.ts';
import { monthsInPath, monthsOf } from './months.ts';
import { type FileVersion, pathFactsOf, type ReadingConfig, settingsFor, settingsHash } from './settings.ts';

const STRAY_CONFIG = /(^|\/)tieout\.ya?ml$/i;

/** Logs gzip to about an eighth. */
const GZIP_RATIO = 8;

/** Roughly how much text a file holds. Only the sharing of work goes by a file's name. */
export function textBytes({ path, sizeBytes }: Pick<InboxFile, 'path' | 'sizeBytes'>): number {
  return sizeBytes * (path.endsWith('.gz') ? GZIP_RATIO : 1);
}

const sourcePrefix = randomBytes(9).toString('base64url');
let sourceCount = 0;

/** Unique to one attempt at reading, so that rows from an abandoned attempt never count. */
function newSource(): string {
  return `${sourcePrefix}${(sourceCount++).toString(36)}`;
}

/** Writes calls under a new source, and notes the times of the first and last in its `part`. */
export function partSink(writer: CallWriter): CallSink & { part: Part } {
  const source = newSource();
  const part: Part = { source, lineOffset: 0, firstMs: undefined, lastMs: undefined };
  return {
    part,
    add(call) {
      part.firstMs = Math.min(call.timeMs, part.firstMs ?? call.timeMs);
      part.lastMs = Math.max(call.timeMs, part.lastMs ?? call.timeMs);
      writer.addRow(call, source);
    },
    drain: () => writer.drain(),
  };
}

/** A file that has been read, and whose calls have been written. */
export interface ReadFile {
  file: FileVersion;
  reading: Reading;
  parts: Part[];
  chunks: Pick<WrittenChunk, 'day' | 'key'>[];
  /** Where its exports are stored, if it has any. */
  exportKey?: string | undefined;
}

export function draftReceipt(
  { file, reading, parts, chunks, exportKey }: ReadFile,
  config: ReadingConfig,
): ReceiptDraft {
  const { refusal } = reading;
  const rejected = refusal ? 1 : reading.rejected;
  const objects: Record<Partition, string[]> = {};
  const months = reading.exports.flatMap(monthsOf).concat(reading.months ?? []);
  for (const { day, key } of chunks) {
    objects[day] = objects[day]?.concat(key) ?? [key];
    months.push(monthOf(day));
  }
  if (exportKey) objects[EXPORTS] = [exportKey];
  else if (rejected > 0 && chunks.length === 0) objects[EXPORTS] = [];
  return {
    version: LEDGER_VERSION,
    path: file.path,
    status: refusal ? 'rejected' : statusOf(reading),
    etag: file.etag,
    settingsHash: settingsHash(config, file.path, { rejected }),
    contentHash: reading.contentHash,
    pathFacts: pathFactsOf(config, file.path),
    formats: reading.formats,
    calls: reading.calls,
    skipped: reading.skipped,
    rejected,
    rejects: refusal ? [refusal] : reading.rejects,
    parts: refusal ? [] : parts,
    objects,
    months: months.length === 0 && rejected > 0 ? monthsInPath(file.path) : distinct(months),
  };
}

export function draftRefusal({ path, etag }: InboxFile, reason: string, config: ReadingConfig): ReceiptDraft {
  const draft = { ...emptyDraft(path, 'rejected', etag), rejected: 1, rejects: [{ line: 1, reason }] };
  return {
    ...draft,
    settingsHash: settingsHash(config, path, draft),
    pathFacts: pathFactsOf(config, path),
    objects: { [EXPORTS]: [] },
  };
}

function statusOf({ formats, skipped, rejected }: Reading): Receipt['status'] {
  return formats.length + skipped + rejected === 0 ? 'ignored' : 'read';
}

/** Reads files into the ledger. They share chunks: commit their receipts all or none, or mark them `sharesChunks`. */
export async function recordFiles(
  store: Store,
  files: InboxFile[],
  config: ReadingConfig,
): Promise<ReceiptDraft[]> {
  const writer = new CallWriter(store);
  const reads = new Map<string, ReadFile>();
  const drafts: ReceiptDraft[] = [];
  for (const file of files) {
    if (STRAY_CONFIG.test(file.path)) {
      drafts.push(
        draftRefusal(file, `settings are read only from ${CONFIG_PATH} at the inbox's root`, config),
      );
      continue;
    }
    const sink = partSink(writer);
    const reading = await readFile(file, settingsFor(config, file.path), sink);
    const exportKey = reading.exports.length > 0 ? keys.newExport() : undefined;
    if (exportKey) await putJson(store, exportKey, storedExports, encodeExports(reading.exports));
    reads.set(sink.part.source, { file, reading, parts: [sink.part], chunks: [], exportKey });
  }
  for (const chunk of await writer.finish()) {
    for (const source of chunk.sources) reads.get(source)?.chunks.push(chunk);
  }
  for (const read of reads.values()) drafts.push(draftReceipt(read, config));
  return drafts;
}
