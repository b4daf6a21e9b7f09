import { ChangeMessageVisibilityBatchCommand } from '@aws-sdk/client-sqs';
import type { SQSRecord } from 'aws-lambda';
import pMap from 'p-map';
import { distinct } from '../model/collections.ts';
import { PARALLEL } from '../stages/store/objects.ts';
import { chunk } from './chunk.ts';
import type { Deployment } from './clients.ts';
import { AwsFailure } from './failures.ts';
import { MESSAGES_PER_BATCH } from './queues.ts';
import { isOrdered, type Stage, timeoutSeconds } from './resources.ts';

const STAGGER_SECONDS = 30;
const FIRST_RETRY_SECONDS = 10;
const LONGEST_RETRY_SECONDS = 1800;

/**
 * The queue's own timeout is long, to allow for an invocation that starts late. Once one has started, its
 * messages need only outlast it. If it is killed, its days or months come back one by one, so that the job
 * that killed it does not take the others down again.
 */
export function lease(deployment: Deployment, stage: Stage, records: SQSRecord[]): Promise<void> {
  const jobs = distinct(records.map(({ body }) => body));
  const timeout = timeoutSeconds(stage);
  const margin = Math.min(60, timeout / 3);
  const stagger = isOrdered(stage) ? STAGGER_SECONDS : 0;
  return hide(deployment, stage, records, ({ body }) => timeout + margin + stagger * jobs.indexOf(body));
}

/** A job that is known to have ended need not wait out its lease. */
export function retrySoon(deployment: Deployment, stage: Stage, records: SQSRecord[]): Promise<void> {
  return hide(deployment, stage, records, ({ attributes }) =>
    Math.min(
      FIRST_RETRY_SECONDS * 2 ** (Number(attributes.ApproximateReceiveCount) - 1),
      LONGEST_RETRY_SECONDS,
    ),
  );
}

async function hide(
  { sqs, queues }: Deployment,
  stage: Stage,
  records: SQSRecord[],
  secondsFor: (record: SQSRecord) => number,
): Promise<void> {
  async function send(batch: SQSRecord[]): Promise<void> {
    const Entries = batch.map((record, index) => ({
      Id: String(index),
      ReceiptHandle: record.receiptHandle,
      VisibilityTimeout: secondsFor(record),
    }));
    const request = new ChangeMessageVisibilityBatchCommand({ QueueUrl: queues[stage], Entries });
    const { Failed = [] } = await sqs.send(request);
    if (Failed[0]) throw new AwsFailure(`SQS did not hold ${Failed.length} messages: ${Failed[0].Code}`);
  }
  await pMap(chunk(records, MESSAGES_PER_BATCH), send, PARALLEL);
}
