import * as z from 'zod';
import { count } from './stored.ts';

/** How far the working out of a large day's summary has come. */
export const storedPass = z.object({
  id: z.string(),
  /** As in a summary's header. Another build begins afresh. */
  writer: z.string(),
  day: z.string(),
  basis: z.string(),
  filesBasis: z.string().optional(),
  configKey: z.string().optional(),
  /** The closed month that wants the summary. Without it, the day does. */
  month: z.string().optional(),
  step: count,
  /** How many the step has. */
  jobs: count,
});

/** When a large day was last worked out, by the time of the newest manifest then, and how long it may wait. */
export const storedPace = z.object({ seenMs: z.number(), pauseMs: z.number() });

export type Pass = z.infer<typeof storedPass>;
