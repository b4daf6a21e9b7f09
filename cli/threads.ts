import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Tinypool } from 'tinypool';
import { tuneEngine } from './engine.ts';
import { runTask, type Task, type TaskContext, type TaskResults } from './folder/tasks.ts';

const POOL_OPTIONS = {
  // The worker lies beside this module, in the source and in the bundle.
  filename: new URL(`./worker${extname(import.meta.url)}`, import.meta.url).href,
  minThreads: 0,
  maxThreads: Math.max(1, availableParallelism() - 1),
  // The main thread works too, and hands out tasks only between its own. So each other thread has one in hand.
  concurrentTasksPerWorker: 2,
  // A thread keeps its compiled code from reading to pricing.
  idleTimeout: 60_000,
  // Parsed lines are short-lived. By default V8 would give them 200 MB a thread, and be no quicker.
  resourceLimits: { maxYoungGenerationSizeMb: 48 },
};

/** Spreads tasks over the cores. The main thread is one of those that work. */
export class Threads {
  count = 1;
  #pool: Tinypool | undefined;

  /** Allows this many threads, up to one for each core. */
  grow(threads: number): void {
    this.count = Math.max(this.count, Math.min(Math.floor(threads), availableParallelism()));
  }

  /** The results, in the order of the tasks. */
  async run<T extends Task>(
    context: TaskContext,
    tasks: T[],
    onProgress: (done: number) => void,
  ): Promise<TaskResults[T['kind']][]> {
    if (this.count > 1) tuneEngine('own');
    if (this.count > 1) this.#pool ??= new (await import('tinypool')).Tinypool(POOL_OPTIONS);
    const pool = this.#pool;
    const results: TaskResults[T['kind']][] = [];
    let [started, done] = [0, 0];
    const work = async (run: typeof runTask): Promise<void> => {
      while (started < tasks.length) {
        const index = started++;
        results[index] = (await run({ context, task: tasks[index] as T })) as TaskResults[T['kind']];
        onProgress(++done);
      }
    };
    const runHere: typeof runTask = (job) => runTask(job).finally(setImmediate);
    const lanes = Array.from(
      { length: 2 * (this.count - 1) },
      () => (job: unknown) => (pool as Tinypool).run(job),
    );
    try {
      await Promise.all(
        [...lanes.slice(0, this.count - 1), runHere, ...lanes.slice(this.count - 1)].map(work),
      );
    } finally {
      started = tasks.length;
    }
    return results;
  }

  /** Gives the threads' memory back. `grow` allows new ones. */
  async stop(): Promise<void> {
    await this.#pool?.destroy();
    this.#pool = undefined;
    this.count = 1;
    tuneEngine('ours');
  }
}
