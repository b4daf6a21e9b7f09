import { keys } from '../../../ledger/keys.ts';
import { type Pass, storedPass } from '../../../ledger/pass.ts';
import { UnreadableObject } from '../../../ledger/stored.ts';
import { WRITER } from '../../../ledger/summary.ts';
import type { Store } from '../../../model/store.ts';
import { type Deal, takeStep } from '../../../rollup/shards/steps.ts';
import { configAt } from '../../config-in-force.ts';
import { type Pipeline, reconcileJob, rollupJob, type ShardTask } from '../../pipeline.ts';
import { getManifest } from '../../store/manifests.ts';
import { getJson } from '../../store/objects.ts';
import type { DaySummary } from '../summarize.ts';
import { type Plan, sidesOf } from './plan.ts';
import {
  type Finished,
  getShard,
  isAdding,
  type Pile,
  putPiles,
  type Round,
  SUMMARIES_IN_ONE_JOB,
} from './rounds.ts';
import { getScratch, putScratch, scratchOf } from './scratch.ts';
import { addSummaries, summarizeShard } from './summaries.ts';

/** Does one shard's part of whichever round is under way, unless that is done. The last to end wakes the leader. */
export async function rollUpShard(
  { store, schedule }: Pipeline,
  { of: key, index }: ShardTask,
): Promise<void> {
  const pass = await getJson(store, keys.pass(key), storedPass);
  if (!pass || index >= pass.jobs) return;
  const leader = pass.month ? reconcileJob(pass.month) : rollupJob(pass.day);
  if (pass.writer !== WRITER) return schedule([leader]);

  const scratch = scratchOf(key, pass);
  if (!(await store.get(scratch.finished(index), 1))) {
    const finished = await work(store, key, pass, index).catch((error) => giveUp(store, pass, error));
    await putScratch(store, scratch.finished(index), finished);
  }
  const marks = (await store.list(scratch.marks)).filter((object) => object.key !== scratch.sent);
  if (marks.length === pass.jobs) await schedule([leader]);
}

async function work(store: Store, key: string, pass: Pass, index: number): Promise<Finished> {
  const scratch = scratchOf(key, pass);
  const round = await getScratch<Round>(store, scratch.round);
  const putSummary = async (summary: DaySummary): Promise<string> => {
    await putScratch(store, scratch.summary(index), summary);
    return scratch.summary(index);
  };
  if (isAdding(round)) {
    const own = round.summaries.slice(index * SUMMARIES_IN_ONE_JOB).slice(0, SUMMARIES_IN_ONE_JOB);
    return { summary: await putSummary(await addSummaries(store, own)) };
  }

  const plan = await getScratch<Plan>(store, scratch.plan);
  const putRows = (deal: Deal): Promise<Pile[]> => putPiles(store, scratch.piles(index), deal, plan.shards);
  const { facts, calls, deal } = takeStep(round.step, await getShard(store, store, plan, round, index));
  if (!calls) return { facts, piles: deal && (await putRows(deal)) };
  const { summary, turns } = summarizeShard(
    plan,
    round,
    calls,
    (await configAt(store, pass.configKey)).prices,
  );
  return { facts, summary: await putSummary(summary), piles: await putRows(turns) };
}

/**
 * A pass whose chunks have since been replaced, or whose own work is lost, ends with null and is begun afresh.
 * Anything that the ledger still counts on has to be mended first.
 */
async function giveUp(store: Store, { day }: Pass, error: unknown): Promise<null> {
  if (!(error instanceof UnreadableObject)) throw error;
  if (error.key.startsWith(keys.allScratch)) return null;
  const owner = sidesOf(day).find((each) => error.key.startsWith(keys.objects(each)));
  const isListed =
    owner && (await getManifest(store, owner)).objects.some(({ key, lost }) => key === error.key && !lost);
  if (!owner || isListed) throw error;
  return null;
}
