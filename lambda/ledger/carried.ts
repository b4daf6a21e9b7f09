import * as z from 'zod';
import { amount } from './stored.ts';

const text = z.string().optional();
const balance = { provider: z.string(), account: text };

/** A line of a bill that spans months. */
const termLine = z.object({
  provider: z.string(),
  account: text,
  day: z.string(),
  lastDay: z.string(),
  invoiceMonth: text,
  kind: z.enum(['usage', 'non_token', 'credit', 'tax', 'unclassified']),
  project: text,
  apiKey: text,
  model: text,
  serviceTier: text,
  description: text,
  team: text,
  amount,
});

/** What a month hands to all the months after it. */
export const carried = z.object({
  /** Each day's billed usage that prepaid credits may pay for, by all that is known now. */
  draws: z.array(z.object({ ...balance, day: z.string(), amount })),
  /** What its published report did to each balance, for itself and for earlier months. */
  prepaid: z.array(
    z.object({ ...balance, month: z.string(), purchased: amount, used: amount, expired: amount }),
  ),
  /** Lines that it booked in full, before tieout spread them. */
  bookedWhole: z.array(termLine),
  /** Lines that it booked a share of, from files that have since been archived. */
  archived: z.array(termLine),
  /** What its published report booked for earlier months that had none. */
  unreported: z
    .array(
      z.object({
        month: z.string(),
        teams: z.array(z.object({ team: z.string(), total: amount })),
        settlements: z.array(z.object({ provider: z.string(), billed: amount, accrued: amount })),
      }),
    )
    .optional(),
});

export type TermLine = z.infer<typeof termLine>;
export type Carried = z.infer<typeof carried>;
