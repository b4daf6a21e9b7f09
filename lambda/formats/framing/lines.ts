import { type Blocks, joinBlocks } from '../content.ts';
import type { Dispatcher } from '../dispatcher.ts';
import { parseJson } from '../json.ts';
import { LIMITS, PAST_LIMIT } from '../limits.ts';
import type { InputFile } from '../types.ts';
import { hasTooManyContainers, OPEN_BRACE } from './containers.ts';

/** Firehose joins objects with nothing between them. Inside a JSON string that quote would be escaped. */
const BETWEEN_OBJECTS = /(?<=\})\s*(?=\{"[\w@])/;

/** Parsing some lines and then reading them is a tenth quicker than taking turns: each step's code stays in the cache. */
const BATCH_LINES = 64;

/** Reads a record from each line, and returns the number of lines. Used blocks are released to `file`. */
export async function readLines(
  blocks: Blocks,
  dispatcher: Dispatcher,
  lineEnd: number,
  file: InputFile | undefined,
): Promise<number> {
  const lines = new Lines(dispatcher, lineEnd);
  for await (const block of blocks) {
    lines.write(block);
    file?.release?.(block);
    await dispatcher.sink.drain?.();
  }
  return lines.end();
}

class Lines {
  readonly #dispatcher: Dispatcher;
  readonly #lineEnd: number;
  #line = 1;
  /** The start of a line that goes on in the next block. Its bytes are let go once it is too long. */
  #unfinished: Buffer[] = [];
  #unfinishedBytes = 0;
  #parsed: unknown[] = [];
  #parsedLines: number[] = [];

  constructor(dispatcher: Dispatcher, lineEnd: number) {
    this.#dispatcher = dispatcher;
    this.#lineEnd = lineEnd;
  }

  write(block: Buffer): void {
    const start = this.#readWholeLines(block) || this.#finishObjects(block);
    this.#readParsed();
    this.#hold(Buffer.from(block.subarray(start)));
  }

  /** Returns where the unfinished line begins. */
  #readWholeLines(block: Buffer): number {
    let start = 0;
    for (let end = block.indexOf(this.#lineEnd); end >= 0; end = block.indexOf(this.#lineEnd, start)) {
      if (this.#unfinishedBytes > 0 || end - start > LIMITS.recordContainers) {
        this.#finish(block.subarray(start, end));
      } else if (end > start) {
        // Line by line, since one non-ASCII character makes V8 store a whole string at two bytes each.
        this.#readText(block.toString('utf8', start, end));
      }
      this.#line++;
      start = end + 1;
    }
    return start;
  }

  end(): number {
    if (this.#unfinishedBytes === 0) return this.#line - 1;
    this.#finish(Buffer.alloc(0));
    return this.#line;
  }

  /** A line of joined objects has no limit on its length, so read those that are complete. */
  #finishObjects(block: Buffer): number {
    const brace = block.lastIndexOf('}{"');
    if (brace < 0 || !BETWEEN_OBJECTS.test(block.toString('latin1', brace, brace + 4))) return 0;
    this.#finish(block.subarray(0, brace + 1));
    return brace + 1;
  }

  #hold(bytes: Buffer): void {
    this.#unfinishedBytes += bytes.length;
    if (this.#unfinishedBytes > LIMITS.recordBytes) this.#unfinished = [];
    else if (bytes.length > 0) this.#unfinished.push(bytes);
  }

  #finish(last: Buffer): void {
    this.#readParsed();
    this.#hold(last);
    const bytes = joinBlocks(this.#unfinished);
    if (this.#unfinishedBytes > LIMITS.recordBytes)
      this.#dispatcher.tally.reject(this.#line, PAST_LIMIT.record);
    else if (hasTooManyContainers(bytes)) this.#dispatcher.tally.reject(this.#line, PAST_LIMIT.containers);
    else this.#readText(bytes.toString('utf8'));
    this.#readParsed();
    this.#unfinished = [];
    this.#unfinishedBytes = 0;
  }

  #readText(text: string): void {
    const value = text.charCodeAt(0) === OPEN_BRACE ? parseJson(text) : undefined;
    if (value !== undefined) {
      this.#parsedLines.push(this.#line);
      if (this.#parsed.push(value) === BATCH_LINES) this.#readParsed();
      return;
    }
    this.#readParsed();
    if (!text.includes('}{"') && !text.includes('} {"')) this.#readPiece(text.trim());
    else for (const piece of text.split(BETWEEN_OBJECTS)) this.#readPiece(piece.trim());
  }

  #readParsed(): void {
    const [values, lines] = [this.#parsed, this.#parsedLines];
    this.#parsed = [];
    this.#parsedLines = [];
    for (let at = 0; at < values.length; at++) this.#dispatcher.read(values[at], lines[at] as number);
  }

  #readPiece(text: string): void {
    const value = /^(\{|\[\s*[{[\]])/.test(text) ? parseJson(text) : undefined;
    if (value !== undefined) this.#dispatcher.read(value, this.#line);
    else if (text !== '') this.#dispatcher.log.readText(text, this.#line);
  }
}
