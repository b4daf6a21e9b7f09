import { providerOf } from '../../../pricing/provider-records.ts';
import type { Bill } from '../../model/bill.ts';
import {
  addDays,
  type Day,
  daysApart,
  daysBetween,
  firstDayOf,
  monthOf,
  weekdayOf,
} from '../../model/calendar.ts';
import { distinct } from '../../model/collections.ts';
import { nearestName } from '../../model/nearest.ts';
import { dayIn } from '../../model/periods.ts';
import { isTyped } from '../../model/terms.ts';
import { longDayName, providerName } from '../../model/wording.ts';
import { type Account, accountName, accountNamed } from '../accounts.ts';
import { listed, someDays } from '../findings/words.ts';
import type { MonthInput } from '../types.ts';
import { type Expected, expectedAccounts, isFor, mayBeSame } from './expected.ts';
import type { Facts } from './facts.ts';
import { type AccountFiles, holesIn, within } from './holes.ts';
import { cutShort, lastDaySeen } from './last-day.ts';

type Stretch = { firstDay: Day; lastDay: Day };

const WHY: Record<Expected['why'], string> = {
  listed: 'is listed under `accounts`',
  'billed before': 'billed last month',
  'billed now': 'billed this month',
};

/** The runs of days on which an export shows that the account spent nothing, and after which it spent again. */
function pausesIn(spendDays: Day[], covered: Stretch[]): Day[][] {
  return spendDays
    .slice(1)
    .map((day, index) => daysBetween(addDays(spendDays[index] ?? day, 1), addDays(day, -1)))
    .filter((idle) => idle.every((each) => within(covered, each)));
}

/**
 * An empty page does not say whether it is of costs or of usage. So there must be one for each that the account
 * exports, and at least two if it was still spending when its cost exports ended, unless one report holds both.
 */
function isShownIdle(day: Day, { costs, sources }: AccountFiles): boolean {
  const usage = sources.filter((each) => each.usage.length > 0);
  const kinds = new Set(usage.filter((each) => each.costs.length === 0).map(({ usageKind }) => usageKind));
  const empty = sources.filter((each) => each.usage.length + each.costs.length === 0 && within([each], day));
  const eve = addDays(firstDayOf(monthOf(day)), -1);
  const wasSpending = costs.some((line) => line.day === eve && line.kind === 'usage');
  return empty.length > Math.max(kinds.size, Number(wasSpending && usage.length === 0));
}

/**
 * An export ends with its last spend, as empty days after that may have lain in the future. So a gap passes
 * as idle only if some export reaches beyond it, and the account has been idle for as long before, and on those weekdays.
 */
function uncoveredDays({ days }: Expected, files: AccountFiles): Day[] {
  const { costs, covered, sources } = files;
  const [from = '', to = ''] = [days[0], days.at(-1)];
  const open = days.filter((day) => !within(covered, day));
  if (open.length === 0) return [];
  // Lines typed from an invoice are all the bill there is, whichever days they are dated.
  const areTyped = sources.every(isTyped);
  const isInMonth = ({ day, lastDay = day, invoiceMonth }: (typeof costs)[number]): boolean =>
    invoiceMonth ? invoiceMonth === monthOf(from) : monthOf(day) <= monthOf(from) && lastDay >= from;
  if (areTyped && costs.some((line) => line.amount > 0n && line.kind !== 'tax' && isInMonth(line))) return [];
  if (open.length === days.length) return open.filter((day) => !isShownIdle(day, files));

  const spans = sources.filter((each) => each.costs.length > 0 && !isTyped(each));
  const reach = distinct([
    ...covered.map(lastDaySeen),
    ...spans.flatMap(({ span, zone }) => (span ? dayIn(zone, span.toMs - 1) : [])),
  ]).at(-1);
  const pauses = pausesIn(distinct(costs.map(({ day }) => day)), covered);
  const usual = Math.max(0, ...pauses.map(({ length }) => length));
  const idleWeekdays = new Set(pauses.flat().map(weekdayOf));
  const gapAround = (day: Day): number => {
    const before = distinct(covered.map(({ lastDay }) => lastDay)).findLast((each) => each < day);
    const after = distinct(covered.map(({ firstDay }) => firstDay)).find((each) => each > day);
    return daysApart(before ?? addDays(from, -1), after ?? addDays(to, 1)) - 1;
  };
  return open.filter(
    (day) => day > (reach ?? '') || gapAround(day) > usual || !idleWeekdays.has(weekdayOf(day)),
  );
}

/** An export that names no account can stand for one that is expected, but not for two. */
function ownerTest(own: Expected, all: Expected[]): (each: Account) => boolean {
  const isAlone = all.every((other) => other.account === own.account || other.provider !== own.provider);
  const isOwn = own.why === 'listed' ? isFor : mayBeSame;
  return (each) => isOwn(own, each) && (isAlone || own.account === undefined || each.account !== undefined);
}

/** The expected accounts that lack a cost export for some days, or whose last days are still being filled in. */
export function missingDays(
  { bill, invoices }: Facts,
  input: MonthInput,
  isReported: (account: Account, day: Day) => boolean,
): string[] {
  const all = expectedAccounts(input, bill);
  const sources = input.exportFiles.flatMap(({ exports }) => exports);
  return all.flatMap((expected) => {
    const isOwn = ownerTest(expected, all);
    if (invoices.some((invoice) => !invoice.unknown && isFor(invoice, expected))) return [];
    const own = sources.filter(({ provider, account, folderAccount }) =>
      isOwn(accountNamed({ provider, account: account ?? folderAccount }, bill)),
    );
    const covered = bill.coverage.filter((each) => each.kind === 'cost' && isOwn(each));
    const files = { costs: bill.costs.filter(isOwn), covered, sources: own };
    const open = uncoveredDays(expected, files);
    if (open.length === 0) {
      const filling = providerOf(expected.provider).settleDays
        ? unsettled(expected, isOwn, bill)
        : cutShort(expected, files, input);
      const stops = unnamedStops(expected, isOwn, bill);
      const quiet = { ...expected, days: expected.days.filter((day) => !isReported(expected, day)) };
      return [...filling, ...(stops.length > 0 ? stops : holesIn(quiet, files, input))];
    }
    const days = open.filter((day) => !isReported(expected, day));
    if (days.length === 0) return [];
    const nearest = nearestUnlisted(expected, all, bill);
    const mayBeNew = expected.why === 'billed now' && days[0] === firstDayOf(input.month);
    const remedy = mayBeNew
      ? 'if the account is new, give it a `from`'
      : 'if the account has ended, give it a `to`';
    return `${accountName(expected)} ${WHY[expected.why]}, and has no cost export ${someDays(days)}. Add an export that spans those days, or the invoice's total or, ${remedy} under \`accounts\` in tieout.yaml.${nearest ? ` Did you mean ${nearest}?` : ''}`;
  });
}

/** For a listed account that no export names: the exported one that it may stand for. */
function nearestUnlisted({ provider, account }: Expected, all: Expected[], bill: Bill): string | undefined {
  const names = distinct(bill.coverage.flatMap((each) => (each.provider === provider && each.account) || []));
  if (account === undefined || names.includes(account)) return undefined;
  const unlisted = names.filter(
    (name) => !all.some((each) => each.why === 'listed' && each.account === name),
  );
  return nearestName(account, unlisted) ?? (names.length === 1 ? unlisted[0] : undefined);
}

function unsettled(expected: Expected, isOwn: (each: Account) => boolean, bill: Bill): string[] {
  const through = distinct(bill.accounts.filter(isOwn).map(({ settledThrough }) => settledThrough)).at(-1);
  if (through === undefined || expected.days.every((day) => day <= through)) return [];
  return [
    `${providerName(expected.provider)} fills its export in for a day or more, so the days after ${longDayName(through)} may still grow. Export again with the first days of the next month, or add the invoice's total.`,
  ];
}

/** Accounts that no file names are told apart by their projects, and one's export does not do for another. */
function unnamedStops({ days }: Expected, isOwn: (each: Account) => boolean, bill: Bill): string[] {
  const [from = '', to = ''] = [days[0], days.at(-1)];
  return bill.accounts
    .filter((each) => isOwn(each) && each.projects && each.lastDay < to)
    .filter(({ billedLastMonth, lastDay }) => billedLastMonth > 0n || lastDay >= from)
    .map(
      ({ provider, projects = [], lastDay }) =>
        `The ${providerName(provider)} account with ${listed(projects, 'name')} has no cost export after ${longDayName(lastDay)}. Add it or, if the account has ended, put its files in an account=NAME/ folder and give it a \`to\` under \`accounts\`.`,
    );
}
