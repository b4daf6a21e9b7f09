import type { Day } from './calendar.ts';
import type { Call } from './call.ts';

/**
 * Something about a team's calls to one model that a day's logs leave open, and that the month settles.
 * `twins`: is each set of alike records one call? `stamps`: were the lines just after midnight stamped
 * when their calls ended?
 */
export interface Doubt {
  about: 'twins' | 'stamps';
  day: Day;
  /** As in `Call`, with all the layouts concerned. */
  layout: string;
  team: string | undefined;
  model: string | undefined;
}

export interface Answer {
  doubt: Doubt;
  isYes: boolean;
}

/** Calls that count only if each of these doubts has this answer. */
export interface Reading<Calls> {
  answers: Answer[];
  day: Day;
  calls: Calls;
  /** The records that this reading takes for repeats. */
  duplicates: number;
}

/** How many of a day's calls one logger wrote for one team in one way. */
export interface LoggerCount extends Pick<Call, 'team' | 'stamp'> {
  layout: string;
  calls: number;
  /** For those that have a twin: the layouts of the whole set, and how many would have matched by chance. */
  twinLayout?: string;
  byChance?: number;
}

/** The reading to take where the month's answers can't be waited for. */
export function isLikely({ answers }: Reading<unknown>): boolean {
  return answers.every(({ isYes }) => isYes);
}

/** Tells a day's readings apart, and orders them. */
export function readingKey({ day, answers }: Pick<Reading<unknown>, 'day' | 'answers'>): string {
  return JSON.stringify([day, answers]);
}
