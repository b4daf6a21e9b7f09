import { setTimeout as sleep } from 'node:timers/promises';
import { GetQueueAttributesCommand } from '@aws-sdk/client-sqs';
import { keys } from '../ledger/keys.ts';
import type { Receipt } from '../ledger/receipt.ts';
import type { Wait } from '../stages/close/up-to-date.ts';
import type { Pipeline } from '../stages/pipeline.ts';
import { monthsIn } from '../stages/store/months.ts';
import type { Deployment } from './clients.ts';
import { STAGES, type Stage } from './resources.ts';

interface Backlog {
  waiting: number;
  /** Running, or hidden until a retry. */
  taken: number;
  /** How long until the messages that are being held back are due; 0 if there are none. */
  heldBackMs: number;
}

/** The longest way through: a new tieout.yaml, the files that it has read again, their neighbouring days, the next month. */
const MAX_PASSES = 4;
const POLL_MS = 1000;
const COUNT_LAG_MS = 60_000;
/** Lambda gathers a batch for up to 20 seconds, and its lease lasts 40. */
const BATCH_MS = 65_000;
const PATIENCE_MINUTES = 15;

/**
 * Waits until all that was in the queues has gone through, with all that it led to. Under steady traffic
 * they are never empty together, so this follows the work from one stage to the next.
 */
export async function settle(deployment: Deployment): Promise<void> {
  const deadlineMs = Date.now() + PATIENCE_MINUTES * 60_000;
  // SQS's counts lag a little, so one quiet pass is not believed.
  for (let busyPasses = 0, quietPasses = 0; busyPasses < MAX_PASSES && quietPasses < 2; ) {
    if (quietPasses > 0) await sleep(POLL_MS);
    let wasBusy = false;
    for (const stage of STAGES) wasBusy = (await drain(deployment, stage, deadlineMs)) || wasBusy;
    busyPasses += Number(wasBusy);
    quietPasses = wasBusy ? 0 : quietPasses + 1;
  }
  await refuseDeadLetters(deployment);
}

/**
 * A file that is missing from the inbox has expired, and still counts, or was deleted, and its event is on
 * its way. Only time tells them apart, so this outwaits the lag of SQS's counts and then follows the queues.
 */
export async function awaitDeletions(
  { inbox, receipts, store }: Pipeline,
  deployment: Deployment,
): Promise<void> {
  const closed = await monthsIn(store, keys.allClosed);
  const present = new Set((await inbox.list()).map(({ path }) => path));
  const isAbsent = ({ path, status, months }: Receipt): boolean =>
    status !== 'deleted' &&
    !present.has(path) &&
    (months.length === 0 || months.some((month) => !closed.includes(month)));
  for (
    const untilMs = Date.now() + COUNT_LAG_MS;
    (await receipts.list()).some(isAbsent);
    await sleep(5 * POLL_MS)
  ) {
    if (Date.now() >= untilMs) return settle(deployment);
  }
}

/** A pause between two looks at the ledger, which gives up on a stack that is failing or too far behind. */
export function patientWait(deployment: Deployment): Wait {
  const deadlineMs = Date.now() + PATIENCE_MINUTES * 60_000;
  return async () => {
    await refuseDeadLetters(deployment);
    await pause(deadlineMs);
  };
}

async function pause(deadlineMs: number): Promise<void> {
  if (Date.now() > deadlineMs) throw new Error(`the stack is still busy after ${PATIENCE_MINUTES} minutes`);
  await sleep(POLL_MS);
}

async function refuseDeadLetters(deployment: Deployment): Promise<void> {
  for (const stage of STAGES) {
    const { waiting, taken } = await backlogOf(deployment, deployment.deadLetters[stage]);
    if (waiting + taken === 0) continue;
    throw new Error(`some ${stage} jobs have failed for good: run tieout redrive s3://${deployment.bucket}`);
  }
}

/** Says whether the queue held anything. */
async function drain(deployment: Deployment, stage: Stage, deadlineMs: number): Promise<boolean> {
  const url = deployment.queues[stage];
  const first = await backlogOf(deployment, url);
  if (first.waiting + first.taken + first.heldBackMs === 0) return false;
  await sleep(first.heldBackMs);
  for (let allTakenMs: number | undefined; ; ) {
    await pause(deadlineMs);
    const { waiting, taken } = await backlogOf(deployment, url);
    if (waiting + taken === 0) return true;
    if (waiting === 0) allTakenMs ??= Date.now();
    // Under steady traffic some batch is always being gathered, so only those that were taken are outwaited.
    if (stage === 'ingest' && waiting === 0 && Date.now() - (allTakenMs ?? 0) >= BATCH_MS) return true;
  }
}

async function backlogOf({ sqs }: Deployment, QueueUrl: string): Promise<Backlog> {
  const { Attributes = {} } = await sqs.send(
    new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ['All'] }),
  );
  return {
    waiting: Number(Attributes.ApproximateNumberOfMessages),
    taken: Number(Attributes.ApproximateNumberOfMessagesNotVisible),
    heldBackMs:
      Number(Attributes.ApproximateNumberOfMessagesDelayed) > 0 ? Number(Attributes.DelaySeconds) * 1000 : 0,
  };
}
