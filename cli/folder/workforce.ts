import { tuneEngine } from '../engine.ts';
import { type Progress, startProgress } from '../progress.ts';
import { Threads } from '../threads.ts';

/** The threads that share a run's work, and the line that shows how far they are. */
export interface Workforce {
  threads: Threads;
  progress: Progress;
}

export async function withWorkforce<T>(work: (workforce: Workforce) => Promise<T>): Promise<T> {
  const workforce = { threads: new Threads(), progress: startProgress() };
  tuneEngine('ours');
  try {
    return await work(workforce);
  } finally {
    workforce.progress.clear();
    await workforce.threads.stop();
    tuneEngine('own');
  }
}
