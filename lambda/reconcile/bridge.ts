import { sumOf, type Usd } from '../../pricing/money.ts';
import { monthOf } from '../model/calendar.ts';
import { flatMapOf } from '../model/collections.ts';
import type { LoggedLine } from '../model/logged-line.ts';
import type { Payers } from '../model/payers.ts';
import { withConfidence } from './confidence.ts';
import { type Charge, chargeFor, type Difference, type Scope } from './difference.ts';
import type { Logged } from './logs.ts';
import { inferencesOf, matchMonth } from './match/month.ts';
import { type PricedQuantity, tableCost } from './priced-quantity.ts';
import type { ProviderBill } from './provider-bill.ts';
import { explainRates } from './rates/rules.ts';
import { netOfStated, statedDiscounts } from './rates/stated-discounts.ts';
import { rateDifferences } from './rates/value.ts';
import { type RateDifference, type RateVariance, usagePayers } from './rates/variance.ts';
import { MONTH_EDGE, NO_TRACE } from './topics.ts';
import { explainVolumes } from './volume/index.ts';

/** One provider's month. `logged + Σ differences` is its bill, and `Σ charges` its bill and what is pending. */
export interface Bridge {
  bill: ProviderBill;
  logged: Logged[];
  variances: RateVariance[];
  differences: Difference[];
  charges: Charge[];
  /** Sentences on what was inferred from the logs, because no file states it. */
  inferences: string[];
  /** The accounts whose invoice was checked; undefined stands for all of them. */
  invoiced: (string | undefined)[];
}

export function buildBridge(lines: LoggedLine[], opened: ProviderBill): Bridge {
  const matched = matchMonth(lines, opened);
  const { bill, covered, uncovered, untraced, comparisons } = matched;
  const inMonth = ({ scope }: { scope: Scope }): boolean => monthOf(scope.day) === bill.month;
  const isLoggedInMonth = (item: Logged): boolean => item.inMonth;

  const volumes = explainVolumes(comparisons, bill);
  const costs = bill.costs.filter(({ line }) => line.kind !== 'credit' && line.kind !== 'tax');
  const variances = explainRates(volumes.usage, costs, { bill, logged: covered });
  const usage = volumes.usage.filter(inMonth);
  const own = variances.filter(inMonth);
  const rates = flatMapOf(own, rateDifferences).concat(
    flatMapOf(variances, (each) => acrossInvoices(each, inMonth(each), bill)),
  );
  const stated = statedDiscounts(bill, usage);
  const spend = [...usage.map(usageCharge), ...rates, ...stated];
  const differences: Difference[] = [
    ...uncovered.filter(isLoggedInMonth).map((item) => pendingCalls(item, undefined)),
    ...untraced.filter(isLoggedInMonth).map((item) => pendingCalls(item, NO_TRACE)),
    ...covered.filter((item) => item.inMonth !== inMonth(item)).map(acrossZones),
    ...withConfidence(volumes.differences.filter(inMonth), netOfStated(rates, stated, bill), matched),
  ];
  const pending = differences
    .filter(({ cause }) => cause === 'pending')
    .map((difference) => chargeFor({ ...difference, amount: -difference.amount }, 'pending'));
  return {
    bill,
    logged: [...covered, ...uncovered, ...untraced].filter(isLoggedInMonth),
    variances: own,
    differences,
    charges: [...spend, ...pending],
    inferences: inferencesOf(matched),
    invoiced: [],
  };
}

export function usageCharge(priced: PricedQuantity): Charge {
  const { model } = priced.sku;
  const kind = priced.unlogged ? 'unlogged' : 'direct';
  const scope = priced.scope.model === model ? priced.scope : { ...priced.scope, model };
  return {
    kind,
    scope,
    amount: tableCost(priced),
    payers: priced.payers,
    sku: priced.sku,
    meter: priced.meter,
  };
}

function pendingCalls(item: Logged, topic: string | undefined): Difference {
  const { line, scope, team, unknownLabels } = item;
  const { project = line.project, apiKey = line.apiKey, model } = scope;
  const account = topic && unknownLabels ? (line.account ?? scope.account) : (scope.account ?? line.account);
  const own = { day: line.day, account, project, apiKey, model };
  return { cause: 'pending', topic, scope: own, amount: -line.cost, payers: team, proven: true, line };
}

function edge(scope: Scope, amount: Usd, payers: Payers): RateDifference {
  return { kind: 'direct', cause: 'timing', topic: MONTH_EDGE, scope, amount, payers, proven: true };
}

/** Calls whose UTC day is in one month and whose Pacific day is in another. */
function acrossZones({ line, scope, team, inMonth }: Logged): Difference {
  return { ...edge(scope, inMonth ? -line.cost : line.cost, team), line };
}

/** Lines that are on the invoice of another month than that of their day. */
function acrossInvoices(variance: RateVariance, inMonth: boolean, { month }: ProviderBill): RateDifference[] {
  const crossing = variance.costs.filter((cost) => (cost.month === month) !== inMonth);
  if (crossing.length === 0) return [];
  const amount = sumOf(crossing, ({ line }) => line.amount);
  return [edge(variance.scope, inMonth ? -amount : amount, usagePayers(variance))];
}
