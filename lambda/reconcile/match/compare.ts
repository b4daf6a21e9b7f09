import { METERS, type Meter, usedMeters } from '../../../pricing/meters.ts';
import { providerOf } from '../../../pricing/provider-records.ts';
import { UNALLOCATED } from '../../config/owners.ts';
import { getOrAdd } from '../../model/collections.ts';
import { type Share, sharedBy } from '../../model/payers.ts';
import type { Logged } from '../logs.ts';
import { baseMeter, type PricedQuantity, pairOff } from '../priced-quantity.ts';
import type { ProviderBill } from '../provider-bill.ts';
import { agrees, type RateCards, type Sku } from '../skus.ts';
import type { MatchGroup } from './calls.ts';
import { asLogged, inPairingOrder, type Reading } from './relabel.ts';

interface Moved {
  priced: PricedQuantity;
  from: PricedQuantity;
}

/** A match group, split into the quantities that both sides have and those that only one has. */
export interface Comparison {
  group: MatchGroup;
  shared: PricedQuantity[];
  /** Those of `shared` that were logged on another day, or under a meter with another rate. */
  slipped: Moved[];
  repriced: Moved[];
  /** Metered and not logged. */
  excess: PricedQuantity[];
  /** Logged and not metered. */
  shortfall: PricedQuantity[];
}

/** Most groups agree, and share this list. Nothing is ever added to it. */
const NONE: never[] = [];

/** The meter under which a quantity is compared: its class, except for a cache lifetime that the bill shows. */
export function comparedAs(meter: Meter, bill: ProviderBill): Meter {
  if (!meter.startsWith('cache_')) return baseMeter(meter);
  if (bill.meters.has(meter)) return meter.startsWith('cache_write') ? meter : baseMeter(meter);
  return providerOf(bill.provider).exportsFoldCache ? 'input' : baseMeter(meter);
}

export function compare(group: MatchGroup, bill: ProviderBill): Comparison {
  const readings = readingsOf(group);
  const totals = inPairingOrder(loggedQuantities(group.ours), readings, group);
  const comparison: Comparison = {
    group,
    shared: [],
    slipped: NONE,
    repriced: NONE,
    excess: NONE,
    shortfall: NONE,
  };
  type Fits = (reading: Reading, total: PricedQuantity) => boolean;
  const same: Fits = (reading, total) => reading.meter === total.meter && agrees(reading.sku, total.sku);
  const samePrice: Fits = (reading, total) =>
    comparedAs(reading.meter, bill) === comparedAs(total.meter, bill) &&
    (agrees(reading.sku, total.sku) || costsTheSame(reading, total, bill.tables));

  function share(reading: Reading, total: PricedQuantity, quantity: number): void {
    const sku = bill.tables.completed(reading.sku, total.sku);
    // The more specific meter wins, such as audio input over input.
    const isFiner = reading.meter !== total.meter && reading.meter !== baseMeter(reading.meter);
    const meter = isFiner ? reading.meter : total.meter;
    const rate =
      isFiner && total.rate !== undefined ? bill.tables.rate(sku, meter, reading.scope) : total.rate;
    const payers = total.payers === UNALLOCATED ? reading.owner : total.payers;
    const priced = pricedQuantity(reading, { sku, meter, quantity, rate, payers, unlogged: false });
    comparison.shared.push(priced);
    if (reading.scope.day !== total.scope.day)
      comparison.slipped = [...comparison.slipped, { priced, from: total }];
    if (rate !== total.rate) comparison.repriced = [...comparison.repriced, { priced, from: total }];
  }
  function pair(some: Reading[], tests: Fits[]): void {
    for (const fits of tests)
      if (some.some(isLeft))
        pairOff(some, totals, (a, b) => a.scope.day === b.scope.day && fits(a, b), share);
    for (const fits of some.some(isLeft) ? tests : []) pairOff(some, totals, fits, share);
  }

  pair(readings, [same, samePrice]);
  // A list that grew by `push` has room for 16 more.
  comparison.shared = comparison.shared.slice();
  if (!readings.some(isLeft) && !totals.some(isLeft)) return comparison;
  const left = asLogged(readings.filter(isLeft), totals.filter(isLeft), group);
  pair(left, [samePrice]);
  const excess = left.filter(isLeft).map((reading) => excessQuantity(reading, totals, bill.tables));
  return { ...comparison, excess, shortfall: totals.filter(isLeft) };
}

/** Whether two SKUs have equal rates, as batch and flex often do, or the bands of a model with one price. */
function costsTheSame({ sku, scope }: Reading, total: PricedQuantity, tables: RateCards): boolean {
  const logged = tables.card(total.sku, scope.day, scope.account);
  const billed = tables.card(tables.completed(sku, total.sku), scope.day, scope.account);
  if (!logged || !billed) return logged === billed && sku.model === total.sku.model;
  return (
    logged.model === billed.model && METERS.every((meter) => logged.rates[meter] === billed.rates[meter])
  );
}

function isLeft({ quantity }: { quantity: number }): boolean {
  return quantity > 0;
}

/** Usage owned by the teams that logged calls is matched first, so that any excess falls to other owners. */
function readingsOf({ ours, theirs }: MatchGroup): Reading[] {
  const readings = theirs.map(
    ({ scope, sku, owner, meter, quantity, requests, basis, margin, callId }): Reading => ({
      scope,
      sku,
      owner,
      meter,
      quantity,
      requests,
      basis,
      margin,
      callId,
      billedAs: undefined,
    }),
  );
  if (readings.every(({ owner }) => owner === readings[0]?.owner)) return readings;
  const teams = new Set(ours.map(({ team }) => team));
  const rank = ({ owner }: Reading): number => (owner === UNALLOCATED ? 1 : teams.has(owner) ? 0 : 2);
  return readings.sort((a, b) => rank(a) - rank(b));
}

/** The sum of each meter at each rate on each day, as logged. */
export function loggedQuantities(logged: Logged[]): PricedQuantity[] {
  const totals: PricedQuantity[] = [];
  const isShared = logged.some(({ team }) => team !== logged[0]?.team);
  const shares = isShared ? new Map<PricedQuantity, Share[]>() : undefined;
  for (const { line, scope, sku, team, owner } of logged) {
    const rates = line.unpricedReason === undefined ? line.card?.rates : undefined;
    for (const own of usedMeters(line.quantities)) {
      const quantity = line.quantities[own];
      const rate = rates?.[own];
      const meter = own === 'reasoning' && rate === rates?.output ? 'output' : own;
      let total = totals.find(
        (priced) =>
          priced.meter === meter &&
          priced.sku === sku &&
          priced.rate === rate &&
          priced.scope.day === scope.day &&
          (priced.payers === UNALLOCATED) === (team === UNALLOCATED),
      );
      if (!total) {
        const terms = { sku, meter, quantity: 0, rate, payers: team, unlogged: false };
        total = pricedQuantity({ scope, owner, basis: 'assumed' }, terms);
        totals.push(total);
      }
      total.quantity += quantity;
      if (shares) getOrAdd(shares, total, (): Share[] => []).push({ payers: team, weight: BigInt(quantity) });
    }
  }
  for (const [total, own] of shares ?? []) total.payers = sharedBy(own);
  return totals;
}

type Source = Pick<PricedQuantity, 'scope' | 'owner' | 'basis'> & { billedAs?: Sku | undefined };

export function pricedQuantity(source: Source, terms: Omit<PricedQuantity, keyof Source>): PricedQuantity {
  const { scope, owner, basis, billedAs } = source;
  const { sku, meter, quantity, rate, payers, unlogged } = terms;
  return { scope, sku, meter, quantity, rate, owner, payers, basis, unlogged, billedAs };
}

/** Where the export gives no tier or region for excess tokens, they get those of the group's logged calls. */
function excessQuantity(reading: Reading, totals: PricedQuantity[], tables: RateCards): PricedQuantity {
  const { meter, quantity, owner } = reading;
  const related = totals.filter((total) => agrees(reading.sku, total.sku) && total.sku.band !== 'long');
  const nearest = related.find((total) => total.sku.serviceTier === 'standard') ?? related[0];
  const sku = nearest ? tables.completed(reading.sku, nearest.sku) : reading.sku;
  const twin = related.find((total) => total.sku === sku && total.meter === meter);
  const rate = twin?.rate ?? tables.rate(sku, meter, reading.scope);
  return pricedQuantity(reading, { sku, meter, quantity, rate, payers: owner, unlogged: true });
}
