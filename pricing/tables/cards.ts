import { METERS, type Meter } from '../meters.ts';
import { divide, type Usd } from '../money.ts';
import { providerOf } from '../provider-records.ts';
import type { PricePeriod, RateCard, Schedule, Unpriced } from '../types.ts';
import type { Bands, Rates } from './bands.ts';
import { quotedPer } from './entry.ts';
import { formatInstant } from './periods.ts';
import type { Period, Table } from './table.ts';

/** A `PriceKey` with every spelling resolved. */
export interface CardKey {
  provider: string;
  model: string;
  serviceTier: string;
  region: string | undefined;
}

/**
 * A meter with no rate of its own takes that of the plainer one: reasoning is billed as output, and image
 * input as input. Where that is known to be wrong, as for a longer cache lifetime, the meter stays unpriced.
 */
function withFallbacks(own: Rates, provider: string): Rates {
  const { input, output } = own;
  const cacheRead = own.cache_read ?? input;
  const longWrite = own.cache_write === undefined ? input : undefined;
  const { audioAtInputRate } = providerOf(provider);
  return {
    input_audio: audioAtInputRate ? input : undefined,
    input_image: input,
    input_video: input,
    cache_read: cacheRead,
    cache_read_audio: own.input_audio ?? (audioAtInputRate ? cacheRead : undefined),
    cache_read_image: cacheRead,
    cache_write: input,
    cache_write_1h: longWrite,
    cache_write_12h: longWrite,
    reasoning: output,
    ...own,
  };
}

function unitRates(quoted: Rates): Partial<Record<Meter, Usd>> {
  const rates: Partial<Record<Meter, Usd>> = {};
  for (const meter of METERS) {
    const rate = quoted[meter];
    if (rate !== undefined) rates[meter] = divide(rate, quotedPer(meter));
  }
  return rates;
}

/** The name under which the table lists this region, if it has a price of its own. */
function listedRegion(table: Table, { provider, region }: CardKey): string | undefined {
  if (region === undefined) return undefined;
  const { billedRegion } = providerOf(provider);
  const billed = billedRegion ? billedRegion(region) : region;
  const isRegional = billed === undefined ? table.coversEveryRegion : billed !== 'global';
  return [region, billed, isRegional ? 'regional' : undefined].find(
    (name) => name && table.regions.has(name),
  );
}

/** The rates after tier, region and hour, which multiply. Undefined when the table lacks the tier. */
function adjustedBands(table: Table, key: CardKey, isPeak: boolean): Bands | undefined {
  const tier = table.serviceTiers.get(key.serviceTier);
  if (!tier && key.serviceTier !== 'standard') return undefined;
  const region = table.regions.get(listedRegion(table, key) ?? '');
  const adjustments = [tier, region, isPeak ? table.peak?.adjust : undefined];
  return adjustments.reduce((bands, adjust) => adjust?.(bands) ?? bands, table.standard);
}

function cardsOf(table: Table, key: CardKey, isPeak: boolean): RateCard[] {
  const bands = adjustedBands(table, key, isPeak) ?? [];
  return bands.map(({ aboveTokens, rates }, index) => ({
    model: key.model,
    pricedAs: table.pricedAs,
    serviceTier: key.serviceTier,
    region: listedRegion(table, key),
    isPeak,
    effectiveFrom: table.effectiveFrom,
    promisedUntil: table.promisedUntil,
    aboveTokens,
    throughTokens: bands[index + 1]?.aboveTokens,
    rates: unitRates(withFallbacks(rates, key.provider)),
    requestFee: rates.requests === undefined ? undefined : divide(rates.requests, quotedPer('requests')),
    source: [...table.sources].join('; '),
  }));
}

/** A schedule, and everything that it can give, in order of time. */
export interface Timetable {
  pick: Schedule;
  periods: PricePeriod[];
}

function timetableOfTable(table: Table, key: CardKey, fromMs: number): Timetable {
  const noTier = { reason: `${key.provider} has no ${key.serviceTier} price for ${key.model}` };
  const { peak } = table;
  const cards = cardsOf(table, key, false);
  const peakCards = peak ? cardsOf(table, key, true) : cards;
  const pick: Schedule = (timeMs, promptTokens) => {
    for (const card of peak?.includes(timeMs) ? peakCards : cards) {
      if (card.throughTokens === undefined || promptTokens <= card.throughTokens) return card;
    }
    return noTier;
  };
  const prices = cards.length === 0 ? [noTier] : peak ? [...cards, ...peakCards] : cards;
  return { pick, periods: [{ fromMs, peak: peak && `${peak.hours} ${peak.weekdaysOnly}`, prices }] };
}

export function unpricedTimetable(reason: string, fromMs = -Infinity): Timetable {
  const unpriced: Unpriced = { reason };
  return { pick: () => unpriced, periods: [{ fromMs, peak: undefined, prices: [unpriced] }] };
}

function gapReason(key: CardKey, startMs: number, later: Period[]): string {
  const next = later.find(({ table }) => table);
  const from = startMs === -Infinity ? '' : ` from ${formatInstant(startMs)}`;
  const until = next ? ` ${from ? 'until' : 'before'} ${formatInstant(next.startMs)}` : '';
  return `${key.provider} has no price for ${key.model}${from}${until}`;
}

export function timetableOf(periods: Period[], key: CardKey): Timetable {
  const all = periods.map(({ startMs, table }, index) => ({
    startMs,
    ...(table
      ? timetableOfTable(table, key, startMs)
      : unpricedTimetable(gapReason(key, startMs, periods.slice(index)), startMs)),
  }));
  const newestFirst = all.toReversed();
  const noTime = { reason: 'the call has no valid time' };
  const pick: Schedule = (timeMs, promptTokens) => {
    for (const period of newestFirst) {
      if (timeMs >= period.startMs) return period.pick(timeMs, promptTokens);
    }
    return noTime;
  };
  return { pick, periods: all.flatMap((each) => each.periods) };
}
