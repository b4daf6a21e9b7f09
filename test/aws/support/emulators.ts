import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { CreateTableCommand } from '@aws-sdk/client-dynamodb';
import { CreateBucketCommand, PutBucketNotificationConfigurationCommand } from '@aws-sdk/client-s3';
import { CreateTopicCommand, SubscribeCommand } from '@aws-sdk/client-sns';
import { CreateQueueCommand, DeleteMessageCommand, ReceiveMessageCommand } from '@aws-sdk/client-sqs';
import dynalite from 'dynalite';
import { buildApp } from 'fauxqs';
import { connect } from '../../../lambda/aws/clients.ts';
import { STAGES } from '../../../lambda/aws/resources.ts';
import { loopbackEnvironment, useLoopback } from './loopback.ts';
import { ACCOUNT, readTemplate } from './template.ts';

/** Runs `cdk synth`, makes what its template describes on emulators, and loads the bundle that it staged. */
export async function startStack(context = {}) {
  const services = buildApp({ logger: false });
  const url = await services.listen({ host: '127.0.0.1', port: 0 });
  const database = dynalite({ createTableMs: 0 }).listen(0, '127.0.0.1');
  await once(database, 'listening');
  const assembly = mkdtempSync(join(tmpdir(), 'tieout-synth-'));
  useLoopback({
    ...loopbackEnvironment(url),
    AWS_ENDPOINT_URL_DYNAMODB: `http://127.0.0.1:${database.address().port}`,
    // The CDK would otherwise remember the emulator's account in the developer's home.
    CDK_HOME: join(assembly, 'home'),
  });

  const options = Object.entries(context).flatMap((pair) => ['-c', pair.join('=')]);
  await promisify(execFile)('npx', [
    'cdk',
    'synth',
    ...options,
    '--quiet',
    '--no-notices',
    '--output',
    assembly,
  ]);
  const template = readTemplate(
    JSON.parse(readFileSync(join(assembly, 'Tieout.template.json'), 'utf8')),
    url,
  );
  const deployment = { ...template.resources, ...connect(template.resources.region) };
  await provision(template, deployment);
  const alertQueue = await subscribe(deployment);

  Object.assign(process.env, template.environment);
  let codeFolder = join(assembly, `asset.${template.functionFor('ingest').Code.S3Key.replace('.zip', '')}`);
  const handlerFor = (name) => {
    const [file, exported] = template.functionFor(name).Handler.split('.');
    return createRequire(import.meta.url)(join(codeFolder, `${file}.mjs`))[exported];
  };

  return {
    template,
    deployment,
    handlerFor,
    drain: () => drain(template, deployment.sqs, handlerFor),
    alerts: () => takeAlerts(deployment.sqs, alertQueue),
    /** Deploys the handlers of a copy of the source, in which one piece of a file is replaced. */
    async redeploy(path, before, after) {
      const copy = join(assembly, 'copy');
      for (const each of ['package.json', 'lambda', 'pricing'])
        cpSync(each, join(copy, each), { recursive: true });
      symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
      writeFileSync(join(copy, path), readFileSync(path, 'utf8').replace(before, after));
      await promisify(execFile)(process.execPath, [resolve('scripts/build.ts'), '--handlers'], { cwd: copy });
      codeFolder = join(copy, 'dist/handlers');
      await handlerFor('catchUp')();
    },
    async stop() {
      for (const name of ['s3', 'sqs', 'sns', 'dynamodb']) deployment[name].destroy();
      database.closeAllConnections();
      await Promise.all([services.close(), new Promise((resolve) => database.close(resolve))]);
      rmSync(assembly, { recursive: true });
    },
  };
}

async function provision(template, { s3, sqs, sns, dynamodb }) {
  const queues = template.all('AWS::SQS::Queue');
  const deadLettersFirst = queues.toSorted(
    (a, b) => Number('RedrivePolicy' in a) - Number('RedrivePolicy' in b),
  );
  for (const { name, FifoQueue, RedrivePolicy, VisibilityTimeout } of deadLettersFirst) {
    // DelaySeconds is left out, as a test cannot wait for it.
    const settings = Object.entries({ FifoQueue, RedrivePolicy, VisibilityTimeout }).filter(
      ([, value]) => value,
    );
    const Attributes = Object.fromEntries(settings.map(([key, value]) => [key, JSON.stringify(value)]));
    await sqs.send(new CreateQueueCommand({ QueueName: name, Attributes }));
  }
  for (const { name } of template.all('AWS::SNS::Topic'))
    await sns.send(new CreateTopicCommand({ Name: name }));
  for (const { name } of template.all('AWS::S3::Bucket'))
    await s3.send(new CreateBucketCommand({ Bucket: name }));
  for (const { name, ...table } of template.all('AWS::DynamoDB::Table')) {
    await dynamodb.send(new CreateTableCommand({ ...table, TableName: name }));
  }
  for (const { BucketName, NotificationConfiguration } of template.all('Custom::S3BucketNotifications')) {
    await s3.send(
      new PutBucketNotificationConfigurationCommand({ Bucket: BucketName, NotificationConfiguration }),
    );
  }
}

async function subscribe({ sqs, sns, topic }) {
  const { QueueUrl } = await sqs.send(new CreateQueueCommand({ QueueName: 'subscriber' }));
  const Endpoint = `arn:aws:sqs:us-east-1:${ACCOUNT}:subscriber`;
  await sns.send(new SubscribeCommand({ TopicArn: topic, Protocol: 'sqs', Endpoint }));
  return QueueUrl;
}

export async function receive(sqs, QueueUrl, MaxNumberOfMessages = 10) {
  const request = { QueueUrl, MaxNumberOfMessages, MessageSystemAttributeNames: ['All'] };
  return (await sqs.send(new ReceiveMessageCommand(request))).Messages ?? [];
}

export async function acknowledge(sqs, QueueUrl, messages) {
  for (const { ReceiptHandle } of messages)
    await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
}

async function takeAlerts(sqs, url) {
  const messages = await receive(sqs, url);
  if (messages.length === 0) return [];
  await acknowledge(sqs, url, messages);
  return [...messages.map(({ Body }) => JSON.parse(Body)), ...(await takeAlerts(sqs, url))];
}

/** Does what Lambda's pollers do, until every queue is empty. Returns the bodies of failed messages. */
async function drain(template, sqs, handlerFor) {
  const sources = STAGES.map((stage) => ({ handler: handlerFor(stage), ...template.sourceOf(stage) }));
  const failed = [];
  for (let index = 0; index < sources.length; ) {
    const { handler, mapping, queue } = sources[index];
    const messages = await receive(sqs, queue.ref, Math.min(mapping.BatchSize, 10));
    index = messages.length > 0 ? 0 : index + 1;
    if (messages.length === 0) continue;
    const Records = messages.map(({ MessageId, ReceiptHandle, Body, Attributes }) => ({
      messageId: MessageId,
      receiptHandle: ReceiptHandle,
      body: Body,
      attributes: Attributes,
    }));
    const failures = (await handler({ Records })).batchItemFailures.map(
      ({ itemIdentifier }) => itemIdentifier,
    );
    failed.push(...Records.filter(({ messageId }) => failures.includes(messageId)).map(({ body }) => body));
    await acknowledge(sqs, queue.ref, messages);
  }
  return failed;
}
