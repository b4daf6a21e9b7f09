import { closeSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DAY_MS, startMs } from '../../lambda/model/calendar.ts';
import { getOrAdd } from '../../lambda/model/collections.ts';
import { mix } from '../../lambda/model/fingerprint.ts';
import { Cloud, SETTINGS } from '../../test/aws/fake/cloud.ts';
import type { Message } from '../../test/aws/fake/queue.ts';
import { bytesReadBy, cpuSeconds } from './meter.ts';

export type JobKind = 'ingest' | 'day' | 'split' | 'merge' | 'add' | 'month';

/** The jobs of one kind, for one day that is worked out once. */
export interface Jobs {
  count: number;
  cpuSeconds: number;
  mostCpuSeconds: number;
  mostBytesRead: number;
  bytesWritten: number;
}

export interface LargeDay {
  calls: number;
  shardBytes: number;
  ledgerBytes: number;
  logBytes: number;
  jobs: Record<JobKind, Jobs>;
  /** Of the process that ran every job, one at a time, as a warm function does. */
  peakMegabytes: number;
}

const DAY = '2026-09-15';
const CALLS_PER_FILE = 25_000;
const MODELS = ['gpt-4o-mini', 'gpt-4o', 'gpt-5', 'gpt-5-mini'];
const TEAMS = 50;
/** One call in this many is logged again, in another file. */
const REPEAT_EVERY = 100;

function lineOf(call: number, calls: number): string {
  const bits = mix(mix(call + 1)) >>> 0;
  const timestamp = new Date(startMs(DAY) + Math.floor((call / calls) * DAY_MS)).toISOString();
  const usage = `{"prompt_tokens":${200 + (bits % 9973)},"completion_tokens":${1 + (bits % 997)}}`;
  const id = `chatcmpl-${bits.toString(36).padEnd(7, 'x')}Kq7Zr2Lw9Tb4Y${String(call).padStart(9, 'n')}`;
  const response = `{"id":"${id}","object":"chat.completion","model":"${MODELS[(bits >>> 8) % MODELS.length]}","usage":${usage}}`;
  return `{"timestamp":"${timestamp}","team":"team-${(bits >>> 16) % TEAMS}","response":${response}}\n`;
}

function logOf(first: number, calls: number): string {
  const lines: string[] = [];
  for (let call = first; call < first + CALLS_PER_FILE; call++) {
    lines.push(lineOf(call, calls));
    if (call % REPEAT_EVERY === 0) lines.push(lineOf((call + calls / 2) % calls, calls));
  }
  return lines.join('');
}

/** Moves a stored object to a file, so that the bucket is no part of the memory that is measured. */
function spill({ s3 }: Cloud, key: string, path: string): void {
  const object = s3.objects.get(key);
  if (!object) return;
  writeFileSync(path, Buffer.concat([...object.read(0, object.size)]));
  const { size } = object;
  s3.objects.set(key, { ...object, read: (start, end) => [readRange(path, start, Math.min(end, size))] });
}

function readRange(path: string, start: number, end: number): Buffer {
  const [file, bytes] = [openSync(path, 'r'), Buffer.allocUnsafe(end - start)];
  readSync(file, bytes, 0, bytes.length, start);
  closeSync(file);
  return bytes;
}

/** Takes one day through the real handlers, and measures each job. It needs a process of its own. */
export async function largeDay(calls: number, shardMegabytes: number): Promise<LargeDay> {
  SETTINGS.concurrency.rollup = 1;
  SETTINGS.queues.rollup.batchSize = 1;
  const cloud = new Cloud();
  cloud.sizes.shardBytes = shardMegabytes * 2 ** 20;
  const folder = mkdtempSync(join(tmpdir(), 'tieout-bench-'));
  const runs = new Map<Message | undefined, { kind: JobKind; cpu: number; read: number; written: number }>();
  let running: { run: { cpu: number }; since: number } | undefined;
  let [ledgerBytes, logBytes, spilled] = [0, 0, 0];

  cloud.intercept = async ({ handler, command, input, batch: [message] }, answer) => {
    if (running) running.run.cpu += cpuSeconds() - running.since;
    running = undefined;
    const { Key = '', Body = '' } = input as Record<string, string | undefined>;
    const rollup = message?.body.includes('"shard"') ? 'merge' : 'day';
    const kind: JobKind = handler === 'rollup' ? rollup : handler === 'reconcile' ? 'month' : 'ingest';
    const run = getOrAdd(runs, message, () => ({ kind, cpu: 0, read: 0, written: 0 }));
    if (run.kind === 'merge' && Key.startsWith('ledger/calls/')) run.kind = 'split';
    if (run.kind === 'merge' && command === 'GetObject' && Key.includes('/summaries/')) run.kind = 'add';
    run.read += bytesReadBy(cloud, command, input);
    run.written += Body.length;
    if (kind === 'ingest' && Key.startsWith('ledger/calls/')) ledgerBytes += Body.length;
    const { nowMs } = cloud;
    const response = await answer();
    // The clock stands still while the files come, so that the day is worked out once.
    if (kind === 'ingest') cloud.nowMs = nowMs;
    if (Body.length > 10_000) spill(cloud, Key, join(folder, String(spilled++)));
    running = { run, since: cpuSeconds() };
    return response;
  };

  try {
    for (let first = 0; first < calls; first += CALLS_PER_FILE) {
      const log = logOf(first, calls);
      logBytes += log.length;
      cloud.upload(`${first}.jsonl`, log);
      running = undefined;
      await cloud.run(cloud.nowMs);
      cloud.s3.objects.delete(`inbox/${first}.jsonl`);
    }
    await cloud.run();
    const inputs = cloud.report('2026-09')?.inputs;
    if (inputs?.calls !== calls || inputs.duplicates !== calls / REPEAT_EVERY)
      throw new Error(`The report has ${inputs?.calls} calls and ${inputs?.duplicates} repeats`);
  } finally {
    rmSync(folder, { recursive: true });
  }

  const none = (): Jobs => ({
    count: 0,
    cpuSeconds: 0,
    mostCpuSeconds: 0,
    mostBytesRead: 0,
    bytesWritten: 0,
  });
  const jobs = { ingest: none(), day: none(), split: none(), merge: none(), add: none(), month: none() };
  for (const { kind, cpu, read, written } of runs.values()) {
    const all = jobs[kind];
    all.count++;
    all.cpuSeconds += cpu;
    all.mostCpuSeconds = Math.max(all.mostCpuSeconds, cpu);
    all.mostBytesRead = Math.max(all.mostBytesRead, read);
    all.bytesWritten += written;
  }
  const peakMegabytes = Math.round(process.resourceUsage().maxRSS / 1024);
  return { calls, shardBytes: cloud.sizes.shardBytes, ledgerBytes, logBytes, jobs, peakMegabytes };
}
