import { daysApart, type Month, monthOf } from './calendar.ts';
import type { CostLine, ExportFile, LineScope, ProviderExport } from './provider-export.ts';

/** A monthly charge in another time zone touches two months too, and is never this long. */
const LONGEST_MONTHLY_DAYS = 35;

/** Whether an export is tieout's own table of invoice lines. */
export function isTyped({ combines }: ProviderExport): boolean {
  return combines === 'additions';
}

/**
 * Whether a line is spread over several months: a typed one that names no invoice month, or any fee, credit
 * or tax for longer than a month. Usage in a provider's export stays where the provider billed it.
 */
export function spansMonths({ day, lastDay = day, invoiceMonth, kind }: CostLine, typed: boolean): boolean {
  if (lastDay === day || monthOf(day) === monthOf(lastDay)) return false;
  if (typed && invoiceMonth === undefined) return true;
  return kind !== 'usage' && daysApart(day, lastDay) > LONGEST_MONTHLY_DAYS;
}

/** The report that a line belongs in. */
export function monthOfLine(line: LineScope): Month {
  return line.invoiceMonth ?? monthOf(line.day);
}

/** Whether a file opens a report for the month. A fee that is spread over months opens one for none of them. */
export function hasLinesIn(month: Month, { exports }: ExportFile): boolean {
  const isOwn = (line: LineScope): boolean => monthOfLine(line) === month;
  return exports.some(
    (source) =>
      source.usage.some(isOwn) ||
      source.costs.some(
        (line) => isOwn(line) && (line.kind === 'usage' || !spansMonths(line, isTyped(source))),
      ),
  );
}
