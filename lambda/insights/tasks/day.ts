import { compositeKey, getOrAdd, sortedBy } from '../../model/collections.ts';
import type { PricedRows } from '../../rollup/priced-rows.ts';
import { CostSum } from '../../rollup/row-cost.ts';
import { OUTPUT_METERS, READ_METERS } from '../figures.ts';
import { emptyTask, OUTCOMES, type Task, type TaskRow, toRow } from './task.ts';

export interface VersionTasks {
  promptVersion: string | undefined;
  rows: TaskRow[];
}

interface OpenTask {
  task: Task;
  cost: CostSum;
}

type Tasks = Map<string, OpenTask>;

export class TaskTally {
  readonly #byVersion = new Map<string | undefined, Tasks>();

  tasksOf(promptVersion: string | undefined): Tasks {
    return getOrAdd(this.#byVersion, promptVersion, () => new Map());
  }

  finish(): VersionTasks[] {
    return sortedBy(this.#byVersion, ([version]) => compositeKey(version))
      .filter(([, tasks]) => tasks.size > 0)
      .map(([promptVersion, tasks]) => ({
        promptVersion,
        rows: Array.from(tasks, ([id, { task, cost }]) =>
          toRow(id, Object.assign(task, { cost: cost.total })),
        ),
      }));
  }
}

/** Adds a chunk's calls to their tasks. `tallies` has one for each price group. */
export function addTasks(rows: PricedRows, tallies: TaskTally[]): void {
  const { chunk, codes, groups, promptTokens } = rows;
  if (!chunk.task) return;
  const { codes: ids, names } = chunk.task;
  const tasksOf = groups.map(({ labels }, index) => tallies[index]?.tasksOf(labels.promptVersion) as Tasks);
  const outcomes = groups.map(({ labels }) => OUTCOMES[labels.taskStatus ?? 'unknown']);
  const [read, output, reasoning] = [READ_METERS, OUTPUT_METERS, ['reasoning'] as const].map((meters) =>
    rows.totalOf(meters),
  ) as [Float64Array, Float64Array, Float64Array];
  const latencies = chunk.latencyMs ?? new Uint32Array(chunk.rows);
  const add = (row: number): void => {
    const group = (codes[row] as number) - 1;
    const { task, cost } = getOrAdd(
      tasksOf[group] as Tasks,
      names[(ids[row] as number) - 1] as string,
      newTask,
    );
    const latencyMs = latencies[row] as number;
    if (rows.hasCost(row)) rows.addCost(row, cost);
    else task.unpricedCalls++;
    task.outcome = Math.max(task.outcome, outcomes[group] as number);
    task.calls++;
    task.timedCalls += Math.sign(latencyMs);
    // Whole numbers add up to the same total in any order.
    task.latencyMs += Math.round(latencyMs);
    task.promptTokens += promptTokens[row] as number;
    task.readTokens += read[row] as number;
    task.outputTokens += output[row] as number;
    task.reasoningTokens += reasoning[row] as number;
  };
  rowsWithBoth(codes, ids).forEach(add);
}

function newTask(): OpenTask {
  return { task: emptyTask(), cost: new CostSum() };
}

function rowsWithBoth(first: ArrayLike<number>, second: ArrayLike<number>): number[] {
  const rows: number[] = [];
  for (let row = 0; row < first.length; row++) if (first[row] !== 0 && second[row] !== 0) rows.push(row);
  return rows;
}
