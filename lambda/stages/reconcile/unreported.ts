import { yetToBook } from '../../allocate/unreported.ts';
import { countedIn } from '../../ledger/manifest.ts';
import type { Unreported } from '../../model/books.ts';
import { addMonths, daysOf, type Month } from '../../model/calendar.ts';
import { distinct } from '../../model/collections.ts';
import type { Store } from '../../model/store.ts';
import { hasLinesIn } from '../../model/terms.ts';
import type { ConfigInForce } from '../config-in-force.ts';
import type { Earlier } from './carried.ts';
import { monthReport } from './month-report.ts';
import { dayFiles, exportFiles, type ListedExport, listedExports } from './sources.ts';

/** A month without a report, and the files that touch it. */
export interface Skipped {
  month: Month;
  files: ListedExport[];
}

/**
 * The months since the last report, and those that an earlier report booked for, which may since have changed.
 * Months before the first report are no part of these books.
 */
export async function skippedBefore(
  store: Store,
  month: Month,
  reported: Month[],
  earlier: Earlier,
): Promise<Skipped[]> {
  const months = earlier.flatMap(({ unreported = [] }) => unreported.map((each) => each.month));
  for (let each = addMonths(reported.at(-1) ?? month, 1); each < month; each = addMonths(each, 1))
    months.push(each);
  const skipped = distinct(months).filter((each) => !reported.includes(each));
  const all = skipped.length > 0 ? await listedExports(store) : [];
  const isArchived = (some: Month): boolean =>
    earlier.some(({ archived }) => archived.some(({ lastDay }) => some < lastDay));
  return skipped
    .map((each) => ({
      month: each,
      files: countedIn(each, all).filter((file) => file.months.includes(each)),
    }))
    .filter((each) => each.files.length > 0 || isArchived(each.month));
}

/** What a month has to book for the skipped ones, each of which is worked out as if it had a report. */
export async function unreportedIn(
  store: Store,
  skipped: Skipped[],
  earlier: Earlier,
  { config, prices }: ConfigInForce,
): Promise<Unreported[]> {
  const due: Unreported[] = [];
  for (const { month, files } of skipped) {
    // One that has data of its own is about to get a report.
    const isComing =
      config.invoices.some((invoice) => invoice.month === month) ||
      countedIn(month, [...(await dayFiles(store, daysOf(month))).values()].flat()).length > 0 ||
      (await exportFiles(store, files)).some((file) => hasLinesIn(month, file));
    if (isComing) continue;
    const before = earlier.filter((each) => each.month < month);
    const facts = { month, config, prices, files, drifts: new Map(), earlier: before, bookedWhole: [] };
    const { teams = [], settlements = [] } = (await monthReport(store, facts, []))?.report ?? {};
    due.push({ month, teams, settlements });
  }
  return yetToBook(
    due,
    earlier.flatMap(({ unreported = [] }) => unreported),
  );
}
