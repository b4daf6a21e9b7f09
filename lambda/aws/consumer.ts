import { BatchProcessor, EventType, processPartialResponse } from '@aws-lambda-powertools/batch';
import type { Logger } from '@aws-lambda-powertools/logger';
import { type Metrics, MetricUnit } from '@aws-lambda-powertools/metrics';
import type { SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import { getOrAdd } from '../model/collections.ts';
import type { BatchSizes } from '../stages/ingest/batch.ts';
import type { DaySizes } from '../stages/pipeline.ts';
import type { Deployment } from './clients.ts';
import { LastRuns } from './last-runs.ts';
import { jobsIn, type QueuedJob } from './queues.ts';
import type { Stage } from './resources.ts';
import { lease, retrySoon } from './visibility.ts';

export type QueueHandler = (event: SQSEvent) => Promise<SQSBatchResponse>;
type JobOf<S extends Stage> = Extract<QueuedJob, { stage: S }>;

const MB = 1024 * 1024;

/** What one invocation takes on. */
export const SIZES: BatchSizes & DaySizes & { rangeBytes: number; shardBytes: number } = {
  sharingBytes: MB / 2,
  fileBytes: 8 * MB,
  batchBytes: 64 * MB,
  rangeBytes: 256 * MB,
  // A call may take 50 bytes in a chunk, and 1,200 in memory while its twin is sought.
  shardBytes: 48 * MB,
};

export interface Runtime {
  sizes: typeof SIZES;
  deployment: Deployment;
  logger: Logger;
  metrics: Metrics;
}

/** Jobs only say where to look, so one that fails need not hold up those behind it. */
const BATCH_OPTIONS = { processInParallel: false, throwOnFullBatchFailure: false };

/** Runs each distinct job of a batch once, and reports the messages whose job failed. */
export function consume<S extends Stage>(
  runtime: Runtime,
  stage: S,
  work: (job: JobOf<S>, record: SQSRecord) => Promise<void>,
): QueueHandler {
  const lastRuns = new LastRuns();

  async function runJobs(record: SQSRecord, batchRuns: Map<string, Promise<void>>): Promise<void> {
    for (const job of jobsIn(record.body).filter((each) => !lastRuns.covers(each, record))) {
      if (job.stage !== stage) throw new Error(`A ${job.stage} job is in the ${stage} queue`);
      const run = (): Promise<void> =>
        observe(runtime, job, () => work(job as JobOf<S>, record).then(() => 0));
      await getOrAdd(batchRuns, JSON.stringify(job), run);
      lastRuns.add(job, record);
    }
  }

  return (event) => {
    const batchRuns = new Map<string, Promise<void>>();
    let leased: Promise<void> | undefined;

    async function handle(record: SQSRecord): Promise<void> {
      try {
        leased ??= lease(runtime.deployment, stage, event.Records);
        await leased;
        await runJobs(record, batchRuns);
      } catch (error) {
        runtime.logger.error('A message failed', { messageId: record.messageId, error });
        await retrySoon(runtime.deployment, stage, [record]);
        throw error;
      }
    }

    return processPartialResponse(event, handle, new BatchProcessor(EventType.SQS), BATCH_OPTIONS);
  };
}

/** Logs a job, or a batch of files, and publishes its metrics. `run` gives the number of files that failed. */
export async function observe(
  { logger, metrics }: Runtime,
  job: QueuedJob | { stage: Stage; files: number },
  run: () => Promise<number>,
): Promise<void> {
  const startedMs = performance.now();
  let failures = 1;
  logger.info('Job started', { job });
  try {
    failures = await run();
  } finally {
    const durationMs = Math.round(performance.now() - startedMs);
    logger.info(failures > 0 ? 'Job failed' : 'Job done', { job, durationMs });
    metrics.addDimension('stage', job.stage);
    metrics.addMetric('JobDuration', MetricUnit.Milliseconds, durationMs);
    metrics.addMetric('JobFailures', MetricUnit.Count, failures);
    metrics.publishStoredMetrics();
  }
}
