import { deserialize, serialize } from 'node:v8';
import * as z from 'zod';
import type { LoggerCount, Reading } from '../model/doubts.ts';
import { BUILD } from '../model/fingerprint.ts';
import type { LoggedLine, Tariff } from '../model/logged-line.ts';
import type { RejectedFile } from '../model/rejects.ts';
import { packLines, unpackLines } from './packed-lines.ts';
import { count, orDamaged, parseStored, textOf } from './stored.ts';

/**
 * A day's calls, merged, priced and summed. It is a cache that only the build that wrote it reads, so its
 * lists hold that build's own types.
 */
const storedSummary = z.object({
  day: z.string(),
  lines: z.custom<LoggedLine[]>(),
  /** Calls that count only if the month's doubts have certain answers, and the evidence for those. */
  readings: z.array(z.custom<Reading<LoggedLine[]>>()),
  loggers: z.array(z.custom<LoggerCount>()),
  duplicates: count,
  duplicatesOfDayBefore: count,
  rejectedFiles: z.array(z.custom<RejectedFile>()),
  insights: z.array(z.unknown()),
  tariffs: z.custom<Tariff[]>(),
  hasStatedCosts: z.boolean(),
  /** The size of each part that grows with the calls. It is infinite for one that was left out. */
  details: z.custom<Record<string, number>>(),
});

export type Summary<Insights> = Omit<z.infer<typeof storedSummary>, 'insights'> & { insights: Insights };

export const WRITER = `${BUILD} ${process.versions.node.split('.')[0]} `;
/** Enough for the first line, which names the writer and the basis. */
export const SUMMARY_HEADER_BYTES = 128;

/** Fingerprints of what a summary was worked out from. */
export interface SummaryBasis {
  basis: string;
  /** The same without the rates. */
  filesBasis?: string | undefined;
}

export function encodeSummary(
  summary: Summary<unknown[]>,
  { basis, filesBasis = '' }: SummaryBasis,
): Uint8Array {
  return Buffer.concat([
    Buffer.from(`${WRITER}${filesBasis} ${basis}\n`),
    serialize({ ...summary, lines: packLines(summary.lines) }),
  ]);
}

/** A summary's basis, and whether this build can read it. */
export function summaryHeader(bytes: Uint8Array | undefined): SummaryBasis & { isOwn: boolean } {
  const header = bytes ? textOf(bytes.subarray(0, Math.max(bytes.indexOf(0x0a), 0))) : '';
  const [basis = '', filesBasis] = header.split(' ').reverse();
  return { basis, filesBasis, isOwn: header.startsWith(WRITER) };
}

export function decodeSummary<Insights>(bytes: Uint8Array, key: string): Summary<Insights> {
  const content = orDamaged(key, 'it is no summary', () => {
    const stored = deserialize(bytes.subarray(bytes.indexOf(0x0a) + 1));
    return { ...stored, lines: unpackLines(stored.lines) };
  });
  return parseStored(storedSummary, content, key) as Summary<Insights>;
}
