import pMap from 'p-map';
import { redelivers } from '../../bill/redelivery.ts';
import type { Booking } from '../../ledger/booking.ts';
import type { ClosedMonth } from '../../ledger/closed.ts';
import { storedExports } from '../../ledger/exports.ts';
import { EXPORTS, type Partition } from '../../ledger/keys.ts';
import { type Contribution, isNear, type Manifest } from '../../ledger/manifest.ts';
import { type Receipt, timesOf } from '../../ledger/receipt.ts';
import { DAY_MS, type Month } from '../../model/calendar.ts';
import { distinct, getOrAdd } from '../../model/collections.ts';
import type { ProviderExport } from '../../model/provider-export.ts';
import type { Store } from '../../model/store.ts';
import { bookingRecords, closedMonths, getBooking } from '../store/closed.ts';
import { getRequiredJson, PARALLEL, unlessUnreadable } from '../store/objects.ts';

type Keeper = (versions: Contribution[], receipt: Receipt) => Promise<Contribution[]>;

/**
 * Deleting or replacing a file takes it back from open months only. The keeper gives those of a path's
 * earlier versions that closed months still need, now that the path has this receipt.
 */
export function keeperOf(store: Store, partition: Partition, manifest: Manifest): Keeper {
  let closed: Promise<ClosedMonth[]> | undefined;
  const bookings = new Map<Month, Promise<Booking[]>>();
  const lastArrivals = new Map<Booking, number>();

  /** For each closed month near the file, its bookings from first to latest. */
  async function bookingsNear(file: Contribution): Promise<Booking[][]> {
    closed ??= closedMonths(store);
    const all = await closed;
    const load = (each: ClosedMonth): Promise<Booking[]> =>
      getOrAdd(bookings, each.month, () =>
        pMap(bookingRecords(each, all), (record) => getBooking(store, record), PARALLEL),
      );
    return Promise.all(all.filter(({ month }) => isNear(month, file)).map(load));
  }

  const lastArrivalIn = (booking: Booking): number =>
    getOrAdd(lastArrivals, booking, () =>
      manifest.files.filter(booking.has).reduce((last, { arrival = 0 }) => Math.max(last, arrival), 0),
    );

  /** A new version restates the months that it has something for, unless it is about other days. */
  async function restatedMonths(version: Contribution, receipt: Receipt): Promise<Month[]> {
    if (receipt.status !== 'read') return [];
    if (partition !== EXPORTS) return isSuccessor(receipt, version) ? [] : receipt.months;
    const stored = manifest.objects.find(({ sources }) => sources[0] === version.parts[0]?.source);
    const [old, fresh] = await Promise.all([
      exportsAt(store, stored?.key),
      exportsAt(store, receipt.objects[EXPORTS]?.[0]),
    ]);
    return receipt.months.filter((month) => redelivers(fresh, old, month));
  }

  async function kept(version: Contribution, receipt: Receipt): Promise<Contribution[]> {
    if (version.parts.length === 0 || version.parts[0]?.source === receipt.parts[0]?.source) return [];
    const histories = await bookingsNear(version);
    const needing = histories.flat().filter((booking) => booking.has(version));
    if (needing.some(({ identityOf }) => identityOf(version) === identityOf(receipt))) return [];

    const restated = histories.length > 0 ? await restatedMonths(version, receipt) : [];
    const counting = needing.filter((booking) => histories.some((history) => history.at(-1) === booking));
    const keepers = distinct([...(version.keptFor ?? []), ...counting.map(({ month }) => month)]);
    const isRestated = version.months.every((month) => restated.includes(month));
    const keptFor = isRestated ? [] : keepers.filter((month) => !restated.includes(month));
    if (needing.length + keptFor.length === 0) return [];
    const bookedThrough = version.bookedThrough ?? Math.max(0, ...needing.map(lastArrivalIn));
    return [{ ...version, keptFor, bookedThrough }];
  }

  return async (versions, receipt) =>
    (await Promise.all(versions.map((version) => kept(version, receipt)))).flat();
}

/** A lost object is named by the audit, and holds nothing until then. */
async function exportsAt(store: Store, key: string | undefined): Promise<ProviderExport[]> {
  return (key && (await unlessUnreadable(getRequiredJson(store, key, storedExports)))) || [];
}

/**
 * A log that has moved on, as after a rotation or as a window on the latest days does. One whose times were
 * corrected to another zone moves by less than a day.
 */
function isSuccessor(log: Receipt, version: Contribution): boolean {
  const [now, before] = [timesOf(log), timesOf(version)];
  const startsLater = now.firstMs > Math.min(before.lastMs, before.firstMs + DAY_MS);
  return startsLater && now.lastMs > before.lastMs && log.contentHash !== version.contentHash;
}
