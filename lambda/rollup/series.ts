import { regionOf } from '../../pricing/book.ts';
import { isUnpriced } from '../../pricing/cost.ts';
import { METERS, type Meter } from '../../pricing/meters.ts';
import { providerOf } from '../../pricing/provider-records.ts';
import type { PriceBook, RateCard, Schedule, Unpriced } from '../../pricing/types.ts';
import type { LabelSet } from '../ledger/labels.ts';
import { addDays, type Day } from '../model/calendar.ts';
import { compositeKey, getOrAdd } from '../model/collections.ts';
import { nearThreshold } from '../model/logged-line.ts';
import { periodOfDays } from '../model/periods.ts';
import { type LineLabels, LineSum } from './line-sum.ts';

/** A set of meters as one number, with a bit for each in the order of `METERS`. */
export function meterBits(has: (meter: Meter) => boolean): number {
  return METERS.reduce((bits, meter, index) => (has(meter) ? bits | (1 << index) : bits), 0);
}

interface CardLines {
  card: RateCard | undefined;
  metersWithoutRate: number;
  byLineCode: Map<number, LineSum>;
}

export interface DayLines {
  day: Day;
  prices: PriceBook;
  /** By line. Label sets that differ only in what a line omits, such as a model's spelling, add to one sum. */
  sums: Map<string, LineSum>;
}

/** A day's calls with the same labels. Which line one is in depends only on its time, size and meters. */
export class Series {
  readonly labels: LabelSet;
  private readonly lines: DayLines;
  private readonly schedule: Schedule;
  private readonly billersMidnightMs: number;
  private readonly byCard = new Map<RateCard | Unpriced, CardLines>();

  constructor(labels: LabelSet, lines: DayLines) {
    this.labels = labels;
    this.lines = lines;
    this.schedule = lines.prices.schedule(labels);
    const { zone = 'UTC' } = providerOf(labels.provider);
    this.billersMidnightMs = periodOfDays(lines.day, lines.day, zone).fromMs;
  }

  lineFor(timeMs: number, promptTokens: number, usedMeters: number): LineSum {
    const price = this.schedule(timeMs, promptTokens);
    const { card, metersWithoutRate, byLineCode } = this.byCard.get(price) ?? this.addCard(price);
    const side = card && nearThreshold(promptTokens, card);
    const isBilledDayBefore = timeMs < this.billersMidnightMs;
    // A call that uses a meter with no rate is summed apart, so that the others keep their price.
    const unpricedMeters = usedMeters & metersWithoutRate;
    // Everything that separates the lines of one rate card, packed into a number: this runs for every call.
    const lineCode =
      8 * unpricedMeters +
      4 * Number(side === 'over') +
      2 * Number(side === 'under') +
      Number(isBilledDayBefore);
    let sum = byLineCode.get(lineCode);
    if (!sum) {
      const labels = this.lineLabelsOf(price, side, isBilledDayBefore);
      sum = getOrAdd(this.lines.sums, lineKey(labels, unpricedMeters), () => new LineSum(labels));
      byLineCode.set(lineCode, sum);
    }
    return sum;
  }

  private addCard(price: RateCard | Unpriced): CardLines {
    const card = isUnpriced(price) ? undefined : price;
    const metersWithoutRate = card ? meterBits((meter) => card.rates[meter] === undefined) : 0;
    return getOrAdd(this.byCard, price, () => ({ card, metersWithoutRate, byLineCode: new Map() }));
  }

  private lineLabelsOf(
    price: RateCard | Unpriced,
    side: LineLabels['nearThreshold'],
    isBilledDayBefore: boolean,
  ): LineLabels {
    const { day, prices } = this.lines;
    const { provider, account, project, apiKey, team, model, serviceTier, status, anomaly } = this.labels;
    const card = isUnpriced(price) ? undefined : price;
    return {
      day,
      billingDay: isBilledDayBefore ? addDays(day, -1) : day,
      provider,
      providerStated: this.labels.providerStated || !providerOf(provider).hasCopiedApi,
      account,
      project,
      apiKey,
      team,
      model: model && prices.modelId(provider, model, account),
      serviceTier: card?.serviceTier ?? serviceTier ?? 'standard',
      region: regionOf(this.labels),
      status,
      anomaly,
      nearThreshold: side,
      card,
      unpricedReason: isUnpriced(price) ? price.reason : undefined,
    };
  }
}

/** Tells a day's lines apart, and orders them. */
export function lineKey({ card, ...rest }: LineLabels, unpricedMeters: number): string {
  const rates =
    card &&
    [
      card.effectiveFrom,
      card.promisedUntil,
      card.aboveTokens,
      card.requestFee,
      ...Object.values(card.rates),
    ].join();
  return compositeKey(...Object.values(rest), unpricedMeters, rates);
}
