import type { PriceBook, RateCard } from '../../pricing/types.ts';
import type { Day } from '../model/calendar.ts';
import type { LoggedLine } from '../model/logged-line.ts';
import type { ConversationSummary } from './conversations/day.ts';
import type { StatedCostSummary } from './stated-costs/day.ts';
import type { VersionTasks } from './tasks/task.ts';

/** The labels that decide a call's team. `owners` rules are applied to them when the month is reported. */
export interface Labels {
  provider: string;
  team: string | undefined;
  project: string | undefined;
  apiKey: string | undefined;
}

/** What a day's calls with the same labels and model show, beyond their sums. */
export interface Observation extends Labels {
  model: string | undefined;
  tasks: VersionTasks[];
  conversations: ConversationSummary | undefined;
  statedCosts: StatedCostSummary[];
}

/** Plain data. An amount in text is `Usd` in decimal digits, for `BigInt` to read. */
export type DayInsights = Observation[];

/** An observation once its team is known. */
export interface TeamObservation extends Observation {
  day: Day;
  team: string;
  model: string;
}

export interface TeamLine extends LoggedLine {
  team: string;
  model: string;
  card: RateCard;
}

/** One team's priced use of one model in the month. */
export interface ModelUse {
  scope: { team: string; provider: string; model: string };
  lines: TeamLine[];
  /** From just after the month, when its last cache writes can still be read. */
  laterLines: TeamLine[];
  observations: TeamObservation[];
  prices: PriceBook;
}
