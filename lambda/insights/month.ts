import { usd } from '../../pricing/money.ts';
import type { PriceBook } from '../../pricing/types.ts';
import { type Day, type Month, monthOf } from '../model/calendar.ts';
import {
  byAmount,
  compositeKey,
  flatMapOf,
  getOrAdd,
  largestFirst,
  pairKey,
  sortedBy,
} from '../model/collections.ts';
import type { Insights } from '../model/insights.ts';
import type { LoggedLine } from '../model/logged-line.ts';
import { cachingOf } from './caching.ts';
import { growthOf } from './conversations/month.ts';
import { savingsOf } from './savings/index.ts';
import { statedCostsOf } from './stated-costs/month.ts';
import { taskGroups } from './tasks/month.ts';
import { thresholdsOf } from './thresholds.ts';
import type { DayInsights, Labels, ModelUse, TeamObservation } from './types.ts';

/** `logged` and `days` hold the month and two days on either side. */
export interface MonthInput {
  month: Month;
  logged: LoggedLine[];
  days: { day: Day; insights: DayInsights }[];
  prices: PriceBook;
  teamOf: (scope: Labels & { day: Day }) => string;
}

export function monthInsights(input: MonthInput): Insights {
  const observations = flatMapOf(
    sortedBy(input.days, ({ day }) => day),
    ({ day, insights }) =>
      insights
        .filter(
          ({ tasks, conversations, statedCosts }) => conversations || tasks.length + statedCosts.length > 0,
        )
        .map(({ provider, team: label, project, apiKey, model = '', tasks, conversations, statedCosts }) => {
          const team = input.teamOf({ day, provider, team: label, project, apiKey });
          return { day, provider, team, project, apiKey, model, tasks, conversations, statedCosts };
        }),
  );
  const uses = modelUses(input, observations);
  return {
    savings: byAmount(flatMapOf(uses, savingsOf)),
    caching: flatMapOf(uses, cachingOf),
    thresholds: flatMapOf(uses, thresholdsOf),
    conversations: flatMapOf(uses, growthOf),
    tasks: taskGroups(input.month, observations),
    statedCosts: largestFirst(flatMapOf(uses, statedCostsOf), (stated) => usd(stated.difference)),
  };
}

function modelUses({ month, logged, prices, teamOf }: MonthInput, seen: TeamObservation[]): ModelUse[] {
  const teams = new Map<string, Map<string, ModelUse>>();
  const useOf = ({ team, provider, model }: ModelUse['scope']): ModelUse =>
    getOrAdd(
      getOrAdd(teams, team, () => new Map()),
      pairKey(provider, model),
      () => ({
        scope: { team, provider, model },
        lines: [],
        laterLines: [],
        observations: [],
        prices,
      }),
    );

  for (const line of logged) {
    const { day, card, model, unpricedReason } = line;
    if (!card || model === undefined || unpricedReason !== undefined || monthOf(day) < month) continue;
    const teamLine = { ...line, card, model, team: teamOf(line) };
    useOf(teamLine)[monthOf(day) === month ? 'lines' : 'laterLines'].push(teamLine);
  }
  for (const observation of seen) {
    if (monthOf(observation.day) === month) useOf(observation).observations.push(observation);
  }
  const uses = flatMapOf(teams.values(), (own) => [...own.values()]);
  return sortedBy(uses, ({ scope }) => compositeKey(scope.team, scope.provider, scope.model));
}
