import { CENT, roundToCents, sumOf, type Usd } from '../../../pricing/money.ts';
import { providerId } from '../../../pricing/providers.ts';
import type { Purchase } from '../../config/books.ts';
import { coversProvider } from '../../config/owners.ts';
import type { Day } from '../../model/calendar.ts';
import { compositeKey, sortedGroups } from '../../model/collections.ts';
import { apportion } from '../../model/payers.ts';
import type { Bridge } from '../../reconcile/bridge.ts';
import { type Charge, totalOf } from '../../reconcile/difference.ts';
import { withinMonth } from '../../reconcile/periods.ts';
import { estimatedVariances } from '../../reconcile/totals.ts';

/** The purchases for one account, or for all of a provider's accounts that have none of their own. */
export interface Balance {
  provider: string;
  account: string | undefined;
  purchases: Purchase[];
}

export function balancesOf(purchases: Purchase[]): Balance[] {
  const groups = sortedGroups(purchases, ({ provider, account }) =>
    compositeKey(providerId(provider), account),
  );
  return groups.map(([, own]) => {
    const [{ provider, account }] = own;
    return { provider: providerId(provider), account, purchases: own };
  });
}

export interface Use {
  /** What each day's billed usage takes from the balance if it can, in whole cents. */
  draws: Map<Day, Usd>;
  /** Usage that is pending or estimated, and will take from it once it is billed. */
  accrued: Usd;
}

/** Credits pay for usage, net of what the provider took off it. Tax, seats and commitments are invoiced. */
export function useOf(balance: Balance, all: Balance[], bridges: Bridge[]): Use {
  const billed: { day: Day; amount: Usd }[] = [];
  let accrued = 0n;
  for (const bridge of bridges) {
    const { bill, charges } = bridge;
    const open = all.filter(({ provider }) => coversProvider(provider, bill.provider));
    if (!open.includes(balance)) continue;
    const dayInMonth = withinMonth(bill.month);
    const isOwn = ({ scope: { account } }: Pick<Charge, 'scope'>): boolean =>
      balance ===
      (open.find((each) => bill.accountOf(each.account) === account) ??
        open.find((each) => each.account === undefined || (account === undefined && open.length === 1)));
    for (const { kind, isFixed, scope, amount } of charges.filter(isOwn)) {
      // What an invoice adds to the exports is asked for on that invoice.
      const isInvoiced = kind === 'tax' || isFixed || (kind === 'shared' && amount > 0n);
      if (kind === 'pending') accrued += amount;
      else if (!isInvoiced) billed.push({ day: dayInMonth(scope.day), amount });
    }
    for (const { scope, billed: amount } of estimatedVariances(bridge).filter(isOwn)) {
      accrued += amount;
      billed.push({ day: dayInMonth(scope.day), amount: -amount });
    }
  }
  const days = sortedGroups(billed, ({ day }) => day)
    .map(([day, own]) => ({ day, amount: totalOf(own) }))
    .filter(({ amount }) => amount > 0n);
  // A credit note lowers all the month's days alike.
  const cents = roundToCents(sumOf(billed, ({ amount }) => amount)) / CENT;
  const parts = cents > 0n ? apportion(cents, days, ({ amount }) => amount) : [];
  return { draws: new Map(parts.map(([{ day }, part]) => [day, part * CENT])), accrued };
}
