import type { Usd } from '../../../pricing/money.ts';
import type { RateCard } from '../../../pricing/types.ts';
import type { Numbers } from '../../ledger/columns.ts';
import { groupBy } from '../../model/collections.ts';
import type { PricedRows } from '../../rollup/priced-rows.ts';
import { isIncomplete, READ_METERS } from '../figures.ts';
import type { ConversationTally, PlacedTurn } from './day.ts';

/** A chunk's turns. Those of one conversation are chained, so that they become objects only while it is read. */
interface TurnColumns {
  rows: PricedRows;
  tallies: ConversationTally[];
  readTokens: Float64Array;
  replyTokens: Float64Array;
  /** For each row, 1 + the next row of its conversation, or 0. */
  next: Uint32Array;
}

/** The turns that one chunk has of one conversation. */
interface Piece {
  columns: TurnColumns;
  /** 1 + its first row. */
  first: number;
  other: Piece | undefined;
}

/** Gathers each conversation's turns from all of a day's chunks. */
export class DayConversations {
  readonly #pieces = new Map<string, Piece>();

  /** `tallies` has one for each price group. */
  add(rows: PricedRows, tallies: ConversationTally[]): void {
    const { conversation } = rows.chunk;
    if (!conversation) return;
    const { codes, names } = conversation;
    const [firsts, next] = [new Uint32Array(names.length + 1), new Uint32Array(rows.chunk.rows)];
    chain(codes, rows.codes, firsts, next);
    const columns = {
      rows,
      tallies,
      readTokens: rows.totalOf(READ_METERS),
      replyTokens: rows.totalOf(['output']),
      next,
    };
    names.forEach((name, index) => {
      const first = firsts[index + 1] as number;
      if (first !== 0) this.#pieces.set(name, { columns, first, other: this.#pieces.get(name) });
    });
  }

  /** Adds each conversation to the tallies that its turns belong to. */
  finish(): void {
    this.#pieces.forEach((piece) => {
      const turns = turnsOf(piece);
      const { tally } = turns[0] ?? {};
      if (turns.every((turn) => turn.tally === tally)) tally?.add(turns);
      else for (const [own, some] of groupBy(turns, (turn) => turn.tally)) own.add(some);
    });
  }
}

function chain(conversations: Numbers, counted: Uint32Array, firsts: Uint32Array, next: Uint32Array): void {
  for (let row = next.length - 1; row >= 0; row--) {
    if (counted[row] === 0) continue;
    next[row] = firsts[conversations[row] as number] as number;
    firsts[conversations[row] as number] = row + 1;
  }
}

/** The turns that have a cost, in order. */
function turnsOf(pieces: Piece): PlacedTurn[] {
  const turns: PlacedTurn[] = [];
  let isInOrder = true;
  let lastMs = Number.NEGATIVE_INFINITY;
  for (let piece: Piece | undefined = pieces; piece; piece = piece.other) {
    const { rows, tallies, readTokens, replyTokens, next } = piece.columns;
    for (let row = piece.first - 1; row >= 0; row = (next[row] as number) - 1) {
      if (!rows.hasCost(row)) continue;
      const { labels, card, nearThreshold } = rows.groupAt(row);
      const timeMs = rows.chunk.timeMs[row] as number;
      isInOrder &&= timeMs > lastMs;
      lastMs = timeMs;
      turns.push({
        timeMs,
        promptTokens: rows.promptTokens[row] as number,
        readTokens: readTokens[row] as number,
        replyTokens: replyTokens[row] as number,
        card: card as RateCard,
        isInOtherSaving: isIncomplete(labels) || nearThreshold === 'over',
        tally: tallies[(rows.codes[row] as number) - 1] as ConversationTally,
        rows,
        row,
      });
    }
  }
  return isInOrder ? turns : turns.sort(compareTurns);
}

/** Logs often give whole seconds, and within one the shorter prompt came first. */
function compareTurns(a: PlacedTurn, b: PlacedTurn): number {
  return (
    a.timeMs - b.timeMs ||
    a.promptTokens - b.promptTokens ||
    a.readTokens - b.readTokens ||
    a.replyTokens - b.replyTokens ||
    Number((a.rows.costAt(a.row) as Usd) - (b.rows.costAt(b.row) as Usd)) ||
    Number(a.isInOtherSaving) - Number(b.isInOtherSaving)
  );
}
