import type { PriceBook } from '../../../pricing/types.ts';
import { adjustmentsFor } from '../../allocate/adjustments.ts';
import { type AllocatedMonth, reconcileMonth } from '../../allocate/month.ts';
import { adjustmentsOfUnreported, withUnreported } from '../../allocate/unreported.ts';
import { teamResolver } from '../../config/owners.ts';
import type { Config } from '../../config/schema.ts';
import { unknownBudgetNote } from '../../insights/budgets.ts';
import { historyOf } from '../../insights/history/month.ts';
import { monthInsights } from '../../insights/month.ts';
import { trendsOf } from '../../insights/trends.ts';
import type { TermLine } from '../../ledger/carried.ts';
import type { History } from '../../ledger/history.ts';
import { rejectionsOf } from '../../ledger/manifest.ts';
import type { Drift } from '../../ledger/months.ts';
import type { Unreported } from '../../model/books.ts';
import { addDays, addMonths, type Day, type Month, monthOf } from '../../model/calendar.ts';
import { countOf, distinct, sortedBy } from '../../model/collections.ts';
import { REPORT_VERSION, type Report } from '../../model/report.ts';
import type { Store } from '../../model/store.ts';
import { hasLinesIn } from '../../model/terms.ts';
import { notesOnLimits } from '../rollup/details.ts';
import type { DaySummary } from '../rollup/summarize.ts';
import type { Earlier } from './carried.ts';
import { exportFiles, type ListedExport } from './sources.ts';
import { judgeOf } from './summaries.ts';

export interface MonthFacts {
  month: Month;
  config: Config;
  prices: PriceBook;
  /** Those that count in the month. */
  files: ListedExport[];
  /** Of the closed months whose adjustments fall in it. */
  drifts: Map<Month, Drift>;
  /** The history of the month before. */
  before?: History | undefined;
  earlier: Earlier;
  /** What it has to book for earlier months that have no report. That opens none for it either. */
  unreported?: () => Promise<Unreported[]>;
  /** Set for a closed month: the lines that span months and that it booked in full. */
  bookedWhole?: TermLine[];
}

export interface MonthResult extends Pick<AllocatedMonth, 'tables' | 'carried'> {
  report: Report;
  history: History;
  /** True when its files show that the next month has a report too. */
  isFollowed: boolean;
}

/** A repeat counts with the call that it repeats, also across the month's edge. */
function duplicatesIn(month: Month, { day, duplicates, duplicatesOfDayBefore }: DaySummary): number {
  const own = monthOf(day) === month ? duplicates - duplicatesOfDayBefore : 0;
  return own + (monthOf(addDays(day, -1)) === month ? duplicatesOfDayBefore : 0);
}

/** Whether the month needs a report even with no call and no export. */
function mustReport({ month, config, drifts, bookedWhole }: MonthFacts): boolean {
  const hasNews = ({ teams, problems, settlements = [] }: Drift): boolean =>
    teams.length + problems.length + settlements.length > 0;
  // A closed month has booked its share of the lines that span it, whatever opened its report.
  return (
    bookedWhole !== undefined ||
    [...drifts.values()].some(hasNews) ||
    config.invoices.some((invoice) => invoice.month === month)
  );
}

/** Undefined when the month has nothing in it. */
export async function monthReport(
  store: Store,
  facts: MonthFacts,
  days: DaySummary[],
): Promise<MonthResult | undefined> {
  const { month, config, prices, files, drifts, earlier, bookedWhole } = facts;
  const isOwn = ({ day }: { day: Day }): boolean => monthOf(day) === month;
  const ownDays = days.filter(isOwn);
  const ownFiles = files.filter(({ months }) => months.includes(month));
  const allReadings = days.flatMap(({ readings }) => readings);
  const mayHaveCalls = ownDays.some(({ lines }) => lines.length > 0) || allReadings.some(isOwn);
  const ownRejects = [...ownDays.flatMap((day) => day.rejectedFiles), ...rejectionsOf(ownFiles)];
  // A date in the path of a broken file marks that month, but does not open a report for it.
  const hasContent =
    mustReport(facts) || ownRejects.some(({ wholeFile }) => !wholeFile || ownDays.length > 0);
  if (!hasContent && !mayHaveCalls && ownFiles.length === 0) return undefined;
  const exports = await exportFiles(store, files);
  const readings = allReadings.filter(judgeOf(month, days, exports, prices));
  const logged = [...days.flatMap(({ lines }) => lines), ...readings.flatMap((reading) => reading.calls)];
  const calls = countOf(logged.filter(isOwn), (line) => line.calls);
  if (!hasContent && calls === 0 && !exports.some((file) => hasLinesIn(month, file))) return undefined;

  const undatedRejects = rejectionsOf(files.filter(({ months }) => months.length === 0));
  const rejectedFiles = new Map([...ownRejects, ...undatedRejects].map((file) => [file.path, file]));
  const loggedDays = distinct(logged.map(({ day }) => day));
  const unreported = (await facts.unreported?.()) ?? [];
  const lateSettlements = new Map([...drifts].map(([origin, { settlements = [] }]) => [origin, settlements]));
  const allocated = reconcileMonth({
    month,
    config,
    prices,
    logged,
    loggedDays,
    calls,
    duplicates:
      countOf(days, (day) => duplicatesIn(month, day)) +
      countOf(readings.filter(isOwn), ({ duplicates }) => duplicates),
    exportFiles: exports,
    rejectedFiles: sortedBy(rejectedFiles.values(), ({ path }) => path),
    adjustments: [...adjustmentsFor(drifts), ...adjustmentsOfUnreported(unreported)],
    lateProblems: [...drifts.values()].flatMap(({ problems }) => problems),
    lateSettlements: withUnreported(lateSettlements, unreported),
    earlier,
    followsReport:
      facts.before !== undefined || unreported.some((each) => each.month === addMonths(month, -1)),
    bookedWhole,
  });
  const { reconciliation, tables, carried } = allocated;
  reconciliation.verdict.notes.push(
    ...[...drifts.values()].flatMap(({ notes = [] }) => notes),
    ...notesOnLimits(days),
  );
  const insights = monthInsights({ month, logged, days, prices, teamOf: teamResolver(config) });
  const history = historyOf(allocated, config, loggedDays);
  const trends = trendsOf(allocated, history, facts.before, config);
  reconciliation.verdict.notes.push(...(trends.unknownBudgets ?? []).map(unknownBudgetNote));
  const next = addMonths(month, 1);
  return {
    isFollowed:
      logged.some(({ day }) => monthOf(day) === next) || exports.some((file) => hasLinesIn(next, file)),
    report: {
      version: REPORT_VERSION,
      ...reconciliation,
      ...(unreported.length > 0 && { unreported }),
      ...insights,
      ...trends,
    },
    history,
    tables,
    carried,
  };
}
