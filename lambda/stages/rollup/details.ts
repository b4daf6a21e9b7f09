import { providerOf } from '../../../pricing/provider-records.ts';
import type { DayInsights } from '../../insights/types.ts';
import { decodeSummary, encodeSummary, type Summary } from '../../ledger/summary.ts';
import { countOf } from '../../model/collections.ts';
import type { DimensionSums, LoggedLine } from '../../model/logged-line.ts';

// Three parts of a summary grow with its calls. Past a limit each is left out of the whole month, with a note,
// so that the bill is still reconciled in one function's memory. There a task takes about 450 bytes, a
// combination of dimensions 230, and an id 125.

type DaySummary = Summary<DayInsights>;

interface Detail {
  limits: { day: number; month: number };
  /** What the limits count, and what the report then lacks. */
  unit: string;
  loss: string;
  count(summary: DaySummary): number;
  drop(summary: DaySummary): void;
}

export const DETAILS = {
  tasks: {
    limits: { day: 1e6, month: 3e6 },
    unit: 'tasks',
    loss: 'The figures for tasks are left out',
    count: ({ insights }) => countOf(insights, ({ tasks }) => countOf(tasks, ({ ids }) => ids.length)),
    drop({ insights }) {
      for (const observation of insights) observation.tasks = [];
    },
  },
  dimensions: {
    limits: { day: 1e6, month: 5e6 },
    unit: "combinations of a team, a model and dimensions' values",
    loss: 'Spend is not broken down by dimension',
    count: (summary) =>
      countOf(linesIn(summary), ({ byDimensions }) => (byDimensions ? labelledRows(byDimensions) : 0)),
    drop(summary) {
      for (const line of linesIn(summary)) line.byDimensions = undefined;
    },
  },
  callIds: {
    limits: { day: 1e6, month: 3e6 },
    unit: 'calls to a biller that lists single calls',
    loss: 'Calls are compared with the bill by their totals, and not one by one',
    count: (summary) => countOf(linesIn(summary).filter(keepsAllIds), ({ callIds }) => callIds.length),
    drop(summary) {
      for (const line of linesIn(summary).filter(keepsAllIds)) line.callIds = [];
    },
  },
} satisfies Record<string, Detail>;

const ALL: [name: string, detail: Detail][] = Object.entries(DETAILS);
const LEFT_OUT = Number.POSITIVE_INFINITY;

function linesIn({ lines, readings }: DaySummary): LoggedLine[] {
  return lines.concat(readings.flatMap(({ calls }) => calls));
}

function keepsAllIds({ provider }: LoggedLine): boolean {
  return providerOf(provider).exportsListCalls === true;
}

function labelledRows({ readFor, dimensions }: DimensionSums): number {
  let rows = 0;
  for (let row = 0; row < readFor.codes.length; row++)
    rows += Number(dimensions.some(({ codes }) => codes[row]));
  return rows;
}

/** Counts a new summary's details. It loses those that are over a day's limit, or that one of its `parts` has lost. */
export function withinDayLimits(fresh: Omit<DaySummary, 'details'>, parts: DaySummary[] = []): DaySummary {
  const summary: DaySummary = { ...fresh, details: {} };
  for (const [name, { limits, count, drop }] of ALL) {
    const size = parts.some(({ details }) => details[name] === LEFT_OUT) ? LEFT_OUT : count(summary);
    summary.details[name] = size > limits.day ? LEFT_OUT : size;
    if (size > limits.day) drop(summary);
  }
  return summary;
}

/** Call this as each day is read, so that no more than the limits is ever held. */
export function keepWithinMonthLimits(days: DaySummary[]): void {
  for (const [name, { drop }] of overLimits(days)) {
    for (const day of days.filter(({ details }) => details[name] !== LEFT_OUT)) {
      day.details[name] = LEFT_OUT;
      drop(day);
      // A summary's columns are views of its stored bytes, so only a copy lets those go.
      Object.assign(day, decodeSummary(encodeSummary(day, { basis: '' }), day.day));
    }
  }
}

export function notesOnLimits(days: DaySummary[]): string[] {
  const millions = (limit: number): string => `${limit / 1e6} million`;
  return overLimits(days).map(
    ([, { limits, unit, loss }]) =>
      `${loss}: the logs have more than ${millions(limits.day)} ${unit} in a day, or ${millions(limits.month)} over the month's days.`,
  );
}

function overLimits(days: DaySummary[]): typeof ALL {
  return ALL.filter(
    ([name, { limits }]) => countOf(days, ({ details }) => details[name] ?? 0) > limits.month,
  );
}
