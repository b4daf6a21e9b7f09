import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { countOf } from '../lambda/model/collections.ts';
import { count } from '../lambda/model/format.ts';
import { type Bench, COLD, cold, OUT, type Target } from './run-bench.ts';
import { BENCH_FOLDER, type BenchMonth, filesUnder, type MonthName } from './run-months.ts';
import { CLI, checkReport, expectEqual, type Timing, timed } from './run-programs.ts';

const PULLED = join(BENCH_FOLDER, 'pulled');

function command(args: string[], env?: NodeJS.ProcessEnv): Timing & { output: string } {
  return timed([process.execPath, CLI, ...args], env);
}

function largestUnder(folder: string): string {
  return filesUnder(folder).reduce((a, b) => (statSync(b).size > statSync(a).size ? b : a));
}

function listCalls({ truth }: BenchMonth): Timing {
  const timing = command(['calls', '--out', OUT, '--month', truth.month, '--format', 'csv']);
  expectEqual('The count of listed calls', timing.output.split('\n').length - 2, truth.calls);
  return timing;
}

function groupCalls({ truth }: BenchMonth): Timing {
  const timing = command([
    'calls',
    '--out',
    OUT,
    '--month',
    truth.month,
    '--by',
    'day,team',
    '--format',
    'csv',
  ]);
  const [names = [], ...rows] = timing.output
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  expectEqual(
    'The count of grouped calls',
    countOf(rows, (row) => Number(row[names.indexOf('calls')])),
    truth.calls,
  );
  return timing;
}

function close({ truth }: BenchMonth): Timing {
  const timing = command(['close', truth.month, '--force', '--out', OUT]);
  checkReport(OUT, truth);
  command(['reopen', truth.month, '--reason', 'to time it again', '--out', OUT]);
  return timing;
}

function onMonth(bench: Bench, name: MonthName): void {
  bench.measure(name, COLD, cold);
  bench.measure(name, 'tieout calls, as CSV', listCalls);
  bench.measure(name, 'tieout calls --by day,team', groupCalls);
  // `check` exits with 1 if it would reject anything.
  bench.measure(name, 'tieout check, the largest log', ({ logs }) => command(['check', largestUnder(logs)]));
  bench.measure(name, 'tieout check, the largest export', ({ inbox }) =>
    command(['check', largestUnder(join(inbox, 'exports'))]),
  );
  bench.measure(name, 'tieout close', close);
}

/** The server has a thread of its own, as this one waits for the command. */
function pull(bench: Bench, projects: number): void {
  const port = new Int32Array(new SharedArrayBuffer(4));
  const server = new Worker(new URL('./run-provider.ts', import.meta.url), {
    workerData: { projects, port },
  });
  server.unref();
  if (Atomics.wait(port, 0, 0, 60_000) === 'timed-out')
    throw new Error("The provider's server did not start");
  const others = Object.keys(process.env).filter((name) => /_(ADMIN|MANAGEMENT)_KEY/.test(name));
  const env = {
    ...Object.fromEntries(others.map((name) => [name, undefined])),
    OPENAI_ADMIN_KEY: 'bench',
    OPENAI_BASE_URL: `http://127.0.0.1:${port[0]}/v1`,
  };
  const pullOnce = (): Timing => {
    const timing = command(['pull', PULLED, '--from', '2026-09-01', '--to', '2026-09-30'], env);
    const saved = filesUnder(PULLED).filter((file) => file.endsWith('costs.json'));
    const rows = countOf(saved, (file) => readFileSync(file, 'utf8').split('costs.result').length - 1);
    expectEqual('The count of pulled rows', rows, 30 * projects);
    return timing;
  };
  const input = `A month of ${count(projects)} projects, from a loopback server`;
  bench.time(input, 'tieout pull', () => {
    rmSync(PULLED, { recursive: true, force: true });
    return pullOnce();
  });
  bench.time(input, 'tieout pull, unchanged', pullOnce);
  void server.terminate();
}

function library(bench: Bench, responses: number): void {
  bench.time(
    `${count(responses)} of one model's responses`,
    'Importing tieout/pricing, and pricing them',
    () => {
      const timing = timed([process.execPath, join(import.meta.dirname, 'library.js'), String(responses)]);
      expectEqual("The library's total", BigInt(timing.output), sumOfCosts(responses));
      return timing;
    },
  );
}

/** At $2.50 a million in and $10 out, 4n and 100 tokens cost n / 100,000 + 0.001 dollars. */
function sumOfCosts(responses: number): bigint {
  let total = 0n;
  for (let n = 0; n < responses; n++) total += BigInt(n % 1000) * 10n ** 13n + 10n ** 15n;
  return total;
}

/** Every other command and the library, on a small input and a large one. They have no targets. */
export function commands(bench: Bench): Target[] {
  const scaled = (size: number): number => Math.ceil(size * bench.settings.scale);
  onMonth(bench, 'other-small');
  onMonth(bench, 'other-large');
  for (const projects of [5, scaled(5000)]) pull(bench, projects);
  for (const responses of [1, scaled(1_000_000)]) library(bench, responses);
  return [];
}
