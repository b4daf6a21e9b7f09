import { sumOf } from '../../pricing/money.ts';
import { compositeKey, countOf, groupBy, sortedGroups } from '../model/collections.ts';
import type { ConversationSummary } from './conversations/day.ts';
import { firstPlace, type StatedCostSummary } from './stated-costs/day.ts';
import { TaskTable, type VersionTasks, WIDTH } from './tasks/task.ts';
import type { DayInsights, Observation } from './types.ts';

/** Adds up what a day's shards observed. No conversation may be in two of them. */
export function addInsights(observations: Observation[]): DayInsights {
  const keyOf = ({ provider, model, project, apiKey, team }: Observation): string =>
    compositeKey(provider, model, project, apiKey, team);
  return sortedGroups(observations, keyOf).map(([, same]) => ({
    ...same[0],
    tasks: addTasks(same.flatMap(({ tasks }) => tasks)),
    conversations: addConversations(same.flatMap(({ conversations }) => conversations ?? [])),
    statedCosts: addStatedCosts(same.flatMap(({ statedCosts }) => statedCosts)),
  }));
}

function amountOf<T>(items: T[], amount: (item: T) => string): string {
  return String(sumOf(items, (item) => BigInt(amount(item))));
}

function addTasks(versions: VersionTasks[]): VersionTasks[] {
  return sortedGroups(versions, ({ promptVersion }) => compositeKey(promptVersion)).map(([, same]) => {
    const table = new TaskTable();
    for (const tasks of same) for (let row = 0; row < tasks.ids.length; row++) table.add(tasks, row);
    const { ids, costs, figures } = table;
    return {
      promptVersion: same[0].promptVersion,
      ids,
      costs,
      figures: figures.slice(0, ids.length * WIDTH),
    };
  });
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
  return sortedGroups(summaries, ({ mistake = '' }) => mistake).map(([, same]) => ({
    mistake: same[0].mistake,
    calls: countOf(same, ({ calls }) => calls),
    stated: amountOf(same, ({ stated }) => stated),
    computed: amountOf(same, ({ computed }) => computed),
    example: same.map(({ example }) => example).reduce(firstPlace),
  }));
}
