import { UsageError } from '../../pricing/usage/fields.ts';
import type { Reject } from '../model/rejects.ts';
import { BadFile, BadRecord, UnmappedCounts } from './errors.ts';
import type { Reading } from './types.ts';

const LISTED_REJECTS = 100;

type TallyPart = Pick<Reading, 'formats' | 'calls' | 'rejected' | 'rejects'> & { skips: [string, number][] };

/** Counts a file's records as they are read, skipped or rejected. */
export class Tally {
  readonly formats = new Set<string>();
  readonly rejects: Reject[] = [];
  readonly skips = new Map<string, number>();
  calls = 0;
  skipped = 0;
  rejected = 0;
  readonly #path: string;

  constructor(path = '') {
    this.#path = path;
  }

  /** `what` names the kind of record, in the plural. */
  skip(what: string, count = 1): void {
    if (count === 0) return;
    this.skipped += count;
    this.skips.set(what, (this.skips.get(what) ?? 0) + count);
  }

  reject(line: number, reason: string): void {
    this.rejected++;
    if (this.rejects.length < LISTED_REJECTS) this.rejects.push({ line, reason });
  }

  /** Rejects the record if the error is about its content, and rethrows any other error. */
  blame(line: number, error: unknown): void {
    if (error instanceof BadFile) error.line ??= line;
    if (!(error instanceof BadRecord || error instanceof UsageError)) throw error;
    this.reject(line, error instanceof UnmappedCounts ? error.reasonFor(this.#path) : error.message);
  }

  reading(contentHash: string, exports: Reading['exports'] = []): Reading {
    const { calls, skipped, skips, rejected } = this;
    const rejects = this.rejects.toSorted((a, b) => a.line - b.line);
    const formats = [...this.formats];
    return { formats, contentHash, calls, skipped, skips, rejected, rejects, exports, refusal: undefined };
  }

  /** Adds a later part of the same file. */
  append(part: TallyPart, lineOffset: number): void {
    for (const format of part.formats) this.formats.add(format);
    for (const { line, reason } of part.rejects) this.reject(line + lineOffset, reason);
    this.rejected += part.rejected - part.rejects.length;
    this.calls += part.calls;
    for (const [what, count] of part.skips) this.skip(what, count);
  }
}
