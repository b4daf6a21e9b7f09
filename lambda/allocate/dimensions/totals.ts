import type { Usd } from '../../../pricing/money.ts';
import type { Dimension } from '../../config/dimensions.ts';
import { getOrAdd } from '../../model/collections.ts';
import type { ValueTotal } from '../../model/dimensions.ts';
import type { CodedColumn } from '../../model/logged-line.ts';
import { Amounts } from './amounts.ts';
import type { LineSpend } from './lines.ts';

/** Sums one dimension's values exactly, a team at a time. Values are numbered from 1, and 0 stands for none. */
export class DimensionTotals {
  readonly dimension: Dimension;
  readonly #values: (string | null)[] = [null];
  readonly #numbers = new Map<string, number>();
  /** A day's lines share their list of values, so each is looked up once a day. */
  readonly #days = new Map<string[], Uint32Array>();
  readonly #amounts = new Amounts(1);
  readonly #calls = [0];
  readonly #teamAmounts = new Amounts(1);
  /** -1 for a value that the team has not had yet. */
  readonly #teamCalls = [0];
  readonly #ofTeam: number[] = [];
  readonly #unread = new Amounts(1);
  /** What lines came to beyond their rows, and the part of that which has calls. */
  #rest: Usd = 0n;
  #restOfCalls: Usd = 0n;
  #allCalls = 0;

  constructor(dimension: Dimension) {
    this.dimension = dimension;
  }

  /** How many values it has. */
  get count(): number {
    return this.#numbers.size;
  }

  get labelled(): ValueTotal[] {
    return Array.from(this.#numbers, ([value, number]) => ({
      value,
      amount: this.#amounts.at(number),
      calls: this.#calls[number] as number,
    }));
  }

  get unlabelled(): ValueTotal {
    const calls = this.#calls.reduce((left, labelled) => left - labelled, this.#allCalls);
    return { value: null, amount: this.#rest + this.#teamAmounts.at(0), calls };
  }

  /** The part of `unlabelled` whose calls were never read for this dimension. */
  get uncovered(): Usd {
    return this.#unread.at(0) + (this.dimension.isNamed ? this.#restOfCalls : 0n);
  }

  columnOf({ line }: LineSpend): CodedColumn | undefined {
    return line?.byDimensions?.dimensions.find(({ name }) => name === this.dimension.name);
  }

  /** The code of a value in a column whose lines have been added, or -1. */
  codeOf(value: string, { values }: CodedColumn): number {
    return this.#days.get(values)?.indexOf(this.#numbers.get(value) ?? -1) ?? -1;
  }

  /** `rest` is what the line came to beyond the amounts of its rows. */
  add(spend: LineSpend, amounts: Amounts, rest: Usd): void {
    const { line, calls } = spend;
    this.#rest += rest;
    this.#allCalls += calls;
    if (line) this.#restOfCalls += rest;
    if (!line?.byDimensions) return;
    const { readFor, measures } = line.byDimensions;
    const counts = calls > 0 ? measures.find(({ measure }) => measure === 'calls')?.sums : undefined;
    const wasRead = readFor.values.map((marks) => marks.split(' ').includes(this.dimension.mark));
    const { values = NO_VALUES, codes } = this.columnOf(spend) ?? {};
    const numbers = getOrAdd(this.#days, values, () => new Uint32Array(values.length + 1));
    const teamCalls = this.#teamCalls;
    for (let row = 0; row < amounts.length; row++) {
      const code = codes?.[row] ?? 0;
      if (code !== 0) numbers[code] ||= this.#numberOf(values[code - 1] as string);
      const number = numbers[code] as number;
      this.#teamAmounts.add(number, amounts, row);
      if (number === 0 && !wasRead[(readFor.codes[row] as number) - 1]) this.#unread.add(0, amounts, row);
      if (teamCalls[number] === -1) this.#ofTeam.push(number);
      teamCalls[number] = Math.max(0, teamCalls[number] as number) + (counts?.[row] ?? 0);
    }
  }

  /** The values of the lines that were added since the last call. */
  finishTeam(): ValueTotal[] {
    return this.#ofTeam.splice(0).map((number) => {
      const amount = this.#teamAmounts.at(number);
      const calls = this.#teamCalls[number] as number;
      this.#amounts.add(number, this.#teamAmounts, number);
      (this.#calls[number] as number) += calls;
      this.#teamAmounts.clear(number);
      this.#teamCalls[number] = -1;
      return { value: this.#values[number] as string, amount, calls };
    });
  }

  #numberOf(value: string): number {
    return getOrAdd(this.#numbers, value, () => {
      this.#values.push(value);
      this.#calls.push(0);
      this.#teamCalls.push(-1);
      this.#teamAmounts.push();
      return this.#amounts.push();
    });
  }
}

const NO_VALUES: string[] = [];
