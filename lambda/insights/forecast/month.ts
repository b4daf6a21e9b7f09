import { formatUsd, sumOf, type Usd, usd } from '../../../pricing/money.ts';
import { UNALLOCATED } from '../../config/owners.ts';
import type { Config } from '../../config/schema.ts';
import type { History } from '../../ledger/history.ts';
import { addDays, firstDayOf } from '../../model/calendar.ts';
import { groupBy } from '../../model/collections.ts';
import type { Forecast, Outlook } from '../../model/outlook.ts';
import type { Reconciliation } from '../../model/reconciliation.ts';
import { estimateOf, nanosOf, sum } from '../history/daily.ts';
import { isWhole, type Timeline } from '../history/timeline.ts';
import { combined, isKnown, type Remainder, remainderAt, scaled } from './remainder.ts';
import { LEAST_DAYS, rangeOf } from './series.ts';

/** What is yet to come, where there is enough data to say. */
export interface Remainders {
  company: Remainder | undefined;
  providers: Map<string, Remainder>;
  teams: Map<string, Remainder>;
}

/** `months` is this month, and then the one before. */
export function remaindersOf(timeline: Timeline, months: History[], config: Config): Remainders {
  const length = timeline.days.length - timeline.start;
  const projectors = new Map(
    [...timeline.sources.keys()].map((provider) => [
      provider,
      remainderAt(provider, timeline, months, config),
    ]),
  );
  const all = groupBy([...timeline.teams.values()].flat(), ({ provider }) => provider);
  const providers = new Map([...projectors].map(([provider, of]) => [provider, of(all.get(provider) ?? [])]));
  const teams = new Map(
    [...timeline.teams].map(([team, models]) => {
      const parts = [...groupBy(models, ({ provider }) => provider)].flatMap(
        ([provider, own]) => projectors.get(provider)?.(own) ?? [],
      );
      return [team, combined(parts, length)];
    }),
  );
  const unowned = teams.get(UNALLOCATED);
  for (const { team, unownedShare } of months[0]?.teams ?? []) {
    const own = teams.get(team);
    if (!unowned || !own || unownedShare === 0) continue;
    teams.set(team, combined(team === UNALLOCATED ? [] : [own, scaled(unowned, unownedShare)], length));
  }
  const company = combined([...providers.values()], length);
  const known = (some: Map<string, Remainder>): Map<string, Remainder> =>
    new Map([...some].filter(([, remainder]) => isKnown(remainder)));
  return {
    company: isKnown(company) ? company : undefined,
    providers: known(providers),
    teams: known(teams),
  };
}

function forecastOf(spent: Usd, more: number, deviation: number): Forecast {
  const { low, high } = rangeOf(Math.max(0, more), deviation);
  const base = nanosOf(spent) + Math.min(0, more);
  return {
    low: estimateOf(base + low),
    expected: estimateOf(nanosOf(spent) + more),
    high: estimateOf(base + high),
  };
}

export function prospect(
  spent: string,
  remainder: Remainder | undefined,
): Pick<Outlook, 'spent' | 'forecast'> {
  return { spent, forecast: remainder && forecastOf(usd(spent), sum(remainder.days), remainder.deviation) };
}

function spentOf({ billed, pending }: { billed: string; pending: string }): string {
  return formatUsd(usd(billed) + usd(pending));
}

export function outlookOf(
  report: Reconciliation,
  history: History,
  timeline: Timeline,
  { company, providers, teams }: Remainders,
): Omit<Outlook, 'budgets'> {
  const { days, start, sources } = timeline;
  // A row for the whole month reaches into days that have not come yet.
  const reaches = [...sources.values()].map((own) => own.findLastIndex(isWhole));
  const last = Math.max(start - 1, ...reaches.filter((at) => at < days.length - 1));
  const providerSpend = new Map(report.providers.map((each) => [each.provider, spentOf(each)]));
  const teamSpend = new Map(report.teams.map(({ team, total }) => [team, total]));
  const invoiced = new Set(history.providers.flatMap((each) => (each.invoiced ? each.provider : [])));
  // One that spent only last month is listed while more is expected of it.
  const isListed = (spend: Map<string, string>, more: Map<string, Remainder>) => (name: string) =>
    spend.has(name) || sum(more.get(name)?.days ?? []) >= nanosOf(usd('0.01'));
  return {
    asOf: days[last] ?? addDays(firstDayOf(report.month), -1),
    ...prospect(spentOf(report.totals), company),
    reason: company
      ? undefined
      : `Too little data: a forecast needs ${LEAST_DAYS} whole days of logs or exports for each main provider.`,
    path: company ? pathOf(history, company, timeline, last) : [],
    providers: [...sources.keys()].filter(isListed(providerSpend, providers)).map((provider) => ({
      provider,
      ...prospect(providerSpend.get(provider) ?? '0', providers.get(provider)),
      missingDays: days.filter(
        (_, at) =>
          at >= start && at <= last && !invoiced.has(provider) && sources.get(provider)?.[at] === 'missing',
      ),
    })),
    teams: [...timeline.teams.keys()]
      .sort()
      .filter(isListed(teamSpend, teams))
      .map((team) => ({ team, ...prospect(teamSpend.get(team) ?? '0.00', teams.get(team)) })),
  };
}

/** The range opens in step with the amount that is still to come. */
function pathOf(
  { teams }: History,
  { days: more, deviation }: Remainder,
  { days, start }: Timeline,
  last: number,
): Outlook['path'] {
  const whole = sum(more);
  let spent = 0n;
  return days.slice(start).map((day, at) => {
    spent += sumOf(teams, ({ totals }) => usd(totals[at] ?? 0));
    const soFar = sum(more.slice(0, at + 1));
    const share = whole > 0 ? Math.min(1, Math.max(0, soFar / whole)) : Number(at === more.length - 1);
    return {
      day,
      spent: start + at <= last ? formatUsd(spent) : undefined,
      ...forecastOf(spent, soFar, deviation * share),
    };
  });
}
