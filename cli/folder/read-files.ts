import { splitFile } from '../../lambda/formats/split.ts';
import type { ReceiptDraft } from '../../lambda/ledger/receipt.ts';
import { fromRuns } from '../../lambda/ledger/receipt-runs.ts';
import { groupBy } from '../../lambda/model/collections.ts';
import { draftOfRanges } from '../../lambda/stages/ingest/ranges.ts';
import { textBytes } from '../../lambda/stages/ingest/record.ts';
import type { Progress } from '../progress.ts';
import type { Threads } from '../threads.ts';
import { type LocalFile, openLocal } from './files.ts';
import { folderStore } from './store.ts';
import type { Task, TaskContext, TaskResults } from './tasks.ts';

const TASK_BYTES = 8_000_000;
const SPLIT_ABOVE_BYTES = 32_000_000;
/** Opening a file takes about as long as reading this much. */
const FILE_OVERHEAD_BYTES = 8000;

type ReadTask = Task & { kind: 'files' | 'range' };

function workBytes(file: LocalFile): number {
  return FILE_OVERHEAD_BYTES + textBytes(file);
}

/** Small files are read together and a huge one in ranges, so that the tasks are of a size. */
async function planReading(files: LocalFile[]): Promise<ReadTask[]> {
  const tasks: ReadTask[] = [];
  let batch: LocalFile[] = [];
  let batchBytes = TASK_BYTES;
  for (const file of files) {
    const isHuge = file.sizeBytes > SPLIT_ABOVE_BYTES;
    const ranges = isHuge ? await splitFile(openLocal(file)) : undefined;
    if (ranges) {
      tasks.push(...ranges.map((range): ReadTask => ({ kind: 'range', file, range })));
      continue;
    }
    if (batchBytes + workBytes(file) > TASK_BYTES) {
      batch = [];
      batchBytes = 0;
      tasks.push({ kind: 'files', files: batch });
    }
    batch.push(file);
    batchBytes += workBytes(file);
  }
  return tasks;
}

/** Reads files into the ledger on every core, and gives their receipts, not yet committed. */
export async function readFiles(
  files: LocalFile[],
  context: TaskContext,
  threads: Threads,
  progress: Progress,
): Promise<ReceiptDraft[]> {
  const tasks = await planReading(files);
  threads.grow(tasks.length / 2);
  const results = await threads.run(context, tasks, (done) =>
    progress.update('Reading files', done, tasks.length),
  );

  const finished = tasks.map((task, index) => ({ task, result: results[index] }));
  const drafts = finished.flatMap(({ task, result }) =>
    task.kind === 'files' ? fromRuns(result as TaskResults['files']) : [],
  );
  const ranges = finished.flatMap(({ task, result }) =>
    task.kind === 'range' ? { file: task.file, range: result as TaskResults['range'] } : [],
  );
  for (const [file, pieces] of groupBy(ranges, ({ file }) => file)) {
    const read = pieces.map(({ range }) => range);
    drafts.push(await draftOfRanges(folderStore(context.out), openLocal(file), read, context.config));
  }
  return drafts;
}
