import { nextOpenMonth } from '../../allocate/adjustments.ts';
import { EXPORTS, type Partition } from '../../ledger/keys.ts';
import { countedIn } from '../../ledger/manifest.ts';
import { addMonths, daysOf, type Month } from '../../model/calendar.ts';
import { distinct } from '../../model/collections.ts';
import type { Store } from '../../model/store.ts';
import { hasLinesIn } from '../../model/terms.ts';
import { configInForce } from '../config-in-force.ts';
import { isRead } from '../ingest/settings.ts';
import { type Job, type Pipeline, reconcileJob, rollupJob } from '../pipeline.ts';
import { type MonthBasis, monthBasis } from '../reconcile/basis.ts';
import { isInPlace } from '../reconcile/publish.ts';
import { dayFiles, daysAround, exportFiles } from '../reconcile/sources.ts';
import { announceUnadopted } from '../rollup/audit.ts';
import { dueSummaries, staleOf, withNeighbours } from '../rollup/summarize.ts';
import { closedMonths } from '../store/closed.ts';
import { getMonthState } from '../store/months.ts';

/** Resolves once the scheduled jobs have had some time, and throws when they never will finish. */
export type Wait = () => Promise<void>;

/**
 * Brings a month, the one before and the closed months that it adjusts up to date with the inbox. Each
 * stage's results are held against its inputs, as a queue that looks empty proves nothing.
 */
export async function bringUpToDate(pipeline: Pipeline, month: Month, wait: Wait): Promise<void> {
  const paths = new Set((await pipeline.inbox.list()).map(({ path }) => path));
  let scheduled = new Set<string>();
  async function schedule(jobs: Job[]): Promise<void> {
    const fresh = jobs.filter((job) => !scheduled.has(JSON.stringify(job)));
    scheduled = new Set(jobs.map((job) => JSON.stringify(job)));
    await pipeline.schedule(fresh);
  }
  for (;;) {
    const jobs = await outstanding(pipeline, month, paths);
    if (!jobs) return;
    await schedule(jobs);
    await wait();
  }
}

/** The jobs of the first stage that is behind; undefined when none is. */
async function outstanding(pipeline: Pipeline, month: Month, paths: Set<string>): Promise<Job[] | undefined> {
  const { store } = pipeline;
  const { config } = await configInForce(pipeline);
  const receipts = new Map((await pipeline.receipts.list()).map((receipt) => [receipt.path, receipt]));
  const unread = (await pipeline.inbox.list()).filter(
    (file) => paths.has(file.path) && !isRead(receipts.get(file.path), file, config),
  );
  if (unread.length > 0) return unread.map(({ path }) => ({ stage: 'ingest', path }));

  const closed = await closedMonths(store);
  const origins = closed.map((each) => each.month).filter((each) => nextOpenMonth(each, closed) === month);
  // The month before is in this one's change and spikes.
  const before = addMonths(month, -1);
  const months = distinct([...origins, ...((await getMonthState(store, before)) ? [before] : []), month]);
  const days = distinct(months.flatMap(daysAround));
  const partitions = new Set([EXPORTS, ...days.flatMap(withNeighbours)]);
  const atOnce = (partition: Partition): Job => ({ ...rollupJob(partition), atOnce: true });
  const behind = await announceUnadopted(pipeline, (partition) => partitions.has(partition));
  if (behind.length > 0) return behind.map(atOnce);

  // The command's build need not be the stack's.
  const stale = await staleOf(store, await dueSummaries(store, days, config), true);
  if (stale.length > 0) return stale.map(({ day }) => atOnce(day));

  for (const each of months) {
    const state = await getMonthState(store, each);
    const facts = await monthBasis(pipeline, each);
    const isCurrent = state
      ? state.basis === facts.basis && (await isInPlace(store, each, state))
      : !(await mayHaveReport(store, facts));
    if (!isCurrent) return [reconcileJob(each)];
  }
  return undefined;
}

async function mayHaveReport(store: Store, { month, closed, exports, drifts }: MonthBasis): Promise<boolean> {
  if (closed || [...drifts.values()].some(({ teams, problems }) => teams.length + problems.length > 0))
    return true;
  const days = await dayFiles(store, daysOf(month));
  if ([...days.values()].some((files) => countedIn(month, files).length > 0)) return true;
  return (await exportFiles(store, countedIn(month, exports))).some((file) => hasLinesIn(month, file));
}
