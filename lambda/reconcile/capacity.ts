import { sumOf, type Usd } from '../../pricing/money.ts';
import type { BilledLine } from '../model/bill.ts';
import { groupBy } from '../model/collections.ts';
import { groupByDay, type Scope } from './difference.ts';
import type { Sku } from './skus.ts';

type Cost = { line: BilledLine; scope: Scope };

export type CapacityTest = (usage: { scope: Scope; sku: Sku }) => boolean;

/** Tiers that run on capacity bought in advance. */
export const COMMITTED_TIERS = /^(priority|scale|provisioned)$/;

/** Capacity that is billed by the day serves only on its days. A reservation is paid at once, and serves on any. */
export function capacityTest(costs: Cost[]): CapacityTest {
  const bought = costs.filter(isCapacity);
  const amountOf = (some: Cost[]): Usd => sumOf(some, ({ line }) => line.amount);
  const groups = groupBy(bought, ({ scope }) => `${scope.account} ${scope.model}`);
  const places = Array.from(groups.values(), (own) => {
    const [byDay, total] = [groupByDay(own), amountOf(own)];
    const isDaily = [...byDay.values()].every((lines) => 2n * amountOf(lines) < total);
    return { ...own[0]?.scope, days: isDaily ? byDay : undefined };
  });
  return ({ scope, sku }) =>
    COMMITTED_TIERS.test(sku.serviceTier ?? '') ||
    places.some(
      ({ account, model = sku.model, days }) =>
        model === sku.model && account === (scope.account ?? account) && (days?.has(scope.day) ?? true),
    );
}

export function isCapacity({ line }: Cost): boolean {
  return line.kind === 'non_token' && line.serviceTier === 'provisioned';
}
