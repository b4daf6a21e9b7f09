import { CONFIG, EXPORTS, keys, RECEIPTS } from '../../ledger/keys.ts';
import { addDays, monthOf } from '../../model/calendar.ts';
import { distinct } from '../../model/collections.ts';
import { catchUp } from '../catch-up.ts';
import { configInForce } from '../config-in-force.ts';
import { type Pipeline, type RollupJob, reconcileJob, rollupJob } from '../pipeline.ts';
import { EDGE_DAYS } from '../reconcile/sources.ts';
import { knownMonths } from '../store/months.ts';
import { adopt } from './adopt.ts';
import { announceUnadopted, auditObjects } from './audit.ts';
import { putOff, setPace } from './pace.ts';
import { repriceDays } from './reprice.ts';
import { rollUpShard } from './shards/job.ts';
import { advancePass, summarizeOrShard } from './shards/pass.ts';
import { staleDays } from './summarize.ts';

/** Takes in what has changed in a partition, and wakes what depends on it. */
export async function rollUp(pipeline: Pipeline, job: RollupJob): Promise<void> {
  const { partition } = job;
  if (job.shard) return rollUpShard(pipeline, job.shard);
  if (partition === CONFIG) return catchUp(pipeline);
  if (partition === RECEIPTS) return void (await announceUnadopted(pipeline));
  if (partition !== EXPORTS) return rollUpDay(pipeline, job);
  await takeIn(pipeline, job, async () => pipeline.schedule((await knownMonths(pipeline)).map(reconcileJob)));
}

async function takeIn(
  pipeline: Pipeline,
  job: RollupJob,
  wakeDependents: () => Promise<void>,
): Promise<void> {
  await adopt(pipeline, job.partition, wakeDependents);
  if (job.audit && (await auditObjects(pipeline, job)).hasChanged) await wakeDependents();
}

async function rollUpDay(pipeline: Pipeline, job: RollupJob): Promise<void> {
  const { store, schedule } = pipeline;
  const day = job.partition;
  const months = distinct([addDays(day, -EDGE_DAYS), addDays(day, EDGE_DAYS)].map(monthOf));
  const wakeMonths = (): Promise<void> => schedule(months.map(reconcileJob));
  const isUrgent = Boolean(job.atOnce || job.audit);
  const isInShards = await advancePass(pipeline, keys.summary(day), {
    onSummary: wakeMonths,
    resend: isUrgent,
  });
  if (!isUrgent && (isInShards || (await putOff(pipeline, job)))) return;

  // A repeat of a call may lie in the next day's logs, so a day's files bear on its neighbours.
  await takeIn(pipeline, job, async () => {
    const neighbours = [addDays(day, -1), addDays(day, 1)];
    const manifests = await Promise.all(neighbours.map((each) => store.get(keys.manifest(each), 1)));
    await schedule(neighbours.filter((_, index) => manifests[index]).map(rollupJob));
  });
  if (isInShards) return;

  const terms = await configInForce(pipeline);
  const stale = await repriceDays(store, await staleDays(store, [day], terms.config), terms.prices);
  const [plan] = await summarizeOrShard(pipeline, stale, { terms });
  if (plan) await setPace(pipeline, plan);
  if (!plan || plan.shards === 1) await wakeMonths();
}
