import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { SendEmailRequest } from '@aws-sdk/client-sesv2';
import type { PublishInput } from '@aws-sdk/client-sns';
import type { ChangeMessageVisibilityBatchRequest, SendMessageBatchRequest } from '@aws-sdk/client-sqs';
import { SIZES } from '../../../lambda/aws/consumer.ts';
import type { DeliveryHandlers } from '../../../lambda/aws/delivery/handlers.ts';
import { isAwsFailure } from '../../../lambda/aws/failures.ts';
import type { Handlers } from '../../../lambda/aws/handlers.ts';
import { awsPipeline } from '../../../lambda/aws/pipeline.ts';
import {
  byStage,
  type HandlerName,
  INBOX_FOLDER,
  isOrdered,
  STAGES,
  type Stage,
} from '../../../lambda/aws/resources.ts';
import { keys } from '../../../lambda/ledger/keys.ts';
import type { Month } from '../../../lambda/model/calendar.ts';
import type { Report } from '../../../lambda/model/report.ts';
import type { Pipeline } from '../../../lambda/stages/pipeline.ts';
import { type Call, Container, type Interceptor } from './container.ts';
import { FakeDynamoDB } from './dynamodb.ts';
import { withinLimit } from './errors.ts';
import { FakeQueue, type Message, toRecord } from './queue.ts';
import { encodeKey, FakeS3 } from './s3.ts';

/** A test holds these against the synthesized template. */
export const SETTINGS = {
  queues: byStage((stage) => ({
    delayMs: isOrdered(stage) ? 30_000 : 0,
    visibilityMs: stage === 'ingest' ? 185_000 : 5_400_000,
    maxReceives: 10,
    batchSize: { ingest: 100, solo: 1, rollup: 10, reconcile: 10 }[stage],
  })),
  concurrency: { ingest: 2, solo: 2, rollup: 3, reconcile: 2 },
};

const START_MS = Date.parse('2026-10-01');
const MS_PER_CALL = 10;
const MAX_INVOCATIONS = 200_000;

/** The stack in one process, on a simulated clock: the real handlers over fakes of the AWS calls. */
export class Cloud {
  readonly s3 = new FakeS3(() => this.nowMs - START_MS + this.createdMs);
  readonly dynamodb = new FakeDynamoDB();
  readonly queues = byStage((stage) => new FakeQueue(SETTINGS.queues[stage]));
  readonly alerts: PublishInput[] = [];
  readonly log: string[] = [];
  readonly invocations = byStage(() => 0);
  readonly mails: SendEmailRequest[] = [];
  /** What Secrets Manager gives any function that asks. */
  secret = '';
  readonly environment = {
    TIEOUT_MAIL:
      '{"sender":"tieout@example.com","finance":["finance@example.com"],"domains":["example.com"]}',
  };
  nowMs = START_MS;
  /** Objects' times count from here, as the audit holds them against the real clock. */
  private readonly createdMs = Date.now();
  longestChain = 0;
  /** How many have been sent. */
  shardJobs = 0;
  /** Lower these to have small files go alone, or in ranges. */
  readonly sizes = { ...SIZES };

  /** Stands between each AWS call and its answer. */
  intercept: Interceptor = (_, answer) => answer();
  /** How late each copy of a message arrives. */
  deliveries = (): number[] => [0];

  private readonly idle = byStage((): Container[] => []);
  private readonly running = byStage(() => new Set<Promise<void>>());

  upload(path: string, body: Uint8Array | string): void {
    this.s3.PutObject({ Key: INBOX_FOLDER + path, Body: body });
    this.notify('ObjectCreated:Put', path);
  }

  remove(path: string, eventName = 'ObjectRemoved:DeleteMarkerCreated'): void {
    this.s3.objects.delete(INBOX_FOLDER + path);
    this.notify(eventName, path);
  }

  notify(eventName: string, path: string): void {
    const object = { key: encodeKey(INBOX_FOLDER + path), versionId: 'some-version' };
    this.send('ingest', JSON.stringify({ Records: [{ eventName, s3: { object } }] }), undefined, 0);
  }

  report(month: Month): Report | undefined {
    return JSON.parse(this.s3.bytes(keys.report(month))?.toString() ?? 'null') ?? undefined;
  }

  /** A user's own access to the stack. */
  pipeline(): Pipeline {
    const shell = this.container('shell');
    shell.invoke([], () => new Promise(() => {}));
    return awsPipeline(shell.deployment, this.sizes);
  }

  /** Runs a user's command, again after each failure or death, until it ends or says that it was done before. */
  async command(work: (pipeline: Pipeline) => Promise<unknown>, done: RegExp): Promise<void> {
    for (let attempt = 0; attempt < 200; attempt++) {
      const shell = this.container('shell');
      const outcome = (error: Error): boolean => {
        if (!done.test(error.message) && !isAwsFailure(error)) throw error;
        return done.test(error.message);
      };
      if (
        await shell.invoke([], () =>
          work(awsPipeline(shell.deployment, this.sizes)).then(() => true, outcome),
        )
      )
        return;
    }
    throw new Error('The command never ends');
  }

  async invoke(name: 'watch' | 'catchUp', time = ''): Promise<void> {
    await this.container(name).invoke([], (handlers: Handlers) => handlers[name]({ time }));
  }

  /** Runs the pull, mail or Slack function. Lambda's retry of a request has the same id. */
  deliver(
    name: keyof DeliveryHandlers,
    event: object,
    awsRequestId: string = randomUUID(),
  ): Promise<unknown> {
    const container = this.container(name);
    const handlers = container.deliveryHandlers(this.environment);
    return container.invoke<unknown>([], () => handlers[name](event as never, { awsRequestId }));
  }

  /** Delivers messages until none is left, or the clock reaches `untilMs`. */
  async run(untilMs = Number.POSITIVE_INFINITY): Promise<void> {
    for (;;) {
      for (const stage of STAGES) this.dispatch(stage);
      const running = STAGES.flatMap((stage) => [...this.running[stage]]);
      if (running.length > 0) {
        await Promise.race(running);
        continue;
      }
      const nextMs = Math.min(untilMs, ...STAGES.map((stage) => this.queues[stage].nextMs(this.nowMs)));
      if (Number.isFinite(nextMs)) this.nowMs = Math.max(this.nowMs, nextMs);
      if (nextMs === untilMs) return;
    }
  }

  private dispatch(stage: Stage): void {
    while (this.running[stage].size < SETTINGS.concurrency[stage]) {
      const batch = this.queues[stage].receive(this.nowMs);
      if (batch.length === 0) return;
      if (++this.invocations[stage] > MAX_INVOCATIONS) throw new Error(`The ${stage} queue never empties`);
      const run: Promise<void> = this.consume(stage, batch).then(() => void this.running[stage].delete(run));
      this.running[stage].add(run);
    }
  }

  private async consume(stage: Stage, batch: Message[]): Promise<void> {
    const container = this.idle[stage].pop() ?? this.container(stage);
    const response = await container.invoke(batch, (handlers) =>
      handlers[stage]({ Records: batch.map(toRecord) }),
    );
    if (response) this.idle[stage].push(container);
    for (const message of batch) {
      const failed = response?.batchItemFailures.some(({ itemIdentifier }) => itemIdentifier === message.id);
      message.held = false;
      if (response && !failed) this.queues[stage].messages.delete(message);
    }
    await nextTurn();
  }

  private container(handler: HandlerName | 'shell'): Container {
    return new Container(handler, this, async (call, live) =>
      this.intercept(call, async () => {
        await live();
        return this.answer(call);
      }),
    );
  }

  private answer({ command, input, batch }: Call): object {
    this.nowMs += MS_PER_CALL;
    if (command === 'Publish') return { MessageId: this.alerts.push(input) };
    if (command === 'SendEmail') return { MessageId: this.mails.push(input) };
    if (command === 'GetSecretValue') return { SecretString: this.secret };
    if (command === 'SendMessageBatch') return this.sendBatch(input as SendMessageBatchRequest, batch);
    if (command === 'ChangeMessageVisibilityBatch') return this.hide(input, batch);
    const service = command in this.s3 ? this.s3 : this.dynamodb;
    return Reflect.get(service, command).call(service, input);
  }

  private hide({ Entries = [] }: ChangeMessageVisibilityBatchRequest, batch: Message[]): object {
    withinLimit(Entries.length > 0 && Entries.length <= 10, 'A batch has 1 to 10 messages');
    for (const { ReceiptHandle, VisibilityTimeout = 0 } of Entries) {
      const message = batch.find(({ id }) => id === ReceiptHandle);
      if (message) message.visibleMs = this.nowMs + VisibilityTimeout * 1000;
    }
    return {};
  }

  private sendBatch({ QueueUrl, Entries = [] }: SendMessageBatchRequest, causes: Message[]): object {
    withinLimit(Entries.length > 0 && Entries.length <= 10, 'A batch has 1 to 10 messages');
    const depth = 1 + Math.max(0, ...causes.map((message) => message.depth));
    this.longestChain = Math.max(this.longestChain, depth + 1);
    for (const { MessageBody = '', MessageGroupId } of Entries) {
      this.shardJobs += Number('shard' in JSON.parse(MessageBody));
      this.send(QueueUrl as Stage, MessageBody, MessageGroupId, depth);
    }
    return {};
  }

  private send(stage: Stage, body: string, group: string | undefined, depth: number): void {
    for (const lateMs of this.deliveries())
      this.queues[stage].send({ body, group, depth }, this.nowMs, lateMs);
  }
}
