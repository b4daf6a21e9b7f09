import { appendFileSync, copyFileSync, linkSync, mkdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { daysOf } from '../lambda/model/calendar.ts';
import { formatUsd, usd } from '../pricing/money.ts';
import { small, teams } from './run-baseline.ts';
import { type Bench, COLD, cold, faster, OUT, type Target, under, within } from './run-bench.ts';
import { commands } from './run-commands.ts';
import { BENCH_FOLDER, filesUnder, type MonthName } from './run-months.ts';
import {
  ccusage,
  checkCustomers,
  checkReport,
  duckDb,
  expectEqual,
  genaiPrices,
  parseOnly,
  reportIn,
  type Timing,
  tieout,
} from './run-programs.ts';

const GROWING_INBOX = join(BENCH_FOLDER, 'growing-inbox');
const PARSE = 'Read and JSON.parse, one thread';
const DUCKDB = 'DuckDB, deduplicating and summing tokens';

function million(bench: Bench): Target[] {
  bench.measure('million', PARSE, parseOnly);
  const duck = bench.measure('million', DUCKDB, duckDb);
  const genai = bench.measure('million', '@pydantic/genai-prices', genaiPrices);
  const ours = bench.measure('million', COLD, cold);
  return [
    faster('A million calls', ours, 'genai-prices', genai, 10),
    faster('A million calls (stretch)', ours, 'DuckDB', duck, 1),
    under('A million calls', ours.peakMb, 512, 'MB'),
  ];
}

function customers(bench: Bench): Target[] {
  const plain = bench.measure('million', COLD, cold);
  const ours = bench.measure('customers', COLD, cold);
  checkCustomers(OUT, bench.month('customers').truth);
  const inCpu = (timing: Timing): Timing => ({ ...timing, seconds: timing.cpuSeconds });
  return [
    within('100,000 customers', ours, 'none', plain, 1.5),
    within('100,000 customers, in CPU time', inCpu(ours), 'none', inCpu(plain), 1.5),
  ];
}

function claudeCode(bench: Bench): Target[] {
  const theirs = bench.measure('claude-code', 'ccusage, native and offline', ccusage);
  const ours = bench.measure('claude-code', COLD, cold);
  return [
    faster('Claude Code', ours, 'ccusage', theirs, 1.5),
    faster('Claude Code (stretch)', ours, 'ccusage', theirs, 2),
  ];
}

function tenMillion(bench: Bench): Target[] {
  const one = bench.measure('million', COLD, cold);
  const ten = bench.measure('ten-million', COLD, cold);
  return [
    within('Ten million calls', ten, 'one million', one, 11),
    under('Ten million calls', ten.peakMb, 1024, 'MB'),
  ];
}

/** Its calls name their tasks, whose figures need the calls read again. */
const TASK_MODEL = { provider: 'anthropic', model: 'claude-opus-4-6' };

/** Each run gets one more of the month's last days, then nothing new, then another discount, then another price. */
function updates(bench: Bench): Target[] {
  const rescan = bench.measure('ten-million', DUCKDB, duckDb);
  const { inbox, logs, truth } = bench.month('ten-million');
  const lateDays = daysOf(truth.month).slice(-bench.settings.runs);
  const lateDayOf = (file: string): number =>
    file.startsWith(logs) ? lateDays.indexOf(basename(file).slice(0, 10)) : -1;
  const deliver = (lateDay: number): Timing => {
    linkInto(GROWING_INBOX, inbox, (file) => lateDayOf(file) === lateDay && basename(file) !== 'tieout.yaml');
    return tieout(GROWING_INBOX, OUT);
  };
  for (const folder of [OUT, GROWING_INBOX]) rmSync(folder, { recursive: true, force: true });
  mkdirSync(GROWING_INBOX);
  writeDiscounts(inbox, 0);
  deliver(-1);
  const newDay = bench.measure('ten-million', 'tieout run, one new day', (_, run) => deliver(run));
  const unchanged = bench.measure('ten-million', 'tieout run, unchanged', () => tieout(GROWING_INBOX, OUT));
  checkReport(OUT, truth);
  const repriced = bench.measure('ten-million', 'tieout run, every rate changed', (_, run) => {
    writeDiscounts(inbox, run + 1);
    const timing = tieout(GROWING_INBOX, OUT);
    checkReport(OUT, { ...truth, logged: formatUsd((usd(truth.logged) * BigInt(99 - run)) / 100n) });
    return timing;
  });
  bench.measure('ten-million', "tieout run, one model's price changed", (_, run) => {
    const before = reportIn(OUT, truth);
    writeDiscounts(inbox, bench.settings.runs);
    appendFileSync(
      join(GROWING_INBOX, 'tieout.yaml'),
      `prices: ${JSON.stringify([{ ...TASK_MODEL, input: 7 + run }])}\n`,
    );
    const timing = tieout(GROWING_INBOX, OUT);
    const { totals } = reportIn(OUT, truth);
    expectEqual("tieout's billed total", totals.billed, before.totals.billed);
    expectEqual('Whether the logged total moved', totals.logged !== before.totals.logged, true);
    return timing;
  });
  rmSync(GROWING_INBOX, { recursive: true });
  return [
    faster('One new day', newDay, 'DuckDB on the month', rescan, 2),
    faster('A changed rate', repriced, 'DuckDB on the month', rescan, 2),
    under('An unchanged inbox', unchanged.seconds, 0.5, 's'),
  ];
}

function linkInto(folder: string, inbox: string, isWanted: (file: string) => boolean): void {
  for (const file of filesUnder(inbox).filter(isWanted)) {
    const link = join(folder, relative(inbox, file));
    mkdirSync(dirname(link), { recursive: true });
    linkSync(file, link);
  }
}

function writeDiscounts(inbox: string, percent: number): void {
  const config = join(GROWING_INBOX, 'tieout.yaml');
  const discounts = ['openai', 'anthropic', 'google'].map((provider) => ({ provider, percent }));
  copyFileSync(join(inbox, 'tieout.yaml'), config);
  appendFileSync(config, `discounts: ${JSON.stringify(discounts)}\n`);
}

function againstParsing(name: MonthName, what: string): (bench: Bench) => Target[] {
  return (bench) => {
    const parsing = bench.measure(name, PARSE, parseOnly);
    return [within(what, bench.measure(name, COLD, cold), 'reading and parsing', parsing, 2)];
  };
}

export const SCENARIOS: Record<string, (bench: Bench) => Target[]> = {
  million,
  customers,
  'claude-code': claudeCode,
  'ten-million': tenMillion,
  updates,
  prompts: againstParsing('prompts', 'Whole prompts'),
  gzip: againstParsing('gzip', 'Gzipped logs'),
  'huge-file': againstParsing('huge-file', 'One huge file'),
  'tiny-files': againstParsing('tiny-files', 'Tiny files'),
  small,
  teams,
  commands,
};
