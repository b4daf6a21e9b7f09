import { mix } from '../model/fingerprint.ts';

/** Text in Arrow's layout, read in place. An empty value stands for none. */
export class TextColumn {
  readonly offsets: Int32Array;
  readonly bytes: Buffer;

  constructor(offsets: Int32Array, bytes: Uint8Array) {
    this.offsets = offsets;
    this.bytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  has(row: number): boolean {
    return this.offsets[row] !== this.offsets[row + 1];
  }

  startsWith(row: number, prefix: Uint8Array): boolean {
    const start = this.offsets[row] as number;
    const isLongEnough = start + prefix.length <= (this.offsets[row + 1] as number);
    return isLongEnough && prefix.every((byte, at) => this.bytes[start + at] === byte);
  }

  /**
   * A 31-bit hash of each row's bytes, less `prefix` where it has that, and 0 for none. Chunks store it, so it is
   * part of the ledger's format.
   */
  hashes(prefix?: Uint8Array): Uint32Array {
    const { offsets, bytes } = this;
    const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const hashes = new Uint32Array(offsets.length - 1);
    for (let row = 0; row < hashes.length; row++) {
      let at = offsets[row] as number;
      const end = offsets[row + 1] as number;
      if (at === end) continue;
      if (prefix && this.startsWith(row, prefix)) at += prefix.length;
      let hash = end - at;
      for (; at + 4 <= end; at += 4) hash = mix(hash ^ words.getInt32(at, true));
      for (; at < end; at++) hash = mix(hash ^ words.getUint8(at));
      hashes[row] = hash >>> 1 || 1;
    }
    return hashes;
  }

  at(row: number): string | undefined {
    return this.has(row)
      ? this.bytes.toString(undefined, this.offsets[row], this.offsets[row + 1])
      : undefined;
  }
}

export type Numbers = Uint32Array | Float64Array;

/** Text that rows share, such as a conversation's id. Each row's code is 1 + its index in `names`, or 0. */
export class NameColumn {
  readonly codes: Numbers;
  private readonly load: () => string[];
  private loaded: string[] | undefined;

  /** The names are loaded on first use: a day's neighbours are read for their ids, and seldom for these. */
  constructor(codes: Numbers, load: () => string[]) {
    this.codes = codes;
    this.load = load;
  }

  get names(): string[] {
    this.loaded ??= this.load();
    return this.loaded;
  }

  at(row: number): string | undefined {
    const code = this.codes[row];
    return code ? this.names[code - 1] : undefined;
  }
}
