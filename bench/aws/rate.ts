import { setImmediate as nextTurn } from 'node:timers/promises';
import * as dynamodb from '@aws-sdk/client-dynamodb';
import * as s3 from '@aws-sdk/client-s3';
import * as sqs from '@aws-sdk/client-sqs';
import type { Clients } from '../../lambda/aws/clients.ts';
import { Cloud, SETTINGS } from '../../test/aws/fake/cloud.ts';
import type { Call } from '../../test/aws/fake/container.ts';
import { cpuSeconds } from './meter.ts';
import { stubbedClients } from './stub-server.ts';
import { logFile } from './traffic.ts';

const DAY = '2026-09-15';
const LATENCIES_MS = [20, 50];
/** Lambda receives each batch, and deletes it. */
const POLLING_ROUNDS = 2;

/** Has the real SDK sign, send and parse a call, for the CPU that this takes. */
async function sendForReal(clients: Clients, { command, input }: Call): Promise<void> {
  for (const [name, sdk] of Object.entries({ s3, dynamodb, sqs })) {
    const Command = Reflect.get(sdk, `${command}Command`);
    const response = Command && (await Reflect.get(clients, name).send(new Command(input)));
    await response?.Body?.transformToByteArray();
  }
}

/**
 * How many files of one call the default stack ingests in a second. The requests that the
 * handlers have under way are answered in rounds, each of which is taken to last one latency. CPU time is added
 * to that, with no overlap, and each invocation has a core.
 */
export async function smallFileRate(files: number): Promise<Record<string, number>> {
  const logs = { day: DAY, callsPerFile: 1, teams: 10 };
  const clients = await stubbedClients(Buffer.from(logFile(logs, 0)));
  const cloud = new Cloud();
  for (let file = 0; file < files; file++) cloud.upload(`${file}.jsonl`, logFile(logs, file));
  const { nowMs, intercept } = cloud;

  let [rounds, requests] = [0, 0];
  let waiting: { call: Call; resume(): void }[] = [];
  cloud.intercept = async (call, answer) => {
    await new Promise<void>((resume) => waiting.push({ call, resume }));
    // The clock stands still, so that no day is woken yet.
    return answer().finally(() => Object.assign(cloud, { nowMs }));
  };
  const startedCpu = cpuSeconds();
  let isDone = false;
  const run = cloud.run(nowMs).finally(() => (isDone = true));
  for (; !isDone; await nextTurn()) {
    const round = waiting;
    waiting = [];
    rounds += Math.sign(round.length);
    requests += round.length;
    await Promise.all(round.map(({ call }) => sendForReal(clients, call)));
    for (const { resume } of round) resume();
  }
  await run;
  const cpu = cpuSeconds() - startedCpu;
  clients.stop();

  const { concurrency } = SETTINGS;
  const waits = rounds + (POLLING_ROUNDS * cloud.invocations.ingest) / concurrency.ingest;
  const rates = LATENCIES_MS.map((ms) =>
    Math.round(files / (cpu / concurrency.ingest + (waits * ms) / 1000)),
  );
  cloud.intercept = intercept;
  await cloud.run();
  if (cloud.report('2026-09')?.inputs.calls !== files) throw new Error('Some files are not in the report');
  return {
    Files: files,
    'Requests a file': requests / files,
    'CPU ms a file': Number(((1000 * cpu) / files).toFixed(1)),
    ...Object.fromEntries(LATENCIES_MS.map((ms, index) => [`Files a second at ${ms} ms`, rates[index]])),
  };
}
