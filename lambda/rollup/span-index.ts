import { rememberedFor } from '../../pricing/remembered.ts';
import type { TextColumn } from '../ledger/columns.ts';
import { countOf } from '../model/collections.ts';
import { SUM_TRACE } from '../model/sums.ts';
import { slotOf, slotsFor } from './id-index.ts';
import { rowsWhere, type Selection } from './selection.ts';

const SPAN = 1;
const SPAN_AGAIN = 2;
const PARENT = 4;
const SUM_PREFIX = Buffer.from(`${SUM_TRACE}/`);

/** A day is read again as the neighbour of two others. */
const hashesOf = rememberedFor((column: TextColumn) => column.hashes());

/** Knows, by hash, which spans some rows have, and which they name as their parents. */
export class SpanIndex {
  readonly #hashes: Int32Array;
  readonly #roles: Uint8Array;

  constructor(selections: Selection[]) {
    const columns = selections.flatMap(({ chunk: { text }, counts }) =>
      [
        { column: text.span, role: SPAN },
        { column: text.parentSpan, role: PARENT },
      ].flatMap(({ column, role }) => (column ? { hashes: hashesOf(column), role, counts } : [])),
    );
    this.#hashes = new Int32Array(slotsFor(countOf(columns, ({ counts }) => counts.length)));
    this.#roles = new Uint8Array(this.#hashes.length);
    for (const { hashes, role, counts } of columns) this.#add(hashes, role, counts);
  }

  /** Most spans are one call's and nothing more. These are the rest: repeats, parents, their children, and sums. */
  relatedRows(selection: Selection): number[] {
    const { span, parentSpan } = selection.chunk.text;
    const [spans, parents] = [span && hashesOf(span), parentSpan && hashesOf(parentSpan)];
    if (!spans && !parents) return [];
    return rowsWhere(
      selection,
      (row) =>
        this.#rolesOf(spans?.[row] ?? 0) > SPAN ||
        (this.#rolesOf(parents?.[row] ?? 0) & SPAN) !== 0 ||
        span?.startsWith(row, SUM_PREFIX) === true,
    );
  }

  #rolesOf(hash: number): number {
    return hash === 0 ? 0 : (this.#roles[slotOf(this.#hashes, hash)] as number);
  }

  #add(hashes: Uint32Array, role: number, counts: Uint8Array): void {
    for (let row = 0; row < counts.length; row++) {
      const hash = hashes[row] as number;
      if (hash === 0 || counts[row] === 0) continue;
      const slot = slotOf(this.#hashes, hash);
      const roles = this.#roles[slot] as number;
      this.#hashes[slot] = hash;
      this.#roles[slot] = roles | role | (role & roles & SPAN ? SPAN_AGAIN : 0);
    }
  }
}
