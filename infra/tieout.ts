import { Duration, Stack } from 'aws-cdk-lib';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import type { IManagedPolicy } from 'aws-cdk-lib/aws-iam';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { InvocationType, Trigger } from 'aws-cdk-lib/triggers';
import { Construct } from 'constructs';
import {
  byStage,
  type HandlerName,
  INBOX_FOLDER,
  type Resources,
  STAGES,
  type Stage,
} from '../lambda/aws/resources.ts';
import { alarmOnErrors, alarmOnLoop, alarmOnQueue } from './alarms.ts';
import { CUR_PREFIX, createCurExport } from './cur-export.ts';
import { runDaily, setUpMail, setUpPull, setUpSlack } from './delivery.ts';
import { Handler } from './handler.ts';
import { notifyOfInbox } from './notifications.ts';
import { type Parts, PULLED, permissionsFor } from './permissions.ts';
import type { TieoutProps } from './props.ts';
import { BATCHES, StageQueue } from './stage-queue.ts';
import { createBucket, createTable } from './storage.ts';
import { createTopic } from './topic.ts';
import { createConfigPolicy, createReaderPolicy, createUploaderPolicy } from './user-policies.ts';

export type { MailProps, TieoutProps } from './props.ts';

const CONCURRENCY: Record<Stage, number> = { ingest: 2, solo: 2, rollup: 3, reconcile: 2 };
const MEGABYTES = 2048;
/** A month's whole report is held in memory. This is the most that a new account is sure to allow. */
const RECONCILE_MEGABYTES = 3008;

/** Reconciles the files dropped under `inbox/` in a bucket, and writes `reports/` beside them. */
export class Tieout extends Construct {
  readonly bucket: IBucket;
  /** Totals by team, findings and each file's status. */
  readonly table: ITable;
  /** Carries alerts and alarms. */
  readonly topic: ITopic;
  /** Allows uploads to `inbox/`, and denies writing `tieout.yaml`. */
  readonly uploaderPolicy: IManagedPolicy;
  /** Allows reading and writing `inbox/tieout.yaml`. Give it to a role without `uploaderPolicy`. */
  readonly configPolicy: IManagedPolicy;
  /** Allows reading `reports/`, and nothing else. */
  readonly readerPolicy: IManagedPolicy;
  /** With `pullSecret`. Invoke it with `from` and `to` to backfill. Its environment may set base URLs. */
  readonly pullFunction: LambdaFunction | undefined;

  constructor(scope: Construct, id: string, props: TieoutProps = {}) {
    super(scope, id);
    if (props.bucket && props.retention) {
      throw new Error(
        `retention needs tieout's own bucket. Give yours a lifecycle rule for ${INBOX_FOLDER} instead.`,
      );
    }
    const key = props.encryptionKey ?? props.bucket?.encryptionKey;
    this.bucket = props.bucket ?? createBucket(this, key, props.retention);
    this.table = createTable(this, key);
    this.topic = createTopic(this, props.email);
    const fetched = [...(props.pullSecret ? [PULLED] : []), ...(props.curExport ? [`${CUR_PREFIX}/*`] : [])];
    this.uploaderPolicy = createUploaderPolicy(this, this.bucket, fetched, key);
    this.configPolicy = createConfigPolicy(this, this.bucket, key);
    this.readerPolicy = createReaderPolicy(this, this.bucket, key);

    const delay = props.delay ?? Duration.seconds(30);
    const queues = byStage((stage) => new StageQueue(this, stage, delay));
    const parts = { bucket: this.bucket, table: this.table, topic: this.topic, queues, key };
    const handler = (name: HandlerName): Handler =>
      new Handler(this, name, {
        resources: resourcesOf(this, parts),
        permissions: permissionsFor(name, parts),
        memorySize: props.memorySize ?? (name === 'reconcile' ? RECONCILE_MEGABYTES : MEGABYTES),
      });

    const notifications = notifyOfInbox(this, this.bucket, queues.ingest.queue);
    const workers = STAGES.map((stage) =>
      this.work(stage, handler(stage), queues[stage], props.concurrency?.[stage] ?? CONCURRENCY[stage]),
    );
    alarmOnLoop(this, queues, this.topic);
    const watched = (name: HandlerName): Handler => {
      const created = handler(name);
      alarmOnErrors(created, this.topic);
      return created;
    };
    runDaily(watched('watch'), 12);

    // The price tables are in the bundle, so new ones change the function, which fires the trigger.
    const catchUp = watched('catchUp');
    new Trigger(catchUp, 'AfterDeploy', {
      handler: catchUp.function,
      invocationType: InvocationType.EVENT,
      executeAfter: [notifications, ...workers],
    });

    if (props.pullSecret) this.pullFunction = setUpPull(watched('pull'), props.pullSecret);
    if (props.mail) setUpMail(watched('mail'), props.mail, this.topic);
    if (props.slackSecret) setUpSlack(watched('slack'), props.slackSecret, this.topic);
    if (props.curExport) createCurExport(this, this.bucket);
  }

  private work(stage: Stage, handler: Handler, stageQueue: StageQueue, maxConcurrency: number): Handler {
    // Reserved concurrency would fail to deploy in a new account.
    handler.function.addEventSourceMapping('Jobs', {
      eventSourceArn: stageQueue.queue.queueArn,
      ...BATCHES[stage],
      maxConcurrency,
      reportBatchItemFailures: true,
    });
    alarmOnQueue(stageQueue, this.topic);
    return handler;
  }
}

function resourcesOf(scope: Construct, { bucket, table, topic, queues }: Parts): Resources {
  return {
    version: 1,
    region: Stack.of(scope).region,
    bucket: bucket.bucketName,
    table: table.tableName,
    topic: topic.topicArn,
    queues: byStage((stage) => queues[stage].queue.queueUrl),
    deadLetters: byStage((stage) => queues[stage].deadLetters.queueUrl),
  };
}
