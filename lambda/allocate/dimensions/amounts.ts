import type { Usd } from '../../../pricing/money.ts';

const LOW_BITS = 24n;
/** Two whole numbers up to this size add up exactly. */
const LARGEST = 2 ** 52;

/**
 * A column of exact amounts that allocates nothing as it is added to, where each `bigint` sum would. An amount is
 * two whole numbers, its high and low bits, and moves into a `bigint` before either could lose a digit.
 */
export class Amounts {
  readonly #parts: number[] = [];
  #large: Map<number, Usd> | undefined = undefined;

  constructor(length = 0) {
    for (let index = 0; index < length; index++) this.push();
  }

  get length(): number {
    return this.#parts.length / 2;
  }

  /** Adds a zero, and gives its index. */
  push(): number {
    return this.#parts.push(0, 0) / 2 - 1;
  }

  at(index: number): Usd {
    const parts = this.#parts;
    const amount = (BigInt(parts[2 * index] as number) << LOW_BITS) + BigInt(parts[2 * index + 1] as number);
    return this.#large ? amount + (this.#large.get(index) ?? 0n) : amount;
  }

  clear(index: number): void {
    this.#parts[2 * index] = 0;
    this.#parts[2 * index + 1] = 0;
    this.#large?.delete(index);
  }

  /** Adds to each amount its own whole quantity at one rate. */
  addProducts(quantities: ArrayLike<number>, rate: Usd): void {
    const [high, low] = [Number(rate >> LOW_BITS), Number(BigInt.asUintN(Number(LOW_BITS), rate))];
    for (let index = 0; index < quantities.length; index++) {
      const quantity = quantities[index] as number;
      if (!this.#tryAdd(index, high * quantity, low * quantity))
        this.#addLarge(index, rate * BigInt(quantity));
    }
  }

  add(index: number, from: Amounts, fromIndex: number): void {
    const parts = from.#parts;
    const isAdded =
      !from.#large?.has(fromIndex) &&
      this.#tryAdd(index, parts[2 * fromIndex] as number, parts[2 * fromIndex + 1] as number);
    if (!isAdded) this.#addLarge(index, from.at(fromIndex));
  }

  #tryAdd(index: number, high: number, low: number): boolean {
    const parts = this.#parts;
    const highSum = (parts[2 * index] as number) + high;
    const lowSum = (parts[2 * index + 1] as number) + low;
    if (!(Math.max(Math.abs(high), Math.abs(highSum), Math.abs(low), Math.abs(lowSum)) <= LARGEST))
      return false;
    parts[2 * index] = highSum;
    parts[2 * index + 1] = lowSum;
    return true;
  }

  #addLarge(index: number, amount: Usd): void {
    const total = this.at(index) + amount;
    this.clear(index);
    this.#large = (this.#large ?? new Map()).set(index, total);
  }
}
