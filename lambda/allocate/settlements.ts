import { formatCents, roundToCents, sumOf, usd } from '../../pricing/money.ts';
import type { Settlement } from '../model/books.ts';
import { distinct, groupBy, sortedGroups } from '../model/collections.ts';
import { inCents } from '../model/payers.ts';
import type { Reconciliation } from '../model/reconciliation.ts';
import { invoicerOf } from '../reconcile/accounts.ts';
import { totalOf } from '../reconcile/difference.ts';

/** What is owed to each provider that sends an invoice, in cents that sum to the teams' totals. */
export function settlementsOf(providers: Reconciliation['providers']): Settlement[] {
  const groups = sortedGroups(providers, ({ provider }) => invoicerOf(provider));
  const exact = groups.flatMap(([provider, own]) => [
    { provider, amount: sumOf(own, ({ billed, estimated }) => usd(billed) - usd(estimated)) },
    { provider, amount: sumOf(own, ({ pending, estimated }) => usd(pending) + usd(estimated)) },
  ]);
  const rounded = groupBy(inCents(exact, roundToCents(totalOf(exact))), ({ provider }) => provider);
  return Array.from(rounded, ([provider, [billed, accrued]]) => ({
    provider,
    billed: formatCents(billed?.amount ?? 0n),
    accrued: formatCents(accrued?.amount ?? 0n),
  }));
}

/** Each provider's amounts in `from` less those in `less`, leaving out the providers that come to zero. */
export function netSettlements(from: Settlement[], less: Settlement[] = []): Settlement[] {
  return distinct([...from, ...less].map(({ provider }) => provider)).flatMap((provider) => {
    const [billed = 0n, accrued = 0n] = (['billed', 'accrued'] as const).map((name) => {
      const own = (each: Settlement): bigint => (each.provider === provider ? usd(each[name]) : 0n);
      return sumOf(from, own) - sumOf(less, own);
    });
    return billed || accrued ? { provider, billed: formatCents(billed), accrued: formatCents(accrued) } : [];
  });
}

/** How new facts have moved a closed month's settlements. A month that had no journal has no accrual to reverse. */
export function settlementChanges(
  frozen: Reconciliation,
  booked: Settlement[] = [],
  now: Settlement[] = [],
): Settlement[] {
  const asBilled = ({ provider, billed, accrued }: Settlement): Settlement => ({
    provider,
    billed: formatCents(usd(billed) + usd(accrued)),
    accrued: '0',
  });
  return frozen.settlements
    ? netSettlements(now, booked)
    : netSettlements(now.map(asBilled), booked.map(asBilled));
}
