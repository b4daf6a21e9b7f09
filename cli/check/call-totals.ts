import type { CallSink } from '../../lambda/formats/types.ts';
import { callAt, type StoredCall } from '../../lambda/ledger/chunk.ts';
import { ChunkBuilder } from '../../lambda/ledger/chunk-builder.ts';
import type { Contribution } from '../../lambda/ledger/manifest.ts';
import { dayOf } from '../../lambda/model/calendar.ts';
import type { CallRow } from '../../lambda/model/call.ts';
import { getOrAdd } from '../../lambda/model/collections.ts';
import { mergeCandidates } from '../../lambda/rollup/day-calls.ts';
import { PricedRows } from '../../lambda/rollup/priced-rows.ts';
import { rowsWhere, type Selection, selectionOf, takeRow, wholly } from '../../lambda/rollup/selection.ts';
import { costOf, isUnpriced, priceUsage } from '../../pricing/cost.ts';
import { addQuantities, noQuantities, type Quantities } from '../../pricing/meters.ts';
import type { Usd } from '../../pricing/money.ts';
import type { PriceBook, RateCard, Unpriced } from '../../pricing/types.ts';
import { quantitiesWithLegs } from '../tokens.ts';

/** A day decides only how calls are parted into lines, which is not shown here. */
const ANY_DAY = dayOf(0);
const SOURCE = 'file';
const FILE: Contribution = { path: '', contentHash: '', parts: [], months: [] };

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
  #window = new ChunkBuilder();

  constructor(book: PriceBook) {
    this.#book = book;
  }

  add(record: CallRow): void {
    this.#window.addRow(record, SOURCE);
    if (this.#window.rows === WINDOW_RECORDS) this.flush();
  }

  flush(): void {
    const chunk = this.#window.finish();
    this.#window = new ChunkBuilder();
    const records = wholly(chunk);
    const own = { selections: [records], origins: new Map([[SOURCE, { file: FILE, lineOffset: 0 }]]) };
    const traits = { hasSpans: chunk.text.span !== undefined, hasSeveralLayouts: false };
    const { merged } = mergeCandidates(ANY_DAY, own, [], traits);
    for (const selection of [records, selectionOf(merged)]) this.#countAll(selection);
  }

  #countAll(selection: Selection): void {
    const { chunk } = selection;
    for (const row of rowsWhere(selection, () => true)) {
      this.firstMs = Math.min(this.firstMs, chunk.timeMs[row] as number);
      this.lastMs = Math.max(this.lastMs, chunk.timeMs[row] as number);
      // A call's legs count under its own model here, so it is priced by itself.
      if (!chunk.text.legs?.has(row)) continue;
      const call = takeRow(selection, row);
      const priced = priceUsage(this.#book, call);
      this.#count(call, 1, quantitiesWithLegs(call), isUnpriced(priced) ? priced : priced.cost);
    }
    const rows = new PricedRows(selection, ANY_DAY, this.#book);
    const { calls, meters } = rows.sums();
    let row = 0;
    for (const [index, { labels, card }] of rows.groups.entries()) {
      const used = noQuantities();
      for (const { meter, values } of meters) used[meter] = values[index] as number;
      const count = calls[index] as number;
      // Groups are numbered in the order of their first rows.
      row = rows.codes.indexOf(index + 1, row);
      const cost = rows.hasCost(row)
        ? costOf(used, card as RateCard, count)
        : (priceUsage(this.#book, callAt(chunk, row)) as Unpriced);
      this.#count(labels, count, used, cost);
    }
  }

  #count(
    labels: Readonly<StoredCall>,
    calls: number,
    used: Quantities | undefined,
    cost: Usd | Unpriced,
  ): void {
    const byModel = getOrAdd(this.byProviderAndModel, labels.provider, () => new Map());
    const teamTotal = getOrAdd(this.byTeam, labels.team, noTotal);
    const modelTotal = getOrAdd(byModel, labels.model, noTotal);
    for (const total of [this.all, teamTotal, modelTotal]) {
      total.calls += calls;
      if (used) addQuantities(total.quantities, used);
      if (isUnpriced(cost)) continue;
      total.priced += calls;
      total.cost += cost;
    }
    if (isUnpriced(cost)) this.unpriced.set(cost.reason, (this.unpriced.get(cost.reason) ?? 0) + calls);
  }
}
