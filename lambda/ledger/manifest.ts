import * as z from 'zod';
import { addMonths, type Month } from '../model/calendar.ts';
import type { RejectedFile } from '../model/rejects.ts';
import { storedPart, storedRejects } from './receipt.ts';
import { count, texts } from './stored.ts';

/** A file with more calls may be spread over a day's jobs, so no rule can count on seeing it whole. */
export const LARGE_FILE_CALLS = 1_000_000;

/** What one file gives to one partition. */
const contribution = z.object({
  path: z.string(),
  contentHash: z.string(),
  parts: z.array(storedPart),
  months: texts,
  /** In the whole file. Formats 1 and 2 lack it. */
  calls: count.optional(),
  rejection: z
    .object({ path: z.string(), wholeFile: z.boolean(), rejected: count, rejects: storedRejects })
    .optional(),
  pathFacts: z.string().optional(),
  gainedByUpgrade: texts.optional(),
  /** The manifest's revision when this content first came. */
  arrival: count.optional(),
  /**
   * Set when the file was deleted or replaced after a close: the closed months that still count it.
   * It is empty for a restated version, which is kept only to show what they booked.
   */
  keptFor: texts.optional(),
  /** With `keptFor`: the last arrival that was booked with it. A later file may be this one, rearranged. */
  bookedThrough: count.optional(),
});

const listedObject = z.object({
  key: z.string(),
  sources: texts,
  /** A chunk that is large enough to be left as it is. */
  full: z.boolean().optional(),
  /** Missing or damaged. It stays listed until each of its files has been read again or deleted. */
  lost: z.boolean().optional(),
});

/** The files that count in a partition, and the objects that hold what they gave. */
export const storedManifest = z.object({
  /** Rises with each change, so that a manifest never returns to an earlier etag. */
  revision: count,
  /** In path order. */
  files: z.array(contribution),
  /** Rows in these count only if their source is a part of one of `files`. */
  objects: z.array(listedObject),
  /** Dropped by the last change. Listed here so that a crash can't leave them behind. */
  retired: texts,
});

export type Contribution = z.infer<typeof contribution>;
export type ListedObject = z.infer<typeof listedObject>;
export type Manifest = z.infer<typeof storedManifest>;

/** The files that count in a month: those in the inbox, and those that it, or their own month, keeps. */
export function countedIn<File extends Contribution>(month: Month, files: File[]): File[] {
  if (!files.some(({ keptFor }) => keptFor)) return files;
  const present = new Set(files.filter(({ keptFor }) => !keptFor).map(({ contentHash }) => contentHash));
  return files.filter(({ keptFor, months, contentHash }) => {
    if (!keptFor) return true;
    if (present.has(contentHash)) return false;
    return (
      keptFor.includes(month) || (!months.includes(month) && months.some((own) => keptFor.includes(own)))
    );
  });
}

/** Whether the month is one of the file's, or next to one. A file without a date is near every month. */
export function isNear(month: Month, { months }: Pick<Contribution, 'months'>): boolean {
  return months.length === 0 || [-1, 0, 1].some((offset) => months.includes(addMonths(month, offset)));
}

/** The files, with those whose rows are in a lost object rejected. */
export function filesOf({ files, objects }: Manifest): Contribution[] {
  const lostKeys = new Map(
    objects.flatMap(({ key, sources, lost }) => (lost ? sources.map((source) => [source, key]) : [])),
  );
  if (lostKeys.size === 0) return files;
  return files.map((file) => {
    const key = file.parts.map(({ source }) => lostKeys.get(source)).find(Boolean);
    const rejects = [
      { line: 1, reason: `${key} is lost or damaged. Put this file back in the inbox to rebuild it.` },
    ];
    return key ? { ...file, rejection: { path: file.path, wholeFile: true, rejected: 1, rejects } } : file;
  });
}

export function sourcesOf(files: Contribution[]): Set<string> {
  const sources = new Set<string>();
  for (const { parts } of files) for (const { source } of parts) sources.add(source);
  return sources;
}

export function rejectionsOf(files: Contribution[]): RejectedFile[] {
  if (!files.some(({ rejection }) => rejection)) return [];
  // The same file under a second name counts once. A file refused whole has no hash.
  const byContent = new Map(
    files.map(({ contentHash, path, rejection }) => [contentHash || path, rejection]),
  );
  return [...byContent.values()].flatMap((rejection) => rejection ?? []);
}
