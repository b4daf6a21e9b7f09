import { compositeKey, getOrAdd, sortedBy } from '../../model/collections.ts';
import type { PricedRows } from '../../rollup/priced-rows.ts';
import { CostSum } from '../../rollup/row-cost.ts';
import { OUTPUT_METERS, READ_METERS } from '../figures.ts';
import { AT, OUTCOMES, TaskTable, type VersionTasks, WIDTH } from './task.ts';

interface OpenTasks {
  table: TaskTable;
  costs: CostSum[];
}

export class TaskTally {
  readonly #byVersion = new Map<string | undefined, OpenTasks>();

  tasksOf(promptVersion: string | undefined): OpenTasks {
    return getOrAdd(this.#byVersion, promptVersion, () => ({ table: new TaskTable(), costs: [] }));
  }

  finish(): VersionTasks[] {
    return sortedBy(this.#byVersion, ([version]) => compositeKey(version))
      .filter(([, { costs }]) => costs.length > 0)
      .map(([promptVersion, { table, costs }]) => ({
        promptVersion,
        ids: table.ids,
        costs: costs.map(({ total }) => total),
        figures: table.figures.slice(0, costs.length * WIDTH),
      }));
  }
}

/** Adds a chunk's calls to their tasks. `tallies` has one for each price group. */
export function addTasks(rows: PricedRows, tallies: TaskTally[]): void {
  const { chunk, codes, groups, promptTokens } = rows;
  if (!chunk.task) return;
  const { codes: ids, names } = chunk.task;
  const tasksOf = groups.map(({ labels }, index) => tallies[index]?.tasksOf(labels.promptVersion));
  const outcomes = groups.map(({ labels }) => OUTCOMES[labels.taskStatus ?? 'unknown']);
  const read = rows.totalOf(READ_METERS);
  const output = rows.totalOf(OUTPUT_METERS);
  const reasoning = rows.totalOf(['reasoning']);
  const latencies = chunk.latencyMs ?? new Uint32Array(chunk.rows);
  rowsWithBoth(codes, ids).forEach((row) => {
    const group = (codes[row] as number) - 1;
    const { table, costs } = tasksOf[group] as OpenTasks;
    const task = table.rowOf(names[(ids[row] as number) - 1] as string);
    if (task === costs.length) costs.push(new CostSum());
    const { figures } = table;
    const at = task * WIDTH;
    const latencyMs = latencies[row] as number;
    if (rows.hasCost(row)) rows.addCost(row, costs[task] as CostSum);
    else (figures[at + AT.unpricedCalls] as number)++;
    figures[at + AT.outcome] = Math.max(figures[at + AT.outcome] as number, outcomes[group] as number);
    (figures[at + AT.calls] as number)++;
    (figures[at + AT.timedCalls] as number) += Math.sign(latencyMs);
    // Whole numbers add up to the same total in any order.
    (figures[at + AT.latencyMs] as number) += Math.round(latencyMs);
    (figures[at + AT.promptTokens] as number) += promptTokens[row] as number;
    (figures[at + AT.readTokens] as number) += read[row] as number;
    (figures[at + AT.outputTokens] as number) += output[row] as number;
    (figures[at + AT.reasoningTokens] as number) += reasoning[row] as number;
  });
}

function rowsWithBoth(first: ArrayLike<number>, second: ArrayLike<number>): number[] {
  const rows: number[] = [];
  for (let row = 0; row < first.length; row++) if (first[row] !== 0 && second[row] !== 0) rows.push(row);
  return rows;
}
