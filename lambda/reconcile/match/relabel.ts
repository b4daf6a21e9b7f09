import type { Meter } from '../../../pricing/meters.ts';
import { countOf, groupBy } from '../../model/collections.ts';
import { countWithUsage, type Logged } from '../logs.ts';
import type { Metered } from '../metering/quantity.ts';
import { type PricedQuantity, pairOff, sameMeter, sizeOf } from '../priced-quantity.ts';
import { agrees, type Sku } from '../skus.ts';
import type { MatchGroup } from './calls.ts';

export interface Reading extends Metered {
  billedAs: Sku | undefined;
}

type Counted = { meter: Meter; quantity: number };

const SEVERAL_CALLS = 3;

const inputOf = (items: Counted[]): number => countOf(items, (item) => sizeOf(item).input);
const outputOf = (items: Counted[]): number => countOf(items, (item) => sizeOf(item).output);

/**
 * Tokens that are short in one SKU and in excess in another were billed under the other. They are compared
 * under the logged SKU, with `billedAs` set, so the change of price shows as a rate variance.
 */
export function asLogged(readings: Reading[], totals: PricedQuantity[], group: MatchGroup): Reading[] {
  if (readings.length === 0 || totals.length === 0) return readings;
  const margin = group.theirs.map(({ meter, margin: quantity }) => ({ meter, quantity }));
  const outweighs = (these: Counted[], those: Counted[]): boolean =>
    [inputOf, outputOf].some((size) => size(these) > size(those) + size(margin));
  const short = [...groupBy(totals, ({ sku }) => sku)]
    .filter(([sku, own]) =>
      outweighs(
        own,
        readings.filter((each) => agrees(each.sku, sku)),
      ),
    )
    .flatMap(([, own]) => own.map((total) => ({ ...total })));

  const steps = (sku: Sku): number => Math.min(...short.map((each) => distance(sku, each.sku)));
  const nearestFirst = [...groupBy(readings, ({ sku }) => sku)].sort(([a], [b]) => steps(a) - steps(b));

  return nearestFirst.flatMap(([sku, surplus]) => {
    const missing = short
      .filter((each) => each.quantity > 0 && !agrees(sku, each.sku))
      .sort((a, b) => distance(sku, a.sku) - distance(sku, b.sku));
    const [nearest] = missing;
    // A call changes tier whole, so excess output alone is no sign of one.
    const isOutputOnly = inputOf(surplus) === 0 && inputOf(missing) > 0;
    const isOwn = !outweighs(
      surplus,
      totals.filter((total) => agrees(sku, total.sku)),
    );
    if (!nearest || isOwn || isOutputOnly || holdsLongCall(surplus, missing, group.ours)) return surplus;

    const moved: Reading[] = [];
    pairOff(surplus, missing, sameMeter, (reading, total, quantity) => {
      moved.push({ ...reading, quantity, sku: total.sku, billedAs: sku });
    });
    // What is beyond the missing tokens is more of the same traffic.
    return [...moved, ...surplus.map((rest) => ({ ...rest, sku: nearest.sku, billedAs: sku }))];
  });
}

/**
 * An export may give the tier and not the band. Where another tier has too few tokens for one long prompt, the
 * long calls stayed in their own. They are paired first, which leaves short calls to be the ones that moved.
 */
export function inPairingOrder(
  totals: PricedQuantity[],
  readings: Reading[],
  { ours }: MatchGroup,
): PricedQuantity[] {
  const long = ours.find(({ sku }) => sku.band === 'long');
  if (!long) return totals;
  const moved = inputOf(readings.filter(({ sku }) => !sku.band && !agrees(sku, long.sku)));
  if (moved === 0) return totals;
  const first = moved <= (long.line.card?.aboveTokens ?? 0) ? 'long' : 'short';
  return totals.toSorted((a, b) => Number(b.sku.band === first) - Number(a.sku.band === first));
}

function distance(billed: Sku, logged: Sku): number {
  const dimensions = ['model', 'serviceTier', 'region', 'band'] as const;
  return dimensions.filter((name) => !agrees({ ...logged, [name]: billed[name] }, logged)).length;
}

/**
 * True when the long band's excess is enough for a long prompt that the logs lack. False when several short
 * calls are all missing from the short band: then the whole workload was billed as long.
 */
function holdsLongCall(surplus: Reading[], missing: PricedQuantity[], logged: Logged[]): boolean {
  if (surplus[0]?.sku.band !== 'long') return false;
  const lines = logged.filter(({ sku }) => missing.some((each) => each.sku === sku));
  const areAllMissing = inputOf(missing) >= countOf(lines, ({ size }) => size.input);
  if (areAllMissing && countWithUsage(lines) >= SEVERAL_CALLS) return false;
  const extra = inputOf(surplus) - inputOf(missing);
  return lines.some(({ line }) => extra > Math.max(line.card?.throughTokens ?? extra, inputOf(missing)));
}
