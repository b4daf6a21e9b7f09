import { cardInAccount } from '../../pricing/account-card.ts';
import type { Meter } from '../../pricing/meters.ts';
import type { Usd } from '../../pricing/money.ts';
import { remembered, rememberedFor } from '../../pricing/remembered.ts';
import { CONTRACT_SOURCE } from '../../pricing/tables/table.ts';
import type { PriceBook, RateCard } from '../../pricing/types.ts';
import { type Day, noonMs } from '../model/calendar.ts';
import { getOrAdd } from '../model/collections.ts';
import { type LoggedLine, withCard } from '../model/logged-line.ts';

/** What a rate card is chosen by. A field is undefined when the source does not give it. */
export interface Sku {
  model: string | undefined;
  serviceTier: string | undefined;
  region: string | undefined;
  band: 'short' | 'long' | undefined;
}

/** True when `known` matches every field that `stated` gives. */
export function agrees(stated: Sku, known: Sku): boolean {
  return (
    (stated.model === undefined || stated.model === known.model) &&
    (stated.serviceTier === undefined || stated.serviceTier === (known.serviceTier ?? 'standard')) &&
    (stated.region === undefined || stated.region === (known.region ?? 'global')) &&
    (stated.band === undefined || stated.band === (known.band ?? 'short'))
  );
}

export function hasPrivateRate(card: RateCard | undefined): boolean {
  return card !== undefined && citesContract(card.source);
}

const citesContract = remembered((source) => source.split('; ').includes(CONTRACT_SOURCE));

/** The rate cards of one provider. Equal SKUs are one object, so that they can key a map. */
export interface RateCards {
  sku(dimensions: Sku): Sku;
  completed(stated: Sku, fallback: Sku): Sku;
  card(sku: Sku, day: Day, account?: string): RateCard | undefined;
  rate(sku: Sku, meter: Meter, place: { day: Day; account: string | undefined }): Usd | undefined;
  /** A logged line at the rates of the account that it turns out to be in. */
  inAccount(line: LoggedLine, account: string | undefined): LoggedLine;
}

/** `contractOf` gives the name under which `tieout.yaml` has rates for an account, if it has any. */
export function rateCardsOf(
  prices: PriceBook,
  provider: string,
  contractOf: (account: string | undefined) => string | undefined,
): RateCards {
  const skusByModel = new Map<string | undefined, Sku[]>();
  const cards = new Map<Sku, Map<Day, RateCard | null>>();

  function sku({ model, serviceTier, region, band }: Sku): Sku {
    const known = skusByModel.get(model) ?? [];
    for (const other of known) {
      if (other.serviceTier === serviceTier && other.region === region && other.band === band) return other;
    }
    const added = { model, serviceTier, region, band };
    skusByModel.set(model, [...known, added]);
    return added;
  }

  function lookUp({ band, ...key }: Sku, day: Day, account: string | undefined): RateCard | null {
    const schedule = prices.schedule({ provider, ...key, account });

    const base = schedule(noonMs(day), 0);
    const above = 'rates' in base && band === 'long' ? base.throughTokens : undefined;
    const card = above === undefined ? base : schedule(noonMs(day), above + 1);
    return 'rates' in card ? card : null;
  }

  function card(of: Sku, day: Day, account?: string): RateCard | undefined {
    const contract = contractOf(account);
    const key = contract ? day + contract : day;
    const known = cards.get(of)?.get(key);
    if (known !== undefined) return known ?? undefined;
    const byDay = getOrAdd(cards, of, () => new Map<Day, RateCard | null>());
    return getOrAdd(byDay, key, () => lookUp(of, day, contract)) ?? undefined;
  }

  return {
    sku,
    completed: (stated, fallback) => sku(completed(stated, fallback)),
    card,
    rate: (of, meter, { day, account }) => card(of, day, account)?.rates[meter],
    inAccount(line, account) {
      const contract = contractOf(account);
      return contract ? withCard(line, cardInAccount(prices, line, contract)) : line;
    },
  };
}

/** Names one of a model's rates. */
export function rateKey(meter: Meter | undefined, sku: Sku | undefined): string {
  return rateKeys(sku ?? ANY_SKU)(meter);
}

const ANY_SKU: Partial<Sku> = {};

const rateKeys = rememberedFor(
  ({ serviceTier = 'standard', region = 'global', band = 'short' }: Partial<Sku>) =>
    remembered((meter: Meter | undefined) => `${meter} ${serviceTier} ${region} ${band}`),
);

/** `stated`, with what it lacks taken from `fallback`. */
export function completed(stated: Sku, fallback: Sku): Sku {
  const { model = fallback.model, serviceTier = fallback.serviceTier } = stated;
  return { model, serviceTier, region: stated.region ?? fallback.region, band: stated.band ?? fallback.band };
}
