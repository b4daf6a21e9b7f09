import { regionOf } from '../../pricing/book.ts';
import { isUnpriced } from '../../pricing/cost.ts';
import type { PriceBook, RateCard } from '../../pricing/types.ts';
import { addDays, type Day, startMs } from '../model/calendar.ts';
import { compositeKey } from '../model/collections.ts';
import type { Tariff } from '../model/logged-line.ts';
import type { PricedRows } from './priced-rows.ts';

/** A card, and the one that takes its place, with the labels that its lines have. */
export interface CardChange {
  labels: { provider: string; account?: string; model?: string; serviceTier: string; region?: string };
  isOfLeg: boolean;
  before: RateCard;
  after: RateCard;
}

/** The prices that a day's calls were given. */
export function tariffsOf(day: Day, all: PricedRows[], prices: PriceBook): Tariff[] {
  const used = (rows: PricedRows | undefined, isOfLeg: boolean) =>
    (rows?.groups ?? []).map(({ labels: { provider, account, model, serviceTier, region } }) => ({
      key: { provider, account, model, serviceTier, region },
      isOfLeg,
    }));
  const keys = distinctTariffs(all.flatMap((rows) => [...used(rows, false), ...used(rows.legs, true)]));
  return keys.map((each) => tariffOf(day, each, prices));
}

export function distinctTariffs<T extends Pick<Tariff, 'key' | 'isOfLeg'>>(tariffs: T[]): T[] {
  return [
    ...new Map(
      tariffs.map((each) => [compositeKey(...Object.values(each.key), each.isOfLeg), each]),
    ).values(),
  ];
}

/** A day's summary may hold calls that began the day before, or their twins of the day after. */
export function tariffOf(
  day: Day,
  { key, isOfLeg }: Pick<Tariff, 'key' | 'isOfLeg'>,
  prices: PriceBook,
): Tariff {
  const { provider, model, account } = key;
  return {
    key,
    isOfLeg,
    modelId: model && prices.modelId(provider, model, account),
    periods: prices.periods(key, startMs(addDays(day, -1)), startMs(addDays(day, 2))),
  };
}

/** Undefined unless the two send every call to corresponding cards: by the same times, hours and sizes. */
export function changesBetween(old: Tariff, fresh: Tariff): CardChange[] | undefined {
  if (outlineOf(old) !== outlineOf(fresh)) return undefined;
  const { key, modelId: model, isOfLeg } = old;
  const cardsOf = ({ periods }: Tariff): RateCard[] =>
    periods.flatMap(({ prices }) => prices.flatMap((price) => (isUnpriced(price) ? [] : price)));
  const after = cardsOf(fresh);
  return cardsOf(old).map((before, index) => ({
    labels: {
      provider: key.provider,
      account: key.account,
      model,
      serviceTier: before.serviceTier,
      region: regionOf(key),
    },
    isOfLeg,
    before,
    after: after[index] as RateCard,
  }));
}

function outlineOf({ modelId, periods }: Tariff): string {
  const outlines = periods.map(({ fromMs, peak, prices }) => [
    fromMs,
    peak,
    prices.map((price) =>
      isUnpriced(price) ? price.reason : [price.model, price.aboveTokens, price.throughTokens],
    ),
  ]);
  return JSON.stringify([modelId, outlines]);
}
