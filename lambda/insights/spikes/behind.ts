import { formatUsd, type Usd, usd } from '../../../pricing/money.ts';
import { costsByValue } from '../../allocate/dimensions/lines.ts';
import { isUnlogged } from '../../allocate/payers/traffic.ts';
import type { Day } from '../../model/calendar.ts';
import { compareText, compositeKey, getOrAdd, groupBy } from '../../model/collections.ts';
import type { LoggedLine } from '../../model/logged-line.ts';
import type { Spike } from '../../model/outlook.ts';
import type { Bridge } from '../../reconcile/bridge.ts';
import type { FoundSpike } from './month.ts';

/** A logged line, or what the bill shows of calls that no log holds. */
interface Traffic {
  day: Day;
  apiKey: string | undefined;
  cost: Usd;
  line?: LoggedLine;
}

const LABELS = ['api_key', 'customer', 'prompt_version'];

export function withCauses(spikes: FoundSpike[], bridges: Bridge[]): Spike[] {
  if (spikes.length === 0) return [];
  const keyOf = ({ team, provider, model }: FoundSpike): string => compositeKey(team, provider, model);
  const traffic = trafficOf(new Set(spikes.map(({ team }) => team)), bridges);
  const finders = new Map<string, ReturnType<typeof causeFinder>>();
  return spikes.map((spike) => {
    const find = getOrAdd(finders, keyOf(spike), () => causeFinder(traffic.get(keyOf(spike)) ?? []));
    return { ...spike, behind: find(spike) };
  });
}

/** By team, provider and model. */
function trafficOf(teams: Set<string>, bridges: Bridge[]): Map<string, Traffic[]> {
  const traffic = new Map<string, Traffic[]>();
  for (const { bill, logged, charges } of bridges) {
    const add = (team: string, model: string | undefined, own: Traffic): void => {
      if (teams.has(team))
        getOrAdd(traffic, compositeKey(team, bill.provider, model), (): Traffic[] => []).push(own);
    };
    for (const { team, scope, line } of logged)
      add(team, scope.model, { day: line.day, apiKey: scope.apiKey ?? line.apiKey, cost: line.cost, line });
    for (const { payers, scope, amount } of charges.filter(isUnlogged)) {
      if (typeof payers === 'string')
        add(payers, scope.model, { day: scope.day, apiKey: scope.apiKey, cost: amount });
    }
  }
  return traffic;
}

function costsBy(label: string, traffic: Traffic[]): Map<string, Usd> {
  const costs = new Map<string, Usd>();
  for (const { apiKey, cost, line } of traffic) {
    const parts = label === 'api_key' ? [{ value: apiKey, cost }] : line && costsByValue(line, label);
    for (const { value, cost: part } of parts ?? []) {
      if (value !== undefined) costs.set(value, (costs.get(value) ?? 0n) + part);
    }
  }
  return costs;
}

/** Finds the values whose rise over their own mean day is more than half of a spike's excess. */
function causeFinder(traffic: Traffic[]): (spike: FoundSpike) => Spike['behind'] {
  const byDay = groupBy(traffic, ({ day }) => day);
  const inMonth = new Map(LABELS.map((label) => [label, costsBy(label, traffic)]));
  const otherDays = BigInt(Math.max(1, byDay.size - 1));
  return ({ day, amount, usual }) => {
    const excess = usd(amount) - usd(usual);
    return [...inMonth].flatMap(([label, totals]) =>
      [...costsBy(label, byDay.get(day) ?? [])]
        .filter(([value, cost]) => 2n * (cost - ((totals.get(value) ?? 0n) - cost) / otherDays) > excess)
        .sort(([a], [b]) => compareText(a, b))
        .map(([value, cost]) => ({ label, value, amount: formatUsd(cost) })),
    );
  };
}
