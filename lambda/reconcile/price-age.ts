import { formatUsd, sumOf } from '../../pricing/money.ts';
import type { PriceBook } from '../../pricing/types.ts';
import { compositeKey, sortedGroups } from '../model/collections.ts';
import type { Reconciliation } from '../model/reconciliation.ts';
import type { Bridge } from './bridge.ts';
import { totalOf } from './difference.ts';
import { hasPrivateRate } from './skus.ts';

/** The tables that were used, and the dollars on days that they cannot vouch for. Contract rates do not age. */
export function pricesUsed(bridges: Bridge[], { version, checkedOn }: PriceBook): Reconciliation['prices'] {
  const lines = bridges
    .flatMap(({ logged }) => logged.map(({ line }) => line))
    .filter(({ card }) => card && !hasPrivateRate(card));
  const unlogged = bridges.flatMap(({ differences }) =>
    differences.filter(
      ({ cause, scope, expectedRate }) =>
        cause === 'unlogged_traffic' && expectedRate && scope.day > checkedOn,
    ),
  );
  const unchecked = sumOf(lines, ({ day, cost }) => (day > checkedOn ? cost : 0n)) + totalOf(unlogged);
  const overdue = sortedGroups(
    lines.filter(({ day, card }) => day > (card?.promisedUntil ?? day)),
    ({ provider, card }) => compositeKey(provider, card?.model, card?.promisedUntil),
  );
  const promotions = overdue.map(([, own]) => ({
    provider: own[0].provider,
    model: own[0].card?.model ?? '',
    promisedUntil: own[0].card?.promisedUntil ?? '',
    amount: formatUsd(sumOf(own, ({ cost }) => cost)),
  }));
  return { version, checkedOn, unchecked: formatUsd(unchecked), promotions };
}
