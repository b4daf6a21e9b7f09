import type { Usd } from '../../../pricing/money.ts';
import type { PricedRows } from '../../rollup/priced-rows.ts';
import { CostSum } from '../../rollup/row-cost.ts';
import { type CacheRules, cacheRules } from './cache-rules.ts';
import { type Turn, unusedCache } from './unused-cache.ts';

/** The calls at turn 1, 2, 3–4, 5–8 and so on, by doubling. */
export interface TurnRange {
  fromTurn: number;
  toTurn: number;
  calls: number;
  promptTokens: number;
  readTokens: number;
  cost: string;
}

export interface ConversationSummary {
  ranges: TurnRange[];
  uncached: { conversations: number; sliding: number; tokens: number; saving: string } | undefined;
}

export interface PlacedTurn extends Turn {
  tally: ConversationTally;
  rows: PricedRows;
  row: number;
}

/** Sums the conversations of one model under one set of labels. */
export class ConversationTally {
  readonly #model: string;
  #rules: CacheRules | undefined = undefined;
  readonly #ranges: (Omit<TurnRange, 'cost'> & { cost: CostSum })[] = [];
  readonly #uncached = { conversations: 0, sliding: 0, tokens: 0, saving: 0n as Usd };

  constructor(model: string) {
    this.#model = model;
  }

  /** One conversation's turns, in order. */
  add(turns: PlacedTurn[]): void {
    const ranges = this.#ranges;
    for (let index = 0; index < turns.length; index++) {
      const { promptTokens, readTokens, rows, row } = turns[index] as PlacedTurn;
      // The bits in `index`: 0 at turn 1, 1 at turn 2, 2 at turns 3–4.
      const doublings = 32 - Math.clz32(index);
      if (doublings === ranges.length)
        ranges.push({
          fromTurn: index + 1,
          toTurn: 0,
          calls: 0,
          promptTokens: 0,
          readTokens: 0,
          cost: new CostSum(),
        });
      const range = ranges[doublings] as (typeof ranges)[number];
      range.toTurn = Math.max(range.toTurn, index + 1);
      range.calls++;
      range.promptTokens += promptTokens;
      range.readTokens += readTokens;
      rows.addCost(row, range.cost);
    }
    this.#rules ??= cacheRules(this.#model);
    const unused = unusedCache(turns, this.#rules);
    if (!unused) return;
    this.#uncached.conversations++;
    this.#uncached.sliding += Number(unused.isSliding);
    this.#uncached.tokens += unused.tokens;
    this.#uncached.saving += unused.saving;
  }

  finish(): ConversationSummary | undefined {
    if (this.#ranges.length === 0) return undefined;
    const uncached = this.#uncached;
    return {
      ranges: this.#ranges.map((range) => ({ ...range, cost: String(range.cost.total) })),
      uncached: uncached.conversations > 0 ? { ...uncached, saving: String(uncached.saving) } : undefined,
    };
  }
}
