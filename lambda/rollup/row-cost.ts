import type { Usd } from '../../pricing/money.ts';
import type { RateCard } from '../../pricing/types.ts';
import type { MeterColumn } from '../ledger/chunk.ts';
import type { Numbers } from '../ledger/columns.ts';

// Every rate of a card is a whole number of some unit, and whole numbers below 2⁵³ add up exactly. So calls are
// costed and summed in units, and a `bigint` product is needed only for each sum.

function greatestCommonDivisor(a: bigint, b: bigint): bigint {
  return b === 0n ? a : greatestCommonDivisor(b, a % b);
}

/** Prices a chunk's rows at one card. */
export class RowCost {
  readonly unit: Usd;
  readonly #fee: number;
  readonly #columns: Numbers[];
  readonly #rates: Float64Array;

  constructor({ rates, requestFee = 0n }: RateCard, meters: MeterColumn[]) {
    const amounts = meters.map(({ meter }) => rates[meter] ?? 0n);
    const unit = amounts.reduce(greatestCommonDivisor, requestFee) || 1n;
    this.unit = unit;
    this.#fee = Number(requestFee / unit);
    this.#columns = meters.map(({ values }) => values);
    this.#rates = Float64Array.from(amounts, (amount) => Number(amount / unit));
  }

  /** Exact up to `Number.MAX_SAFE_INTEGER`. */
  unitsAt(row: number): number {
    const columns = this.#columns;
    let units = this.#fee;
    for (let at = 0; at < columns.length; at++)
      units += ((columns[at] as Numbers)[row] as number) * (this.#rates[at] as number);
    return units;
  }
}

export class CostSum {
  #settled: Usd = 0n;
  #units = 0;
  #cost: RowCost | undefined = undefined;

  get total(): Usd {
    return this.#cost ? this.#settled + BigInt(this.#units) * this.#cost.unit : this.#settled;
  }

  add(amount: Usd): void {
    this.#settled += amount;
  }

  addUnits(units: number, cost: RowCost): void {
    const isOtherUnit = cost !== this.#cost && cost.unit !== this.#cost?.unit;
    if (isOtherUnit || this.#units + units > Number.MAX_SAFE_INTEGER) {
      this.#settled = this.total;
      this.#units = 0;
    }
    this.#cost = cost;
    this.#units += units;
  }
}
