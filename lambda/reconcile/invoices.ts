import { abs, CENT, sumOf, usd } from '../../pricing/money.ts';
import { PROVIDERS } from '../../pricing/provider-records.ts';
import { coversProvider } from '../config/owners.ts';
import type { Bill } from '../model/bill.ts';
import { lastDayOf } from '../model/calendar.ts';
import { distinct, groupBy, largestFirst } from '../model/collections.ts';
import { nearestName } from '../model/nearest.ts';
import { bySpend, type Payers } from '../model/payers.ts';
import { type Account, accountNamed, invoicerOf } from './accounts.ts';
import type { Bridge } from './bridge.ts';
import { type Charge, chargeFor, type Difference, type Scope, totalOf } from './difference.ts';
import { INVOICE } from './topics.ts';
import type { MonthInput } from './types.ts';

export interface Invoice extends Account {
  total: string;
  /** Set when it is for a provider or account that nothing else knows. It is then not booked. */
  unknown?: { field: 'provider' | 'account'; nearest: string | undefined };
}

/**
 * The month's invoices. One under a name that the files lack would either replace another account's bill or
 * be added to its own, so it is booked only if `accounts` or the logs show that the account exists.
 */
export function invoicesOf({ config, month, logged }: MonthInput, bill: Bill): Invoice[] {
  const own = config.invoices.filter((invoice) => invoice.month === month);
  if (own.length === 0) return [];
  const exported = [...bill.coverage, ...bill.costs];
  const declared = config.accounts.map((entry) => accountNamed(entry, bill));
  const providers = distinct([...exported, ...logged, ...declared].map(({ provider }) => provider));
  return own.map(({ total, ...entry }): Invoice => {
    const { provider, account } = accountNamed(entry, bill);
    const isNew = !providers.includes(provider) && !PROVIDERS.has(provider);
    const meant = isNew ? nearestName(provider, providers) : undefined;
    if (meant) return { provider, account, total, unknown: { field: 'provider', nearest: meant } };
    const namesIn = (some: Account[]): string[] =>
      distinct(some.flatMap((each) => (coversProvider(provider, each.provider) && each.account) || []));
    const named = namesIn(exported);
    // A log's `account` may be the app's own word for the only account that has exports.
    const others = namesIn(named.length > 1 ? [...declared, ...logged] : declared);
    if (account === undefined || named.length === 0 || [...named, ...others].includes(account))
      return { provider, account, total };
    const nearest = nearestName(account, named) ?? (named.length === 1 ? named[0] : undefined);
    return { provider, account, total, unknown: { field: 'account', nearest } };
  });
}

/** Who shares a scope's spend, where a `splits` rule says. */
export type SplitAt = (bill: Bridge['bill'], scope: Scope) => Payers | undefined;

/** Makes each invoiced account's bill its invoice. An invoice covers the whole month, so nothing stays pending. */
export function withInvoices(bridges: Bridge[], invoices: Invoice[], splitAt: SplitAt): Bridge[] {
  const byProvider = groupBy(
    invoices.filter(({ unknown }) => !unknown),
    ({ provider }) => provider,
  );
  const results = new Map(bridges.map((bridge) => [bridge.bill.provider, bridge]));
  for (const [named, own] of byProvider) {
    const covered = (): Bridge[] =>
      [...results.values()].filter(
        ({ bill: { provider } }) => (byProvider.has(provider) ? provider : invoicerOf(provider)) === named,
      );
    // Invoices are for the whole bill when one of them names no account, or no export does.
    const isWhole =
      own.some(({ account }) => account === undefined) ||
      covered().every(({ bill }) => bill.coverage.every(({ account }) => account === undefined));
    for (const [account, some] of groupBy(own, (invoice) => (isWhole ? undefined : invoice.account))) {
      for (const bridge of withInvoice(covered(), account, some, splitAt))
        results.set(bridge.bill.provider, bridge);
    }
  }
  return [...results.values()];
}

/** What the invoice adds to the exports goes to the provider with most of the spend, and to the teams of all. */
function withInvoice(
  bridges: Bridge[],
  account: string | undefined,
  invoices: Invoice[],
  splitAt: SplitAt,
): Bridge[] {
  const isOwn = ({ scope }: { scope: Scope }): boolean => account === undefined || scope.account === account;
  const invoiced = bridges.map(
    (bridge): Bridge => ({
      ...bridge,
      differences: bridge.differences.filter((each) => each.cause !== 'pending' || !isOwn(each)),
      charges: bridge.charges.map(
        (each): Charge => (isOwn(each) && each.kind === 'pending' ? { ...each, kind: 'direct' } : each),
      ),
      invoiced: [...bridge.invoiced, account],
    }),
  );
  const own = invoiced.flatMap(({ charges }) => charges.filter(isOwn));
  const amount = sumOf(invoices, ({ total }) => usd(total)) - totalOf(own);
  const [main, ...others] = largestFirst(invoiced, ({ charges }) => totalOf(charges.filter(isOwn)));
  if (!main || amount === 0n) return invoiced;
  const isRounding = abs(amount) <= CENT * BigInt(invoices.length);
  const anywhere = { project: undefined, apiKey: undefined, model: undefined };
  const scope = { day: lastDayOf(main.bill.month), account: account ?? own[0]?.scope.account, ...anywhere };
  const spend = own.filter(({ kind }) => kind !== 'credit' && kind !== 'tax');
  const rest: Difference = {
    cause: isRounding ? 'rounding' : 'unexplained',
    topic: isRounding ? undefined : INVOICE,
    scope,
    amount,
    payers: splitAt(main.bill, scope) ?? bySpend(spend, main.bill.teamOf(scope)),
    proven: isRounding,
  };
  const charges = [...main.charges, chargeFor(rest, 'shared')];
  return [{ ...main, differences: [...main.differences, rest], charges }, ...others];
}
