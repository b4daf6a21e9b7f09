import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import {
  type HandlerName,
  INBOX_FOLDER,
  RESOURCES_KEY,
  STAGES,
  type Stage,
} from '../lambda/aws/resources.ts';
import { PULLED_FOLDER } from '../lambda/pull/source.ts';
import type { StageQueue } from './stage-queue.ts';
import { useKey } from './user-policies.ts';

export interface Parts {
  bucket: IBucket;
  table: ITable;
  topic: ITopic;
  queues: Record<Stage, StageQueue>;
  key: IKey | undefined;
}

interface Needs {
  /** S3 actions, each with the keys that it may touch. */
  objects: Record<string, string[]>;
  /** DynamoDB actions, each with the partition keys that it may touch. */
  items: Record<string, string[]>;
  wakes: Stage[];
  alerts: boolean;
}

export const PULLED = `${INBOX_FOLDER}${PULLED_FOLDER}*`;

/** Lambda needs the first three to poll a queue. */
const CONSUMING = [
  'sqs:ReceiveMessage',
  'sqs:DeleteMessage',
  'sqs:GetQueueAttributes',
  'sqs:ChangeMessageVisibility',
];

/** A test holds these against the calls that the handlers make, in both directions. */
const NEEDS: Record<HandlerName, Needs> = {
  ingest: {
    objects: { GetObject: ['inbox/*', 'ledger/*'], PutObject: ['ledger/*'] },
    items: {
      BatchGetItem: ['files', 'alerts'],
      Query: ['batches'],
      PutItem: ['files', 'alerts'],
      BatchWriteItem: ['alerts', 'batches'],
    },
    wakes: ['solo', 'rollup'],
    alerts: true,
  },
  solo: {
    objects: {
      GetObject: ['inbox/*', 'ledger/*'],
      PutObject: ['ledger/*'],
      DeleteObject: ['ledger/ranges/*'],
    },
    items: {
      BatchGetItem: ['files', 'alerts', 'attempts'],
      PutItem: ['files', 'alerts'],
      BatchWriteItem: ['alerts', 'attempts'],
    },
    wakes: ['solo', 'rollup'],
    alerts: true,
  },
  rollup: {
    objects: { GetObject: ['ledger/*'], PutObject: ['ledger/*'], DeleteObject: ['ledger/*'] },
    items: { BatchGetItem: ['files'], Query: ['files'] },
    wakes: ['ingest', 'rollup', 'reconcile'],
    alerts: false,
  },
  reconcile: {
    objects: {
      GetObject: ['ledger/*', 'reports/*'],
      PutObject: ['ledger/*', 'reports/*'],
      DeleteObject: ['ledger/*', 'reports/*'],
    },
    items: {
      BatchGetItem: ['files', 'alerts'],
      Query: ['month#*'],
      PutItem: ['alerts'],
      BatchWriteItem: ['month#*', 'alerts'],
    },
    wakes: ['rollup', 'reconcile'],
    alerts: true,
  },
  watch: {
    objects: { GetObject: ['reports/*', 'ledger/months/*'] },
    items: claims('alerts'),
    wakes: [],
    alerts: true,
  },
  catchUp: {
    objects: { GetObject: ['ledger/*'], PutObject: [RESOURCES_KEY] },
    items: { BatchGetItem: ['files'], Query: ['files'] },
    wakes: ['ingest', 'rollup', 'reconcile'],
    alerts: false,
  },
  pull: {
    objects: { GetObject: [PULLED, 'ledger/months/*'], PutObject: [PULLED], DeleteObject: [PULLED] },
    items: { BatchGetItem: ['pulls', 'alerts'], PutItem: ['alerts'], BatchWriteItem: ['pulls', 'alerts'] },
    wakes: [],
    alerts: true,
  },
  mail: {
    objects: {
      GetObject: ['reports/*', 'ledger/months/*', 'ledger/closed/*', 'ledger/frozen/*', 'ledger/config/*'],
    },
    items: claims('mail', 'alerts'),
    wakes: [],
    alerts: true,
  },
  slack: { objects: {}, items: claims('slack'), wakes: [], alerts: false },
};

/** What it takes to send a message once. */
function claims(...keys: string[]): Needs['items'] {
  return { BatchGetItem: keys, PutItem: keys, BatchWriteItem: keys };
}

export function permissionsFor(
  name: HandlerName,
  { bucket, table, topic, queues, key }: Parts,
): PolicyStatement[] {
  const { objects, items, wakes, alerts } = NEEDS[name];
  return [
    // Without this, S3 answers a request for a missing object with 403 in place of 404.
    ...(objects.GetObject ? [allow('s3:ListBucket', [bucket.bucketArn])] : []),
    ...Object.entries(objects).map(([action, keys]) =>
      allow(
        `s3:${action}`,
        keys.map((pattern) => bucket.arnForObjects(pattern)),
      ),
    ),
    ...Object.entries(items).map(([action, keys]) =>
      allow(`dynamodb:${action}`, [table.tableArn], {
        'ForAllValues:StringLike': { 'dynamodb:LeadingKeys': keys },
      }),
    ),
    ...wakes.map((stage) => allow('sqs:SendMessage', [queues[stage].queue.queueArn])),
    ...STAGES.filter((stage) => stage === name).flatMap((stage) =>
      CONSUMING.map((action) => allow(action, [queues[stage].queue.queueArn])),
    ),
    ...(alerts ? [allow('sns:Publish', [topic.topicArn])] : []),
    ...useKey(key, objects.PutObject ? ['kms:Decrypt', 'kms:GenerateDataKey'] : ['kms:Decrypt']),
  ];
}

function allow(action: string, resources: string[], conditions?: Record<string, unknown>): PolicyStatement {
  return new PolicyStatement({ actions: [action], resources, conditions });
}
