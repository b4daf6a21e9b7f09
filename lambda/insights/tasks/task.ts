import type { Usd } from '../../../pricing/money.ts';

/** A task's outcome is the greatest of its calls': a retry that succeeds makes it a success. */
export const OUTCOMES = { unknown: 0, failure: 1, success: 2 } as const;

/** Where each figure lies among a task's. All but the outcome are sums over its calls. */
export const AT = {
  outcome: 0,
  calls: 1,
  unpricedCalls: 2,
  timedCalls: 3,
  latencyMs: 4,
  promptTokens: 5,
  readTokens: 6,
  outputTokens: 7,
  reasoningTokens: 8,
} as const;
export const WIDTH = Object.keys(AT).length;

/** Some or all of each task's calls, summed. They are kept in columns, because a day may hold a million. */
export interface TaskColumns {
  ids: string[];
  costs: Usd[];
  /** `WIDTH` for each task. */
  figures: Float64Array;
}

export interface VersionTasks extends TaskColumns {
  promptVersion: string | undefined;
}

/** Tasks while they are being summed. */
export class TaskTable implements TaskColumns {
  readonly ids: string[] = [];
  readonly costs: Usd[] = [];
  readonly rows = new Map<string, number>();
  figures = new Float64Array(WIDTH);

  /** The task's row, which is added if it is new. That may replace `figures`. */
  rowOf(id: string): number {
    return this.rows.get(id) ?? this.#addRow(id);
  }

  add(from: TaskColumns, fromRow: number): void {
    const row = this.rowOf(from.ids[fromRow] as string);
    const { figures } = this;
    const [own, other] = [row * WIDTH, fromRow * WIDTH];
    const cost = from.costs[fromRow] as Usd;
    this.costs[row] = figures[own + AT.calls] === 0 ? cost : (this.costs[row] as Usd) + cost;
    figures[own] = Math.max(figures[own] as number, from.figures[other] as number);
    for (let at = 1; at < WIDTH; at++) (figures[own + at] as number) += from.figures[other + at] as number;
  }

  #addRow(id: string): number {
    const row = this.ids.push(id) - 1;
    this.costs.push(0n);
    this.rows.set(id, row);
    if (row * WIDTH === this.figures.length) {
      const figures = new Float64Array(4 * this.figures.length);
      figures.set(this.figures);
      this.figures = figures;
    }
    return row;
  }
}

export function scaledTasks(tasks: VersionTasks, scale: (amount: Usd) => Usd): VersionTasks {
  return { ...tasks, costs: tasks.costs.map(scale) };
}
