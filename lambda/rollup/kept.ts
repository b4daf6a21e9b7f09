import type { StoredCall } from '../ledger/chunk.ts';
import type { Contribution } from '../ledger/manifest.ts';
import { compositeKey, countOf, groupBy } from '../model/collections.ts';
import { LABELS, type LabelName } from '../model/labels.ts';
import { type Lookalike, lookalikeAt, type Pairing, pairInTime, teamKey, teamsAgree } from './lookalikes.ts';
import { filesIn, inFileOrder, type Origins, rowsWhere, type Selection } from './selection.ts';

// A closed month keeps a file that was deleted or replaced. A file that came later may hold its records
// again: rotated, split, joined or saved anew.

export function cameAfter(
  { arrival = 0 }: Contribution,
  { keptFor, bookedThrough = 0 }: Contribution,
): boolean {
  return keptFor !== undefined && arrival > bookedThrough;
}

interface Version extends Lookalike {
  isKept: boolean;
}

const SAME_RECORD: Pairing<Version> = {
  // A spreadsheet or a database export cuts the milliseconds.
  slackMs: 1000,
  kindOf: ({ isKept, labels }) => `${isKept} ${labels.layout}${teamKey(labels.team)}`,
  canJoin: (a, b) => a.isKept !== b.isKept && teamsAgree(a, b) && mayShareLayout(a.labels, b.labels),
};

/** Format 1 stored no layouts. A record in another layout may be another logger's, and is left to be paired as a twin. */
function mayShareLayout({ layout: a }: StoredCall, { layout: b }: StoredCall): boolean {
  return a === b || a === undefined || b === undefined;
}

type Records = { files: Contribution[]; selections: Selection[]; origins: Origins };

function versionsIn({ selections, origins }: Records, files: Contribution[], isKept: boolean): Version[] {
  const wanted = new Set<Contribution | undefined>(files);
  return (files.length > 0 ? selections : []).flatMap((selection) => {
    const { source, idHash, text } = selection.chunk;
    const isWanted = filesIn(selection.chunk, origins).map((file) => wanted.has(file));
    const mergesById = (row: number): boolean => Boolean(idHash[row] || text.span?.has(row));
    const rows = rowsWhere(
      selection,
      (row) => isWanted[source[row] as number] === true && !(isKept && mergesById(row)),
    );
    return rows.map((row) => Object.assign(lookalikeAt(selection, row), { isKept }));
  });
}

/** The kept files, by the last arrival that was booked with them, the latest first. */
function bookingsIn({ files }: Records): Contribution[][] {
  const kept = files.filter(({ keptFor }) => keptFor);
  return [...groupBy(kept, ({ bookedThrough = 0 }) => bookedThrough)]
    .sort(([a], [b]) => b - a)
    .map(([, booked]) => booked);
}

/** Leaves out the kept records that later ones match, and returns those later ones. */
function replace(kept: Version[], later: () => Version[]): Version[] {
  const alike = kept.length > 0 ? [...groupBy([...kept, ...later()], ({ usage }) => usage).values()] : [];
  const matched = alike.flatMap((versions) => pairInTime(versions, SAME_RECORD).flat());
  for (const { isKept, selection, row } of matched) if (isKept) selection.counts[row] = 0;
  return matched.filter(({ isKept }) => !isKept);
}

/**
 * Leaves out each kept record without an id that a later file holds again, and returns the records that took their
 * places. A later file may be kept too, and first gives way to its own successors.
 */
export function dropRearranged(day: Records): Lookalike[] {
  return bookingsIn(day).flatMap((kept) => {
    const later = day.files.filter(
      (file) => cameAfter(file, kept[0] as Contribution) && !kept.includes(file),
    );
    return later.length > 0 ? replace(versionsIn(day, kept, true), () => versionsIn(day, later, false)) : [];
  });
}

/**
 * The same where the later file dates a call by its other end, on a neighbouring day. Each day numbers arrivals by
 * itself, so one of the two must list both files. Returns how many records were left out.
 */
export function dropRedated(day: Records, other: Records & { successors: Lookalike[] }): number {
  const cameAfterOn = ({ files }: Records, file: Contribution, kept: Contribution): boolean => {
    const [own, ownKept] = [file, kept].map(({ contentHash }) =>
      files.find((each) => each.contentHash === contentHash),
    );
    return own !== undefined && ownKept !== undefined && cameAfter(own, ownKept);
  };
  return countOf(bookingsIn(day), (kept) => {
    const later = other.files.filter(
      (file) =>
        !file.keptFor && [day, other].some((each) => cameAfterOn(each, file, kept[0] as Contribution)),
    );
    if (later.length === 0) return 0;
    const unclaimed = (): Version[] => {
      const claimed = new Map(
        [...groupBy(other.successors, ({ selection }) => selection)].map(([selection, own]) => [
          selection,
          new Set(own.map(({ row }) => row)),
        ]),
      );
      return versionsIn(other, later, false).filter(
        ({ selection, row }) => !claimed.get(selection)?.has(row),
      );
    };
    return replace(versionsIn(day, kept, true), unclaimed).length;
  });
}

/**
 * Kept records with ids merge like any repeats, but take the labels that a later version of their log gives. The
 * records are of one day, as each numbers arrivals by itself.
 */
export function relabelKept(records: StoredCall[], origins: Origins): void {
  const fileOf = ({ source }: StoredCall): Contribution => origins.get(source)?.file as Contribution;
  const kept = records.filter((record) => fileOf(record).keptFor && (record.id ?? record.span));
  if (kept.length === 0) return;
  const keyOf = ({ id, span, timeMs }: StoredCall): string =>
    compositeKey(span ?? id, Math.floor(timeMs / 1000));
  const versions = groupBy(records, keyOf);
  for (const record of kept) {
    const isLater = (other: StoredCall): boolean =>
      cameAfter(fileOf(other), fileOf(record)) && !fileOf(other).keptFor && mayShareLayout(other, record);
    const later = inFileOrder(versions.get(keyOf(record))?.filter(isLater) ?? [], origins)[0];
    for (const { name } of later ? LABELS : [])
      (record as Record<LabelName, unknown>)[name] = later?.[name] ?? record[name];
    if (later?.dimensions) record.dimensions = { ...record.dimensions, ...later.dimensions };
  }
}
