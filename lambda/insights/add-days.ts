import { sumOf } from '../../pricing/money.ts';
import { compositeKey, countOf, groupBy, sortedBy } from '../model/collections.ts';
import type { ConversationSummary } from './conversations/day.ts';
import { firstPlace, type StatedCostSummary } from './stated-costs/day.ts';
import type { DayInsights, Observation } from './types.ts';

/** Adds up what a day's shards observed. No conversation may be in two of them. */
export function addInsights(observations: Observation[]): DayInsights {
  const keyOf = ({ provider, model, project, apiKey, team }: Observation): string =>
    compositeKey(provider, model, project, apiKey, team);
  return inGroups(observations, keyOf).map((same) => ({
    ...same[0],
    // A task may have a row from each shard. The month joins them, as it does those of several days.
    tasks: sortedBy(
      same.flatMap(({ tasks }) => tasks),
      ({ promptVersion }) => compositeKey(promptVersion),
    ),
    conversations: addConversations(same.flatMap(({ conversations }) => conversations ?? [])),
    statedCosts: addStatedCosts(same.flatMap(({ statedCosts }) => statedCosts)),
  }));
}

function inGroups<T>(items: T[], keyOf: (item: T) => string): [T, ...T[]][] {
  return sortedBy(groupBy(items, keyOf), ([key]) => key).map(([, group]) => group as [T, ...T[]]);
}

function amountOf<T>(items: T[], amount: (item: T) => string): string {
  return String(sumOf(items, (item) => BigInt(amount(item))));
}

function addConversations(summaries: ConversationSummary[]): ConversationSummary | undefined {
  if (summaries.length === 0) return undefined;
  const byRange = groupBy(
    summaries.flatMap(({ ranges }) => ranges),
    ({ fromTurn }) => fromTurn,
  );
  const uncached = summaries.flatMap((summary) => summary.uncached ?? []);
  return {
    // Every summary's ranges begin at turn 1 and have no gap, so these are in order.
    ranges: Array.from(byRange, ([fromTurn, same]) => ({
      fromTurn,
      toTurn: Math.max(...same.map(({ toTurn }) => toTurn)),
      calls: countOf(same, ({ calls }) => calls),
      promptTokens: countOf(same, ({ promptTokens }) => promptTokens),
      readTokens: countOf(same, ({ readTokens }) => readTokens),
      cost: amountOf(same, ({ cost }) => cost),
    })),
    uncached: uncached[0] && {
      conversations: countOf(uncached, ({ conversations }) => conversations),
      sliding: countOf(uncached, ({ sliding }) => sliding),
      tokens: countOf(uncached, ({ tokens }) => tokens),
      saving: amountOf(uncached, ({ saving }) => saving),
    },
  };
}

function addStatedCosts(summaries: StatedCostSummary[]): StatedCostSummary[] {
  return inGroups(summaries, ({ mistake = '' }) => mistake).map((same) => ({
    mistake: same[0].mistake,
    calls: countOf(same, ({ calls }) => calls),
    stated: amountOf(same, ({ stated }) => stated),
    computed: amountOf(same, ({ computed }) => computed),
    example: same.map(({ example }) => example).reduce(firstPlace),
  }));
}
