import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { DescribeTableCommand, ListTablesCommand } from '@aws-sdk/client-dynamodb';
import { ListBucketsCommand, ListObjectsV2Command } from '@aws-sdk/client-s3';
import { ListQueuesCommand } from '@aws-sdk/client-sqs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect } from '../../lambda/aws/clients.ts';
import { loopbackEnvironment, useLoopback } from '../aws/support/loopback.ts';
import { startMoto } from '../aws/support/moto.ts';

const assembly = mkdtempSync(join(tmpdir(), 'tieout-deploy-'));
let moto: Awaited<ReturnType<typeof startMoto>>;

function cdk(...args) {
  return promisify(execFile)('npx', ['cdk', ...args, '--no-notices', '--output', assembly]);
}

beforeAll(async () => {
  moto = await startMoto();
  const { port } = moto;
  useLoopback({
    ...loopbackEnvironment(`http://127.0.0.1:${port}`),
    CDK_HOME: join(assembly, 'home'),
    // moto finds the template's bucket only under this host name.
    AWS_ENDPOINT_URL_S3_FOR_CLOUDFORMATION: `http://localhost:${port}`,
  });
});

afterAll(() => {
  moto.stop();
  rmSync(assembly, { recursive: true });
});

test('cdk bootstrap and cdk deploy need no parameters', { timeout: 600_000 }, async () => {
  await cdk('bootstrap', 'aws://123456789012/us-east-1');
  const { stdout, stderr } = await cdk('deploy', '--require-approval', 'never');
  // CDK reports to standard output when CI is set.
  expect(stdout + stderr).toMatch(/✅\s+Tieout/);

  const { s3, sqs, dynamodb } = connect('us-east-1');
  const buckets = (await s3.send(new ListBucketsCommand())).Buckets.map(({ Name }) => Name);
  expect(buckets.filter((name) => name.startsWith('tieout-'))).toHaveLength(1);
  expect((await sqs.send(new ListQueuesCommand())).QueueUrls).toHaveLength(8);
  const [TableName] = (await dynamodb.send(new ListTablesCommand())).TableNames;
  const { Table } = await dynamodb.send(new DescribeTableCommand({ TableName }));
  expect(Table.GlobalSecondaryIndexes.map(({ IndexName }) => IndexName)).toEqual(['byTeam']);

  const template = JSON.parse(readFileSync(join(assembly, 'Tieout.template.json'), 'utf8'));
  const ingest = Object.values(template.Resources).find(
    ({ Properties }) => Properties?.Handler === 'index.ingest',
  );
  const Bucket = buckets.find((name) => name.includes('-assets-'));
  const assets = await s3.send(new ListObjectsV2Command({ Bucket, Prefix: ingest.Properties.Code.S3Key }));
  expect(assets.Contents[0].Size).toBeLessThan(5_000_000);
});
