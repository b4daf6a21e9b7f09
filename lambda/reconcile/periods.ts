import { type Day, daysBetween, firstDayOf, lastDayOf, type Month, monthOf } from '../model/calendar.ts';
import { compositeKey, sortedBy } from '../model/collections.ts';
import type { LineScope } from '../model/provider-export.ts';

/** Days that some row spans are compared as one period, which goes by its first day. */
export interface Periods {
  startOf(day: Day): Day;
  endOf(day: Day): Day;
  /** True when a row spans both this day and the edge of its month. */
  straddlesMonths(day: Day): boolean;
  /** True when the period's rows begin in the UTC month before, as days in an eastern zone do. */
  beginsEarly(day: Day): boolean;
}

/** The day under which a line is compared. A row of several days stays within the month that it is billed in. */
export function startOfLine({ day, lastDay, invoiceMonth }: LineScope): Day {
  if (lastDay === undefined || invoiceMonth === undefined) return day;
  const first = firstDayOf(invoiceMonth);
  return day < first && first <= lastDay ? first : day;
}

export function periodsOf(lines: LineScope[]): Periods {
  const spans = new Map<string, LineScope>();
  for (const line of lines) {
    if (line.lastDay !== undefined) spans.set(compositeKey(line.day, line.lastDay, line.invoiceMonth), line);
  }
  const periods = new Map<Day, { start: Day; end: Day }>();
  const [straddling, early] = [new Set<Day>(), new Set<Day>()];
  for (const line of sortedBy(spans.values(), startOfLine)) {
    const { lastDay = line.day } = line;
    const start = startOfLine(line);
    const end = withinMonth(monthOf(start))(lastDay);
    const period = periods.get(start) ?? { start, end };
    if (line.period && start > line.day) early.add(period.start);
    if (end > period.end) period.end = end;
    for (const day of daysBetween(start, end)) periods.set(day, period);
    if (lastDay > end && line.invoiceMonth === undefined) {
      for (const day of daysBetween(period.start, lastDay)) straddling.add(day);
    }
  }
  return {
    startOf: (day) => periods.get(day)?.start ?? day,
    endOf: (day) => periods.get(day)?.end ?? day,
    straddlesMonths: (day) => straddling.has(day),
    beginsEarly: (day) => early.has(day),
  };
}

/** A day of the month for something that belongs to it, such as late usage on its invoice. */
export function withinMonth(month: Month): (day: Day) => Day {
  const [first, last] = [firstDayOf(month), lastDayOf(month)];
  return (day) => {
    if (monthOf(day) === month) return day;
    return day < first ? first : last;
  };
}
