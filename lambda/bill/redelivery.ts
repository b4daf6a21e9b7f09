import { type Month, monthOf } from '../model/calendar.ts';
import { mayBeEqual } from '../model/collections.ts';
import { dayIn } from '../model/periods.ts';
import type { ProviderExport } from '../model/provider-export.ts';
import { isTyped, monthOfLine } from '../model/terms.ts';
import { isCost, type Row } from './deliveries/parts.ts';

/**
 * Whether a new download has its say on each of an old one's lines in a month: it is for the same account and
 * reaches over their days. One for the last 30 days, or for another provider, says nothing of the rest.
 */
export function redelivers(fresh: ProviderExport[], old: ProviderExport[], month: Month): boolean {
  return old.every((source) => {
    const alike = fresh.filter((each) => isSameBill(each, source));
    return [...source.usage, ...source.costs]
      .filter((line) => monthOfLine(line) === month)
      .every((line) => alike.some((each) => reaches(each, line, month)));
  });
}

/** Typed invoice lines are corrected by typing them again, their provider included. */
function isSameBill(a: ProviderExport, b: ProviderExport): boolean {
  if (isTyped(a) || isTyped(b)) return a.combines === b.combines;

  return a.provider === b.provider && mayBeEqual(a.account, b.account) && a.usageKind === b.usageKind;
}

function reaches(source: ProviderExport, line: Row['line'], month: Month): boolean {
  if (isTyped(source)) return true;
  if ((isCost(line) ? source.costs : source.usage).length === 0) return false;
  // Usage billed a month late belongs to the invoice, and not to a day.
  if (monthOf(line.day) !== month) return true;
  const lastDay = source.span ? dayIn(source.zone, source.span.toMs - 1) : source.lastDay;
  return source.firstDay <= line.day && line.day <= lastDay;
}
