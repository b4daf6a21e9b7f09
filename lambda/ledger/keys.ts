import { randomUUID } from 'node:crypto';
import { type Day, type Month, monthOf } from '../model/calendar.ts';
import { fingerprint } from '../model/fingerprint.ts';

/** A share of the ledger with one writer: a day of calls, or one of those below. */
export type Partition = string;

/** Holds the exports, and the rejected files that have no day. */
export const EXPORTS: Partition = 'exports';
export const CONFIG: Partition = 'config';

/** Holds nothing: its job checks every other partition against the receipts. */
export const RECEIPTS: Partition = 'receipts';

export const CONFIG_PATH = 'tieout.yaml';

export function isDay(partition: Partition): boolean {
  return ![EXPORTS, CONFIG, RECEIPTS].includes(partition);
}

/** Where everything is kept. A name that ends in a slash is a folder to list. */
export const keys = {
  objects: (partition: Partition): string =>
    isDay(partition) ? `ledger/calls/${partition}/` : 'ledger/exports/',
  newChunk: (day: Day): string => `ledger/calls/${day}/${randomUUID()}.arrow`,
  newExport: (): string => `ledger/exports/${randomUUID()}.json`,
  config: (contentHash: string): string => `ledger/config/${contentHash}.yaml`,

  ranges: (path: string): string => `ledger/ranges/${fingerprint(path)}/`,
  range: (path: string, basis: string, index: number): string => `${keys.ranges(path)}${basis}-${index}.json`,

  allNotes: 'ledger/notes/',
  notes: (partition: Partition): string => `ledger/notes/${partition}/`,
  newNote: (partition: Partition): string => `ledger/notes/${partition}/${randomUUID()}.json`,

  allDays: 'ledger/days/',
  days: (month: Month): string => `ledger/days/${month}/`,
  manifest: (partition: Partition): string =>
    isDay(partition) ? `ledger/days/${monthOf(partition)}/${partition}.json` : `ledger/${partition}.json`,

  summaries: (month: Month): string => `ledger/summaries/${month}/`,
  summary: (day: Day): string => `ledger/summaries/${monthOf(day)}/${day}.bin`,

  closedSummary: (month: Month, view: string, day: Day): string =>
    `ledger/summaries/closed/${month}/${view}/${day}.bin`,

  /** The work towards a large day's summary, by that summary's key. */
  allScratch: 'ledger/shards/',
  scratch: (summary: string): string => `${summary.replace('/summaries/', '/shards/').replace('.bin', '')}/`,
  pass: (summary: string): string => summary.replace('/summaries/', '/passes/').replace('.bin', '.json'),
  pace: (day: Day): string => `ledger/paces/${day}.json`,

  allMonths: 'ledger/months/',
  month: (month: Month): string => `ledger/months/${month}.json`,

  allHistories: 'ledger/history/',
  history: (month: Month): string => `ledger/history/${month}.json`,

  allClosed: 'ledger/closed/',
  closed: (month: Month): string => `ledger/closed/${month}.json`,
  reopenings: (month: Month): string => `ledger/reopened/${month}/`,
  newFrozen: (month: Month): string => `ledger/frozen/${month}/${randomUUID()}.json`,

  reports: (month: Month): string => `reports/${month}/`,
  report: (month: Month): string => `reports/${month}/report.json`,
  index: 'reports/index.html',
};

/** The day or month that a key is named after. */
export function nameOf(key: string): string {
  return key.slice(key.lastIndexOf('/') + 1, key.lastIndexOf('.'));
}
