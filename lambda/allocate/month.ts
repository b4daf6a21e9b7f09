import { formatCents, formatUsd, sumOf, usd } from '../../pricing/money.ts';
import type { Carried } from '../ledger/carried.ts';
import type { Tables } from '../model/allocation.ts';
import type { Bill } from '../model/bill.ts';
import { byAmount, groupBy, sortedBy } from '../model/collections.ts';
import type { Reconciliation } from '../model/reconciliation.ts';
import type { Bridge } from '../reconcile/bridge.ts';
import { totalOf } from '../reconcile/difference.ts';
import { findingsOf } from '../reconcile/findings/index.ts';
import { type Invoice, invoicesOf, type SplitAt, withInvoices } from '../reconcile/invoices.ts';
import { pricesUsed } from '../reconcile/price-age.ts';
import { providerBill } from '../reconcile/provider-bill.ts';
import { providerTotals } from '../reconcile/totals.ts';
import type { MonthInput } from '../reconcile/types.ts';
import { unmatchedOf } from '../reconcile/unmatched.ts';
import { lastDayWithData } from '../reconcile/verdict/incomplete.ts';
import { verdictOf } from '../reconcile/verdict/index.ts';
import { capacityNote, capacityOf } from './capacity.ts';
import { dailyRows, postingsOf } from './daily.ts';
import { dimensionsOf } from './dimensions/index.ts';
import { bridgeWithFees } from './fees.ts';
import { checkIdentities } from './identities.ts';
import { advancesIn, asSpend, usageInvoices } from './invoiced.ts';
import { journalOf } from './journal.ts';
import { inputsOf, namesOf, unclassifiedOf, unpricedOf } from './listings.ts';
import { providersOf, withBill } from './month-bill.ts';
import { organizationOf, rollUp } from './organization.ts';
import { withPayers } from './payers/index.ts';
import { inferredOwnersOf } from './payers/inferred.ts';
import { splitterOf } from './payers/splits.ts';
import { unownedOf } from './payers/unowned.ts';
import { prepaidNote, prepaidOf } from './prepaid/index.ts';
import { settlementsOf } from './settlements.ts';
import type { Term } from './spread.ts';
import { teamReports } from './statements.ts';

export interface AllocatedMonth {
  reconciliation: Reconciliation;
  bridges: Bridge[];
  tables: Tables;
  /** What later months need of it, beside its report. */
  carried: Pick<Carried, 'draws' | 'archived'>;
}

/** Bridges a month's logs to its bills, names the cause of each difference, and says who pays. */
export function reconcileMonth(given: MonthInput): AllocatedMonth {
  const { input, bill, spread } = withBill(given);
  const { month, config, prices } = input;
  const { bridges, invoices, capacity, splitAt, notes } = bridgesOf(input, bill, spread.terms);
  const providers = bridges.map(providerTotals);
  const found = bridges.flatMap((bridge, index) =>
    findingsOf(bridge, usd(providers[index]?.billed ?? 0), config),
  );
  const findings = byAmount(sortedBy(found, ({ finding }) => finding.id).map(({ finding }) => finding));
  const lists = {
    unpriced: unpricedOf(bridges),
    unowned: unownedOf(bridges),
    unmatched: unmatchedOf(bridges, invoices, input),
    unclassified: unclassifiedOf(bridges),
    prices: pricesUsed(bridges, prices),
  };
  const organization = organizationOf(given.config.teams, month);
  const { postings, notes: unshared } = postingsOf(bridges, input);
  const teams = teamReports(bridges, postings, organization, input);
  const { prepaid, draws } = prepaidOf(bridges, input, lastDayWithData({ bill, invoices }, input));
  const verdict = verdictOf({ bill, bridges, invoices, found, ...lists }, input);
  verdict.notes.push(
    ...[spread.notes, capacity.map(capacityNote), prepaid.map(prepaidNote), notes, unshared].flat(),
  );
  const total = (name: 'logged' | 'pending' | 'metered' | 'billed' | 'estimated'): string =>
    formatUsd(sumOf(providers, (provider) => usd(provider[name])));
  const dimensions = dimensionsOf(bridges, input, splitAt);
  const reconciliation = {
    month,
    verdict,
    totals: {
      logged: total('logged'),
      pending: total('pending'),
      metered: total('metered'),
      billed: total('billed'),
      estimated: total('estimated'),
      gross: formatUsd(sumOf(findings, ({ gross }) => usd(gross))),
      adjustments: formatCents(totalOf(input.adjustments)),
    },
    providers,
    teams,
    dimensions: dimensions.reports,
    capacity,
    prepaid,
    settlements: settlementsOf(providers),
    ...rollUp(teams, organization, month),
    findings,
    ...lists,
    inferredOwners: inferredOwnersOf(bridges),
    names: namesOf(bridges, findings, lists.unowned, input),
    inputs: inputsOf(input, bill),
  };
  const tables = {
    daily: dailyRows(postings, organization),
    journal: journalOf(reconciliation, input),
    dimensions: dimensions.tables,
  };
  checkIdentities(reconciliation, tables);
  return { reconciliation, bridges, tables, carried: { draws, archived: spread.archived } };
}

interface Bridged extends Required<Pick<Reconciliation, 'capacity'>> {
  bridges: Bridge[];
  invoices: Invoice[];
  splitAt: SplitAt;
  notes: string[];
}

/** Each provider's bridge, with its payers settled and its bill held to its invoices. */
function bridgesOf(input: MonthInput, bill: Bill, terms: Term[]): Bridged {
  const logged = groupBy(input.logged, ({ provider }) => provider);
  const advances = advancesIn(input, bill, terms);
  const stated = usageInvoices(invoicesOf(input, bill), advances);
  const providers = providersOf(input, bill, stated).map((provider) => {
    const { bridge, pools } = bridgeWithFees(logged.get(provider) ?? [], providerBill(provider, input, bill));
    const splitter = splitterOf(bridge, input.config);
    return { bridge: withPayers(bridge, splitter), pools, splitter };
  });
  const exported = providers.map(({ bridge }) => bridge);
  const splitters = new Map(providers.map(({ bridge, splitter }) => [bridge.bill, splitter]));
  const { invoices, notes } = asSpend(stated, exported, advances, terms, input, bill);
  const splitAt: SplitAt = (own, scope) => splitters.get(own)?.partsAt(scope)[0]?.payers;
  return {
    bridges: withInvoices(exported, invoices, splitAt),
    invoices,
    splitAt,
    capacity: providers.flatMap(({ pools }) => pools.map((pool) => capacityOf(pool, input.loggedDays))),
    notes: [...notes, ...providers.flatMap(({ splitter }) => [...splitter.notes])],
  };
}
