import { groupBy } from '../../model/collections.ts';
import type { Logged } from '../logs.ts';
import { loggedQuantities } from '../match/compare.ts';
import { isTool, quantityOf } from '../priced-quantity.ts';
import type { Cost, ProviderBill } from '../provider-bill.ts';
import { findRates } from '../rates/rules.ts';
import { asFloat, type RateVariance, tiesOut, times } from '../rates/variance.ts';
import type { Metering } from './metered.ts';
import type { Metered } from './quantity.ts';

/**
 * Anthropic's cost export names a model and a meter but no quantity. Without its usage export, the rates in
 * force are learnt from the lines that agree with the logs, and each line's tokens are its amount over its
 * rate.
 */
export function withImpliedQuantities(metering: Metering, logged: Logged[], bill: ProviderBill): Metering {
  const keyOf = ({ scope }: Cost | Logged): string => `${scope.day} ${scope.model}`;
  const itemized = metering.uncounted.filter(({ scope }) => scope.model !== undefined);
  if (itemized.length === 0) return metering;
  const loggedByKey = groupBy(logged, keyOf);
  const groups = [...groupBy(itemized, keyOf)]
    .map(([key, costs]) => ({ costs, logged: loggedByKey.get(key) ?? [] }))
    .filter((group) => group.costs.every((cost) => canImply(cost, group.logged, bill)));
  const costs = groups.flatMap((group) => group.costs);
  const usage = groups.flatMap((group) => group.logged.flatMap((item) => loggedQuantities([item])));

  const variances = findRates(usage, costs, { bill, logged });
  const metered = variances.flatMap((each) => each.costs.map((cost) => impliedBy(cost, each, bill)));
  const implied = new Set(costs);
  return {
    metered: [...metering.metered, ...metered],
    uncounted: metering.uncounted.filter((cost) => !implied.has(cost)),
  };
}

function rateOf({ line, sku, scope }: Cost, { tables }: ProviderBill): number {
  return Number(line.meter && tables.rate(sku, line.meter, scope));
}

/** A line that names no tier or band has a known rate only if all its logged calls are standard and short. */
function canImply(cost: Cost, logged: Logged[], bill: ProviderBill): boolean {
  const { serviceTier, band } = cost.sku;
  return (
    cost.line.amount >= 0n &&
    !isTool(cost.line.meter) &&
    rateOf(cost, bill) > 0 &&
    (serviceTier !== undefined || logged.every(({ sku }) => sku.serviceTier === 'standard')) &&
    (band !== undefined || logged.every(({ sku }) => sku.band === 'short'))
  );
}

function impliedBy(cost: Cost, variance: RateVariance, bill: ProviderBill): Metered {
  const { line, scope, sku, owner } = cost;
  const rate = rateOf(cost, bill) * asFloat(times(variance.priceChange, variance.discount));
  const agrees = variance.costs.length === 1 && variance.usage.length > 0 && tiesOut(variance);
  const quantity = agrees ? quantityOf(variance.usage) : Math.round(Number(line.amount) / rate);
  const margin = Number(line.precision) / rate + 0.5;
  const { meter = 'input', callId } = line;
  return { scope, sku, owner, meter, quantity, basis: 'implied', requests: undefined, margin, callId };
}
