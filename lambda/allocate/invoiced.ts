import { abs, formatUsd, sumOf, type Usd, usd } from '../../pricing/money.ts';
import { coversProvider } from '../config/owners.ts';
import type { Bill } from '../model/bill.ts';
import { lastDayOf, monthOf } from '../model/calendar.ts';
import { compositeKey, groupBy, mayBeEqual } from '../model/collections.ts';
import { dollars } from '../model/format.ts';
import { monthOfLine } from '../model/terms.ts';
import { type Account, accountName, accountNamed } from '../reconcile/accounts.ts';
import type { Bridge } from '../reconcile/bridge.ts';
import { totalOf } from '../reconcile/difference.ts';
import type { Invoice } from '../reconcile/invoices.ts';
import type { MonthInput } from '../reconcile/types.ts';
import { isFor } from '../reconcile/verdict/expected.ts';
import { movementsIn, prepaidOf } from './prepaid/index.ts';
import type { Term } from './spread.ts';

/** Paid in one month for the use of others: a purchase of credits, or a line that spans months. */
interface Advance extends Account {
  amount: Usd;
}

export function advancesIn({ month, config }: MonthInput, bill: Bill, terms: Term[]): Advance[] {
  return [
    ...config.prepaid
      .filter(({ date }) => monthOf(date) === month)
      .map((purchase) => ({ ...accountNamed(purchase, bill), amount: usd(purchase.amount) })),
    ...terms.map(({ line }) => line).filter((line) => monthOfLine(line) === month),
  ];
}

/** An invoice for advances alone says nothing of the month's usage, so it is not held against the exports. */
export function usageInvoices(invoices: Invoice[], advances: Advance[]): Invoice[] {
  return invoices.filter((invoice) => {
    const own = advances.filter((advance) => isFor(invoice, advance));
    const amounts = own.length > 0 ? [totalOf(own), ...own.map(({ amount }) => amount)] : [];
    return !amounts.includes(usd(invoice.total));
  });
}

/**
 * Restates invoices as the month's spend. Their totals may hold the month's advances, never hold its share of a
 * spread line, and may leave out the usage that credits paid for. The reading nearest to the exports is taken.
 */
export function asSpend(
  invoices: Invoice[],
  bridges: Bridge[],
  advances: Advance[],
  terms: Term[],
  input: MonthInput,
  bill: Bill,
): { invoices: Invoice[]; notes: string[] } {
  const notes: string[] = [];
  const prepaid = invoices.length > 0 ? prepaidOf(bridges, input, lastDayOf(input.month)).prepaid : [];
  const prepaidUse = movementsIn(input.month, prepaid)
    .filter(({ month }) => month === input.month)
    .map((each) => ({ ...accountNamed(each, bill), amount: usd(each.used) }));
  const groups = groupBy(invoices, ({ provider, account }) => compositeKey(provider, account));
  const restated = [...groups.values()].flatMap((own) => {
    const [first, ...others] = own as [Invoice, ...Invoice[]];
    const sumFor = (some: Advance[]): Usd => totalOf(some.filter((each) => isFor(first, each)));
    const shares = sumFor(terms.map(({ line, share }) => ({ ...line, amount: share })));
    const [paidAhead, drawn] = [sumFor(advances), sumFor(prepaidUse)];
    if (first.unknown || (shares === 0n && paidAhead === 0n && drawn === 0n)) return own;

    const exported = bridges
      .filter((bridge) => coversProvider(first.provider, bridge.bill.provider))
      .flatMap(({ charges }) => charges)
      .filter(({ scope }) => mayBeEqual(first.account, scope.account));
    const stated = sumOf(own, ({ total }) => usd(total));
    const gap = totalOf(exported) - stated - shares;
    const readings = [0n, -paidAhead, drawn, drawn - paidAhead];
    const change =
      shares + readings.reduce((best, each) => (abs(gap - each) < abs(gap - best) ? each : best));
    if (change !== 0n)
      notes.push(
        `The invoice of ${dollars(stated)} from ${accountName(first)} stands for ${dollars(stated + change)} of this month's spend, as what is paid in advance counts when it is used.`,
      );
    return [{ ...first, total: formatUsd(usd(first.total) + change) }, ...others];
  });
  return { invoices: restated, notes };
}
