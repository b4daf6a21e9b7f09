import { roundToCents, type Usd, usd } from '../../../pricing/money.ts';
import type { Purchase } from '../../config/books.ts';
import { addDays, type Day, daysBetween, type Month, monthOf, NO_END } from '../../model/calendar.ts';
import { getOrAdd, groupBy, sortedBy } from '../../model/collections.ts';

/** What is left of one purchase. */
export interface Credits {
  expires: Day | undefined;
  amount: Usd;
}

export interface Movements {
  purchased: Usd;
  used: Usd;
  expired: Usd;
}

export function noMovements(): Movements {
  return { purchased: 0n, used: 0n, expired: 0n };
}

export function netOf({ purchased, used, expired }: Movements): Usd {
  return purchased - used - expired;
}

/**
 * Plays a balance from its first purchase to `lastDay`. Each day's usage takes the oldest credits first, and
 * what they cannot cover is payable. Nothing expires after `asOf`, as usage may yet come for it.
 */
export function replay(
  purchases: Purchase[],
  draws: Map<Day, Usd>,
  lastDay: Day,
  asOf: Day,
): { months: Map<Month, Movements>; left: Credits[] } {
  const bought = groupBy(
    sortedBy(purchases, ({ date, expires = NO_END }) => date + expires),
    ({ date }) => date,
  );
  const months = new Map<Month, Movements>();
  let left: Credits[] = [];
  for (const day of daysBetween([...bought.keys()][0] ?? lastDay, lastDay)) {
    const month = getOrAdd(months, monthOf(day), noMovements);
    for (const purchase of bought.get(day) ?? []) {
      const amount = roundToCents(usd(purchase.amount));
      left.push({ expires: purchase.expires, amount });
      month.purchased += amount;
    }
    month.used += take(left, draws.get(day) ?? 0n);
    const hasExpired = ({ expires }: Credits): boolean => expires === day && day <= asOf;
    for (const { amount } of left.filter(hasExpired)) month.expired += amount;
    left = left.filter((each) => each.amount > 0n && !hasExpired(each));
  }
  return { months, left };
}

/** Takes an amount from the oldest credits, and returns how much of it they covered. */
export function take(left: Credits[], wanted: Usd): Usd {
  let taken = 0n;
  for (const credits of left) {
    const isEnough = taken + credits.amount >= wanted;
    const part = isEnough ? wanted - taken : credits.amount;
    credits.amount -= part;
    taken += part;
  }
  return taken;
}

/** Nothing is said of a day further off than this. */
const HORIZON_DAYS = 5 * 366;

/** When the credits will be gone at a steady daily use, and the first that will expire unused. */
export function lifeOf(
  credits: Credits[],
  daily: Usd,
  asOf: Day,
): { runsOut?: Day; lapses?: { day: Day; amount: Usd } } {
  let left = credits.map((each) => ({ ...each }));
  let lapses: { day: Day; amount: Usd } | undefined;
  for (let days = 1; days <= HORIZON_DAYS && left.length > 0; days++) {
    const day = addDays(asOf, days);
    take(left, daily);
    left = left.filter(({ amount }) => amount > 0n);
    if (left.length === 0) return { runsOut: day, lapses };
    for (const { expires, amount } of left) {
      if (expires === day && (lapses?.day ?? day) === day)
        lapses = { day, amount: (lapses?.amount ?? 0n) + amount };
    }
    left = left.filter(({ expires }) => expires !== day);
  }
  return { lapses };
}
