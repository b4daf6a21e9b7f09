import { createHash } from 'node:crypto';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type SimulationOptions, type Truth, writeInbox } from '../examples/simulator/index.ts';

export const BENCH_FOLDER = join(tmpdir(), 'tieout-bench');
const SIMULATOR = join(import.meta.dirname, '..', 'examples', 'simulator');

/** Every log is plain JSON Lines, so that each rival reads the very same files. */
const PLAIN: SimulationOptions = { batchJobs: false, logIds: false };

const MONTHS = {
  million: { calls: 1_000_000 },
  customers: { calls: 1_000_000 },
  'ten-million': { calls: 10_000_000 },
  'claude-code': {
    calls: 1_000_000,
    logFormat: 'claude-code',
    providers: ['anthropic'],
    faults: 'none',
    repeats: false,
  },
  prompts: { calls: 200_000, promptBytes: 4600 },
  gzip: { calls: 1_000_000, gzip: true },
  'huge-file': { calls: 3_000_000 },
  'tiny-files': { calls: 50_000, callsPerFile: 1, faults: 'none', repeats: false },
  small: { calls: 12_000, batchJobs: true, logIds: true },
  teams: { calls: 97_000, teams: 5000, batchJobs: true, logIds: true },
  // For the other commands. `--seed` draws months that no code was tuned on.
  'other-small': { calls: 2000, exportStyle: 'csv', dimensions: true, month: '2026-08' },
  'other-large': { calls: 500_000, teams: 200, exportStyle: 'csv', dimensions: true, month: '2026-08' },
} satisfies Record<string, SimulationOptions>;

export type MonthName = keyof typeof MONTHS;

export interface BenchMonth {
  inbox: string;
  logs: string;
  logFiles: number;
  logBytes: number;
  truth: Truth;
}

export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort();
}

/** Writes a month, unless the same options and the same simulator already have. */
export function benchMonth(name: MonthName, scale: number, seed: number): BenchMonth {
  const options = { ...PLAIN, ...MONTHS[name], seed, calls: Math.ceil(MONTHS[name].calls * scale) };
  const recipe = createHash('sha256').update(JSON.stringify(options));
  for (const source of filesUnder(SIMULATOR)) recipe.update(readFileSync(source));
  const folder = join(BENCH_FOLDER, name);
  const manifest = join(folder, `${recipe.digest('hex')}.json`);
  if (!existsSync(manifest)) {
    console.error(`Writing ${options.calls} calls to ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    // The name `projects` is where ccusage looks.
    writeFileSync(manifest, JSON.stringify(writeMonth(name, join(folder, 'projects'), options)));
  }
  return JSON.parse(readFileSync(manifest, 'utf8'));
}

function writeMonth(name: MonthName, inbox: string, options: SimulationOptions): BenchMonth {
  mkdirSync(inbox, { recursive: true });
  const truth = writeInbox(inbox, options);
  const logs = join(inbox, 'logs');
  if (name === 'huge-file') joinFiles(logs);
  if (name === 'customers') addDimensions(logs, Math.ceil(truth.calls / 10));
  const sizes = filesUnder(logs).map((file) => statSync(file).size);
  return { inbox, logs, logFiles: sizes.length, logBytes: sizes.reduce((sum, size) => sum + size, 0), truth };
}

/** Every customer is as busy as any other, which leaves the fewest calls to be summed together. */
function addDimensions(folder: string, customers: number): void {
  let calls = 0;
  const labels = (): string => {
    const customer = ++calls % customers;
    const environment = calls % 11 === 0 ? 'staging' : 'production';
    return `{"customer_id":"cus_${customer.toString(36).padStart(14, '0')}","feature":"feature-${calls % 7}","environment":"${environment}",`;
  };
  for (const file of filesUnder(folder))
    writeFileSync(file, readFileSync(file, 'utf8').replace(/^\{/gm, labels));
}

function joinFiles(folder: string): void {
  for (const file of filesUnder(folder)) {
    appendFileSync(join(folder, 'all.jsonl'), readFileSync(file));
    rmSync(file);
  }
}
