import type { SQSRecord } from 'aws-lambda';
import type { QueuedJob } from './queues.ts';

/** How far the clocks of two SQS hosts are allowed to differ. */
const CLOCK_MARGIN_MS = 5000;

/**
 * When each day and month last began a run that ended well. A wake-up sent before that can be skipped,
 * since the run saw what its sender had written. With the queue's delay, this holds steady traffic to
 * about one run for each delay. Both times are SQS's, and a cold start only forgets a saving.
 */
export class LastRuns {
  private readonly startsMs = new Map<string, number>();

  covers(job: QueuedJob, { attributes }: SQSRecord): boolean {
    return Number(attributes.SentTimestamp) + CLOCK_MARGIN_MS < (this.startsMs.get(JSON.stringify(job)) ?? 0);
  }

  add(job: QueuedJob, { attributes }: SQSRecord): void {
    if ('path' in job) return;
    this.startsMs.set(JSON.stringify(job), Number(attributes.ApproximateFirstReceiveTimestamp));
  }
}
