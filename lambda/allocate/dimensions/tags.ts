import { compositeKey, getOrAdd, sortedBy } from '../../model/collections.ts';
import {
  type DimensionTables,
  OTHER_VALUES,
  type TaggedSpend,
  type ValueTotal,
} from '../../model/dimensions.ts';
import type { CodedColumn } from '../../model/logged-line.ts';
import { Amounts } from './amounts.ts';
import { type LineSpend, rowAmounts } from './lines.ts';
import type { DimensionTotals } from './totals.ts';

/** A statement's line becomes a row for each combination of tags, so only so many values are told apart. */
const TAGGED_VALUES = 20;

/** A combination of the first dimensions' values, and those that extend it by the next one's, by its tag's number. */
interface Combination extends TaggedSpend {
  /** Where the amounts of its rows are summed. */
  index: number;
  longer: (Combination | undefined)[];
}

/** A dimension's tags: none, the smaller values as one, and each of the largest. */
class Tags {
  readonly tags: (string | undefined)[];
  readonly totals: DimensionTotals;
  readonly #days = new Map<string[], Uint8Array>();

  constructor(totals: DimensionTotals, values: ValueTotal[]) {
    this.totals = totals;
    this.tags = [
      undefined,
      OTHER_VALUES,
      ...values.slice(0, TAGGED_VALUES).flatMap(({ value }) => value ?? []),
    ];
  }

  /** For each code of the column, the number of its tag. */
  numbersIn(column: CodedColumn): Uint8Array {
    return getOrAdd(this.#days, column.values, () => {
      const numbers = new Uint8Array(column.values.length + 1).fill(1, 1);
      for (const tag of this.tags.slice(2) as string[])
        numbers[this.totals.codeOf(tag, column)] = this.tags.indexOf(tag);
      return numbers;
    });
  }
}

/** Each team's spend at each provider, by model and by the dimensions' largest values. */
export function taggedSpend(
  spends: LineSpend[],
  dimensions: { totals: DimensionTotals; values: ValueTotal[] }[],
): DimensionTables['tagged'] {
  const taggers = dimensions.map(({ totals, values }) => new Tags(totals, values));
  const sums = new Amounts();
  const all = new Map<string, Combination[]>();
  const roots = new Map<string, Combination>();
  for (const spend of spends) {
    const { team, provider, model, line } = spend;
    const own = getOrAdd(all, compositeKey(team, provider), (): Combination[] => []);
    const combination = (tags: TaggedSpend['tags']): Combination =>
      own[own.push({ model, tags, amount: 0n, index: sums.push(), longer: [] }) - 1] as Combination;
    const root = getOrAdd(roots, compositeKey(team, provider, model, !line), () => combination(line && {}));
    const columns = taggers.map((tagger) => {
      const column = tagger.totals.columnOf(spend);
      return { tagger, codes: column?.codes, numbers: column && tagger.numbersIn(column) };
    });
    const { amounts, rest } = rowAmounts(spend);
    root.amount += rest;
    for (let row = 0; row < amounts.length; row++) {
      let node = root;
      for (const { tagger, codes, numbers } of columns) {
        const number = numbers?.[codes?.[row] as number] ?? 0;
        node.longer[number] ??= combination(
          number === 0
            ? node.tags
            : { ...node.tags, [tagger.totals.dimension.name]: tagger.tags[number] as string },
        );
        node = node.longer[number] as Combination;
      }
      sums.add(node.index, amounts, row);
    }
  }
  const listed = (own: Combination[]): TaggedSpend[] =>
    sortedBy(
      own
        .map(({ model, tags, amount, index }) => ({ model, tags, amount: amount + sums.at(index) }))
        .filter(({ amount }) => amount > 0n),
      ({ model, tags }) => JSON.stringify([tags, model]),
    );
  return new Map(Array.from(all, ([key, own]) => [key, listed(own)]));
}
