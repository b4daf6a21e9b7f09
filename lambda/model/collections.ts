import { abs, type Usd, usd } from '../../pricing/money.ts';
import { remembered } from '../../pricing/remembered.ts';

/** Orders text by code unit, so that output is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function sortedBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  const list = [...items];
  if (list.length < 2) return list;
  return list
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((a, b) => compareText(a.key, b.key))
    .map(({ item }) => item);
}

export function distinct<T extends string>(items: Iterable<T>): T[] {
  return [...new Set(items)].sort();
}

/** The distinct values that the items give, in the order in which they first come. */
export function setOf<T, V>(items: readonly T[], keyOf: (item: T) => V, into = new Set<V>()): Set<V> {
  let last: V | undefined;
  for (let at = 0; at < items.length; at++) {
    const value = keyOf(items[at] as T);
    if (at === 0 || value !== last) into.add(value);
    last = value;
  }
  return into;
}

/** The distinct labels of those items that have one, sorted. */
export function distinctOf<T>(items: readonly T[], labelOf: (item: T) => string | undefined): string[] {
  const labels = setOf(items, labelOf);
  labels.delete(undefined);
  return [...(labels as Set<string>)].sort();
}

/** For a bill's rows. `flatMap` itself takes ten times as long for each element. */
export function flatMapOf<T, U>(items: Iterable<T>, listOf: (item: T) => readonly U[]): U[] {
  const list: T[] = Array.isArray(items) ? items : [...items];
  const all: U[] = [];
  for (let at = 0; at < list.length; at++) append(all, listOf(list[at] as T));
  return all;
}

/** `push(...more)` overflows the stack on a long list. */
export function append<T>(list: T[], more: readonly T[]): void {
  for (let at = 0; at < more.length; at++) list.push(more[at] as T);
}

/** The sum of some count over the items. Money has `sumOf`. */
export function countOf<T>(items: Iterable<T>, count: (item: T) => number): number {
  const list: T[] = Array.isArray(items) ? items : [...items];
  let total = 0;
  for (let at = 0; at < list.length; at++) total += count(list[at] as T);
  return total;
}

export function getOrAdd<K, V>(map: Map<K, V>, key: K, create: () => V): V {
  let value = map.get(key);
  if (value === undefined) {
    value = create();
    map.set(key, value);
  }
  return value;
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const list: T[] = Array.isArray(items) ? items : [...items];
  const groups = new Map<K, T[]>();
  let lastKey: K | undefined;
  let group: T[] | undefined;
  for (let at = 0; at < list.length; at++) {
    const item = list[at] as T;
    const key = keyOf(item);
    // Rows mostly come in runs of one day or project.
    if (key !== lastKey) group = groups.get(key);
    lastKey = key;
    if (group) group.push(item);
    else {
      group = [item];
      groups.set(key, group);
    }
  }
  return groups;
}

/** The same, in the order of the keys. No group is empty. */
export function sortedGroups<T>(items: Iterable<T>, keyOf: (item: T) => string): [string, [T, ...T[]]][] {
  return sortedBy(groupBy(items, keyOf) as Map<string, [T, ...T[]]>, ([key]) => key);
}

/** Whether two labels are equal, or one is not known. */
export function mayBeEqual(a: string | undefined, b: string | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}

/** `groupBy` without a key for each item, in the same order. Items that are alike have one hash, a 32-bit integer. */
export function groupAlike<T>(
  items: T[],
  hashOf: (item: T) => number,
  areAlike: (a: T, b: T) => boolean,
): T[][] {
  const groups: T[][] = [];
  const byHash = new Map<number, T[]>();
  for (const item of items) {
    let hash = hashOf(item);
    let group = byHash.get(hash);
    while (group && !areAlike(group[0] as T, item)) group = byHash.get(++hash);
    if (group) group.push(item);
    else byHash.set(hash, groups[groups.push([item]) - 1] as T[]);
  }
  return groups;
}

/** A map key from several labels. Labels are users' text, so no separator is safe unescaped. */
export function compositeKey(...parts: (string | number | boolean | undefined)[]): string {
  return JSON.stringify(parts);
}

const pairs = remembered((first: string | undefined) =>
  remembered((second: string | undefined) => compositeKey(first, second)),
);

/** The same for two labels that have few values, such as a day and a model. A key is made and hashed once. */
export function pairKey(first: string | undefined, second: string | undefined): string {
  return pairs(first)(second);
}

/** By size, whatever the sign. Ties keep their order. */
export function largestFirst<T>(items: T[], amountOf: (item: T) => Usd): T[] {
  return items
    .map((item) => ({ item, size: abs(amountOf(item)) }))
    .sort((a, b) => (a.size < b.size ? 1 : a.size > b.size ? -1 : 0))
    .map(({ item }) => item);
}

export function byAmount<T extends { amount: string }>(items: T[]): T[] {
  return largestFirst(items, (item) => usd(item.amount));
}
