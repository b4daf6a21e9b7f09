import { randomUUID } from 'node:crypto';
import { SendMessageBatchCommand, type SendMessageBatchRequestEntry } from '@aws-sdk/client-sqs';
import pMap from 'p-map';
import * as z from 'zod';
import { groupBy } from '../model/collections.ts';
import type { IngestJob, Job } from '../stages/pipeline.ts';
import { PARALLEL } from '../stages/store/objects.ts';
import { decodeKey, isInboxFile } from './bucket.ts';
import { chunk } from './chunk.ts';
import type { Deployment } from './clients.ts';
import { AwsFailure } from './failures.ts';
import { INBOX_FOLDER } from './resources.ts';

export const MESSAGES_PER_BATCH = 10;

export interface SoloJob extends Omit<IngestJob, 'stage'> {
  stage: 'solo';
  /** Follows a job that read a range of this file. */
  resumes?: boolean;
}

export type QueuedJob = Job | SoloJob;

const fileJob = { path: z.string(), deleted: z.boolean().optional(), lostSource: z.string().optional() };

const s3Record = z.object({
  eventName: z.string(),
  s3: z.object({ object: z.object({ key: z.string(), versionId: z.string().nullish() }) }),
});

const message = z.union([
  z.object({ stage: z.literal('ingest'), ...fileJob }),
  z.object({ stage: z.literal('solo'), ...fileJob, resumes: z.boolean().optional() }),
  z.object({
    stage: z.literal('rollup'),
    partition: z.string(),
    audit: z.enum(['list', 'open']).optional(),
    suspect: z.string().optional(),
    atOnce: z.boolean().optional(),
    quiet: z.object({ sinceMs: z.number(), waits: z.number() }).optional(),
    shard: z.object({ of: z.string(), index: z.number() }).optional(),
  }),
  z.object({ stage: z.literal('reconcile'), month: z.string() }),
  z.object({ Records: z.array(s3Record) }),
  z.object({ Event: z.literal('s3:TestEvent') }),
]);

export async function enqueue({ sqs, queues }: Deployment, jobs: QueuedJob[]): Promise<void> {
  const batches = [...groupBy(jobs, (job) => queues[job.stage])].flatMap(([QueueUrl, queued]) =>
    chunk(queued, MESSAGES_PER_BATCH).map((batch) => ({ QueueUrl, Entries: batch.map(toEntry) })),
  );
  async function send(batch: (typeof batches)[number]): Promise<void> {
    const { Failed = [] } = await sqs.send(new SendMessageBatchCommand(batch));
    if (Failed[0]) throw new AwsFailure(`SQS did not take ${Failed.length} jobs: ${Failed[0].Code}`);
  }
  await pMap(batches, send, PARALLEL);
}

/** The jobs that a message asks for: one that a stage sent, or those of an S3 event. */
export function jobsIn(body: string): QueuedJob[] {
  const parsed = message.parse(JSON.parse(body));
  if ('stage' in parsed) return [parsed];
  return 'Records' in parsed ? parsed.Records.flatMap(ingestJobs) : [];
}

/**
 * A FIFO group gives each partition, shard and month one writer at a time. The deduplication id is unique
 * because SQS would otherwise swallow the last update of a burst for five minutes.
 */
function toEntry(job: QueuedJob, index: number): SendMessageBatchRequestEntry {
  const entry = { Id: String(index), MessageBody: JSON.stringify(job) };
  if ('path' in job) return entry;
  const MessageGroupId =
    job.stage === 'reconcile' ? job.month : job.partition + (job.shard ? `/${job.shard.index}` : '');
  return { ...entry, MessageGroupId, MessageDeduplicationId: randomUUID() };
}

/**
 * A user's delete leaves a marker or, in a bucket without versions, names no version. A delete that
 * names one is housekeeping, and a lifecycle rule's events have other names: those take nothing back.
 */
function ingestJobs({ eventName, s3: { object } }: z.infer<typeof s3Record>): IngestJob[] {
  const key = decodeKey(object.key);
  if (!isInboxFile(key)) return [];
  const deleted =
    eventName === 'ObjectRemoved:DeleteMarkerCreated' ||
    (eventName === 'ObjectRemoved:Delete' && !object.versionId);
  return [{ stage: 'ingest', path: key.slice(INBOX_FOLDER.length), deleted }];
}
