import { assembleBill } from '../bill/assemble.ts';
import { withDeployedModels } from '../bill/deployments.ts';
import { coversProvider } from '../config/owners.ts';
import type { Config } from '../config/schema.ts';
import { withNamedSkus } from '../config/skus.ts';
import { teamsIn } from '../config/teams.ts';
import type { Bill } from '../model/bill.ts';
import { firstDayOf, lastDayOf, type Month, monthOf } from '../model/calendar.ts';
import { compositeKey, distinct, groupBy } from '../model/collections.ts';
import type { ExportFile, LineScope } from '../model/provider-export.ts';
import { linesOf, providersOn } from '../reconcile/bill-lines.ts';
import { withInferredBillers } from '../reconcile/billers.ts';
import type { Invoice } from '../reconcile/invoices.ts';
import { withOwnKeysAtHosts } from '../reconcile/own-keys.ts';
import type { MonthInput } from '../reconcile/types.ts';
import { asCapacityIfNamed } from './capacity.ts';
import { withOwnedLabels } from './payers/stated-owners.ts';
import { withoutPurchases } from './prepaid/purchases.ts';
import { type Spread, spreadByDay } from './spread.ts';

/** The bill that some files state, before anything is spread. */
export function statedBill(files: ExportFile[], month: Month, config: Config): Bill {
  const bill = assembleBill(files, month, config.exchange_rates);
  return { ...bill, costs: withNamedSkus(bill.costs, config.skus).map(asCapacityIfNamed) };
}

/** The month's bill, and the input with what the bill adds to it. */
export function withBill(given: MonthInput): { input: MonthInput; bill: Bill; spread: Spread } {
  const { month, prices } = given;
  const exportFiles = withoutPurchases(given.exportFiles, given.config.prepaid);
  const stated = statedBill(exportFiles, month, given.config);
  const { costs, owners } = withOwnedLabels(stated, given.config.owners);
  const spread = spreadByDay(costs, given);
  const { logged, bill } = withOwnKeysAtHosts(given, { ...stated, costs: spread.costs });
  const config = {
    ...given.config,
    owners,
    names: [...soleNames(bill), ...given.config.names],
    teams: teamsIn(month, given.config.teams),
  };
  const input = { ...given, config, exportFiles, logged: withDeployedModels(logged, costs, prices) };
  return { input: { ...input, logged: withInferredBillers(input, bill) }, bill, spread };
}

/** A name that several ids have stands for none of them. */
function soleNames({ names }: Bill): Bill['names'] {
  const byName = groupBy(names, ({ provider, name }) => compositeKey(provider, name));
  return [...byName.values()].flatMap((own) => (own.every(({ id }) => id === own[0]?.id) ? own : []));
}

/** Those with a call, a line, an export or an invoice in the month. */
export function providersOf({ month, logged }: MonthInput, bill: Bill, invoices: Invoice[]): string[] {
  const [first, last] = [firstDayOf(month), lastDayOf(month)];
  const providers = new Set<string>();
  for (const { provider, day } of logged) if (monthOf(day) === month) providers.add(provider);
  for (const provider of providersOn(bill)) {
    const isInMonth = ({ day }: LineScope): boolean => monthOf(day) === month;
    const hasCosts = linesOf(provider, bill.costs).some(
      (line) => isInMonth(line) || line.invoiceMonth === month,
    );
    if (hasCosts || linesOf(provider, bill.usage).some(isInMonth)) providers.add(provider);
  }
  for (const { provider, firstDay, lastDay } of bill.coverage) {
    if (firstDay <= last && lastDay >= first) providers.add(provider);
  }
  for (const { provider, unknown } of invoices) {
    const covers = (other: string): boolean =>
      coversProvider(provider, other) && !invoices.some((invoice) => invoice.provider === other);
    if (!unknown && ![...providers].some(covers)) providers.add(provider);
  }
  return distinct(providers);
}
