import { coversProvider } from '../../config/owners.ts';
import type { Bill } from '../../model/bill.ts';
import { addMonths, type Day, daysOf, firstDayOf, lastDayOf, monthOf, NO_END } from '../../model/calendar.ts';
import { compositeKey, distinct, getOrAdd, mayBeEqual, pairKey, sortedBy } from '../../model/collections.ts';
import { type Account, accountNamed } from '../accounts.ts';
import type { MonthInput } from '../types.ts';

/** An account that needs an export for some of the month's days, of which there is at least one. */
export interface Expected extends Account {
  days: Day[];
  why: 'listed' | 'billed before' | 'billed now';
}

/** An account without a name may be any of its provider's. */
export function mayBeSame(one: Account, other: Account): boolean {
  return one.provider === other.provider && mayBeEqual(one.account, other.account);
}

/** Whether an entry of `tieout.yaml` is for an account. */
export function isFor(entry: Account, own: Account): boolean {
  return coversProvider(entry.provider, own.provider) && mayBeSame({ ...entry, provider: own.provider }, own);
}

/** Each account's days with usage, in the month and the one before. An invoice stands in where no export does. */
function spendDays({ config, month }: MonthInput, bill: Bill): (Account & { days: Day[] })[] {
  const before = addMonths(month, -1);
  const [first, last] = [firstDayOf(before), lastDayOf(month)];
  const invoiced = config.invoices
    .filter((invoice) => invoice.month === before)
    .map((invoice) => ({ ...accountNamed(invoice, bill), day: first }))
    .filter(({ provider }) => !bill.coverage.some((each) => coversProvider(provider, each.provider)));
  const days = new Map<string, Account & { days: Set<Day> }>();
  let latest: (Account & { day: Day }) | undefined;
  function note(spend: Account & { day: Day }): void {
    const { provider, account, day } = spend;
    if (day === latest?.day && provider === latest.provider && account === latest.account) return;
    latest = spend;
    if (first <= day && day <= last)
      getOrAdd(days, pairKey(provider, account), () => ({ provider, account, days: new Set() })).days.add(
        day,
      );
  }
  bill.usage.forEach(note);
  for (const line of bill.costs)
    if (line.amount > 0n && (line.kind === 'usage' || line.kind === 'unclassified')) note(line);
  invoiced.forEach(note);
  return Array.from(days.values(), (own) => ({ ...own, days: distinct(own.days) }));
}

/**
 * The accounts under `accounts`, on their days; those that billed last month, all month; and new ones from
 * their first charge. An entry gives the days of the accounts that it is for, so its `to` ends them.
 * Where no export reaches back to the 1st, nothing shows that an account is new: the downloads may begin late.
 */
export function expectedAccounts(input: MonthInput, bill: Bill): Expected[] {
  const days = daysOf(input.month);
  const entries = input.config.accounts.map(({ from = '', to = NO_END, ...entry }) => ({
    ...accountNamed(entry, bill),
    to,
    days: days.filter((day) => from <= day && day <= to),
  }));
  const beginsLate = bill.coverage.every(({ firstDay }) => firstDay > firstDayOf(input.month));
  const billed = spendDays(input, bill).flatMap((own): Expected[] => {
    const [onset = '', latest = ''] = [own.days[0], own.days.at(-1)];
    // A named account that ended before this one's last charge is another, though this one has no name.
    const terms = entries.filter(
      (entry) => mayBeSame(entry, own) && (own.account !== undefined || !entry.account || entry.to >= latest),
    );
    if (terms.some(({ account }) => account !== undefined || own.account === undefined)) return [];
    const isDue = (day: Day): boolean =>
      (beginsLate || day >= onset) && (!terms[0] || terms.some((each) => each.days.includes(day)));
    const why = monthOf(onset) === input.month ? 'billed now' : 'billed before';
    return [{ ...own, days: days.filter(isDue), why }];
  });
  const listed = entries.map((entry): Expected => ({ ...entry, why: 'listed' }));
  const due = [...listed, ...billed].filter((each) => each.days.length > 0);
  return sortedBy(due, ({ provider, account }) => compositeKey(provider, account));
}
