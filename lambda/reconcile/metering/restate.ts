import { METERS } from '../../../pricing/meters.ts';
import { countOf, flatMapOf, groupBy, pairKey } from '../../model/collections.ts';
import type { Logged } from '../logs.ts';
import { baseMeter, pairOff, quantityOf, sameMeter } from '../priced-quantity.ts';
import { agrees, type RateCards } from '../skus.ts';
import type { Metered } from './quantity.ts';

/**
 * Gives a day's usage the tier, region and band in which the cost export counts it. OpenAI's usage has no
 * context band, and its tier is there only when the export was grouped by it.
 */
export function restated(
  usage: Metered[],
  billed: Metered[],
  longCalls: Logged[],
  tables: RateCards,
): Metered[] {
  if (billed.length === 0 || usage.some(({ callId }) => callId !== undefined)) return usage;
  const [byProject, byKey] = (['project', 'apiKey'] as const).map((label) =>
    [usage, billed].every((side) => side.some(({ scope }) => scope[label] !== undefined)),
  );
  const keyOf = ({ scope, meter }: Metered): string =>
    `${pairKey(baseMeter(meter), scope.model)} ${byProject && scope.project} ${byKey && scope.apiKey}`;
  const billedByKey = groupBy(billed, keyOf);
  const longByCaller = groupBy(longCalls, ({ scope, team }) => `${scope.model} ${scope.apiKey ?? team}`);
  return flatMapOf(groupBy(usage, keyOf), ([key, own]) => {
    const charged = billedByKey.get(key) ?? [];
    const long = own.length > 1 ? quantityOf(charged.filter(({ sku }) => sku.band === 'long')) : 0;
    const ordered = long > 0 ? likeliestLongFirst(own, long, longByCaller) : own;
    return restate(ordered, charged, tables);
  });
}

/**
 * The cost export does not say which key sent the long prompts. Keys that logged some come first, then one
 * whose count is exactly the rest, then the busiest.
 */
function likeliestLongFirst(
  usage: Metered[],
  billedLong: number,
  longByCaller: Map<string, Logged[]>,
): Metered[] {
  const likely: Metered[] = [];
  const meters = METERS.filter((meter) => usage[0] && sameMeter({ meter }, usage[0]));
  const callerOf = ({ scope: { model, apiKey }, owner }: Metered): string =>
    `${model} ${longByCaller.has(`${model} ${apiKey}`) ? apiKey : owner}`;
  for (const [caller, own] of groupBy(usage, callerOf)) {
    const logged = (longByCaller.get(caller) ?? []).map(({ sku, line }) => ({
      sku,
      quantity: countOf(meters, (meter) => line.quantities[meter]),
    }));
    const take = (metered: Metered, _: unknown, quantity: number): void => {
      likely.push({ ...metered, quantity });
      metered.requests &&= 0;
    };
    pairOff(own, logged, (metered, long) => agrees(metered.sku, long.sku), take);
    pairOff(own, logged, () => true, take);
  }
  const rest = billedLong - quantityOf(likely);
  const isExact = ({ quantity }: Metered): number => Number(quantity === rest);
  return [...likely, ...usage.toSorted((a, b) => isExact(b) - isExact(a) || b.quantity - a.quantity)];
}

function restate(usage: Metered[], billed: Metered[], tables: RateCards): Metered[] {
  const countsAgree = quantityOf(usage) === quantityOf(billed);
  const parts: Metered[] = [];
  function take(from: Metered, to: Metered, quantity: number): void {
    parts.push({ ...to, quantity, sku: tables.completed(from.sku, to.sku) });
    to.requests &&= 0;
  }
  const fits = (from: Metered, to: Metered): boolean => agrees(to.sku, tables.completed(from.sku, to.sku));

  const isLong = ({ sku }: Metered): number => Number(sku.band === 'long');
  const longFirst = billed.some(isLong) ? billed.toSorted((a, b) => isLong(b) - isLong(a)) : billed;
  pairOff(longFirst, usage, fits, take);
  if (countsAgree) pairOff(longFirst, usage, () => true, take);
  return parts.concat(usage.filter(({ quantity, requests }) => quantity > 0 || requests));
}
