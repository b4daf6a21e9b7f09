import pMap from 'p-map';
import { statedBill } from '../../allocate/month-bill.ts';
import { storedLine, termLines } from '../../allocate/spread.ts';
import { bookedFiles } from '../../ledger/booking.ts';
import type { Carried, TermLine } from '../../ledger/carried.ts';
import type { ClosedMonth } from '../../ledger/closed.ts';
import { keys } from '../../ledger/keys.ts';
import type { MonthState } from '../../ledger/months.ts';
import type { Month } from '../../model/calendar.ts';
import { fingerprint } from '../../model/fingerprint.ts';
import type { Report } from '../../model/report.ts';
import type { Store } from '../../model/store.ts';
import { monthOfLine } from '../../model/terms.ts';
import { configAt } from '../config-in-force.ts';
import { type BookingRecord, bookingRecords, getBooking } from '../store/closed.ts';
import { getMonthState, monthsIn } from '../store/months.ts';
import { PARALLEL } from '../store/objects.ts';
import { exportFiles, type ListedExport } from './sources.ts';

export type Earlier = (Carried & { month: Month })[];

function holdsAny(carried: Carried | undefined): boolean {
  return Object.values(carried ?? {}).some((list) => Array.isArray(list) && list.length > 0);
}

/** What the months before this one hand on, oldest first. Without prepaid credits, most hand on nothing. */
export async function carriedInto(
  store: Store,
  month: Month,
  closed: ClosedMonth[],
  hasPrepaid: boolean,
): Promise<{ earlier: Earlier; reported: Month[]; awaited: Month[] }> {
  const months = (await monthsIn(store, keys.allMonths)).filter((each) => each < month);
  const states = await pMap(months, (each) => getMonthState(store, each), PARALLEL);
  const known = months.flatMap((each, index) => {
    const carried = states[index]?.carried;
    return carried ? { month: each, ...carried } : [];
  });
  // A month that an earlier release closed has yet to say what it booked in full.
  const isAwaited = (each: Month): boolean => each < month && !known.some((other) => other.month === each);
  return {
    earlier: hasPrepaid ? known : known.filter(holdsAny),
    reported: months,
    awaited: closed.map((each) => each.month).filter(isAwaited),
  };
}

/** The later months that have to take up what this one now hands on. A write that was cut short may hide a change. */
export async function monthsToTell(
  store: Store,
  month: Month,
  before: MonthState | undefined,
  carried: Carried | undefined,
): Promise<Month[]> {
  // A report that comes or goes also changes which months the later ones book for.
  const isNews = !before?.basis || fingerprint(before.carried) !== fingerprint(carried);
  return isNews ? (await monthsIn(store, keys.allMonths)).filter((each) => each > month) : [];
}

/**
 * Before it wrote a journal, tieout booked a line that spans months in full, in its first month. These are the
 * lines that such a release booked in a closed month: at its close, or as adjustments at later ones.
 */
export async function bookedWholeIn(
  store: Store,
  frozen: Report,
  closed: ClosedMonth,
  allClosed: ClosedMonth[],
  exports: ListedExport[],
): Promise<TermLine[]> {
  if (frozen.settlements) return [];
  const records = bookingRecords(closed, allClosed);
  const record = records.findLast(({ inputsKey }) => inputsKey === closed.inputsKey) as BookingRecord;
  const files = await exportFiles(store, bookedFiles(await getBooking(store, record), exports));
  const { costs } = statedBill(files, closed.month, (await configAt(store, record.configKey)).config);
  return termLines(costs, files)
    .filter((line) => monthOfLine(line) === closed.month)
    .map(storedLine);
}
