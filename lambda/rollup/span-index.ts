import { rememberedFor } from '../../pricing/remembered.ts';
import type { Numbers, TextColumn } from '../ledger/columns.ts';
import { countOf } from '../model/collections.ts';
import { REQUEST_TRACE } from '../model/requests.ts';
import { SUM_TRACE } from '../model/sums.ts';
import { slotOf, slotsFor } from './id-index.ts';
import { rowsWhere, type Selection } from './selection.ts';

const SPAN = 1;
const SPAN_AGAIN = 2;
const PARENT = 4;
/** A record's id may be that of a request, which a response names as its parent. */
const ID = 8;
const REQUEST_PREFIX = Buffer.from(REQUEST_TRACE);
const SUM_PREFIX = Buffer.from(`${SUM_TRACE}/`);

/** A request hashes as its id does. A day is read again as the neighbour of two others. */
const hashesOf = rememberedFor((column: TextColumn) => column.hashes(REQUEST_PREFIX));

/** Knows, by hash, which spans some rows have, and which they name as their parents. */
export class SpanIndex {
  readonly #hashes: Int32Array;
  readonly #roles: Uint8Array;

  constructor(selections: Selection[]) {
    const columns = selections.flatMap(({ chunk: { text, idHash }, counts }) =>
      [
        { hashes: text.span && hashesOf(text.span), role: SPAN },
        { hashes: idHash, role: ID },
        { hashes: text.parentSpan && hashesOf(text.parentSpan), role: PARENT },
      ].flatMap(({ hashes, role }) => (hashes ? { hashes, role, counts } : [])),
    );
    this.#hashes = new Int32Array(slotsFor(countOf(columns, ({ counts }) => counts.length)));
    this.#roles = new Uint8Array(this.#hashes.length);
    for (const { hashes, role, counts } of columns) this.#add(hashes, role, counts);
  }

  /** Most spans are one call's and nothing more. These are the rest: repeats, parents, their children, and sums. */
  relatedRows(selection: Selection): number[] {
    const { span, parentSpan } = selection.chunk.text;
    const [spans, parents] = [span && hashesOf(span), parentSpan && hashesOf(parentSpan)];
    const ids = selection.chunk.idHash;
    return rowsWhere(
      selection,
      (row) =>
        this.#has(spans?.[row], SPAN_AGAIN | PARENT) ||
        this.#has(parents?.[row], SPAN | ID) ||
        this.#has(ids[row], PARENT) ||
        span?.startsWith(row, SUM_PREFIX) === true,
    );
  }

  #has(hash: number | undefined, anyOfRoles: number): boolean {
    return !!hash && ((this.#roles[slotOf(this.#hashes, hash)] as number) & anyOfRoles) !== 0;
  }

  #add(hashes: Numbers, role: number, counts: Uint8Array): void {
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
