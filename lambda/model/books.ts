import * as z from 'zod';
import { amount, cents, count, day } from './fields.ts';

const capacity = z.object({
  provider: z.string(),
  account: z.string().optional(),
  project: z.string().optional(),
  model: z.string().optional(),
  amount: amount.describe('What the capacity cost in the month.'),
  isShared: z.boolean().optional().describe('False if no call is known to have run on it.'),
  onDemand: amount
    .optional()
    .describe('The calls that it served, at standard rates. Absent if one has none.'),
  idle: amount.optional().describe('The cost of its idle days. Absent if they are not known.'),
  idleDays: count.optional().describe('Days on which there are logs, and it served no call.'),
});

const movements = { purchased: amount, used: amount, expired: amount };

const prepaid = z.object({
  provider: z.string(),
  account: z.string().optional(),
  opening: amount,
  ...movements,
  closing: amount,
  corrections: z
    .array(z.object({ month: z.string(), ...movements }))
    .describe("The parts of the month's movements that belong to earlier months, which did not book them."),
  runsOut: day.optional().describe("When the balance will be gone, at the month's daily use."),
  lapses: z.object({ day, amount }).optional().describe('The next credits to expire unused, at that use.'),
});

const settlement = z.object({
  provider: z.string().describe('The one that sends the invoice.'),
  billed: cents.describe('What exports and invoices state.'),
  accrued: cents.describe('What is pending or estimated.'),
});

const unreported = z.object({
  month: z.string(),
  teams: z.array(z.object({ team: z.string(), total: cents })),
  settlements: z.array(settlement),
});

const sums = { teams: count, total: cents, adjustments: cents };

/** What finance needs beside the teams' statements. A report that an earlier release froze has none of it. */
export const booksFields = {
  capacity: z.array(capacity).optional().describe('Provisioned throughput and scale tiers.'),
  prepaid: z.array(prepaid).optional().describe('opening + purchased - used - expired = closing.'),
  settlements: z.array(settlement).optional().describe("The other side of the teams' totals."),
  unreported: z
    .array(unreported)
    .optional()
    .describe('The adjustments that book spread lines for earlier months that had no report.'),
  costCenters: z
    .array(z.object({ costCenter: z.string().nullable(), ...sums }))
    .optional()
    .describe('Sums to the teams. Null is the teams that have none.'),
  parents: z
    .array(
      z.object({
        parent: z.string().nullable(),
        under: z.string().optional().describe('Its own parent.'),
        ...sums,
        rolledUp: cents.describe('total + adjustments, with those of the parents under it.'),
      }),
    )
    .optional()
    .describe('Sums to the teams: each counts under its nearest parent, or under itself if it is one.'),
};

export type Capacity = z.infer<typeof capacity>;
export type Prepaid = z.infer<typeof prepaid>;
export type Settlement = z.infer<typeof settlement>;
export type Unreported = z.infer<typeof unreported>;
