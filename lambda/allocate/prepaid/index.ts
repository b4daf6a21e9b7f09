import { formatUsd, roundToCents, sumOf, type Usd, usd } from '../../../pricing/money.ts';
import type { Carried } from '../../ledger/carried.ts';
import type { Prepaid } from '../../model/books.ts';
import { type Day, firstDayOf, lastDayOf, type Month } from '../../model/calendar.ts';
import { distinct } from '../../model/collections.ts';
import { dollars } from '../../model/format.ts';
import { dayOfMonth, prepaidOutlook } from '../../model/wording.ts';
import { accountName } from '../../reconcile/accounts.ts';
import type { Bridge } from '../../reconcile/bridge.ts';
import { totalOf } from '../../reconcile/difference.ts';
import type { MonthInput } from '../../reconcile/types.ts';
import { lifeOf, type Movements, netOf, noMovements, replay, take } from './credits.ts';
import { type Balance, balancesOf, type Use, useOf } from './draws.ts';

type Named = Pick<Prepaid, 'provider' | 'account'>;
type Written = Record<keyof Movements, string>;

function isSame(a: Named, b: Named): boolean {
  return a.provider === b.provider && a.account === b.account;
}

function written({ purchased, used, expired }: Movements): Written {
  return { purchased: formatUsd(purchased), used: formatUsd(used), expired: formatUsd(expired) };
}

function sum(added: Written[], less: Written[] = []): Movements {
  const of = (name: keyof Movements): Usd =>
    sumOf(added, (each) => usd(each[name])) - sumOf(less, (each) => usd(each[name]));
  return { purchased: of('purchased'), used: of('used'), expired: of('expired') };
}

function isAny(movements: Movements): boolean {
  return Object.values(movements).some((amount) => amount !== 0n);
}

/** A report's movements, by the month that each belongs to. */
export function movementsIn(month: Month, prepaid: Prepaid[] = []): Carried['prepaid'] {
  return prepaid.flatMap((row) => {
    const own = { month, ...written(sum([row], row.corrections)) };
    return [own, ...row.corrections].map((each) => ({
      provider: row.provider,
      account: row.account,
      ...each,
    }));
  });
}

/** Each prepaid balance in the month, and the month's draws on them for the months after it. */
export function prepaidOf(
  bridges: Bridge[],
  input: MonthInput,
  asOf: Day,
): { prepaid: Prepaid[]; draws: Carried['draws'] } {
  const balances = balancesOf(input.config.prepaid);
  // A balance that tieout.yaml no longer has is taken back out of the books.
  for (const { provider, account } of (input.earlier ?? []).flatMap(({ prepaid }) => prepaid)) {
    const removed = { provider, account, purchases: [] };
    if (!balances.some((each) => isSame(each, removed))) balances.push(removed);
  }
  const current = balances.filter(({ purchases }) => purchases.length > 0);
  const uses = balances.map((balance) => ({ balance, use: useOf(balance, current, bridges) }));
  return {
    prepaid: uses.flatMap(({ balance, use }) => rowOf(balance, use, input, asOf)),
    draws: uses.flatMap(({ balance: { provider, account }, use }) =>
      Array.from(use.draws, ([day, amount]) => ({ provider, account, day, amount: formatUsd(amount) })),
    ),
  };
}

/**
 * The balance is played from its start by all that is known now, so the order of arrival changes nothing. What
 * the earlier reports did not book of that, being closed or absent, this month books as corrections. Movements
 * before the first report are its opening balance.
 */
function rowOf(balance: Balance, use: Use, { month, earlier = [] }: MonthInput, asOf: Day): Prepaid[] {
  const before = earlier.flatMap(({ draws }) => draws).filter((each) => isSame(each, balance));
  const draws = new Map([...before.map(({ day, amount }) => [day, usd(amount)] as const), ...use.draws]);
  const { months, left } = replay(balance.purchases, draws, lastDayOf(month), asOf);
  const booked = earlier.flatMap(({ prepaid }) => prepaid).filter((each) => isSame(each, balance));
  const dueIn = (some: Month): Written => written(months.get(some) ?? noMovements());
  const corrections = distinct([...months.keys(), ...booked.map((each) => each.month)])
    .filter((some) => (earlier[0]?.month ?? month) <= some && some < month)
    .flatMap((some) => {
      const missing = sum(
        [dueIn(some)],
        booked.filter((each) => each.month === some),
      );
      return isAny(missing) ? { month: some, ...written(missing) } : [];
    });
  const [movements, closing] = [sum([dueIn(month), ...corrections]), totalOf(left)];
  if (closing === 0n && !isAny(movements) && corrections.length === 0) return [];

  const days = asOf < firstDayOf(month) ? 1 : dayOfMonth(asOf);
  const daily = (sumOf(use.draws.values(), (amount) => amount) + use.accrued) / BigInt(days);
  take(left, use.accrued > 0n ? use.accrued : 0n);
  const { runsOut, lapses } = lifeOf(left, daily > 0n ? daily : 0n, asOf);
  return [
    {
      provider: balance.provider,
      account: balance.account,
      opening: formatUsd(closing - netOf(movements)),
      ...written(movements),
      closing: formatUsd(closing),
      corrections,
      runsOut,
      lapses: lapses && { day: lapses.day, amount: formatUsd(roundToCents(lapses.amount)) },
    },
  ];
}

export function prepaidNote(balance: Prepaid): string {
  const { provider, account, closing, expired } = balance;
  const left = closing === '0' ? 'no prepaid credits' : `${dollars(closing)} of prepaid credits`;
  return [
    `${accountName({ provider, account })} has ${left} left.`,
    usd(expired) > 0n && `${dollars(expired)} expired unused, which no team is charged for.`,
    ...prepaidOutlook(balance),
  ]
    .filter(Boolean)
    .join(' ');
}
