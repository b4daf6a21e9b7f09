import type { Logger } from '@aws-lambda-powertools/logger';
import type { Metrics } from '@aws-lambda-powertools/metrics';
import type { Clients, Deployment } from '../../../lambda/aws/clients.ts';
import type { Runtime } from '../../../lambda/aws/consumer.ts';
import {
  createDeliveryHandlers,
  type DeliveryHandlers,
  type DeliveryRuntime,
} from '../../../lambda/aws/delivery/handlers.ts';
import { createHandlers, type Handlers } from '../../../lambda/aws/handlers.ts';
import { byStage, type HandlerName } from '../../../lambda/aws/resources.ts';
import type { Message } from './queue.ts';

export interface Call {
  handler: HandlerName | 'shell';
  /** The SDK command's name, such as `PutObject`. */
  command: string;
  input: never;
  batch: Message[];
  /** Ends the invocation as a timeout would. Nothing more is heard of it. */
  kill(): Promise<never>;
}

export type Interceptor = (call: Call, answer: () => Promise<object>) => Promise<object>;
/** `live` resolves once the container is running: at once, at its next invocation, or never. */
type Network = (call: Call, live: () => Promise<void>) => Promise<object>;

const NEVER = (): Promise<never> => new Promise(() => {});

/** A Lambda execution environment: warm between invocations, frozen while idle, and gone once killed. */
export class Container {
  readonly deployment: Deployment;
  private readonly handlers: Handlers;
  readonly deliveryHandlers: (environment: DeliveryRuntime['environment']) => DeliveryHandlers;
  private batch: Message[] = [];
  private state: 'running' | 'frozen' | 'dead' = 'frozen';
  private readonly frozenCalls: (() => void)[] = [];
  private onKill = (): void => {};

  constructor(
    handler: Call['handler'],
    { log, sizes }: { log: string[]; sizes: Runtime['sizes'] },
    network: Network,
  ) {
    const send = (request: { input: never }): Promise<object> => {
      const command = request.constructor.name.replace(/Command$/, '');
      const call = { handler, command, input: request.input, batch: this.batch, kill: () => this.kill() };
      return network(call, () => this.live());
    };
    const clients = { s3: { send }, dynamodb: { send }, sqs: { send }, sns: { send } } as unknown as Clients;
    const names = { version: 1, region: 'region', bucket: 'bucket', table: 'table', topic: 'topic' } as const;
    const queues = { queues: byStage((stage) => stage), deadLetters: byStage((stage) => `${stage}-dead`) };
    this.deployment = { ...names, ...queues, ...clients };

    const ignore = (): void => {};
    const error = (_: string, details: { error: Error }): number => log.push(`${details.error.stack}`);
    const logger = { info: ignore, error } as unknown as Logger;
    const services = { secrets: { send } as never, ses: { send } as never };
    this.deliveryHandlers = (environment) =>
      createDeliveryHandlers({ deployment: this.deployment, ...services, environment, logger });
    this.handlers = createHandlers({
      deployment: this.deployment,
      sizes,
      logger,
      metrics: {
        addDimension: ignore,
        addMetric: ignore,
        publishStoredMetrics: ignore,
      } as unknown as Metrics,
    });
  }

  /** Undefined when the invocation was killed. */
  async invoke<T>(batch: Message[], work: (handlers: Handlers) => Promise<T>): Promise<T | undefined> {
    this.batch = batch;
    this.state = 'running';
    for (const thaw of this.frozenCalls.splice(0)) thaw();
    const killed = new Promise<undefined>((resolve) => {
      this.onKill = () => resolve(undefined);
    });
    const result = await Promise.race([work(this.handlers), killed]);
    if (this.state === 'running') this.state = 'frozen';
    return result;
  }

  private async live(): Promise<void> {
    if (this.state === 'frozen') await new Promise<void>((thaw) => this.frozenCalls.push(thaw));
    if (this.state === 'dead') await NEVER();
  }

  private async kill(): Promise<never> {
    await this.live();
    this.state = 'dead';
    this.onKill();
    return NEVER();
  }
}
