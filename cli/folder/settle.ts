import { EXPORTS, type Partition } from '../../lambda/ledger/keys.ts';
import { filesOf, rejectionsOf } from '../../lambda/ledger/manifest.ts';
import { countOf } from '../../lambda/model/collections.ts';
import { configInForce } from '../../lambda/stages/config-in-force.ts';
import { ingest } from '../../lambda/stages/ingest/stage.ts';
import { mend } from '../../lambda/stages/mend.ts';
import { reconcileJob, rollupJob } from '../../lambda/stages/pipeline.ts';
import { reconcile } from '../../lambda/stages/reconcile/stage.ts';
import { adopt } from '../../lambda/stages/rollup/adopt.ts';
import { announceUnadopted, auditObjects } from '../../lambda/stages/rollup/audit.ts';
import { repriceDays } from '../../lambda/stages/rollup/reprice.ts';
import { type DueSummary, staleDays } from '../../lambda/stages/rollup/summarize.ts';
import { allDays, getManifest } from '../../lambda/stages/store/manifests.ts';
import { knownMonths } from '../../lambda/stages/store/months.ts';
import { partitionsWithNotes } from '../../lambda/stages/store/notes.ts';
import type { Folder } from './folder.ts';
import type { Workforce } from './workforce.ts';

/** Starting a thread costs about as much as pricing this many calls. */
const CALLS_PER_THREAD = 200_000;

/** Rolls up and reconciles whatever is out of date, which also finishes a killed run's work. */
export async function settleFolder(folder: Folder, workforce: Workforce): Promise<void> {
  const faults = new Set<string>();
  for (;;) {
    try {
      await adoptAndAudit(folder);
      return await workOut(folder, workforce);
    } catch (error) {
      if (faults.has(String(error)) || !(await mend(folder, error))) throw error;
      faults.add(String(error));
      workforce.progress.clear();
      console.error(`${(error as Error).message}. It is being rebuilt.`);
    }
  }
}

async function adoptAndAudit(folder: Folder): Promise<void> {
  const { store, repairs } = folder;
  const adoptNotes = async (): Promise<void> => {
    for (const partition of await partitionsWithNotes(store)) await adopt(folder, partition, async () => {});
  };
  await adoptNotes();
  if (folder.isNew) return;
  if ((await announceUnadopted(folder)).length > 0) await adoptNotes();
  for (const partition of [EXPORTS, ...(await allDays(store))])
    repairs.push({ ...rollupJob(partition), audit: 'list' });
  const damaged = new Set<Partition>();
  for (let job = repairs.shift(); job; job = repairs.shift()) {
    if (job.stage === 'ingest') await ingest(folder, job);
    else if (job.stage === 'rollup' && (await auditObjects(folder, job)).hasLost) damaged.add(job.partition);
  }
  await folder.receipts.save();
  await adoptNotes();
  const manifests = await Promise.all([...damaged].map((partition) => getManifest(store, partition)));
  const lost = manifests.flatMap((manifest) =>
    filesOf(manifest).filter((file) => !manifest.files.includes(file)),
  );
  folder.lost = rejectionsOf(lost).map((rejection) => ({ ...rejection, status: 'rejected' }));
}

async function workOut(folder: Folder, { threads, progress }: Workforce): Promise<void> {
  const { store, out } = folder;
  const { config, prices } = await configInForce(folder);
  const days = await allDays(store);
  const calls = countOf(await folder.receipts.list(), (receipt) => receipt.calls);
  const stale = await repriceDays(store, await staleDays(store, days, config), prices);
  threads.grow(Math.min(stale.length, (calls * stale.length) / (days.length * CALLS_PER_THREAD)) || 0);
  const tasks = shrinkingRuns(stale, threads.count).map((run) => ({ kind: 'days', days: run }) as const);
  await threads.run({ out, config }, tasks, (done) => progress.update('Pricing calls', done, tasks.length));
  await threads.stop();

  // Oldest first, as a month shows the totals of the one before it and charges its adjustments.
  for (const month of await knownMonths(folder)) {
    progress.update(`Reconciling ${month}`);
    await reconcile(folder, reconcileJob(month));
  }
}

/** Long runs of days read the least, and short ones at the end keep every thread busy until then. */
function shrinkingRuns(days: DueSummary[], threads: number): DueSummary[][] {
  if (days.length === 0) return [];
  const length = Math.ceil(days.length / (2 * threads));
  return [days.slice(0, length), ...shrinkingRuns(days.slice(length), threads)];
}
