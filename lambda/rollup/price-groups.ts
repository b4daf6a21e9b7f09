import { isUnpriced } from '../../pricing/cost.ts';
import { providerOf } from '../../pricing/provider-records.ts';
import type { PriceBook, RateCard, Schedule, Unpriced } from '../../pricing/types.ts';
import type { MeterColumn } from '../ledger/chunk.ts';
import type { LabelSet } from '../ledger/labels.ts';
import type { Day } from '../model/calendar.ts';
import { type LoggedLine, nearThreshold } from '../model/logged-line.ts';
import { periodOfDays } from '../model/periods.ts';

/** Calls that share their labels, their price and their logged line. */
export interface PriceGroup {
  labels: LabelSet;
  price: RateCard | Unpriced;
  card: RateCard | undefined;
  nearThreshold: LoggedLine['nearThreshold'];
  isBilledDayBefore: boolean;
  /** The meters that its calls use and its card has no rate for, as bits in the order of the columns. */
  unpricedMeters: number;
}

/** The groups of one price, by everything else that separates them. */
interface Priced {
  price: RateCard | Unpriced;
  card: RateCard | undefined;
  metersWithoutRate: number;
  codes: number[];
}

/** Groups the calls of one label set. Which group a call is in depends only on its time, size and meters. */
export class Grouper {
  readonly #labels: LabelSet;
  readonly #meters: MeterColumn[];
  readonly #groups: PriceGroup[];
  readonly #schedule: Schedule;
  readonly #billersMidnightMs: number;
  readonly #prices: Priced[] = [];

  /** New groups are added to `groups`. */
  constructor(labels: LabelSet, meters: MeterColumn[], day: Day, prices: PriceBook, groups: PriceGroup[]) {
    this.#labels = labels;
    this.#meters = meters;
    this.#groups = groups;
    this.#schedule = prices.schedule(labels);
    this.#billersMidnightMs = periodOfDays(day, day, providerOf(labels.provider).zone ?? 'UTC').fromMs;
  }

  /** 1 + the index of a call's group. */
  codeOf(timeMs: number, promptTokens: number, usedMeters: number): number {
    const { price, card, metersWithoutRate, codes } = this.#priced(this.#schedule(timeMs, promptTokens));
    const side = card && nearThreshold(promptTokens, card);
    const isBilledDayBefore = timeMs < this.#billersMidnightMs;
    // A call that uses a meter with no rate is summed apart, so that the others keep their price.
    const unpricedMeters = usedMeters & metersWithoutRate;
    const kind = 8 * unpricedMeters + (side ? (side === 'over' ? 4 : 2) : 0) + (isBilledDayBefore ? 1 : 0);
    codes[kind] ||= this.#groups.push({
      labels: this.#labels,
      price,
      card,
      nearThreshold: side,
      isBilledDayBefore,
      unpricedMeters,
    });
    return codes[kind];
  }

  #priced(price: RateCard | Unpriced): Priced {
    const prices = this.#prices;
    for (let at = 0; at < prices.length; at++) if (prices[at]?.price === price) return prices[at] as Priced;
    return this.#addPrice(price);
  }

  #addPrice(price: RateCard | Unpriced): Priced {
    const card = isUnpriced(price) ? undefined : price;
    const metersWithoutRate = this.#meters.reduce(
      (bits, { meter }, index) => (card && card.rates[meter] === undefined ? bits | (1 << index) : bits),
      0,
    );
    const priced = { price, card, metersWithoutRate, codes: [0, 0, 0, 0, 0, 0, 0, 0] };
    this.#prices.push(priced);
    return priced;
  }
}
