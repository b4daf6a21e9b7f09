import { divide, formatUsd, roundToCents, type Usd, usd } from '../../pricing/money.ts';
import type { Carried, TermLine } from '../ledger/carried.ts';
import type { BilledLine } from '../model/bill.ts';
import {
  addMonths,
  type Day,
  daysApart,
  daysOf,
  firstDayOf,
  type Month,
  monthOf,
} from '../model/calendar.ts';
import { compositeKey, flatMapOf, groupBy } from '../model/collections.ts';
import { dollars } from '../model/format.ts';
import type { ExportFile } from '../model/provider-export.ts';
import { isTyped, monthOfLine, spansMonths } from '../model/terms.ts';
import { providerName } from '../model/wording.ts';
import { totalOf } from '../reconcile/difference.ts';
import type { MonthInput } from '../reconcile/types.ts';

/** A line that spans months, and what this month bears of it. */
export interface Term {
  line: BilledLine;
  share: Usd;
}

export interface Spread {
  costs: BilledLine[];
  terms: Term[];
  archived: Carried['archived'];
  notes: string[];
}

function typedPaths(files: ExportFile[]): Set<string> {
  return new Set(files.filter(({ exports }) => exports.some(isTyped)).map(({ path }) => path));
}

/** The lines of a bill that span months. */
export function termLines(costs: BilledLine[], files: ExportFile[]): BilledLine[] {
  const typed = typedPaths(files);
  return costs.filter((line) => line.lastDay !== undefined && spansMonths(line, typed.has(line.path)));
}

export function storedLine(line: BilledLine): TermLine {
  const { provider, account, day, lastDay = day, invoiceMonth, kind, project, apiKey } = line;
  const { model, serviceTier, description, team } = line;
  const labels = { project, apiKey, model, serviceTier, description, team };
  return { provider, account, day, lastDay, invoiceMonth, kind, ...labels, amount: formatUsd(line.amount) };
}

function billedLine(stored: TermLine): BilledLine {
  return {
    ...stored,
    account: stored.account,
    amount: usd(stored.amount),
    precision: 0n,
    isFixed: true,
    line: 0,
    path: '',
    zone: 'UTC',
  };
}

/** `lines`, less one for each line of `others` that is the same. Another file or release may label it better. */
function without(lines: BilledLine[], others: BilledLine[]): BilledLine[] {
  const keyOf = ({ provider, day, lastDay, kind, amount }: BilledLine): string =>
    compositeKey(provider, day, lastDay, kind, String(amount));
  const left = groupBy(others, keyOf);
  return lines.filter((line) => !left.get(keyOf(line))?.pop());
}

/**
 * Spreads the lines that span months, and fees for several days, over their days. A line that a closed month
 * booked in full stays there, and only a change to it is spread.
 */
export function spreadByDay(costs: BilledLine[], input: MonthInput): Spread {
  const { month, exportFiles, earlier = [], bookedWhole = [] } = input;
  const filed = termLines(costs, exportFiles);
  const stated = [...filed];
  for (const { archived } of earlier) stated.push(...without(archived.map(billedLine), stated));
  const whole = [...earlier.flatMap((each) => each.bookedWhole), ...bookedWhole].map(billedLine);
  const withdrawn = without(whole, stated).map((line) => ({ ...line, amount: -line.amount }));
  const spread = [...without(stated, whole), ...withdrawn].map((line) => ({
    line,
    parts: partsOf(line, month),
  }));
  const terms = spread.map(({ line, parts }) => ({
    line,
    share: totalOf(parts.filter(({ day }) => monthOf(day) === month)),
  }));

  const [spanning, typed] = [new Set(filed), typedPaths(exportFiles)];
  const isFee = ({ day, lastDay = day, kind, meter, path, invoiceMonth = month }: BilledLine): boolean =>
    kind === 'non_token' &&
    (lastDay !== day || typed.has(path)) &&
    !meter &&
    [monthOf(day), monthOf(lastDay), invoiceMonth].every((each) => each === month);
  const gone = new Set(exportFiles.flatMap((file) => (file.bookedThrough === undefined ? [] : file.path)));
  const running = whole.filter(
    (line) => monthOfLine(line) < month && firstDayOf(month) <= (line.lastDay ?? ''),
  );
  return {
    costs: [
      ...flatMapOf(costs, (line) =>
        spanning.size > 0 && spanning.has(line) ? [] : isFee(line) ? partsOf(line, month) : [line],
      ),
      ...spread.flatMap(({ parts }) => parts),
      ...bookedWhole.map(billedLine),
    ],
    terms,
    archived: filed.filter(({ path }) => gone.has(path)).map(storedLine),
    notes: [
      ...terms
        .filter(({ share }) => share !== 0n)
        .map(
          ({ line, share }) => `${nameOf(line)} is spread by day, and this month bears ${dollars(share)}.`,
        ),
      ...terms.flatMap(({ line }) => (input.followsReport === false ? missedBefore(line, month) : [])),
      ...running.map(
        (line) => `${nameOf(line)} was booked in full in ${monthOfLine(line)}, so it is not spread.`,
      ),
    ],
  };
}

function missedBefore(line: BilledLine, month: Month): string[] {
  const before = addMonths(month, -1);
  const share = totalOf(partsOf(line, before).filter(({ day }) => monthOf(day) === before));
  if (share === 0n) return [];
  return [
    `${before} has no report, so its ${dollars(share)} of ${nameOf(line)} is not booked. To book such a month, give it an entry under \`invoices\`.`,
  ];
}

function nameOf({ provider, amount, description, day, lastDay }: BilledLine): string {
  const what = description ? ` for "${description}"` : '';
  return `${providerName(provider)}'s ${dollars(amount)}${what} from ${day} to ${lastDay}`;
}

/** A fee's days in the month. Usage is compared with the logs a month at a time, the months beside it too. */
function partsOf(line: BilledLine, month: Month): BilledLine[] {
  const { day: start, lastDay: end = start, amount, quantity } = line;
  const dayNumber = (day: Day): bigint => BigInt(daysApart(start, day));
  const length = dayNumber(end) + 1n;
  // Running totals are rounded, so the months' shares are whole cents and come to the amount.
  const amountAfter = (days: bigint): Usd =>
    days === length ? amount : roundToCents(divide(amount * days, length));
  const quantityAfter = (days: bigint): number =>
    Math.round(((quantity ?? 0) * Number(days)) / Number(length));
  const partFor = (day: Day, lastDay: Day): BilledLine => {
    const [before, after] = [dayNumber(day), dayNumber(lastDay) + 1n];
    return {
      ...line,
      day,
      lastDay: lastDay === day ? undefined : lastDay,
      period: undefined,
      invoiceMonth: undefined,
      amount: amountAfter(after) - amountAfter(before),
      quantity: quantity && quantityAfter(after) - quantityAfter(before),
      listAmount: undefined,
      isFixed: true,
      isSpread: length > 1n,
    };
  };
  const daysIn = (some: Month): Day[] => daysOf(some).filter((day) => start <= day && day <= end);
  if (line.kind !== 'usage') return daysIn(month).map((day) => partFor(day, day));
  return [-1, 0, 1].flatMap((offset) => {
    const [first, ...others] = daysIn(addMonths(month, offset));
    return first ? partFor(first, others.at(-1) ?? first) : [];
  });
}
