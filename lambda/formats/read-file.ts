import type { Reject } from '../model/rejects.ts';
import { type Blocks, type Content, withContent } from './content.ts';
import { ContentHash } from './content-hash.ts';
import { Dispatcher } from './dispatcher.ts';
import { BadFile, UNMAPPED } from './errors.ts';
import { framingOf } from './framing/detect.ts';
import { readLines } from './framing/lines.ts';
import { LIMITS, PAST_LIMIT } from './limits.ts';
import { TINY_BYTES } from './logs/spare-builder.ts';
import { strayCountsIn } from './logs/stray-counts.ts';
import { isIgnoredPath } from './paths.ts';
import { apiErrorIn, monthsIn } from './refusals.ts';
import { Tally } from './tally.ts';
import type { CallSink, InputFile, Reading, ReadSettings } from './types.ts';

const UNRECOGNIZED =
  "not recognized: expected a provider's usage or cost export as it was downloaded, JSON records with a " +
  "response's usage, or a table with columns such as timestamp, model, input_tokens and output_tokens. " +
  'For a layout of your own, add a mapping to tieout.yaml';

/**
 * Reads one file of any supported kind, sending its calls to the sink. Bad content is reported in
 * the result; only a failure of the storage or the sink throws.
 */
export async function readFile(file: InputFile, settings: ReadSettings, sink: CallSink): Promise<Reading> {
  if (isIgnoredPath(file.path)) return new Tally().reading('');
  const reading = await readOrRefuse(file, settings, sink);
  // A file past a limit is not read a second time.
  if (!reading.refusal || Object.values<string>(PAST_LIMIT).includes(reading.refusal.reason)) return reading;
  return { ...reading, months: await monthsIn(file) };
}

async function readOrRefuse(file: InputFile, settings: ReadSettings, sink: CallSink): Promise<Reading> {
  const hash = new ContentHash();
  try {
    const dispatcher = await withContent(file, hash, async (content, isGzipped) => {
      const opened = new Dispatcher(file.path, settings, sink, content.head.length <= TINY_BYTES);
      await readContent(content, isGzipped ? undefined : file, opened);
      return opened;
    });
    dispatcher.log.finish();
    return recognized(dispatcher.tally.reading(hash.digest(), dispatcher.exports?.finish()));
  } catch (error) {
    return refusalOf(error);
  }
}

async function readContent(
  content: Content,
  seekable: InputFile | undefined,
  dispatcher: Dispatcher,
): Promise<void> {
  const framing = framingOf(content);
  if (framing.kind === 'parquet') {
    const { readParquet } = await import('./framing/parquet.ts');
    return readParquet(content, seekable, dispatcher);
  }
  if (framing.kind === 'text') {
    const { readCsv } = await import('./framing/csv.ts');
    if (await readCsv(content, dispatcher)) return;
    const { firstRowOf } = await import('./framing/first-row.ts');
    const stray = strayCountsIn(firstRowOf(content.head));
    if (stray) throw new BadFile(stray.reasonFor(dispatcher.path));
  }
  const apiError = framing.kind === 'value' && apiErrorIn(framing.value);
  if (apiError) throw new BadFile(apiError);
  if (framing.mayBeExport) await dispatcher.loadExports();
  if (framing.kind === 'value') return dispatcher.read(framing.value, framing.line);
  if (framing.kind === 'documents') {
    const { readDocuments } = await import('./framing/documents.ts');
    return readDocuments(content, dispatcher);
  }
  const blocks = content.isWhole ? content.blocks : stopIfNoLog(content.blocks, dispatcher.tally);
  await readLines(blocks, dispatcher, framing.lineEnd, seekable);
}

/** Spares reading gigabytes of something that is plainly no log. */
async function* stopIfNoLog(blocks: Blocks, tally: Tally): AsyncIterable<Buffer> {
  for await (const block of blocks) {
    if (tally.formats.size === 0 && tally.skipped + tally.rejected > LIMITS.unknownLines)
      throw unrecognized(tally.rejects);
    yield block;
  }
}

/** Refuses a file in which nothing was a log record or an export's row. */
export function recognized(reading: Reading): Reading {
  return reading.formats.length === 0 && reading.skipped > 0
    ? refusalOf(unrecognized(reading.rejects))
    : reading;
}

/** A mapping to paste says more than the list of what we read. */
function unrecognized(rejects: Reject[]): BadFile {
  const unmapped = rejects.find(({ reason }) => reason.startsWith(UNMAPPED));
  return new BadFile(unmapped?.reason ?? UNRECOGNIZED, unmapped?.line);
}

/** The reading of a refused file, which holds nothing else. Throws any error that is not the file's fault. */
function refusalOf(error: unknown): Reading {
  if (!(error instanceof BadFile)) throw error;
  return { ...new Tally().reading(''), refusal: { line: error.line ?? 1, reason: error.message } };
}
