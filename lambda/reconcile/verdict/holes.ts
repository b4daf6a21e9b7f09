import { type Usd, usd } from '../../../pricing/money.ts';
import type { BilledLine, Coverage } from '../../model/bill.ts';
import { type Day, daysBetween, weekdayOf } from '../../model/calendar.ts';
import { distinct, groupBy } from '../../model/collections.ts';
import type { ProviderExport } from '../../model/provider-export.ts';
import { accountName } from '../accounts.ts';
import { totalOf } from '../difference.ts';
import { listed, someDays } from '../findings/words.ts';
import type { MonthInput } from '../types.ts';
import type { Expected } from './expected.ts';

// Where the logs lack the same spend as the exports, the two agree. Only the spend's own steadiness shows the hole.

/** Fewer days with spend than this show no habit. */
const MIN_STEADY_DAYS = 10;
/** Those who rest on some weekdays also take holidays, of up to so many working days. */
const HOLIDAY_DAYS = 2;

export function within(stretches: { firstDay: Day; lastDay: Day }[], day: Day): boolean {
  return stretches.some(({ firstDay, lastDay }) => firstDay <= day && day <= lastDay);
}

/** An account's cost lines, cost coverage and exports. */
export interface AccountFiles {
  costs: BilledLine[];
  covered: Coverage[];
  sources: ProviderExport[];
}

/** Days that were cut from an account's exports, and projects whose filtered download is missing. */
export function holesIn(expected: Expected, files: AccountFiles, { config }: MonthInput): string[] {
  const { covered, sources } = files;
  const usage = files.costs.filter(
    ({ kind, lastDay, amount }) => kind === 'usage' && !lastDay && amount > 0n,
  );
  const skipped = (lines: BilledLine[], isInDoubt: (day: Day) => boolean): Day[] =>
    skippedDays(lines, expected.days, isInDoubt, usd(config.tolerance.amount));
  const name = accountName(expected);
  const isUnlisted = (day: Day): boolean =>
    within(covered, day) && sources.every((each) => !within([each], day) || each.unlistedDays?.includes(day));
  const cut = sources.some(({ unlistedDays }) => unlistedDays) ? skipped(usage, isUnlisted) : [];
  if (cut.length > 0)
    return [
      `${name} bills steadily, and its exports have no row ${someDays(cut)}. Rows may have been cut: export those days again or, if they were idle, add the invoice's total.`,
    ];

  const unfiltered = covered.filter(({ mayBeFiltered }) => !mayBeFiltered?.includes('project'));
  // A cloud bill has no filter.
  if (unfiltered.length === covered.length || sources.some(({ combines }) => combines === 'chunks'))
    return [];
  const byProject = groupBy(usage, ({ project }) => project);
  const listings = groupBy(
    sources.flatMap(({ costs, firstDay, lastDay }) =>
      Array.from(new Set(costs.map(({ project }) => project)), (project) => ({ project, firstDay, lastDay })),
    ),
    ({ project }) => project,
  );
  const projectsOn = (days: Set<Day>): Set<unknown> =>
    new Set(usage.flatMap(({ day, project }) => (days.has(day) ? [project] : [])));
  const forgotten = [...byProject].flatMap(([project, own]) => {
    const listing = [...unfiltered, ...(listings.get(project) ?? [])];
    const days = skipped(own, (day) => within(covered, day) && !within(listing, day));
    if (project === undefined || days.length === 0) return [];
    // Unless a project beside it goes on, it may only have been renamed.
    const beside = projectsOn(new Set(own.map(({ day }) => day)));
    return [...projectsOn(new Set(days))].some((other) => beside.has(other)) ? { project, days } : [];
  });
  if (forgotten.length === 0) return [];
  const projects = listed(distinct(forgotten.map(({ project }) => project)), 'project');
  return [
    `${name} billed steadily for ${projects}, and its exports ${someDays(distinct(forgotten.flatMap(({ days }) => days)))} may be filtered to other projects. Add the missing download, one that also spans the last days of that spend, or the invoice's total.`,
  ];
}

/** Those of the `due` days on which spend that is otherwise steady stops, for a run of days that are all in doubt. */
function skippedDays(lines: BilledLine[], due: Day[], isInDoubt: (day: Day) => boolean, least: Usd): Day[] {
  const spend = groupBy(lines, ({ day }) => day);
  const [first = '', ...later] = distinct(spend.keys());
  if (spend.size < MIN_STEADY_DAYS) return [];
  const byWeekday = groupBy(daysBetween(first, later.at(-1) ?? first), weekdayOf);
  const isWorking = (day: Day): boolean => {
    const alike = byWeekday.get(weekdayOf(day)) ?? [];
    return 2 * alike.filter((each) => spend.has(each)).length >= alike.length;
  };
  const sizes = [...spend].flatMap(([day, own]) => (isWorking(day) ? totalOf(own) : []));
  sizes.sort((a, b) => Number(a - b));
  const [low = 0n, median = 0n] = [sizes[Math.floor(sizes.length / 10)], sizes[sizes.length >> 1]];
  // Spend whose small days are far below its usual ones is also nothing now and then.
  if (4n * low < median) return [];

  const days = daysBetween(first, due.at(-1) ?? first);
  const runs: Day[][] = [[]];
  for (const day of days) {
    if (spend.has(day)) runs.push([]);
    else if (isWorking(day)) runs.at(-1)?.push(day);
  }
  const usual = days.every(isWorking) ? 0 : HOLIDAY_DAYS;
  return runs
    .filter((run) => run.length > usual && BigInt(run.length) * median > least && run.every(isInDoubt))
    .flatMap((run) => run.filter((day) => due.includes(day)));
}
