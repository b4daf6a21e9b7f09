import { formatUsd, sumOf, usd } from '../../../pricing/money.ts';
import type { AllocatedMonth } from '../../allocate/month.ts';
import { UNALLOCATED } from '../../config/owners.ts';
import type { Config } from '../../config/schema.ts';
import type { History, ModelHistory, TeamHistory } from '../../ledger/history.ts';
import { type Day, daysOf, lastDayOf } from '../../model/calendar.ts';
import { countOf, getOrAdd, groupBy, sortedBy } from '../../model/collections.ts';
import { amountsByTeam } from '../../model/payers.ts';
import { hasEnded, providerHistory } from './coverage.ts';
import { addAt, addSeries, fromNanos, indexOf, sum, zeros } from './daily.ts';
import { type DayUsage, dailyByTeam, isDayFee, isSurcharge, usageOf } from './usage.ts';

/** `moved` is what spreading rows of several days adds to each day. */
type TeamUsage = Pick<TeamHistory, 'models' | 'surcharges'> & { moved: number[] };

export function historyOf(allocated: AllocatedMonth, config: Config, loggedDays: Day[]): History {
  const { reconciliation, bridges } = allocated;
  const { month } = reconciliation;
  const days = daysOf(month);
  const usage = new Map<string, TeamUsage>();
  const usageOfTeam = (team: string): TeamUsage =>
    getOrAdd(usage, team, () => ({ models: [], surcharges: [], moved: zeros(days.length) }));
  for (const bridge of bridges) {
    const { provider, periods } = bridge.bill;
    const rows = days
      .filter((day) => periods.startOf(day) === day && periods.endOf(day) > day)
      .map((day) => [indexOf(day), indexOf(periods.endOf(day))] as const);
    for (const [team, ofTeam] of groupBy(usageOf(bridge), (each) => each.team)) {
      const { models, moved } = usageOfTeam(team);
      for (const [model, own] of sortedBy(
        groupBy(ofTeam, (each) => each.model),
        ([name = '']) => name,
      )) {
        const history = { provider, model, ...seriesOf(own, days.length) };
        for (const [first, last] of rows) {
          addSeries(moved, history.spend, -1);
          spread(history, first, last);
          addSeries(moved, history.spend);
        }
        models.push(history);
      }
    }
    for (const [team, amounts] of dailyByTeam(bridge, isSurcharge, days.length))
      usageOfTeam(team).surcharges.push({ provider, amounts });
    for (const [team, fees] of dailyByTeam(bridge, isDayFee, days.length))
      usageOfTeam(team).models.push({ provider, ...seriesOf([], days.length), fees });
  }
  const shares = config.unallocated === 'keep' ? undefined : unownedShares(allocated);
  const teams = reconciliation.teams.map(({ team, days: charged }): TeamHistory => {
    const { moved, ...own } = usageOfTeam(team);
    const totals = new Map(charged.map(({ day, total }) => [day, total]));
    const totalOn = (day: Day, at: number): string => {
      const total = totals.get(day) ?? '0';
      return moved[at] ? formatUsd(usd(total) + fromNanos(moved[at])) : total;
    };
    return { team, totals: days.map(totalOn), unownedShare: shares?.get(team) ?? 0, ...own };
  });
  const providers = bridges.map((bridge) => providerHistory(bridge, config));
  return { month, ended: hasEnded(bridges, loggedDays, lastDayOf(month)), providers, teams };
}

function seriesOf(usage: DayUsage[], length: number): Omit<ModelHistory, 'provider' | 'model'> {
  const [spend, logged] = [zeros(length), zeros(length)];
  const meters = new Map<string, ModelHistory['meters'][number]>();
  for (const day of usage) {
    const { at, quantities } = day;
    addAt(spend, at, day.spend);
    addAt(logged, at, day.logged);
    // Tokens that have neither a price nor a charge are unpriced, which is not free.
    const value = countOf(quantities, (each) => each.value);
    const weight = value > 0 ? 'value' : 'tokens';
    const whole = value || (day.spend === 0 ? 0 : countOf(quantities, ({ tokens }) => tokens));
    for (const each of whole > 0 ? quantities : []) {
      const { name } = each;
      if (name === undefined) continue;
      const meter = getOrAdd(meters, name, () => ({ name, tokens: zeros(length), spend: zeros(length) }));
      addAt(meter.tokens, at, Math.round(each.tokens));
      addAt(meter.spend, at, Math.round(day.spend * (each[weight] / whole)));
    }
  }
  return { spend, logged, meters: sortedBy(meters.values(), ({ name }) => name) };
}

/** A row for several days is dated on the first. Its logged part goes where the logs are, and the rest evenly. */
function spread({ spend, logged, meters }: ModelHistory, first: number, last: number): void {
  const logs = logged.slice(first, last + 1);
  const whole = Math.max(spend[first] ?? 0, sum(logs));
  const unlogged = (whole - sum(logs)) / logs.length;
  const shares = logs.map((amount) => (whole > 0 ? (amount + unlogged) / whole : 1 / logs.length));
  for (const series of [spend, ...meters.flatMap((meter) => [meter.tokens, meter.spend])]) {
    const parts = shares.map((share) => Math.round((series[first] ?? 0) * share));
    addSeries(series, parts, 1, first);
    addAt(series, first, -sum(parts));
  }
}

/** What a team pays beyond its own charges is its share of `unallocated`, whose own share is then −1. */
function unownedShares({ reconciliation, bridges }: AllocatedMonth): Map<string, number> {
  const own = amountsByTeam(bridges.flatMap(({ charges }) => charges));
  const unowned = Number(own.get(UNALLOCATED) ?? 0n);
  return new Map(
    reconciliation.teams.map(({ team, days }) => {
      const shared = Number(sumOf(days, ({ total }) => usd(total)) - (own.get(team) ?? 0n));
      return [team, unowned === 0 ? 0 : shared / unowned];
    }),
  );
}
