import type { Numbers } from '../ledger/columns.ts';
import { countOf } from '../model/collections.ts';
import type { Selection } from './selection.ts';

const ONCE = 1;
const REPEATED = 2;
const SHARED = 3;

/** Counts a day's rows by the hash of their id, in an open-addressed table. A `Map` is ten times slower. */
export class IdIndex {
  readonly #hashes: Int32Array;
  readonly #states: Uint8Array;
  /** For each of the day's rows, its slot. */
  readonly #slots = new Map<Selection, Uint32Array>();

  constructor(selections: Selection[]) {
    this.#hashes = new Int32Array(slotsFor(countOf(selections, ({ chunk }) => chunk.rows)));
    // One more, for the rows that take no part.
    this.#states = new Uint8Array(this.#hashes.length + 1);
    for (const selection of selections)
      this.#slots.set(
        selection,
        insert(this.#hashes, this.#states, selection.chunk.idHash, selection.counts),
      );
  }

  /** A neighbouring day's rows whose hash this day has too. Those hashes are shared from now on. */
  sharedRows({ chunk: { idHash }, counts }: Selection): number[] {
    return markShared(this.#hashes, this.#states, idHash, counts);
  }

  /** The day's own rows whose hash is repeated within the day alone, or is shared with a neighbour. */
  ownRows(selection: Selection, kind: 'repeated' | 'shared'): number[] {
    const slots = this.#slots.get(selection) as Uint32Array;
    return rowsIn(kind === 'shared' ? SHARED : REPEATED, this.#states, slots, selection.counts);
  }
}

function insert(hashes: Int32Array, states: Uint8Array, idHash: Numbers, counts: Uint8Array): Uint32Array {
  const slots = new Uint32Array(counts.length).fill(hashes.length);
  for (let row = 0; row < counts.length; row++) {
    const hash = idHash[row] as number;
    if (counts[row] === 0 || hash === 0) continue;
    const slot = slotOf(hashes, hash);
    states[slot] = hashes[slot] === 0 ? ONCE : REPEATED;
    hashes[slot] = hash;
    slots[row] = slot;
  }
  return slots;
}

function markShared(hashes: Int32Array, states: Uint8Array, idHash: Numbers, counts: Uint8Array): number[] {
  const rows: number[] = [];
  for (let row = 0; row < counts.length; row++) {
    const slot = slotOf(hashes, idHash[row] as number);
    if (hashes[slot] === 0 || counts[row] === 0) continue;
    states[slot] = SHARED;
    rows.push(row);
  }
  return rows;
}

function rowsIn(state: number, states: Uint8Array, slots: Uint32Array, counts: Uint8Array): number[] {
  const rows: number[] = [];
  for (let row = 0; row < counts.length; row++)
    if (states[slots[row] as number] === state && counts[row] !== 0) rows.push(row);
  return rows;
}

export function slotsFor(rows: number): number {
  return 2 ** Math.ceil(Math.log2(3 * rows + 1));
}

/** Where a hash is in a table, or else the free place for it. */
export function slotOf(hashes: Int32Array, hash: number): number {
  const mask = hashes.length - 1;
  let slot = hash & mask;
  while (hashes[slot] !== 0 && hashes[slot] !== hash) slot = (slot + 1) & mask;
  return slot;
}
