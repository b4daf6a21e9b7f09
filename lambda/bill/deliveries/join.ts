import { hash } from 'node:crypto';
import { rememberedFor } from '../../../pricing/remembered.ts';
import { compositeKey, getOrAdd, groupBy } from '../../model/collections.ts';
import { LABELS, sharesLabel } from './labels.ts';
import { type Part, rowKey, rowKeyWithSize } from './parts.ts';

/** Parts on their way to being one delivery. */
export interface Group {
  parts: Part[];
  last: Part;
  /** The keys of its rows, worked out only when a part might join. */
  keys: Set<string> | undefined;
}

/**
 * Puts each part into a group that it fits and shares no row with, or else into a new one. Of several such
 * groups, one with some of its projects or keys wins, and then the one with the most similar path.
 */
export function joinParts(parts: Part[], fits: (group: Group, part: Part) => boolean): Part[][] {
  const groups: Group[] = [];
  const known = new Map<Part, string[]>();
  const keysOf = (part: Part): string[] => getOrAdd(known, part, () => part.rows.map(rowKey));
  const sharesRows = (group: Group, part: Part): boolean => {
    group.keys ??= new Set(group.parts.flatMap(keysOf));
    return keysOf(part).some((key) => group.keys?.has(key));
  };

  for (const part of parts) {
    const group = groups
      .filter((candidate) => fits(candidate, part))
      .sort(
        (a, b) =>
          Number(isAkin(b, part)) - Number(isAkin(a, part)) ||
          sharedPrefix(b.last.path, part.path) - sharedPrefix(a.last.path, part.path),
      )
      .find((candidate) => !sharesRows(candidate, part));
    if (group === undefined) {
      groups.push({ parts: [part], last: part, keys: undefined });
      continue;
    }
    group.parts.push(part);
    group.last = part;
    for (const key of keysOf(part)) group.keys?.add(key);
  }
  return groups.map((group) => group.parts);
}

function isAkin({ parts }: Group, part: Part): boolean {
  return parts.some((own) => LABELS.some((label) => sharesLabel(own, part, label)));
}

function sharedPrefix(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

const contentOf = rememberedFor(({ source, span, rows }: Part): string => {
  const lines = rows.map(rowKeyWithSize).sort();
  return hash(
    'sha1',
    compositeKey(source.hasMore, source.refreshedMs, span.fromMs, span.toMs) + lines.join(),
  );
});

/** The same rows count once, however they were saved. */
export function withoutCopies(parts: Part[], seen: Part[] = []): Part[] {
  const byRowCount = groupBy([...seen, ...parts], ({ rows }) => rows.length);
  const originals = new Set(
    [...byRowCount.values()].flatMap((alike) =>
      alike.length === 1
        ? alike
        : [...groupBy(alike, contentOf).values()].flatMap((same) => same.slice(0, 1)),
    ),
  );
  return parts.filter((part) => originals.has(part) && !seen.includes(part));
}

/** Groups items so that any two that are linked, directly or through others, are together. */
export function linkedGroups<T>(items: T[], areLinked: (a: T, b: T) => boolean): T[][] {
  const left = new Set(items);
  const groups: T[][] = [];
  for (const first of left) {
    const group = [first];
    left.delete(first);
    for (const member of group) {
      for (const other of left) if (areLinked(member, other) && left.delete(other)) group.push(other);
    }
    groups.push(group);
  }
  return groups;
}

export function bucketMs({ lastBucket }: Part): number {
  return lastBucket ? lastBucket.toMs - lastBucket.fromMs : 0;
}
