// V8 reads and writes a field many times faster by a written name than by a computed one. These compile a table's
// names into written ones, once, so that the table stays their only list. No user's text is ever compiled.

function compiled<T>(source: string): T {
  return new Function(`return ${source}`)();
}

/** Makes objects that have these keys, in this order, and no values. */
export function blanksOf<T>(keys: readonly (keyof T & string)[]): () => T {
  return compiled(`() => ({ ${keys.map((key) => `${JSON.stringify(key)}: undefined`)} })`);
}

/** Lists an object's values of these keys. */
export function valuesOf<const Key extends string>(
  keys: readonly Key[],
): <T extends Record<Key, unknown>>(object: T) => T[Key][] {
  return compiled(`(object) => [${keys.map((key) => `object[${JSON.stringify(key)}]`)}]`);
}

/** A node in a tree of lists of values, which finds what a list stands for without building a key. */
export class ValueTree<T> {
  answer: T | undefined = undefined;
  // Most nodes have one child, which needs no map.
  #firstValue: unknown = undefined;
  #first: ValueTree<T> | undefined = undefined;
  #others: Map<unknown, ValueTree<T>> | undefined = undefined;

  /** Of up to 30 values. Most are absent, so the path has a step for which are given, and then one for each. */
  at(values: unknown[]): ValueTree<T> {
    let given = 0;
    for (let index = 0; index < values.length; index++) if (values[index] !== undefined) given |= 1 << index;
    let node = this.#child(given);
    for (; given !== 0; given &= given - 1) node = node.#child(values[31 - Math.clz32(given & -given)]);
    return node;
  }

  #child(value: unknown): ValueTree<T> {
    if (value === this.#firstValue) return this.#first as ValueTree<T>;
    return this.#others?.get(value) ?? this.#addChild(value);
  }

  #addChild(value: unknown): ValueTree<T> {
    const node = new ValueTree<T>();
    if (this.#first) this.#others = (this.#others ?? new Map()).set(value, node);
    else [this.#firstValue, this.#first] = [value, node];
    return node;
  }
}
