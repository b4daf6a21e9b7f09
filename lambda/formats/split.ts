import { asBuffer, HEAD_BYTES, readBytes } from './content.ts';
import { ContentHash, joinHashes, SECTION_BYTES } from './content-hash.ts';
import { Dispatcher } from './dispatcher.ts';
import { BadFile } from './errors.ts';
import { isSplittable, NEWLINE } from './framing/detect.ts';
import { readLines } from './framing/lines.ts';
import { LIMITS } from './limits.ts';
import { isIgnoredPath } from './paths.ts';
import { recognized } from './read-file.ts';
import { Tally } from './tally.ts';
import type { CallSink, InputFile, Reading, ReadSettings } from './types.ts';

/** Bytes from `start` up to `end`. A range owns the lines, and the sections of the hash, that begin in it. */
export interface Range {
  start: number;
  end: number;
}

/** Plain data, so that it can cross threads and be stored. Lines count from 1 in the range. */
export interface RangeReading extends Pick<Reading, 'formats' | 'calls' | 'rejected' | 'rejects'> {
  skips: [what: string, count: number][];
  lines: number;
  labels: string[];
  sectionHashes: string[];
}

/** Ranges that can be read apart; undefined unless the file is a large, plain log with a record to a line. */
export async function splitFile(file: InputFile, rangeBytes = SECTION_BYTES): Promise<Range[] | undefined> {
  const { path, sizeBytes } = file;
  if (sizeBytes <= rangeBytes || sizeBytes > LIMITS.fileBytes || isIgnoredPath(path)) return undefined;
  if (!isSplittable(await readBytes(file, 0, HEAD_BYTES))) return undefined;
  return Array.from({ length: Math.ceil(sizeBytes / rangeBytes) }, (_, index) => ({
    start: index * rangeBytes,
    end: Math.min(sizeBytes, (index + 1) * rangeBytes),
  }));
}

/** Undefined when the file has to be read whole after all: it is bad, or a record needs the lines around it. */
export async function readRange(
  file: InputFile,
  range: Range,
  settings: ReadSettings,
  sink: CallSink,
): Promise<RangeReading | undefined> {
  const dispatcher = new Dispatcher(file.path, settings, sink);
  const { log, tally } = dispatcher;
  const hash = new ContentHash();
  const toEdge = (offset: number): number =>
    Math.min(file.sizeBytes, Math.ceil(offset / SECTION_BYTES) * SECTION_BYTES);
  const hashed = { start: toEdge(range.start), end: toEdge(range.end) };
  try {
    const lines = await readLines(ownLines(file, range, hashed, hash), dispatcher, NEWLINE, file);
    if (log.needsNeighbours) return undefined;
    log.finish();
    const { formats, calls, skips, rejected, rejects } = tally.reading('');
    const sectionHashes = hashed.start < hashed.end ? hash.sections() : [];
    const labels = log.distinctLabels();
    return { formats, calls, skips: [...skips], rejected, rejects, lines, labels, sectionHashes };
  } catch (error) {
    if (error instanceof BadFile) return undefined;
    throw error;
  }
}

/**
 * Joins the ranges' results, in order, into the file's. `lineOffsets` counts the lines before each range.
 * Undefined for a file that is to be refused, which a whole reading does with its line and reason.
 */
export function joinRanges(
  readings: RangeReading[],
): { reading: Reading; lineOffsets: number[] } | undefined {
  const tally = new Tally();
  const lineOffsets: number[] = [];
  let lines = 0;
  for (const reading of readings) {
    lineOffsets.push(lines);
    tally.append(reading, lines);
    lines += reading.lines;
  }
  const reading = recognized(tally.reading(joinHashes(readings.flatMap((each) => each.sectionHashes))));
  const hasTooManyLabels = new Set(readings.flatMap(({ labels }) => labels)).size > LIMITS.distinctLabels;
  return reading.refusal || hasTooManyLabels ? undefined : { reading, lineOffsets };
}

/** The bytes of the lines that begin in the range. Hashes the bytes of `hashed` on the way. */
async function* ownLines(
  file: InputFile,
  { start, end }: Range,
  hashed: Range,
  hash: ContentHash,
): AsyncIterable<Buffer> {
  // The byte before the range tells whether a line begins at its very start.
  let offset = Math.max(0, start - 1);
  let hasBegun = start === 0;
  let hasEnded = false;
  for await (const bytes of file.read(offset)) {
    const block = asBuffer(bytes);
    hash.update(block.subarray(Math.max(0, hashed.start - offset), Math.max(0, hashed.end - offset)));
    if (!hasEnded) {
      const lastLineEnd = block.indexOf(NEWLINE, Math.max(0, end - 1 - offset));
      const own = lastLineEnd < 0 ? block : block.subarray(0, lastLineEnd + 1);
      const from: number = hasBegun ? 0 : own.indexOf(NEWLINE) + 1;
      hasBegun ||= from > 0;
      hasEnded = lastLineEnd >= 0 || (!hasBegun && offset + block.length >= end);
      if (hasBegun) yield own.subarray(from);
    }
    offset += block.length;
    if (hasEnded && (offset >= hashed.end || hashed.start === hashed.end)) return;
  }
}
