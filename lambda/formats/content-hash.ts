import { createHash, type Hash, hash } from 'node:crypto';

/** Content is hashed in sections of this size, so that threads can each take one. */
export const SECTION_BYTES = 16 * 1024 * 1024;

export class ContentHash {
  readonly #sections: string[] = [];
  #section: Hash | undefined;
  #sectionBytes = 0;

  /** For all of a content that is shorter than a section. It spares a small file the making of a `Hash`. */
  setWhole(bytes: Uint8Array): void {
    this.#sections.push(hash('sha256', bytes));
  }

  update(bytes: Uint8Array): void {
    this.#section ??= createHash('sha256');
    const room = SECTION_BYTES - this.#sectionBytes;
    if (bytes.length <= room) {
      this.#section.update(bytes);
      this.#sectionBytes += bytes.length;
      return;
    }
    this.#sections.push(this.#section.update(bytes.subarray(0, room)).digest('hex'));
    this.#section = undefined;
    this.#sectionBytes = 0;
    this.update(bytes.subarray(room));
  }

  sections(): string[] {
    return this.#section ? [...this.#sections, this.#section.digest('hex')] : this.#sections;
  }

  digest(): string {
    return joinHashes(this.sections());
  }
}

/** Joins the hashes of a file's sections, in order, into the file's hash. */
export function joinHashes(sections: string[]): string {
  const joined = sections.join('');
  return sections.length === 1 ? joined : createHash('sha256').update(joined).digest('hex');
}
