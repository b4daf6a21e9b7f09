import { sumOf, type Usd } from '../../../pricing/money.ts';
import { UNALLOCATED } from '../../config/owners.ts';
import type { Day } from '../../model/calendar.ts';
import { compositeKey, groupBy } from '../../model/collections.ts';
import { type Inference, type Share, sharedBy } from '../../model/payers.ts';
import { silentDays } from '../../reconcile/silent-days.ts';
import { type DayTraffic, loggedIn, loggedShares, unloggedIn } from './traffic.ts';

/** A share of some unlogged spend, with the evidence for its payers. `unallocated` has none. */
export interface Part extends Share {
  /** The `splits` rule that it goes by, in words. */
  note?: string | undefined;
  inferred?: Inference | undefined;
}

/** Days on which the same teams are silent, for one model at a place. A team's weight is its usual volume on them. */
export interface Stretch {
  traffic: DayTraffic[];
  logging: Share[];
  /** Empty when too little went unlogged for their calls to have gone on. */
  silent: Share[];
}

/** Tells lost lines from other unlogged traffic at one place. */
export interface LossRule {
  inferred: Inference;
  /** How much of a model's unlogged spend is lost lines. */
  lostOf(totals: Totals): Usd;
}

interface Totals {
  days: number;
  unlogged: Usd;
  logged: Usd;
}

/** Up to this many times an expected volume is still about that volume. */
const ABOUT = 2n;
/** Less than one part in this many of a volume is small beside it. */
const SMALL = 4n;
/** Lost lines stay under this part of what is logged, and a silent team's calls reach it. */
const TENTH = 10n;

export function stretchesOf(traffic: DayTraffic[]): Stretch[] {
  const days = traffic.map(({ day }) => day);
  const teams = loggedShares(traffic).map(({ payers, weight }) => {
    const loggedDays = new Set(traffic.filter(({ logged }) => logged.has(payers)).map(({ day }) => day));
    const silentOn = new Set(silentDays(days, loggedDays));
    return { payers, silentOn, daily: weight / BigInt(days.length - silentOn.size) };
  });
  const alike = groupBy(traffic, ({ day }) =>
    compositeKey(...teams.map(({ silentOn }) => silentOn.has(day))),
  );
  return [...alike.values()].map((own) => {
    const usualVolumes = (isSilent: boolean): Share[] =>
      teams
        .filter(({ silentOn }) => own.some(({ day }) => silentOn.has(day)) === isSilent)
        .map(({ payers, daily }) => ({ payers, weight: daily * BigInt(own.length) }));
    const silent = usualVolumes(true);
    const goesOn = TENTH * unloggedIn(own) >= weightOf(silent);
    return { traffic: own, logging: usualVolumes(false), silent: goesOn ? silent : [] };
  });
}

/** Where exports show no key or project, only a loss that most models have alike is lost lines. */
export function steadyLoss(models: Stretch[][]): LossRule {
  const rates = models
    .map(withoutSilences)
    .filter(({ logged }) => logged > 0n)
    .sort((a, b) => Number(a.unlogged * b.logged - b.unlogged * a.logged));
  const median = rates[Math.floor((rates.length - 1) / 2)];
  // A few models may lose no line by chance, but not at a high rate: then it is steady only as far as all have it.
  const steady = median && TENTH * median.unlogged > median.logged ? rates[0] : median;
  return {
    inferred: 'steady_loss',
    lostOf({ unlogged, logged, days }) {
      if (!steady || rates.length < 2 || steady.unlogged === 0n) return 0n;
      // One long call that is lost can cost as much as a day of others.
      return upToAbout(unlogged, (logged * steady.unlogged) / steady.logged, logged / BigInt(days));
    },
  };
}

/**
 * On a key or project, the loss is its teams' unless it dwarfs their logs. One team alone, whose logs never
 * equal its counts, may share it with an app that never logs, so it answers only for a small loss.
 */
export function lostLines(teamCount: number): LossRule {
  const isLost = ({ unlogged, logged }: Totals): boolean =>
    teamCount > 1 ? unlogged <= ABOUT * logged : SMALL * unlogged <= logged;
  return { inferred: 'lost_lines', lostOf: (totals) => (isLost(totals) ? totals.unlogged : 0n) };
}

/** Who pays for each day's unlogged calls to a model. */
export function partsByDay(stretches: Stretch[], rule: LossRule): Map<Day, Part[]> {
  const usual = withoutSilences(stretches);
  const lost = usual.logged > 0n && usual.unlogged > 0n ? rule.lostOf(usual) : 0n;
  const lostIn = ({ traffic, logging, silent }: Stretch): Usd => {
    if (lost === 0n || logging.length === 0) return 0n;
    if (silent.length === 0) return (unloggedIn(traffic) * lost) / usual.unlogged;
    // While a team is silent, the others lose lines at their usual rate.
    const expected = (loggedIn(traffic) * lost) / usual.logged;
    return expected < unloggedIn(traffic) ? expected : unloggedIn(traffic);
  };
  return new Map(
    stretches.flatMap((stretch) => {
      const [lines, unlogged] = [lostIn(stretch), unloggedIn(stretch.traffic)];
      // What nobody answers for on other days goes on during a silence too.
      const background = ((usual.unlogged - lost) * BigInt(stretch.traffic.length)) / BigInt(usual.days || 1);
      const rise = unlogged - lines - background;
      const silence = rise > 0n ? upToAbout(rise, weightOf(stretch.silent)) : 0n;
      const parts: Part[] = [
        { payers: sharedBy(stretch.logging), weight: lines, inferred: rule.inferred },
        { payers: sharedBy(stretch.silent), weight: silence, inferred: 'silent_team' },
        { payers: UNALLOCATED, weight: unlogged - lines - silence },
      ];
      const paying = parts.filter(({ weight }) => weight > 0n);
      return stretch.traffic.map(({ day }) => [day, paying] as const);
    }),
  );
}

function withoutSilences(stretches: Stretch[]): Totals {
  const traffic = stretches.flatMap((stretch) => (stretch.silent.length === 0 ? stretch.traffic : []));
  return { days: traffic.length, unlogged: unloggedIn(traffic), logged: loggedIn(traffic) };
}

function weightOf(shares: Share[]): Usd {
  return sumOf(shares, ({ weight }) => weight);
}

/** All of an amount if it is about what was expected, and else only what was expected. */
function upToAbout(amount: Usd, expected: Usd, margin = 0n): Usd {
  return amount <= ABOUT * expected + margin ? amount : expected;
}
