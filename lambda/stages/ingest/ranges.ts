import { joinRanges, type Range, readRange } from '../../formats/split.ts';
import type { RecordedRange } from '../../ledger/range.ts';
import type { ReceiptDraft } from '../../ledger/receipt.ts';
import type { Store } from '../../model/store.ts';
import type { InboxFile } from '../storage.ts';
import { CallWriter } from '../store/call-writer.ts';
import { draftReceipt, partSink, recordFiles } from './record.ts';
import { type ReadingConfig, settingsFor } from './settings.ts';

/** Reads one range of a file into chunks of its own. Undefined when the file has to be read whole. */
export async function recordRange(
  store: Store,
  file: InboxFile,
  range: Range,
  config: ReadingConfig,
): Promise<RecordedRange | undefined> {
  const writer = new CallWriter(store);
  const sink = partSink(writer);
  const reading = await readRange(file, range, settingsFor(config, file.path), sink);
  return reading && { part: sink.part, reading, chunks: await writer.finish() };
}

/** The receipt for a file's ranges, which come in order. Reads the file whole if they cannot stand for it. */
export async function draftOfRanges(
  store: Store,
  file: InboxFile,
  ranges: (RecordedRange | undefined)[],
  config: ReadingConfig,
): Promise<ReceiptDraft> {
  const read = ranges.filter((range) => range !== undefined);
  const joined = read.length === ranges.length && joinRanges(read.map(({ reading }) => reading));
  if (!joined) return (await recordFiles(store, [file], config))[0] as ReceiptDraft;
  const { reading, lineOffsets } = joined;
  const parts = read.map(({ part }, index) => ({ ...part, lineOffset: lineOffsets[index] as number }));
  return draftReceipt({ file, reading, parts, chunks: read.flatMap(({ chunks }) => chunks) }, config);
}
