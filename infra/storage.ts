import { Duration, RemovalPolicy, Validations } from 'aws-cdk-lib';
import { AttributeType, BillingMode, Table, TableEncryption } from 'aws-cdk-lib/aws-dynamodb';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { BlockPublicAccess, Bucket, BucketEncryption, type LifecycleRule } from 'aws-cdk-lib/aws-s3';
import type { Construct } from 'constructs';
import { INBOX_FOLDER, TEAM_INDEX } from '../lambda/aws/resources.ts';
import { keys } from '../lambda/ledger/keys.ts';

/** Long enough to undo a mistake. The ledger and reports are rewritten often, so no longer. */
const OLD_VERSIONS: LifecycleRule = {
  id: 'OldVersions',
  noncurrentVersionExpiration: Duration.days(7),
  expiredObjectDeleteMarker: true,
  abortIncompleteMultipartUploadAfter: Duration.days(7),
};

/** A large day's work is as large as its calls, and of no use once it is done or given up. */
const SHARDS: LifecycleRule = {
  id: 'Shards',
  prefix: keys.allScratch,
  expiration: Duration.days(7),
  noncurrentVersionExpiration: Duration.days(1),
};

export function createBucket(scope: Construct, encryptionKey?: IKey, inboxRetention?: Duration): Bucket {
  const bucket = new Bucket(scope, 'Bucket', {
    blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
    encryption: encryptionKey ? BucketEncryption.KMS : BucketEncryption.S3_MANAGED,
    encryptionKey,
    bucketKeyEnabled: encryptionKey && true,
    enforceSSL: true,
    versioned: true,
    lifecycleRules: [OLD_VERSIONS, SHARDS],
    removalPolicy: RemovalPolicy.RETAIN,
  });
  if (inboxRetention)
    bucket.addLifecycleRule({ id: 'Inbox', prefix: INBOX_FOLDER, expiration: inboxRetention });
  Validations.of(bucket).acknowledge({
    id: 'AwsSolutions-S1',
    reason:
      "Access logs would be mostly the pipeline's own requests. Pass in a bucket that has them if needed.",
  });
  return bucket;
}

export function createTable(scope: Construct, encryptionKey?: IKey): Table {
  const table = new Table(scope, 'Table', {
    partitionKey: { name: 'pk', type: AttributeType.STRING },
    sortKey: { name: 'sk', type: AttributeType.STRING },
    billingMode: BillingMode.PAY_PER_REQUEST,
    pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
    encryption: encryptionKey && TableEncryption.CUSTOMER_MANAGED,
    encryptionKey,
    timeToLiveAttribute: 'expiresAt',
    removalPolicy: RemovalPolicy.RETAIN,
  });
  table.addGlobalSecondaryIndex({
    indexName: TEAM_INDEX,
    partitionKey: { name: 'teamKey', type: AttributeType.STRING },
    sortKey: { name: 'month', type: AttributeType.STRING },
  });
  return table;
}
