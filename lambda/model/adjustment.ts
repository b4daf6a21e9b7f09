import type { Usd } from '../../pricing/money.ts';
import type { Month } from './calendar.ts';

/** The kinds of fact that adjust an earlier month. */
export const NEW_FACTS = [
  'late_file',
  'changed_file',
  'settings',
  'neighbouring_month',
  'no_report',
] as const;
export type NewFact = (typeof NEW_FACTS)[number];

/** What a team's total for a closed month has moved by since it was last charged. */
export interface Adjustment {
  team: string;
  origin: Month;
  /** Whole cents. */
  amount: Usd;
  /** What changed: `late file logs/a.jsonl`, `tieout.yaml changed`. */
  reasons: string[];
  newFacts?: NewFact[] | undefined;
}
