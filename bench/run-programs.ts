import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Truth } from '../examples/simulator/index.ts';
import type { Report } from '../lambda/model/report.ts';
import { usd } from '../pricing/money.ts';
import { BENCH_FOLDER, type BenchMonth } from './run-months.ts';

export const CLI = join(import.meta.dirname, '..', 'dist', 'tieout.js');
const RIVALS = join(import.meta.dirname, 'rivals');

export interface Timing {
  seconds: number;
  /** User and system time, on all cores. */
  cpuSeconds: number;
  peakMb: number;
}

/** Times a whole process, start-up included. GNU time gives its CPU time and peak resident memory. */
export function timed(command: string[], env: NodeJS.ProcessEnv = {}): Timing & { output: string } {
  const usage = join(BENCH_FOLDER, 'usage.txt');
  const startMs = performance.now();
  const { error, status, stdout, stderr } = spawnSync('time', ['-f', '%M %U %S', '-o', usage, ...command], {
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - startMs) / 1000;
  if (error) throw new Error('The benchmark needs GNU time on the PATH', { cause: error });
  if (status !== 0) throw new Error(`${command.join(' ')} exited with ${status}:\n${stderr}`);
  const [peakKb = 0, user = 0, system = 0] = readFileSync(usage, 'utf8').split(' ').map(Number);
  return { seconds, cpuSeconds: user + system, peakMb: peakKb / 1024, output: stdout };
}

/** A fast wrong answer is no result. */
export function expectEqual<T>(what: string, actual: T, expected: T): void {
  if (actual !== expected) throw new Error(`${what} is ${actual}, but the truth is ${expected}`);
}

function installedRival(...path: string[]): string {
  const installed = join(RIVALS, 'node_modules', ...path);
  if (!existsSync(installed)) throw new Error('Install the rivals first: npm install --prefix bench/rivals');
  return installed;
}

function rivalScript(script: string, { logs }: BenchMonth, expectedCount: number): Timing {
  const timing = timed([process.execPath, join(RIVALS, script), logs]);
  expectEqual(`The count from ${script}`, Number(timing.output), expectedCount);
  return timing;
}

export function parseOnly(month: BenchMonth): Timing {
  return rivalScript('parse.js', month, month.truth.calls + month.truth.duplicates);
}

export function genaiPrices(month: BenchMonth): Timing {
  return rivalScript('genai-prices.js', month, month.truth.calls);
}

export function duckDb(month: BenchMonth): Timing {
  installedRival('@duckdb', 'node-api');
  return rivalScript('duckdb.js', month, month.truth.calls);
}

export function ccusage({ inbox, truth }: BenchMonth): Timing {
  const binary = installedRival('@ccusage', `ccusage-${process.platform}-${process.arch}`, 'bin', 'ccusage');
  // The package leaves this to its launcher, which would add Node's start-up to the time.
  chmodSync(binary, 0o755);
  const timing = timed([binary, 'claude', 'daily', '--offline', '--json'], {
    CLAUDE_CONFIG_DIR: dirname(inbox),
  });
  // Its rates are its own, so this only shows that it read the whole month.
  const share = JSON.parse(timing.output).totals.totalCost / Number(truth.logged);
  if (!(Math.abs(share - 1) < 0.2)) throw new Error(`ccusage found ${share} of the month's cost`);
  return timing;
}

export function tieout(inbox: string, out: string, cli = CLI): Timing {
  return timed([process.execPath, cli, 'run', inbox, '--out', out]);
}

export function reportIn(out: string, { month }: Pick<Truth, 'month'>): Report {
  return JSON.parse(readFileSync(join(out, 'reports', month, 'report.json'), 'utf8'));
}

export function checkCustomers(out: string, truth: Truth): void {
  const found = reportIn(out, truth).dimensions?.find(({ name }) => name === 'customer')?.count;
  expectEqual("tieout's count of customers", found, Math.ceil(truth.calls / 10));
}

export function checkReport(out: string, truth: Truth): void {
  const report = reportIn(out, truth);
  expectEqual("tieout's count of calls", report.inputs.calls, truth.calls);
  for (const name of ['logged', 'pending', 'billed'] as const) {
    expectEqual(`tieout's ${name} total`, usd(report.totals[name]), usd(truth[name]));
  }
}
