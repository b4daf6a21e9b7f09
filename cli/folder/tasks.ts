import type { Range } from '../../lambda/formats/split.ts';
import type { ReceiptDraft } from '../../lambda/ledger/receipt.ts';
import { type Run, toRuns } from '../../lambda/ledger/receipt-runs.ts';
import { recordRange } from '../../lambda/stages/ingest/ranges.ts';
import { recordFiles } from '../../lambda/stages/ingest/record.ts';
import type { ReadingConfig } from '../../lambda/stages/ingest/settings.ts';
import { type DueSummary, summarizeDays } from '../../lambda/stages/rollup/summarize.ts';
import { priceBook } from '../../pricing/book.ts';
import { remembered } from '../../pricing/remembered.ts';
import type { Contract } from '../../pricing/tables/entry.ts';
import { type LocalFile, openLocal } from './files.ts';
import { folderStore } from './store.ts';

/** What every thread needs to know. Like tasks and their results, it is plain data. */
export interface TaskContext {
  out: string;
  config: ReadingConfig & Contract;
}

export type Task =
  | { kind: 'files'; files: LocalFile[] }
  | { kind: 'range'; file: LocalFile; range: Range }
  | { kind: 'days'; days: DueSummary[] };

export interface TaskResults {
  files: Run<ReceiptDraft>[];
  range: Awaited<ReturnType<typeof recordRange>>;
  days: unknown;
}

/** A thread compiles its tables once for all of its tasks. */
const priceBookOf = remembered((contract) => {
  const [prices, discounts] = JSON.parse(contract);
  return priceBook({ prices, discounts });
});

/** The work that is worth spreading over the cores. */
export function runTask({ context, task }: { context: TaskContext; task: Task }): Promise<unknown> {
  const { out, config } = context;
  const store = folderStore(out);
  if (task.kind === 'files') return recordFiles(store, task.files.map(openLocal), config).then(toRuns);
  if (task.kind === 'range') return recordRange(store, openLocal(task.file), task.range, config);
  return summarizeDays(store, task.days, priceBookOf(JSON.stringify([config.prices, config.discounts])));
}
