import { randomUUID } from 'node:crypto';
import pMap from 'p-map';
import { keys } from '../../../ledger/keys.ts';
import { type Pass, storedPass } from '../../../ledger/pass.ts';
import { encodeSummary, WRITER } from '../../../ledger/summary.ts';
import type { Month } from '../../../model/calendar.ts';
import type { ConfigInForce } from '../../config-in-force.ts';
import type { Pipeline, RollupJob } from '../../pipeline.ts';
import { getJson, PARALLEL, putJson, unlessUnreadable } from '../../store/objects.ts';
import type { View } from '../day-reader.ts';
import { type DueSummary, summarizeDays } from '../summarize.ts';
import { type Plan, planOf } from './plan.ts';
import { type Finished, firstRound, isAdding, nextRound, type Round } from './rounds.ts';
import { getScratch, putScratch, scratchOf } from './scratch.ts';
import { daySummary } from './summaries.ts';

// A pass works out one summary of a large day, in rounds of jobs. The job that would have written the summary
// leads it: it begins each round, and is woken when the round's last job ends.

/** What a summary is wanted for. */
export interface Purpose {
  terms: ConfigInForce;
  /** Set where a closed month wants it, and not the day. */
  closed?: { month: Month; view: View };
}

/** Writes the summaries of the small days, and begins a pass for each large one. Gives the days' plans. */
export async function summarizeOrShard(
  pipeline: Pipeline,
  days: DueSummary[],
  { terms, closed }: Purpose,
): Promise<Plan[]> {
  const plans: Plan[] = [];
  for (const due of days) {
    const plan = await planOf(pipeline, due.day, closed?.view);
    if (plan.shards > 1) await beginPass(pipeline, due, plan, { configKey: terms.key, month: closed?.month });
    plans.push(plan);
  }
  const small = days.filter((_, index) => plans[index]?.shards === 1);
  await summarizeDays(pipeline.store, small, terms.prices, closed?.view);
  return plans;
}

async function beginPass(
  pipeline: Pipeline,
  { key, basis, filesBasis }: DueSummary,
  plan: Plan,
  purpose: Pick<Pass, 'configKey' | 'month'>,
): Promise<void> {
  await clear(pipeline, key);
  const round = firstRound(plan);
  const pass = {
    ...purpose,
    id: randomUUID(),
    writer: WRITER,
    day: plan.day,
    basis,
    filesBasis,
    step: 0,
    jobs: round.jobs,
  };
  await putScratch(pipeline.store, scratchOf(key, pass).plan, plan);
  await beginRound(pipeline, key, pass, round);
}

/**
 * Takes the pass for a summary as far as its jobs allow, and says whether one is still under way. `onSummary` runs
 * before the pass is cleared away, so that a crash repeats it. With `resend`, no job is trusted to be in the queue.
 */
export async function advancePass(
  pipeline: Pipeline,
  key: string,
  { onSummary, resend }: { onSummary?: () => Promise<void>; resend?: boolean } = {},
): Promise<boolean> {
  const pass = await getJson(pipeline.store, keys.pass(key), storedPass);
  if (!pass) return false;
  const state = pass.writer === WRITER && (await unlessUnreadable(advance(pipeline, key, pass, resend)));
  if (state === 'running') return true;
  if (state === 'done') await onSummary?.();
  await clear(pipeline, key);
  return false;
}

async function advance(
  pipeline: Pipeline,
  key: string,
  pass: Pass,
  resend = false,
): Promise<'running' | 'done' | 'failed'> {
  const { store } = pipeline;
  const scratch = scratchOf(key, pass);
  const present = new Set((await store.list(scratch.marks)).map((object) => object.key));
  const missing = jobsOf(pass).filter((index) => !present.has(scratch.finished(index)));
  if (missing.length > 0) {
    if (resend || !present.has(scratch.sent)) await send(pipeline, key, pass, missing);
    return 'running';
  }

  const all = await pMap(
    jobsOf(pass),
    (index) => getScratch<Finished | null>(store, scratch.finished(index)),
    PARALLEL,
  );
  if (!all.every((finished) => finished !== null)) return 'failed';
  const plan = await getScratch<Plan>(store, scratch.plan);
  const round = nextRound(plan, await getScratch<Round>(store, scratch.round), all);
  if (!isAdding(round) || round.jobs > 1) {
    await beginRound(pipeline, key, pass, round);
    return 'running';
  }
  await store.put(key, encodeSummary(await daySummary(store, plan, round), pass));
  return 'done';
}

async function beginRound(pipeline: Pipeline, key: string, before: Pass, round: Round): Promise<void> {
  const pass = { ...before, step: round.step, jobs: round.jobs };
  await putScratch(pipeline.store, scratchOf(key, pass).round, round);
  await putJson(pipeline.store, keys.pass(key), storedPass, pass);
  await send(pipeline, key, pass, jobsOf(pass));
}

function jobsOf({ jobs }: Pass): number[] {
  return Array.from({ length: jobs }, (_, index) => index);
}

async function send(
  { store, schedule }: Pipeline,
  key: string,
  pass: Pass,
  indexes: number[],
): Promise<void> {
  await schedule(
    indexes.map((index): RollupJob => ({ stage: 'rollup', partition: pass.day, shard: { of: key, index } })),
  );
  await store.put(scratchOf(key, pass).sent, 'sent');
}

/** The pass's own record goes first, so that no job takes up what is half gone. */
async function clear({ store }: Pipeline, key: string): Promise<void> {
  await store.delete([keys.pass(key)]);
  await store.delete((await store.list(keys.scratch(key))).map((object) => object.key));
}
