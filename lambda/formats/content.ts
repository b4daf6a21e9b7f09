import { pipeline, Readable } from 'node:stream';
import { createGunzip, type Gunzip, gunzipSync } from 'node:zlib';
import type { ContentHash } from './content-hash.ts';
import { BadFile } from './errors.ts';
import { LIMITS, PAST_LIMIT } from './limits.ts';
import type { InputFile } from './types.ts';

export type Blocks = AsyncIterable<Buffer> | Iterable<Buffer>;

/** A file's bytes once gunzipped. */
export interface Content {
  /** The first bytes, by which the file is recognized. They are the same whatever the size of storage's blocks. */
  head: Buffer;
  isWhole: boolean;
  /** Everything, the head included. It can be read once. */
  blocks: Blocks;
}

export const HEAD_BYTES = 1024 * 1024;
/** A gzip this small expands to 64 MB at most, and a stream would cost more than its content. */
const SMALL_GZIP_BYTES = 64 * 1024;
const GUNZIP_BLOCK_BYTES = 256 * 1024;
/** Up to here a gzip may expand by any ratio. */
const ANY_RATIO_BYTES = 128 * 1024 * 1024;

/** Hands a file's content to `use`, hashing what it reads, and lets go of the file afterwards. */
export async function withContent<T>(
  file: InputFile,
  hash: ContentHash,
  use: (content: Content, isGzipped: boolean) => Promise<T>,
): Promise<T> {
  if (file.sizeBytes > LIMITS.fileBytes) throw new BadFile(PAST_LIMIT.file);
  const opened: Source[] = [];
  try {
    let content = await peek(file.read(), opened);
    // Firehose can gzip again what CloudWatch gzipped.
    for (let layer = 0; isGzip(content.head); layer++) {
      if (layer === LIMITS.gzipLayers) throw new BadFile(`is gzipped more than ${layer} times over`);
      const isSmall = content.isWhole && content.head.length <= SMALL_GZIP_BYTES;
      content = await peek(isSmall ? [gunzipSmall(content.head)] : gunzip(content.blocks, file), opened);
    }
    if (content.isWhole) hash.setWhole(content.head);
    return await use(
      content.isWhole ? content : { ...content, blocks: hashed(content.blocks, hash) },
      opened.length > 1,
    );
  } finally {
    for (const source of opened.reverse()) await source.return?.();
  }
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function joinBlocks(blocks: Uint8Array[]): Buffer {
  return blocks.length === 1 && blocks[0] ? asBuffer(blocks[0]) : Buffer.concat(blocks);
}

export async function readBytes(file: InputFile, start: number, end: number): Promise<Buffer> {
  const blocks: Uint8Array[] = [];
  for await (const block of file.read(start, end)) blocks.push(block);
  return joinBlocks(blocks);
}

type Source = AsyncIterator<Uint8Array> | Iterator<Uint8Array>;

async function peek(blocks: ReturnType<InputFile['read']>, opened: Source[]): Promise<Content> {
  const source = Symbol.asyncIterator in blocks ? blocks[Symbol.asyncIterator]() : blocks[Symbol.iterator]();
  opened.push(source);
  const seen: Uint8Array[] = [];
  for (let bytes = 0; bytes < HEAD_BYTES; ) {
    const next = await source.next();
    if (next.done) {
      const whole = joinBlocks(seen);
      return { head: whole, isWhole: true, blocks: [whole] };
    }
    seen.push(next.value);
    bytes += next.value.length;
  }
  const first = joinBlocks(seen);
  return { head: first.subarray(0, HEAD_BYTES), isWhole: false, blocks: resumed(first, source) };
}

async function* resumed(first: Buffer, source: Source): AsyncIterable<Buffer> {
  yield first;
  for (let next = await source.next(); !next.done; next = await source.next()) yield asBuffer(next.value);
}

async function* hashed(blocks: Blocks, hash: ContentHash): AsyncIterable<Buffer> {
  for await (const block of blocks) {
    hash.update(block);
    yield block;
  }
}

export function isGzip(head: Buffer): boolean {
  return head[0] === 0x1f && head[1] === 0x8b;
}

function gunzipSmall(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes);
  } catch (error) {
    throw asBadGzip(error);
  }
}

async function* gunzip(blocks: Blocks, file: InputFile): AsyncIterable<Buffer> {
  // An error in either stream surfaces in the loop below.
  const stream: Gunzip = pipeline(
    Readable.from(blocks, { highWaterMark: 1 }),
    createGunzip({ chunkSize: GUNZIP_BLOCK_BYTES }),
    () => {},
  );
  let bytes = 0;
  try {
    for await (const block of stream as AsyncIterable<Buffer>) {
      bytes += block.length;
      if (bytes > LIMITS.fileBytes) throw new BadFile(PAST_LIMIT.file);
      const storedBytes = Math.min(stream.bytesWritten, file.sizeBytes);
      if (bytes > ANY_RATIO_BYTES && bytes > storedBytes * LIMITS.expansionRatio) {
        throw new BadFile(PAST_LIMIT.expansion);
      }
      yield block;
    }
  } catch (error) {
    throw asBadGzip(error);
  }
}

/** Only zlib's own complaints are the file's fault. */
function asBadGzip(error: unknown): unknown {
  const { code } = error as { code?: unknown };
  if (code === 'Z_BUF_ERROR') return new BadFile('the gzip is cut short: copy or export the file again');
  return code === 'Z_DATA_ERROR' ? new BadFile('the gzip is damaged: copy or export the file again') : error;
}
