import { priceBook } from '../../pricing/book.ts';
import { costOf, isUnpriced } from '../../pricing/cost.ts';
import { divide, sumOf, type Usd } from '../../pricing/money.ts';
import type { Config } from '../config/schema.ts';
import { getOrAdd, groupBy } from '../model/collections.ts';
import type { Bridge } from '../reconcile/bridge.ts';
import type { Charge } from '../reconcile/difference.ts';
import type { Logged } from '../reconcile/logs.ts';
import { type RateCards, rateCardsOf } from '../reconcile/skus.ts';

/** What a charge would be at list prices. A discount would be nothing, and a private model has no other price. */
export function listPricer({ bill, logged }: Bridge, config: Config): (charge: Charge) => Usd {
  const isOwn = ({ provider }: { provider: string }): boolean => provider === bill.provider;
  if (!config.discounts.some(isOwn) && !config.prices.some(isOwn))
    return ({ cause, amount }) => (cause === 'discount' ? 0n : amount);

  const listed = priceBook({
    prices: config.prices.filter(({ list_price, account }) => list_price && !account),
  });
  const lists = rateCardsOf(listed, bill.provider, () => undefined);

  const byPlace = groupBy(logged, ({ line, scope, team }) => `${line.day} ${scope.model} ${team}`);
  const costAt = (cards: RateCards, { line, sku, scope }: Logged): Usd => {
    const card = cards.card(sku, line.day, scope.account);
    const cost = card && costOf(line.quantities, card, line.calls - line.callsWithoutUsage);
    return cost === undefined || isUnpriced(cost) ? line.cost : cost;
  };
  const known = new Map<string, (Usd | undefined)[]>();

  /** A list price and the table's price for the same thing: one token, or else the day's calls. */
  function pricesOf({ scope, sku, meter, payers, kind }: Charge): (Usd | undefined)[] {
    const both = [lists, bill.tables];
    if (sku && meter) return both.map((cards) => cards.rate(sku, meter, scope));
    if (typeof payers !== 'string' || (kind !== 'pending' && kind !== 'direct')) return [];
    const place = `${scope.day} ${scope.model} ${payers}`;
    return getOrAdd(known, place, () =>
      both.map((cards) => sumOf(byPlace.get(place) ?? [], (item) => costAt(cards, item))),
    );
  }

  return (charge) => {
    if (charge.cause === 'discount') return 0n;
    const [list, table] = pricesOf(charge);
    return list && table && list !== table ? divide(charge.amount * list, table) : charge.amount;
  };
}
