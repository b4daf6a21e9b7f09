import { formatUsd, sumOf } from '../../../pricing/money.ts';
import { distinct, flatMapOf } from '../../model/collections.ts';
import type { Saving } from '../../model/insights.ts';
import type { ModelUse } from '../types.ts';
import { cacheNeverRead } from './cache-never-read.ts';
import { cacheUnused } from './cache-unused.ts';
import { incompleteResponses } from './incomplete-responses.ts';
import { tierCliff } from './tier-cliff.ts';

const RULES = [cacheNeverRead, cacheUnused, tierCliff, incompleteResponses];

export function savingsOf(use: ModelUse): Saving[] {
  return flatMapOf(RULES, ({ kind, estimated, fix, measure }) => {
    const { parts, evidence } = measure(use);
    if (parts.length === 0) return [];
    const amount = sumOf(parts, (part) => part.amount);
    const days = distinct(parts.map((part) => part.day));
    const [from, to] = [days[0], days.at(-1)];
    if (amount <= 0n || !from || !to) return [];
    return [{ kind, ...use.scope, amount: formatUsd(amount), estimated, from, to, evidence, fix }];
  });
}
