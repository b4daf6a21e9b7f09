import { randomUUID } from 'node:crypto';
import type { SQSRecord } from 'aws-lambda';
import { ingestBatch } from '../stages/ingest/batch.ts';
import { eachFile } from '../stages/ingest/stage.ts';
import type { IngestJob, Pipeline } from '../stages/pipeline.ts';
import { alertOfRejects } from './alerts/rejects.ts';
import { observe, type QueueHandler, type Runtime } from './consumer.ts';
import { isAwsFailure, withoutMessage } from './failures.ts';
import { enqueue, jobsIn } from './queues.ts';
import { deleteItems, putItems, queryItems } from './table.ts';
import { lease, retrySoon } from './visibility.ts';

const BATCHES = 'batches';
const MARK_LIFE_SECONDS = 86_400;

type FileMessage = IngestJob & { record: SQSRecord };
/** Notes that a message has failed. */
type Fail = (record: SQSRecord, error: unknown) => void;

/** Takes the inbox's events many at a time, and reports the messages that failed. */
export function consumeFiles(runtime: Runtime, pipeline: Pipeline): QueueHandler {
  const { deployment, logger } = runtime;
  return async ({ Records }) => {
    const failed = new Set<SQSRecord>();
    const fail: Fail = (record, error) => {
      if (!failed.has(record)) logger.error('A message failed', { messageId: record.messageId, error });
      failed.add(record);
    };
    const jobs = Records.flatMap((record) => jobsOf(record, fail));
    try {
      await observe(runtime, { stage: 'ingest', files: jobs.length }, async () => {
        await marked(runtime, Records, (suspects) => ingestOrPassOn(runtime, pipeline, jobs, suspects, fail));
        return failed.size;
      });
    } catch (error) {
      for (const record of Records) fail(record, error);
    }
    // If this fails too, they come back when their lease ends.
    await retrySoon(deployment, 'ingest', [...failed]).catch(() => {});
    return { batchItemFailures: [...failed].map(({ messageId }) => ({ itemIdentifier: messageId })) };
  };
}

function jobsOf(record: SQSRecord, fail: Fail): FileMessage[] {
  try {
    return jobsIn(record.body).map((job) => {
      if (job.stage !== 'ingest') throw new Error(`A ${job.stage} job is in the ingest queue`);
      return { ...job, record };
    });
  } catch (error) {
    fail(record, error);
    return [];
  }
}

/**
 * Marks a batch while it is under way, and gives `work` the ids of messages whose mark was never wiped: one of
 * them killed the function. A receive count would not tell, since an outage raises it for every message.
 */
async function marked(
  { deployment }: Runtime,
  records: SQSRecord[],
  work: (suspects: Set<unknown>) => Promise<void>,
): Promise<void> {
  const key = { pk: BATCHES, sk: randomUUID() };
  const hasRetries = records.some(({ attributes }) => attributes.ApproximateReceiveCount !== '1');
  await lease(deployment, 'ingest', records);
  const marks = hasRetries ? await queryItems(deployment, BATCHES) : [];
  const expiresAt = Math.round(Date.now() / 1000) + MARK_LIFE_SECONDS;
  await putItems(deployment, [{ ...key, ids: records.map(({ messageId }) => messageId), expiresAt }]);
  try {
    await work(new Set(marks.flatMap(({ ids }) => ids)));
  } finally {
    // A mark that stays only has its failed messages read alone.
    await deleteItems(deployment, [key]).catch(() => {});
  }
}

/** A file that is large, or may be bad, goes on to the solo queue. One that AWS failed is tried again here. */
async function ingestOrPassOn(
  { deployment, logger, sizes }: Runtime,
  pipeline: Pipeline,
  jobs: FileMessage[],
  suspects: Set<unknown>,
  fail: Fail,
): Promise<void> {
  const passOn = (passed: FileMessage[]): Promise<void> =>
    enqueue(
      deployment,
      passed.map(({ record: _, ...job }) => ({ ...job, stage: 'solo' })),
    );
  const isSuspect = ({ record }: FileMessage): boolean => suspects.has(record.messageId);
  await passOn(jobs.filter(isSuspect));

  const batch = jobs.filter((job) => !isSuspect(job));
  const outcome = await ingestBatch(pipeline, batch, sizes).catch((error) => {
    if (isAwsFailure(error)) throw error;
    logger.error('A batch failed, so each of its files goes alone', { error: withoutMessage(error) });
  });
  if (!outcome) return passOn(batch);

  const { receipts, failures, tooLarge } = outcome;
  await eachFile([...receipts.values()], outcome, (receipt) => alertOfRejects(deployment, receipt));
  for (const { path, record } of batch)
    if (isAwsFailure(failures.get(path))) fail(record, failures.get(path));
  const isBad = (path: string): boolean => failures.has(path) && !isAwsFailure(failures.get(path));
  await passOn(batch.filter(({ path }) => tooLarge.includes(path) || isBad(path)));
}
