import { type Meter, usedMeters } from '../../../pricing/meters.ts';
import { flatMapOf, getOrAdd, groupBy, pairKey, setOf } from '../../model/collections.ts';
import { contractOf, groupByDay } from '../difference.ts';
import { type Logged, tokensOf } from '../logs.ts';
import { isTool, quantityOf } from '../priced-quantity.ts';
import type { Cost, Entry, ProviderBill, Usage } from '../provider-bill.ts';
import type { Metered } from './quantity.ts';
import { restated } from './restate.ts';

export interface Metering {
  metered: Metered[];
  /** Charges for calls that no export counts. */
  uncounted: Cost[];
}

/** What the provider counted: from its usage export, else from the quantities on its bill. */
export function meteringOf(logged: Logged[], bill: ProviderBill): Metering {
  const loggedByDay = groupByDay(logged);
  const dayOf = ({ scope }: Entry<unknown>): string => pairKey(scope.day, contractOf(scope) ?? '');
  const usageByDay = groupBy(bill.usage, dayOf);
  const charges = bill.costs.filter(({ line }) => line.kind === 'usage' || line.kind === 'unclassified');
  const costsByDay = groupBy(charges, dayOf);
  const days = [...new Set([...usageByDay.keys(), ...costsByDay.keys()])].map((key) => {
    const usage = usageByDay.get(key) ?? [];
    return meterDay(usage, costsByDay.get(key) ?? [], loggedByDay.get(usage[0]?.scope.day ?? '') ?? [], bill);
  });
  return {
    metered: flatMapOf(days, (day) => day.metered),
    uncounted: flatMapOf(days, (day) => day.uncounted),
  };
}

function isCounted({ line }: Cost): boolean {
  return line.meter !== undefined && line.quantity !== undefined && !isTool(line.meter);
}

function meterDay(allUsage: Usage[], costs: Cost[], logged: Logged[], bill: ProviderBill): Metering {
  const own = flatMapOf(allUsage, fromUsage);
  const metered = isCoarser(own, costs) || isStale(own, costs, logged, bill) ? [] : own;
  const longCalls = logged.filter(({ sku }) => sku.band === 'long');
  const models = setOf(
    metered.filter(({ meter }) => !isTool(meter)),
    ({ scope }) => scope.model,
  );
  const hasUsage = ({ scope: { day, account, project, model } }: Cost): boolean =>
    (model === undefined ? models.size > 0 : models.has(model) || models.has(undefined)) &&
    bill.usageCoverage({ day, account, project }) !== 'none';
  const sides = groupBy(costs, hasUsage);
  const [withUsage = [], withoutUsage = []] = [sides.get(true), sides.get(false)];
  // Where the usage export would have shown the calls, a charge without usage is a fault of the bill's.
  const wouldShow = ({ scope }: Cost): boolean => metered === own && bill.usageCoverage(scope) !== 'none';
  return {
    metered: [
      ...restated(metered, fromCosts(withUsage.filter(isCounted)), longCalls, bill.tables),
      ...fromCosts(withoutUsage.filter(isCounted)),
    ],
    uncounted: withoutUsage.filter((cost) => !isCounted(cost) && !wouldShow(cost)),
  };
}

/** Usage gives way to an itemized cost export that names models where it does not, or more owners. */
function isCoarser(usage: Metered[], costs: Cost[]): boolean {
  const itemized = costs.filter(({ scope, line }) => scope.model !== undefined && line.meter !== undefined);
  if (itemized.length === 0 || usage.length === 0) return false;
  if (usage.every(({ scope }) => scope.model === undefined)) return true;
  const hasPlaces = usage.some(({ scope }) => scope.project !== undefined || scope.apiKey !== undefined);
  return !hasPlaces && itemized.some(({ owner }) => owner !== usage[0]?.owner);
}

/** Usage gives way on its last day if it was cut short, and the cost export was taken later. */
function isStale(usage: Metered[], costs: Cost[], logged: Logged[], bill: ProviderBill): boolean {
  const scope = usage[0]?.scope;
  if (!scope || bill.usageCoverage(scope) !== 'partial') return false;
  const models = new Set(usage.map((item) => item.scope.model));
  const billed = fromCosts(costs.filter((cost) => isCounted(cost) && models.has(cost.scope.model)));
  if (billed.length > 0) return quantityOf(billed) > quantityOf(usage);
  const own = logged.filter((item) => (item.scope.account ?? scope.account) === scope.account);
  const loggedTokens = tokensOf(own);
  return bill.costCoverage(scope) === 'whole' && loggedTokens > quantityOf(usage);
}

function fromUsage({ line, scope, sku, owner }: Usage): Metered[] {
  const used = usedMeters(line.quantities).filter((meter) => line.quantities[meter] > 0);
  const meters: Meter[] = used.length === 0 && line.requests ? ['input'] : used;
  return meters.map((meter, index) => ({
    scope,
    sku,
    owner,
    meter,
    quantity: Math.round(line.quantities[meter]),
    requests: line.requests && (index === 0 ? line.requests : 0),
    basis: 'metered',
    margin: 0,
    callId: line.callId,
  }));
}

/** Hourly rows are summed, and so are corrections, which negate earlier rows. */
function fromCosts(costs: Cost[]): Metered[] {
  const byCaller = new Map<string | undefined, Metered[]>();
  const all: Metered[] = [];
  for (const { line, scope, sku, owner } of costs) {
    const { meter = 'input', quantity = 0, callId } = line;
    const near = getOrAdd(byCaller, callId ?? scope.apiKey ?? scope.project, (): Metered[] => []);
    let sum = near.find(
      (each) =>
        each.meter === meter &&
        each.sku === sku &&
        each.owner === owner &&
        each.callId === callId &&
        each.scope.project === scope.project &&
        each.scope.apiKey === scope.apiKey,
    );
    if (!sum) {
      sum = {
        scope,
        sku,
        owner,
        meter,
        quantity: 0,
        requests: undefined,
        basis: 'metered',
        margin: 0,
        callId,
      };
      near.push(sum);
      all.push(sum);
    }
    sum.quantity += Math.round(quantity);
  }
  return all.filter(({ quantity }) => quantity > 0);
}
