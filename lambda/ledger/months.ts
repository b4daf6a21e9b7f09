import * as z from 'zod';
import { NEW_FACTS } from '../model/adjustment.ts';
import { type Report, reportSchema } from '../model/report.ts';
import { carried } from './carried.ts';
import { storedHashes } from './closed.ts';
import { amount, count, jsonOf, parseStored, textOf, texts } from './stored.ts';

const teamTotals = z.array(z.object({ team: z.string(), total: amount }));

/** A month's row in `reports/index.html`. */
const headline = z.object({
  month: z.string(),
  status: z.enum(['ties_out', 'needs_attention', 'incomplete']),
  billed: amount,
  logged: amount,
  pending: amount,
  adjustments: amount,
  unexplained: amount,
  findingsToAct: count,
  closed: z.boolean(),
  /** What each team is charged, and each provider's billed + pending. A month stored by format 1 has neither. */
  teams: teamTotals.optional(),
  providers: z.array(z.object({ provider: z.string(), total: amount })).optional(),
  /** Set while the month's data has not reached its end. */
  outlook: z.object({ expected: amount.optional() }).optional(),
});

/** What has happened to a closed month since it was last booked. */
const drift = z.object({
  /** What the new facts move each team's total by. */
  teams: teamTotals,
  /** What they move the journal's other side by. */
  settlements: z.array(z.object({ provider: z.string(), billed: amount, accrued: amount })).optional(),
  /** The month's files that came or changed. */
  lateFiles: storedHashes,
  reasons: texts,
  newFacts: z.array(z.enum(NEW_FACTS)).optional(),
  /** What calls for action. The frozen report can't say, so the next open month does. */
  problems: texts,
  notes: texts.optional(),
  /** Names the booking that it is measured from. A drift from any other is out of date. */
  booking: z.string().optional(),
});

/** What was last published for a month. */
export const storedMonth = z.object({
  /** The fingerprint of its inputs; undefined while the month is being written. */
  basis: z.string().optional(),
  /** The build that worked it out. */
  build: z.string().optional(),
  headline,
  /** Undefined while the month is being taken down. */
  teams: teamTotals.optional(),
  /** The report files that tieout wrote, by name, with the hash of each that is known to be in place. */
  files: z.record(z.string(), z.string()),
  drift: drift.optional(),
  carried: carried.optional(),
});

export type TeamTotal = z.infer<typeof teamTotals>[number];
export type MonthHeadline = z.infer<typeof headline>;
export type Drift = z.infer<typeof drift>;
export type MonthState = z.infer<typeof storedMonth>;

/** A published or frozen `report.json`, whose format is its public schema. */
export function decodeReport(content: string | Uint8Array | undefined, key: string): Report {
  return parseStored(
    reportSchema,
    jsonOf(content instanceof Uint8Array ? textOf(content) : (content ?? ''), key),
    key,
  );
}
