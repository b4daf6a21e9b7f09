import type { CallSink } from '../../lambda/formats/types.ts';
import { type Call, type CallRow, callOf } from '../../lambda/model/call.ts';
import { getOrAdd } from '../../lambda/model/collections.ts';
import { distinctCalls } from '../../lambda/rollup/distinct.ts';
import { isUnpriced, priceUsage } from '../../pricing/cost.ts';
import { addQuantities, noQuantities, type Quantities } from '../../pricing/meters.ts';
import type { Usd } from '../../pricing/money.ts';
import type { PriceBook } from '../../pricing/types.ts';
import { quantitiesWithLegs } from '../tokens.ts';

/** Repeats are merged among this many records at a time, so that a file of any size fits in memory. */
export const WINDOW_RECORDS = 250_000;

export interface Total {
  calls: number;
  priced: number;
  cost: Usd;
  quantities: Quantities;
}

function noTotal(): Total {
  return { calls: 0, priced: 0, cost: 0n, quantities: noQuantities() };
}

/** Sums a file's distinct calls at table prices. */
export class CallTotals implements CallSink {
  readonly all = noTotal();
  readonly byTeam = new Map<string | undefined, Total>();
  readonly byProviderAndModel = new Map<string, Map<string | undefined, Total>>();
  /** Calls by the reason that they have no price. */
  readonly unpriced = new Map<string, number>();
  firstMs = Number.POSITIVE_INFINITY;
  lastMs = Number.NEGATIVE_INFINITY;
  readonly #book: PriceBook;
  readonly #window: Call[] = [];

  constructor(book: PriceBook) {
    this.#book = book;
  }

  add(record: CallRow): void {
    if (this.#window.push(callOf(record)) === WINDOW_RECORDS) this.flush();
  }

  flush(): void {
    for (const call of distinctCalls(this.#window.splice(0))) this.#count(call);
  }

  #count(call: Call): void {
    const outcome = priceUsage(this.#book, call);
    const used = quantitiesWithLegs(call);
    const byModel = getOrAdd(this.byProviderAndModel, call.provider, () => new Map());
    const teamTotal = getOrAdd(this.byTeam, call.team, noTotal);
    const modelTotal = getOrAdd(byModel, call.model, noTotal);
    for (const total of [this.all, teamTotal, modelTotal]) {
      total.calls++;
      if (used) addQuantities(total.quantities, used);
      if (isUnpriced(outcome)) continue;
      total.priced++;
      total.cost += outcome.cost;
    }
    if (isUnpriced(outcome)) this.unpriced.set(outcome.reason, (this.unpriced.get(outcome.reason) ?? 0) + 1);
    this.firstMs = Math.min(this.firstMs, call.timeMs);
    this.lastMs = Math.max(this.lastMs, call.timeMs);
  }
}
