import { NameColumn, type Numbers, TextColumn } from './columns.ts';

const NO_NUMBERS = new Uint32Array();
const NO_WIDE_NUMBERS = new Float64Array();

/** Collects numbers for rising rows, in 32 bits until one needs more. A row that is left out is zero. */
export class NumberBuilder {
  // Two fields, so that each has one type. Only one of them is in use.
  #narrow = NO_NUMBERS;
  #wide = NO_WIDE_NUMBERS;

  set(row: number, value: number): void {
    if (value === 0) return;
    if (row < this.#narrow.length && value >>> 0 === value) this.#narrow[row] = value;
    else if (row < this.#wide.length) this.#wide[row] = value;
    else this.#resize(4 * row + 64, value >>> 0 !== value)[row] = value;
  }

  get isEmpty(): boolean {
    return this.#narrow.length + this.#wide.length === 0;
  }

  finish(rows: number): Numbers {
    const values = this.#values;
    return (rows > values.length ? this.#resize(rows, false) : values).subarray(0, rows);
  }

  get #values(): Numbers {
    return this.#wide.length > 0 ? this.#wide : this.#narrow;
  }

  #resize(rows: number, needsWidth: boolean): Numbers {
    const values = this.#values;
    const size = Math.max(rows, values.length);
    const isWide = needsWidth || this.#wide.length > 0;
    this.#narrow = isWide ? NO_NUMBERS : new Uint32Array(size);
    this.#wide = isWide ? new Float64Array(size) : NO_WIDE_NUMBERS;
    this.#values.set(values);
    return this.#values;
  }
}

const TEXTS_PER_BLOCK = 256;

/** Collects text for rising rows. Encoding many texts at once is several times quicker than one by one. */
export class TextBuilder {
  /** In UTF-16 units until their block is encoded, and in bytes from then on. */
  readonly #lengths = new NumberBuilder();
  readonly #blocks: Buffer[] = [];
  #texts: string[] = [];
  #rows: number[] = [];

  set(row: number, text: string | undefined): void {
    if (text === undefined) return;
    this.#lengths.set(row, text.length);
    this.#rows.push(row);
    if (this.#texts.push(text) === TEXTS_PER_BLOCK) this.#encode();
  }

  /** Undefined when no row has text. */
  finish(rows: number): TextColumn | undefined {
    if (this.#lengths.isEmpty) return undefined;
    this.#encode();
    return new TextColumn(offsetsOf(this.#lengths.finish(rows)), Buffer.concat(this.#blocks));
  }

  #encode(): void {
    const joined = this.#texts.join('');
    const block = Buffer.from(joined);
    if (block.length === joined.length) this.#blocks.push(block);
    else
      for (const [index, text] of this.#texts.entries()) this.#encodeAlone(this.#rows[index] as number, text);
    this.#texts = [];
    this.#rows = [];
  }

  #encodeAlone(row: number, text: string): void {
    const bytes = Buffer.from(text);
    this.#blocks.push(bytes);
    this.#lengths.set(row, bytes.length);
  }
}

function offsetsOf(lengths: Numbers): Int32Array {
  const offsets = new Int32Array(lengths.length + 1);
  for (let row = 0; row < lengths.length; row++)
    offsets[row + 1] = (offsets[row] as number) + (lengths[row] as number);
  return offsets;
}

export class NameBuilder {
  readonly #codes = new NumberBuilder();
  readonly #known = new Map<string, number>();
  #lastName = '';
  #lastCode = 0;

  set(row: number, name: string | undefined): void {
    if (name === undefined) return;
    if (name !== this.#lastName) {
      this.#lastName = name;
      this.#lastCode = this.#known.get(name) ?? this.#known.set(name, this.#known.size + 1).size;
    }
    this.#codes.set(row, this.#lastCode);
  }

  /** Undefined when no row has a name. */
  finish(rows: number): NameColumn | undefined {
    if (this.#known.size === 0) return undefined;
    return new NameColumn(this.#codes.finish(rows), () => [...this.#known.keys()]);
  }
}
