import { DOLLAR, usd } from '../money.ts';
import { serviceTierOf } from '../providers.ts';
import { type Adjustment, adjustmentOf, type Bands, NO_BANDS, overlay, parseRates, scale } from './bands.ts';
import type { Discount, PriceEntry, Terms } from './entry.ts';
import { formatInstant, isInForce, oldestFirst, periodStarts, spanOf, withinHours } from './periods.ts';

/** All that sets one model's price at one biller. Each layer overrides those listed before it. */
export interface Layers {
  modifiers: Terms[];
  builtIn: PriceEntry[];
  discounts: Discount[];
  contract: PriceEntry[];
}

/** A model's prices for a period in which nothing changes. */
export interface Table {
  effectiveFrom: string | undefined;
  promisedUntil: string | undefined;
  pricedAs: string | undefined;
  standard: Bands;
  serviceTiers: Map<string, Adjustment>;
  regions: Map<string, Adjustment>;
  /** Set by a contract's `regional`, which covers even a place that the biller's own rules can't class. */
  coversEveryRegion: boolean;
  peak:
    | { hours: string[]; weekdaysOnly: boolean; includes(timeMs: number): boolean; adjust: Adjustment }
    | undefined;
  sources: Set<string>;
}

export interface Period {
  startMs: number;
  /** Undefined when no entry gives the model a rate in this period. */
  table: Table | undefined;
}

/** Among a table's sources, it marks a private rate. */
export const CONTRACT_SOURCE = 'tieout.yaml';

function applyTerms(table: Table, terms: Terms): void {
  table.standard = overlay(table.standard, terms);
  for (const [name, rates] of Object.entries(terms.service_tiers ?? {})) {
    table.serviceTiers.set(serviceTierOf(name), adjustmentOf(rates, table.standard));
  }
  for (const [name, rates] of Object.entries(terms.regions ?? {})) {
    table.regions.set(name.toLowerCase(), adjustmentOf(rates, table.standard));
  }
  if (terms.peak) {
    const { hours, weekdays_only: weekdaysOnly = false } = terms.peak;
    const adjust = adjustmentOf(terms.peak, table.standard);
    table.peak = { hours, weekdaysOnly, includes: withinHours(hours, weekdaysOnly), adjust };
  }
  if (terms.input !== undefined || terms.promised_until) table.promisedUntil = terms.promised_until;
  if (terms.source) table.sources.add(terms.source);
}

function applyDiscount(table: Table, { percent }: Discount): void {
  table.standard = scale(table.standard, DOLLAR - usd(percent) / 100n, { fees: true });
  table.sources.add(`${percent}% discount in ${CONTRACT_SOURCE}`);
}

function applyPrivateRates(table: Table, contract: Terms[]): void {
  const regions = contract.flatMap((terms) => Object.keys(terms.regions ?? {}));
  table.coversEveryRegion = regions.some((name) => name.toLowerCase() === 'regional');
  if (table.coversEveryRegion) table.regions.clear();
  for (const terms of contract) applyTerms(table, terms);
  if (contract.some(setsPrices)) table.sources.add(CONTRACT_SOURCE);
}

function hasRates(terms: Terms): boolean {
  return Object.keys(parseRates(terms)).length > 0;
}

/** False for an entry that only gives a model more names. */
function setsPrices(terms: Terms): boolean {
  return hasRates(terms) || Boolean(terms.above ?? terms.service_tiers ?? terms.regions ?? terms.peak);
}

/** Discounts never add up. One that names the model comes first, then one that names the account. */
function discountOf(discounts: Discount[]): Discount | undefined {
  const rank = ({ model, account }: Discount): number => (model ? 2 : 0) + (account ? 1 : 0);
  return oldestFirst(discounts)
    .sort((a, b) => rank(a) - rank(b))
    .at(-1);
}

/** A newer list price holds only until the other tables have one that is as recent. */
function inOrderOfAuthority(listed: PriceEntry[]): PriceEntry[] {
  const checked = listed.filter((entry) => !entry.list_price);
  const since = (newer: PriceEntry) =>
    checked.filter((entry) => spanOf(entry).startMs >= spanOf(newer).startMs);
  const newer = oldestFirst(listed.filter((entry) => entry.list_price));
  return [...checked, ...newer.flatMap((entry) => [entry, ...since(entry)])];
}

function tableAt(layers: Layers, timeMs: number): Table | undefined {
  const inForce = (terms: Terms): boolean => isInForce(terms, timeMs);
  const builtIn = inOrderOfAuthority(layers.builtIn.filter(inForce));
  // An account's own rates lie over those for all accounts.
  const contract = oldestFirst(layers.contract.filter(inForce)).sort(
    (a, b) => Number(Boolean(a.account)) - Number(Boolean(b.account)),
  );
  const priced = [...builtIn, ...contract].filter(hasRates);
  if (priced.length === 0) return undefined;

  const discount = discountOf(layers.discounts.filter(inForce));
  const startMs = Math.max(...[...priced, discount ?? {}].map((dated) => spanOf(dated).startMs));
  const table: Table = {
    effectiveFrom: startMs === -Infinity ? undefined : formatInstant(startMs).slice(0, 10),
    promisedUntil: undefined,
    pricedAs: builtIn.findLast((terms) => terms.priced_as)?.priced_as,
    standard: NO_BANDS,
    serviceTiers: new Map(),
    regions: new Map(),
    coversEveryRegion: false,
    peak: undefined,
    sources: new Set(builtIn.flatMap(({ source }) => source ?? [])),
  };
  for (const terms of [...layers.modifiers.filter(inForce), ...builtIn]) applyTerms(table, terms);
  // A private rate is what is paid, so only a discount that names its model comes off it.
  if (discount && discount.model === undefined && builtIn.length > 0) applyDiscount(table, discount);
  applyPrivateRates(table, contract);
  if (discount?.model !== undefined) applyDiscount(table, discount);
  return table;
}

/** A model's whole history, oldest first. The first period has no start. */
export function periodsOf(layers: Layers): Period[] {
  const { modifiers, builtIn, discounts, contract } = layers;
  const starts = periodStarts([...modifiers, ...builtIn, ...discounts, ...contract]);
  return starts.map((startMs) => ({ startMs, table: tableAt(layers, startMs) }));
}
