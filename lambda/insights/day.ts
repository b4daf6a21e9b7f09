import { compositeKey, getOrAdd, sortedBy } from '../model/collections.ts';
import type { PricedCall } from '../model/logged-line.ts';
import { visitPricedCalls } from '../rollup/priced-calls.ts';
import type { PricedRows } from '../rollup/priced-rows.ts';
import type { Origins } from '../rollup/selection.ts';
import { ConversationTally } from './conversations/day.ts';
import { DayConversations } from './conversations/turns.ts';
import { audit } from './stated-costs/audit.ts';
import { StatedCostTally } from './stated-costs/day.ts';
import { addTasks, TaskTally } from './tasks/day.ts';
import type { DayInsights, Labels } from './types.ts';

export type { DayInsights };

interface Tallies {
  labels: Labels & { model: string | undefined };
  tasks: TaskTally;
  conversations: ConversationTally;
  statedCosts: StatedCostTally;
}

/** Gathers what needs single calls: tasks, conversations and stated costs. Their order changes nothing. */
export function observeDay(all: PricedRows[], origins: Origins): DayInsights {
  const tallies = new Map<string, Tallies>();
  const talliesOf = ({ provider, project, apiKey, team }: Labels, model: PricedCall['modelId']): Tallies =>
    getOrAdd(tallies, compositeKey(provider, model, project, apiKey, team), () => ({
      labels: { provider, model, project, apiKey, team },
      tasks: new TaskTally(),
      conversations: new ConversationTally(model ?? ''),
      statedCosts: new StatedCostTally(),
    }));

  const conversations = new DayConversations();
  for (const rows of all) {
    const { chunk, groups, prices } = rows;
    const { statedCost } = chunk.text;
    const ofGroup = (chunk.task || chunk.conversation ? groups : []).map(({ labels }) =>
      talliesOf(labels, labels.model && prices.modelId(labels.provider, labels.model, labels.account)),
    );
    addTasks(
      rows,
      ofGroup.map(({ tasks }) => tasks),
    );
    conversations.add(
      rows,
      ofGroup.map((each) => each.conversations),
    );
    if (!statedCost) continue;
    const auditorFor = (labelled: PricedCall) => {
      const { statedCosts } = talliesOf(labelled, labelled.modelId);
      return (call: PricedCall): void => {
        const misstatement = audit(call, prices);
        if (misstatement) statedCosts.add(misstatement, call);
      };
    };
    visitPricedCalls(rows, origins, auditorFor, (row) => statedCost.has(row));
  }
  conversations.finish();

  return sortedBy(tallies, ([key]) => key)
    .map(([, { labels, tasks, conversations, statedCosts }]) => ({
      ...labels,
      tasks: tasks.finish(),
      conversations: conversations.finish(),
      statedCosts: statedCosts.finish(),
    }))
    .filter(
      ({ tasks, conversations, statedCosts }) => conversations || tasks.length + statedCosts.length > 0,
    );
}
