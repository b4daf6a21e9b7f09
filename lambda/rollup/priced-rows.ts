import { isUnpriced, priceUsage } from '../../pricing/cost.ts';
import { type Meter, PROMPT_METERS } from '../../pricing/meters.ts';
import type { Usd } from '../../pricing/money.ts';
import type { PriceBook, RateCard } from '../../pricing/types.ts';
import { type Chunk, callAt, type MeterColumn } from '../ledger/chunk.ts';
import type { Numbers } from '../ledger/columns.ts';
import type { LabelSet } from '../ledger/labels.ts';
import type { Day } from '../model/calendar.ts';
import { Grouper, type PriceGroup } from './price-groups.ts';
import { CostSum, RowCost } from './row-cost.ts';
import { rowsWhere, type Selection, selectionOf } from './selection.ts';

/** A selection with each row's price. Sums, tasks and conversations all read this one pass. */
export class PricedRows {
  readonly chunk: Chunk;
  readonly day: Day;
  readonly prices: PriceBook;
  readonly promptTokens: Float64Array;
  readonly groups: PriceGroup[] = [];
  /** For each row, 1 + the index of its group, or 0 if it does not count. */
  readonly codes: Uint32Array;
  /** Each leg as a row of its own, with its own model and context band. */
  readonly legs: PricedRows | undefined;
  readonly #costs: (RowCost | undefined)[];

  constructor({ chunk, counts }: Selection, day: Day, prices: PriceBook) {
    this.chunk = chunk;
    this.day = day;
    this.prices = prices;
    this.promptTokens = this.totalOf(PROMPT_METERS);
    const usedMeters = new Int32Array(chunk.rows);
    for (const [index, { values }] of chunk.meters.entries()) markUsed(usedMeters, values, 1 << index);
    const groupers = new Array<Grouper | undefined>(chunk.labelSets.length).fill(undefined);
    const addGrouper = (code: number): Grouper => {
      groupers[code] = new Grouper(chunk.labelSets[code] as LabelSet, chunk.meters, day, prices, this.groups);
      return groupers[code];
    };
    this.codes = new Uint32Array(chunk.rows);
    groupRows(
      this.codes,
      counts,
      chunk.labels,
      chunk.timeMs,
      this.promptTokens,
      usedMeters,
      groupers,
      addGrouper,
    );
    this.#costs = this.groups.map(() => undefined);
    this.legs = chunk.text.legs && new PricedRows(legsOf({ chunk, counts }), day, prices);
  }

  /** Of a row that counts. */
  groupAt(row: number): PriceGroup {
    return this.groups[(this.codes[row] as number) - 1] as PriceGroup;
  }

  /** Each row's total of these meters. */
  totalOf(meters: readonly Meter[]): Float64Array {
    const totals = new Float64Array(this.chunk.rows);
    for (const { meter, values } of this.chunk.meters) if (meters.includes(meter)) addColumn(totals, values);
    return totals;
  }

  /** For each group, its rows and their quantities. */
  sums(): { calls: Float64Array; meters: MeterColumn[] } {
    const { chunk, codes, groups } = this;
    const sumsOf = (values: Numbers): Float64Array => sumByCode(codes, values, groups.length).subarray(1);
    return {
      calls: sumsOf(new Uint32Array(chunk.rows).fill(1)),
      meters: chunk.meters.map(({ meter, values }) => ({ meter, values: sumsOf(values) })),
    };
  }

  /** False when the call is unpriced, or its usage is missing. */
  hasCost(row: number): boolean {
    const { labels, card, unpricedMeters } = this.groupAt(row);
    if (!labels.quantities || !card || unpricedMeters !== 0) return false;
    return !this.chunk.text.legs?.has(row) || this.#workedOut(row) !== undefined;
  }

  costAt(row: number): Usd | undefined {
    if (!this.hasCost(row)) return undefined;
    const sum = new CostSum();
    this.addCost(row, sum);
    return sum.total;
  }

  /** Adds the cost of a row that has one, legs included. */
  addCost(row: number, sum: CostSum): void {
    const index = (this.codes[row] as number) - 1;
    this.#costs[index] ??= new RowCost(this.groupAt(row).card as RateCard, this.chunk.meters);
    const cost = this.#costs[index];
    const units = this.chunk.text.legs?.has(row) ? Number.NaN : cost.unitsAt(row);
    if (units <= Number.MAX_SAFE_INTEGER) sum.addUnits(units, cost);
    else sum.add(this.#workedOut(row) as Usd);
  }

  #workedOut(row: number): Usd | undefined {
    const priced = priceUsage(this.prices, callAt(this.chunk, row));
    return isUnpriced(priced) ? undefined : priced.cost;
  }
}

function legsOf(selection: Selection): Selection {
  const { chunk } = selection;
  const calls = rowsWhere(selection, (row) => chunk.text.legs?.has(row) === true).map((row) =>
    callAt(chunk, row),
  );
  return selectionOf(
    calls.flatMap((call) =>
      (call.legs ?? []).map(({ model = call.model, quantities }) => ({
        ...call,
        model,
        quantities,
        id: undefined,
        legs: undefined,
      })),
    ),
  );
}

// Each loop over rows is a function of its own, which V8 compiles once and in a few milliseconds.

function addColumn(totals: Float64Array, values: Numbers): void {
  for (let row = 0; row < totals.length; row++) (totals[row] as number) += values[row] as number;
}

function sumByCode(codes: Uint32Array, values: Numbers, lastCode: number): Float64Array {
  const sums = new Float64Array(lastCode + 1);
  for (let row = 0; row < codes.length; row++)
    (sums[codes[row] as number] as number) += values[row] as number;
  return sums;
}

function markUsed(usedMeters: Int32Array, values: Numbers, bit: number): void {
  for (let row = 0; row < usedMeters.length; row++)
    (usedMeters[row] as number) |= values[row] === 0 ? 0 : bit;
}

function groupRows(
  codes: Uint32Array,
  counts: Uint8Array,
  labels: Numbers,
  timeMs: Numbers,
  promptTokens: Float64Array,
  usedMeters: Int32Array,
  groupers: (Grouper | undefined)[],
  addGrouper: (labels: number) => Grouper,
): void {
  for (let row = 0; row < counts.length; row++) {
    if (counts[row] === 0) continue;
    const grouper = groupers[labels[row] as number] ?? addGrouper(labels[row] as number);
    codes[row] = grouper.codeOf(
      timeMs[row] as number,
      promptTokens[row] as number,
      usedMeters[row] as number,
    );
  }
}
