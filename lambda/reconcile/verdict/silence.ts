import { sumOf, type Usd } from '../../../pricing/money.ts';
import { UNALLOCATED } from '../../config/owners.ts';
import type { Day } from '../../model/calendar.ts';
import { distinct, sortedGroups } from '../../model/collections.ts';
import { amountsByTeam } from '../../model/payers.ts';
import { providerName } from '../../model/wording.ts';
import type { Bridge } from '../bridge.ts';
import { type Difference, groupByDay } from '../difference.ts';
import type { Found } from '../findings/types.ts';
import { listed, someDays } from '../findings/words.ts';
import { silentDays } from '../silent-days.ts';
import type { MonthInput } from '../types.ts';

/**
 * Days on which a provider has unlogged traffic and no log of any provider has a call. Accepted traffic is
 * unlogged on purpose, and so is owned traffic at a provider for which nothing is logged all month.
 */
export function daysWithoutLogs({ bill, logged }: Bridge, found: Found[], input: MonthInput): string[] {
  const loggedDays = new Set(input.loggedDays.map(bill.periods.startOf));
  const isBillOnly = logged.length === 0;
  const isOwned = (difference: Difference): boolean =>
    Array.isArray(input.config.unallocated) || !amountsByTeam([difference]).has(UNALLOCATED);
  const unlogged = found
    .filter(({ finding }) => finding.provider === bill.provider && finding.cause === 'unlogged_traffic')
    .filter(({ finding }) => (isBillOnly ? !finding.accepted : finding.needsAction))
    .flatMap(({ differences }) => differences)
    .filter((each) => !loggedDays.has(each.scope.day) && !(isBillOnly && isOwned(each)));
  const days = distinct(unlogged.map(({ scope }) => scope.day));
  if (days.length === 0) return [];
  const wayOut = isBillOnly
    ? 'give them an owner (`tieout apply --team`) or accept their findings (`tieout apply --accept`)'
    : 'accept their findings (`tieout apply --accept`)';
  return [
    `${providerName(bill.provider)} billed calls ${someDays(days)}, when there are no logs at all. Add the logs or, if these calls are not meant to be logged, ${wayOut}.`,
  ];
}

/** Teams whose logs stop dead on days when a good part of what they usually spend goes unlogged. */
export function silentTeams({ bill, logged, differences }: Bridge): string[] {
  const unlogged = groupByDay(differences.filter(({ cause }) => cause === 'unlogged_traffic'));
  const byDay = new Map([...unlogged].map(([day, own]) => [day, amountsByTeam(own)]));
  const loggedDays = distinct(logged.map(({ scope }) => scope.day));
  const silent = sortedGroups(logged, ({ team }) => team).flatMap(([team, lines]) => {
    const active = new Set(lines.map(({ scope }) => scope.day));
    const on = (day: Day): Usd =>
      (byDay.get(day)?.get(team) ?? 0n) + (byDay.get(day)?.get(UNALLOCATED) ?? 0n);
    const usual = sumOf(lines, ({ line }) => line.cost) / BigInt(active.size);
    const background = sumOf(active, on) / BigInt(active.size);
    const days = silentDays(loggedDays, active).filter((day) => 4n * (on(day) - background) > usual);
    return team !== UNALLOCATED && days.length > 0 ? { team, days } : [];
  });
  if (silent.length === 0) return [];
  const [teams, days] = [silent.map(({ team }) => team), distinct(silent.flatMap((each) => each.days))];
  return [
    `The logs of ${listed(teams, 'team')} went silent at ${providerName(bill.provider)} ${someDays(days)} while unlogged traffic rose. Log files may be missing.`,
  ];
}
