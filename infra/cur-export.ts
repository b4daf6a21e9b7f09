import { Names, Stack } from 'aws-cdk-lib';
import { CfnExport } from 'aws-cdk-lib/aws-bcmdataexports';
import { Effect, PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { Construct } from 'constructs';
import { INBOX_FOLDER } from '../lambda/aws/resources.ts';
import { COLUMNS } from '../lambda/formats/exports/aws/cur-columns.ts';
import { PULLED } from './permissions.ts';

export const CUR_PREFIX = `${INBOX_FOLDER}aws-cur`;

/** `SELECT *` is refused. CUR 2.0 keeps a product's name in the `product` map. */
const SELECTED = [...Object.values({ ...COLUMNS, productName: 'product' }), 'resource_tags', 'tags'];

/** No row is filtered out: a Marketplace model has no fixed product code, and other rows show which days are covered. */
export function createCurExport(scope: Construct, bucket: IBucket): void {
  const stack = Stack.of(scope);
  const writing = {
    principals: [new ServicePrincipal('bcm-data-exports.amazonaws.com')],
    actions: ['s3:PutObject'],
  };
  // Exports live in us-east-1, wherever their bucket is.
  const exports = stack.formatArn({ service: 'bcm-data-exports', region: 'us-east-1', resource: 'export/*' });
  // AWS checks for its documented policy, which covers the whole bucket. So the rest is denied instead.
  const { statementAdded, policyDependable } = bucket.addToResourcePolicy(
    new PolicyStatement({
      ...writing,
      resources: [bucket.arnForObjects('*')],
      conditions: {
        ArnLike: { 'aws:SourceArn': exports },
        StringEquals: { 'aws:SourceAccount': stack.account },
      },
    }),
  );
  if (!statementAdded || !policyDependable) {
    throw new Error(
      `curExport needs a bucket whose policy CDK can change. Create the export yourself, with the prefix ${CUR_PREFIX}.`,
    );
  }
  const resources = ['ledger/*', 'reports/*', PULLED].map((keys) => bucket.arnForObjects(keys));
  bucket.addToResourcePolicy(new PolicyStatement({ ...writing, effect: Effect.DENY, resources }));

  const table = {
    TIME_GRANULARITY: 'DAILY',
    INCLUDE_RESOURCES: 'TRUE',
    INCLUDE_IAM_PRINCIPAL_DATA: 'TRUE',
    INCLUDE_SPLIT_COST_ALLOCATION_DATA: 'FALSE',
    INCLUDE_MANUAL_DISCOUNT_COMPATIBILITY: 'FALSE',
  };
  new CfnExport(scope, 'CurExport', {
    export: {
      name: Names.uniqueResourceName(scope, { maxLength: 100, separator: '-' }),
      dataQuery: {
        queryStatement: `SELECT ${SELECTED.join(', ')} FROM COST_AND_USAGE_REPORT`,
        tableConfigurations: { COST_AND_USAGE_REPORT: table },
      },
      destinationConfigurations: {
        s3Destination: {
          s3Bucket: bucket.bucketName,
          s3Prefix: CUR_PREFIX,
          s3Region: stack.region,
          // Each delivery restates the whole month, so it must replace the last.
          s3OutputConfigurations: {
            overwrite: 'OVERWRITE_REPORT',
            format: 'PARQUET',
            compression: 'PARQUET',
            outputType: 'CUSTOM',
          },
        },
      },
      refreshCadence: { frequency: 'SYNCHRONOUS' },
    },
  }).node.addDependency(policyDependable);
}
