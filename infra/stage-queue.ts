import { Duration, Names } from 'aws-cdk-lib';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { isOrdered, type Stage, timeoutSeconds } from '../lambda/aws/resources.ts';

/** Enough to ride out an hour's outage, at the pace at which the handlers retry. */
const DELIVERIES = 10;

export const BATCHES: Record<Stage, { batchSize: number; maxBatchingWindow?: Duration }> = {
  ingest: { batchSize: 100, maxBatchingWindow: Duration.seconds(5) },
  // A file has the invocation to itself, so that one which kills the function takes no other with it.
  solo: { batchSize: 1 },
  rollup: { batchSize: 10 },
  reconcile: { batchSize: 10 },
};

/** A stage's queue, and the dead-letter queue behind it. */
export class StageQueue extends Construct {
  readonly queue: Queue;
  readonly deadLetters: Queue;

  /** `delay` is how long the wake-up of a day or a month waits for others. */
  constructor(scope: Construct, stage: Stage, delay: Duration) {
    super(scope, `${stage}Queue`);
    const name = Names.uniqueResourceName(this, { maxLength: 60, separator: '-' });
    const suffix = isOrdered(stage) ? '.fifo' : '';
    const shared = {
      encryption: QueueEncryption.SQS_MANAGED,
      enforceSSL: true,
      retentionPeriod: Duration.days(14),
    };
    this.deadLetters = new Queue(this, 'DeadLetters', { ...shared, queueName: `${name}-dead${suffix}` });
    this.queue = new Queue(this, 'Jobs', {
      ...shared,
      queueName: `${name}${suffix}`,
      deliveryDelay: isOrdered(stage) ? delay : undefined,
      // AWS's advice, as a throttled invocation starts late. A handler shortens it once it has started.
      visibilityTimeout: Duration.seconds(
        6 * timeoutSeconds(stage) + (BATCHES[stage].maxBatchingWindow?.toSeconds() ?? 0),
      ),
      deadLetterQueue: { queue: this.deadLetters, maxReceiveCount: DELIVERIES },
    });
  }
}
