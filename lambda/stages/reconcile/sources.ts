import pMap from 'p-map';
import { inputsOf } from '../../ledger/booking.ts';
import type { MonthInputs } from '../../ledger/closed.ts';
import { storedExports, withOrigins } from '../../ledger/exports.ts';
import { EXPORTS, keys } from '../../ledger/keys.ts';
import { type Contribution, countedIn, filesOf, isNear } from '../../ledger/manifest.ts';
import {
  addDays,
  type Day,
  daysBetween,
  firstDayOf,
  lastDayOf,
  type Month,
  monthOf,
} from '../../model/calendar.ts';
import type { ExportFile } from '../../model/provider-export.ts';
import type { Store } from '../../model/store.ts';
import { etagsOf, getManifest } from '../store/manifests.ts';
import { getRequiredJson, PARALLEL } from '../store/objects.ts';

/** A month looks this far past its edges, for differences of timing and tasks that span days. */
export const EDGE_DAYS = 2;

/** An export, or a rejected file that has no day, with the object that holds its lines. */
export type ListedExport = Contribution & { key: string | undefined };

export function daysAround(month: Month): Day[] {
  return daysBetween(addDays(firstDayOf(month), -EDGE_DAYS), addDays(lastDayOf(month), EDGE_DAYS));
}

/** The exports of a month and its neighbours, kept versions included, and the rejected files with no date. */
export async function exportsNear(store: Store, month: Month): Promise<ListedExport[]> {
  return (await listedExports(store)).filter((file) => isNear(month, file));
}

export async function listedExports(store: Store): Promise<ListedExport[]> {
  const manifest = await getManifest(store, EXPORTS);
  const keyOf = new Map(
    manifest.objects.map(({ key, sources, lost }) => [sources[0], lost ? undefined : key]),
  );
  return filesOf(manifest).map((file) => ({ ...file, key: keyOf.get(file.parts[0]?.source) }));
}

export async function exportFiles(store: Store, files: ListedExport[]): Promise<ExportFile[]> {
  const read = async ({
    path,
    contentHash,
    key,
    arrival,
    keptFor,
    bookedThrough = 0,
  }: ListedExport): Promise<ExportFile[]> => {
    if (!key) return [];
    const exports = withOrigins(await getRequiredJson(store, key, storedExports), path);
    return [{ path, contentHash, exports, arrival, bookedThrough: keptFor && bookedThrough }];
  };
  return (await pMap(files, read, PARALLEL)).flat();
}

/** Every version of each day's files, for the days that have some. */
export async function dayFiles(store: Store, days: Day[]): Promise<Map<Day, Contribution[]>> {
  const listed = [...(await etagsOf(store, days, keys.days)).keys()];
  return new Map(
    await pMap(listed, async (day) => [day, filesOf(await getManifest(store, day))] as const, PARALLEL),
  );
}

/** The files that a month is worked out from, of those that `choose` picks in each partition. */
export function inputsAmong(
  month: Month,
  days: Map<Day, Contribution[]>,
  exports: ListedExport[],
  choose: (files: Contribution[]) => Contribution[] = (files) => countedIn(month, files),
): MonthInputs {
  const chosen = daysAround(month).map((day) => ({ day, files: choose(days.get(day) ?? []) }));
  const ownDays = chosen
    .filter(({ day, files }) => monthOf(day) === month && files.length > 0)
    .map(({ day }) => day);
  return inputsOf(month, [...chosen.flatMap(({ files }) => files), ...choose(exports)], ownDays);
}
