import { DAY_MS, type Day, noonMs } from '../../../lambda/model/calendar.ts';
import { isUnpriced } from '../../../pricing/cost.ts';
import { formatUsd, usd } from '../../../pricing/money.ts';
import type { PriceBook, RateCard } from '../../../pricing/types.ts';
import { type Quote, TOKEN_RATES, type TokenRates } from './formats.ts';
import { reasonToKeep } from './kept.ts';

export type Comparison =
  | { status: 'agrees' | 'missing' | 'no rate' }
  | { status: 'differs' | 'kept'; card: RateCard; reason?: string };

/** Catalogs round rates such as 0.041667. */
const TOLERANCE = 0.001;
const HOURS = Array.from({ length: 24 * 7 }, (_, hour) => (hour * DAY_MS) / 24);
const COMING_DAYS = Array.from({ length: 31 }, (_, day) => (day + 1) * DAY_MS);
const PAST_WEEKS = Array.from({ length: 104 }, (_, week) => (week + 1) * 7 * DAY_MS);

/** A card's rates as catalogs quote them. */
export function quotedRates({ rates }: RateCard): TokenRates {
  return Object.fromEntries(
    TOKEN_RATES.flatMap((key) =>
      rates[key] === undefined ? [] : [[key, Number(formatUsd(rates[key] * 1_000_000n))]],
    ),
  );
}

function hasRates(card: RateCard, rates: TokenRates): boolean {
  const own = quotedRates(card);
  return TOKEN_RATES.every((key) => {
    const rate = rates[key];
    return rate === undefined || Math.abs((own[key] ?? Number.NaN) - rate) <= rate * TOLERANCE;
  });
}

/**
 * How a quote stands to the tables on a day. A rate or band that the catalog leaves out is not compared.
 * In a current catalog an earlier rate is news, such as a promotion's end; in a stale one it is not.
 */
export function compare(book: PriceBook, quote: Quote, day: Day, mayBeStale = false): Comparison {
  const schedule = book.schedule({ provider: quote.provider, model: quote.name });
  const atMs = noonMs(day);
  const card = schedule(atMs, 0);
  if (isUnpriced(card)) return { status: quote.rates.input === undefined ? 'no rate' : 'missing' };

  const agreesAt = (timeMs: number): boolean =>
    [{ tokens: -1, ...quote.rates }, ...quote.above].every((band) => {
      const own = schedule(timeMs, band.tokens + 1);
      return !isUnpriced(own) && hasRates(own, band);
    });
  if (agreesAt(atMs)) return { status: 'agrees' };

  const isPeakAt = (timeMs: number): boolean => (schedule(timeMs, 0) as RateCard).isPeak === true;
  const otherHours = HOURS.map((ms) => atMs + ms).filter((timeMs) => isPeakAt(timeMs) !== card.isPeak);
  const explanations: [boolean, string][] = [
    [otherHours.some(agreesAt), 'the rate of other hours'],
    [COMING_DAYS.some((ms) => agreesAt(atMs + ms)), 'a rate that begins later'],
    [mayBeStale && PAST_WEEKS.some((ms) => agreesAt(atMs - ms)), 'a rate that has ended'],
    [
      card.rates.output_image !== card.rates.output &&
        quote.rates.output !== undefined &&
        card.rates.output_image === usd(quote.rates.output) / 1_000_000n,
      'the rate of pictures as that of output',
    ],
  ];
  const quoted = explanations.find(([fits]) => fits)?.[1];
  const reason = reasonToKeep(quote) ?? (quoted && `it quotes ${quoted} (${card.source})`);
  return reason ? { status: 'kept', card, reason } : { status: 'differs', card };
}
