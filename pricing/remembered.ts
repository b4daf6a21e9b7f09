const MAX_REMEMBERED = 10_000;

/** Logs repeat a handful of names millions of times. */
export function remembered<T, Name extends string | number | bigint | undefined = string>(
  compute: (name: Name) => T,
): (name: Name) => T {
  const answers = new Map<Name, T>();
  return (name) => {
    const known = answers.get(name);
    if (known !== undefined) return known;
    if (answers.size >= MAX_REMEMBERED) answers.clear();
    const answer = compute(name);
    answers.set(name, answer);
    return answer;
  };
}

/** The same for an object, for as long as it lives. */
export function rememberedFor<Key extends object, T>(compute: (key: Key) => T): (key: Key) => T {
  const answers = new WeakMap<Key, T>();
  return (key) => answers.get(key) ?? (answers.set(key, compute(key)).get(key) as T);
}

/** A value that is worked out when it is first asked for. */
export function once<T>(compute: () => T): () => T {
  let known: { value: T } | undefined;
  return () => {
    known ??= { value: compute() };
    return known.value;
  };
}
