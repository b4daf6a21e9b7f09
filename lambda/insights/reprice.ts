import { METERS } from '../../pricing/meters.ts';
import type { Usd } from '../../pricing/money.ts';
import type { RateCard } from '../../pricing/types.ts';
import { compositeKey, getOrAdd } from '../model/collections.ts';
import type { CardChange } from '../rollup/tariffs.ts';
import { scaledTasks } from './tasks/task.ts';
import type { DayInsights, Observation } from './types.ts';

type Scale = (amount: Usd) => Usd;

/**
 * A task's or a conversation's cost is a sum of quantities times rates. So where all of its rates move by one factor,
 * as under another discount, it moves by that factor exactly. Undefined where the calls must be priced again.
 */
export function repriceInsights(insights: DayInsights, changes: CardChange[]): DayInsights | undefined {
  const scales = new Map<string, Scale | undefined>();
  const repriced = insights.map((observation) => {
    const { provider, model } = observation;
    const isOwn = ({ labels, isOfLeg }: CardChange): boolean =>
      labels.provider === provider && (isOfLeg || labels.model === model);
    const scale = getOrAdd(scales, compositeKey(provider, model), () => scaleOf(changes.filter(isOwn)));
    return scale && scaled(observation, scale);
  });
  return repriced.every((observation) => observation !== undefined) ? repriced : undefined;
}

function scaleOf(changes: CardChange[]): Scale | undefined {
  const amountsOf = ({ rates, requestFee = 0n }: RateCard) => [
    requestFee,
    ...METERS.map((meter) => rates[meter]),
  ];
  const before = changes.flatMap((change) => amountsOf(change.before));
  const after = changes.flatMap((change) => amountsOf(change.after));
  const first = before.findIndex(Boolean);
  const [from = 1n, to = 1n] = [before[first], after[first]];
  const isScaled = before.every((old, index) => {
    const fresh = after[index];
    return old === undefined || fresh === undefined ? old === fresh : old * to === fresh * from;
  });
  return isScaled && to > 0n ? (amount) => (amount * to) / from : undefined;
}

function scaled(observation: Observation, scale: Scale): Observation {
  const { tasks, conversations } = observation;
  const scaleText = (amount: string): string => String(scale(BigInt(amount)));
  return {
    ...observation,
    tasks: tasks.map((version) => scaledTasks(version, scale)),
    conversations: conversations && {
      ranges: conversations.ranges.map((range) => ({ ...range, cost: scaleText(range.cost) })),
      uncached: conversations.uncached && {
        ...conversations.uncached,
        saving: scaleText(conversations.uncached.saving),
      },
    },
  };
}
