import { ThrottledException } from '@aws-sdk/client-sns';
import { Duration, Stack, Validations } from 'aws-cdk-lib';
import { Key } from 'aws-cdk-lib/aws-kms';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { beforeAll, describe, expect, test } from 'vitest';
import { STAGES } from '../../lambda/aws/resources.ts';
import { closeMonth } from '../../lambda/stages/close/close.ts';
import { Cloud, SETTINGS } from '../aws/fake/cloud.ts';
import { awsError } from '../aws/fake/errors.ts';
import { comparePolicy, permissionsGranted } from '../aws/support/iam.ts';
import { callLine, costPage } from '../aws/support/inputs.ts';
import { synth } from '../aws/support/synth.ts';

const HANDLERS = [...STAGES, 'watch', 'catchUp'];
const template = synth();
const [bucket] = template.all('AWS::S3::Bucket');

describe('by default', () => {
  test('the bucket is private, encrypted, versioned and TLS-only, and old versions expire', () => {
    expect(Object.values(bucket.PublicAccessBlockConfiguration)).toEqual([true, true, true, true]);
    expect(JSON.stringify(bucket.BucketEncryption)).toContain('AES256');
    expect(bucket.VersioningConfiguration).toEqual({ Status: 'Enabled' });
    expect(template.all('AWS::S3::BucketPolicy')[0].PolicyDocument.Statement).toMatchObject([
      { Effect: 'Deny', Action: 's3:*', Condition: { Bool: { 'aws:SecureTransport': 'false' } } },
    ]);
    const { Rules } = bucket.LifecycleConfiguration;
    expect(Rules).toMatchObject([
      { NoncurrentVersionExpiration: { NoncurrentDays: 7 }, ExpiredObjectDeleteMarker: true },
      { Prefix: 'ledger/shards/', NoncurrentVersionExpiration: { NoncurrentDays: 1 } },
    ]);
    expect(Rules[0]).not.toHaveProperty('ExpirationInDays');
  });

  test('the table is on demand and recoverable, and outlives the stack with the bucket', () => {
    expect(template.all('AWS::DynamoDB::Table')).toMatchObject([
      {
        BillingMode: 'PAY_PER_REQUEST',
        PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
      },
    ]);
    const retained = Object.values(template.json.Resources).filter(
      (each) => each.DeletionPolicy === 'Retain',
    );
    expect(retained.map(({ Type }) => Type).sort()).toEqual(['AWS::DynamoDB::Table', 'AWS::S3::Bucket']);
  });

  test('only the inbox sends events, and lifecycle expiry sends none', () => {
    const [{ NotificationConfiguration }] = template.all('Custom::S3BucketNotifications');
    const Filter = { Key: { FilterRules: [{ Name: 'prefix', Value: 'inbox/' }] } };
    expect(NotificationConfiguration.QueueConfigurations).toMatchObject([
      { Events: ['s3:ObjectCreated:*'], Filter },
      { Events: ['s3:ObjectRemoved:*'], Filter },
    ]);
  });

  test.each(HANDLERS)('%s runs on Node 24 and Arm, reserves nothing, and its logs expire', (name) => {
    const handler = template.functionFor(name);
    expect(handler).toMatchObject({ Runtime: 'nodejs24.x', Architectures: ['arm64'] });
    expect(handler).not.toHaveProperty('ReservedConcurrentExecutions');
    const logs = template
      .all('AWS::Logs::LogGroup')
      .find((each) => each.name === handler.LoggingConfig.LogGroup);
    expect(logs.RetentionInDays).toBe(90);
  });

  test.each(STAGES)(
    'the %s queue outwaits its function, and is the one that the fault harness plays',
    (stage) => {
      const { mapping, queue } = template.sourceOf(stage);
      expect(queue.VisibilityTimeout).toBeGreaterThanOrEqual(6 * template.functionFor(stage).Timeout);
      expect(queue.FifoQueue ?? false).toBe(['rollup', 'reconcile'].includes(stage));
      expect(mapping.FunctionResponseTypes).toEqual(['ReportBatchItemFailures']);
      expect(mapping.ScalingConfig.MaximumConcurrency).toBe(SETTINGS.concurrency[stage]);
      expect(SETTINGS.queues[stage]).toEqual({
        delayMs: (queue.DelaySeconds ?? 0) * 1000,
        visibilityMs: queue.VisibilityTimeout * 1000,
        maxReceives: queue.RedrivePolicy.maxReceiveCount,
        batchSize: mapping.BatchSize,
      });
    },
  );

  test("the stages leave room in a new account's concurrency of 10", () => {
    const limits = STAGES.map((stage) => template.sourceOf(stage).mapping.ScalingConfig.MaximumConcurrency);
    expect(limits.reduce((sum, limit) => sum + limit)).toBeLessThan(10);
  });

  test('the stages, which wake each other, are exempt from loop detection', () => {
    const exempt = HANDLERS.filter((name) => template.functionFor(name).RecursiveLoop === 'Allow');
    expect(exempt).toEqual(STAGES);
  });

  test('in its place, hours of work with no new file raise an alarm', () => {
    const loop = template.all('AWS::CloudWatch::Alarm').find(({ Metrics }) => Metrics);
    const watched = loop.Metrics.filter(({ MetricStat }) => MetricStat);
    expect(loop.EvaluationPeriods).toBe(3);
    expect(watched).toMatchObject(
      STAGES.map((stage) => ({
        Id: stage,
        MetricStat: {
          Metric: {
            MetricName: 'NumberOfMessagesSent',
            Dimensions: [{ Value: template.sourceOf(stage).queue.arn }],
          },
          Period: 3600,
          Stat: 'Sum',
        },
      })),
    );
  });

  test('reconcile has all the memory that a new account allows, and no function has more', () => {
    const megabytes = HANDLERS.map((name) => template.functionFor(name).MemorySize);
    expect([template.functionFor('reconcile').MemorySize, Math.max(...megabytes)]).toEqual([3008, 3008]);
  });

  test('dead letters, lag and failed schedules raise alarms, which the topic accepts', () => {
    const alarms = template.all('AWS::CloudWatch::Alarm');
    expect(alarms.flatMap(({ MetricName }) => MetricName ?? []).sort()).toEqual([
      ...Array(4).fill('ApproximateAgeOfOldestMessage'),
      ...Array(4).fill('ApproximateNumberOfMessagesVisible'),
      ...Array(2).fill('Errors'),
    ]);
    for (const { AlarmActions } of alarms) expect(AlarmActions).toEqual([template.resources.topic]);
    expect(template.all('AWS::SNS::TopicPolicy')[0].PolicyDocument.Statement).toContainEqual(
      expect.objectContaining({ Effect: 'Allow', Principal: { Service: 'cloudwatch.amazonaws.com' } }),
    );
  });

  test('a daily rule runs watch, and a deploy runs catchUp once the stages are updated', () => {
    expect(template.all('AWS::Events::Rule')).toMatchObject([
      { ScheduleExpression: 'cron(0 12 * * ? *)', Targets: [{ Arn: template.functionFor('watch').arn }] },
    ]);
    const [version] = template.all('AWS::Lambda::Version');
    expect(version.FunctionName).toBe(template.functionFor('catchUp').name);
    expect(template.all('Custom::Trigger')).toMatchObject([
      { HandlerArn: version.name, ExecuteOnHandlerChange: true },
    ]);
    const { DependsOn } = Object.values(template.json.Resources).find(
      ({ Type }) => Type === 'Custom::Trigger',
    );
    const names = STAGES.map((stage) => template.functionFor(stage).name);
    expect(DependsOn.map((id) => id.toLowerCase())).toEqual(expect.arrayContaining(names));
  });

  test('an uploader may write the inbox but not tieout.yaml, and a reader only read the reports', () => {
    const [uploader, configurer, reader] = template
      .all('AWS::IAM::ManagedPolicy')
      .map((each) => each.PolicyDocument.Statement);
    const withEffect = (effect) => permissionsGranted(uploader.filter(({ Effect }) => Effect === effect));
    expect(withEffect('Deny')).toEqual([`s3:PutObject ${bucket.arn}/inbox/tieout.yaml`]);
    expect(permissionsGranted(configurer)).toEqual([
      `s3:GetObject ${bucket.arn}/inbox/tieout.yaml`,
      `s3:PutObject ${bucket.arn}/inbox/tieout.yaml`,
    ]);
    expect(withEffect('Allow').sort()).toEqual([
      `s3:AbortMultipartUpload ${bucket.arn}/inbox/*`,
      `s3:PutObject ${bucket.arn}/inbox/*`,
    ]);
    expect(permissionsGranted(reader)).toEqual([
      `s3:GetObject ${bucket.arn}/reports/*`,
      `s3:ListBucket ${bucket.arn}`,
    ]);
    expect(reader[1].Condition).toEqual({ StringLike: { 's3:prefix': 'reports/*' } });
  });
});

describe('options', () => {
  test('a key, a retention and an email', () => {
    const custom = synth((stack) => ({
      encryptionKey: new Key(stack, 'Key', { enableKeyRotation: true }),
      retention: Duration.days(30),
      email: 'finops@example.com',
    }));
    const [key] = custom.all('AWS::KMS::Key');
    const [{ BucketEncryption, LifecycleConfiguration }] = custom.all('AWS::S3::Bucket');
    expect(JSON.stringify(BucketEncryption)).toContain(key.arn);
    expect(custom.all('AWS::DynamoDB::Table')[0].SSESpecification.KMSMasterKeyId).toBe(key.arn);
    for (const name of HANDLERS)
      expect(permissionsGranted(custom.statementsOf(name))).toContain(`kms:Decrypt ${key.arn}`);
    expect(LifecycleConfiguration.Rules.filter((rule) => rule.ExpirationInDays)).toMatchObject([
      { Prefix: 'ledger/shards/', ExpirationInDays: 7 },
      { Prefix: 'inbox/', ExpirationInDays: 30 },
    ]);
    expect(custom.all('AWS::SNS::Subscription')).toMatchObject([
      { Protocol: 'email', Endpoint: 'finops@example.com' },
    ]);
  });

  test("another stack's bucket is used, and keeps its own notifications", () => {
    const custom = synth((stack) => {
      const theirs = new Bucket(new Stack(stack.node.root, 'Storage'), 'Logs', { enforceSSL: true });
      Validations.of(theirs).acknowledge({ id: 'AwsSolutions-S1', reason: "Not tieout's bucket." });
      return { bucket: theirs };
    });
    expect(custom.all('AWS::S3::Bucket')).toEqual([]);
    expect(custom.all('Custom::S3BucketNotifications')).toMatchObject([{ Managed: false }]);
  });

  test('a retention that could not apply is refused', () => {
    const props = (stack) => ({
      bucket: Bucket.fromBucketName(stack, 'Logs', 'logs'),
      retention: Duration.days(1),
    });
    expect(() => synth(props)).toThrow('lifecycle rule');
  });
});

describe("each handler's policy", () => {
  const calls = [];

  /** Takes every handler down every path that makes a different request, failures included. */
  beforeAll(async () => {
    const cloud = new Cloud();
    Object.assign(cloud.sizes, { fileBytes: 1000, rangeBytes: 1000 });
    const failedOnce = new Set();
    cloud.intercept = async (call, answer) => {
      calls.push(call);
      const kind = `${call.handler} ${call.command}`;
      if (call.command === 'Publish' && !failedOnce.has(kind) && failedOnce.add(kind)) {
        throw new ThrottledException({ message: 'Slow down', $metadata: {} });
      }
      if (kind === 'rollup PutObject' && !failedOnce.has(kind) && failedOnce.add(kind))
        throw awsError('SlowDown');
      return answer();
    };
    cloud.upload('calls.jsonl', callLine('a', '2026-09-01', { team: 'search' }));
    cloud.upload('july.jsonl', callLine('b', '2026-07-01'));
    cloud.upload('costs.json', costPage({ '2026-09-01': 50 }));
    cloud.upload('unknown.bin', '\u0000\u0001');
    cloud.upload('large.bin', '\u0000'.repeat(2000));
    cloud.upload('huge.jsonl', callLine('huge', '2026-09-01').repeat(10));
    await cloud.run();
    await cloud.invoke('watch', '2026-10-09T12:00:00Z').catch(() => {});
    await cloud.invoke('watch', '2026-10-10T12:00:00Z');
    cloud.remove('july.jsonl');
    cloud.upload('tieout.yaml', 'mappings: [{ files: calls.jsonl, defaults: { team: other } }]');
    await cloud.run();
    await closeMonth(cloud.pipeline(), '2026-09', {
      force: true,
      by: 'finance',
      at: '2026-10-05T09:00:00Z',
      wait: () => cloud.run(),
    });
    cloud.upload('tieout.yaml', 'owners: []');
    cloud.s3.PutObject({ Key: 'inbox/lost.jsonl', Body: callLine('c', '2026-09-02') });
    await cloud.invoke('catchUp');
    await cloud.run();
    // A month wakes a day whose summary is missing.
    cloud.s3.objects.delete('ledger/summaries/2026-09/2026-09-01.bin');
    cloud.upload('costs.json', costPage({ '2026-09-01': 60 }));
    await cloud.run();
    // A closed month then falls back on what it froze.
    cloud.remove('tieout.yaml');
    cloud.remove('calls.jsonl');
    await cloud.run();
  });

  test.each(HANDLERS)('%s has nothing missing and nothing spare', (name) => {
    expect(comparePolicy(name, calls, template)).toEqual({ missing: [], spare: [] });
  });
});
