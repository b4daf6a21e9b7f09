import { execFileSync } from 'node:child_process';
import { daysOf } from '../lambda/model/calendar.ts';
import { Cloud } from '../test/aws/fake/cloud.ts';
import { callLine } from '../test/aws/support/inputs.ts';
import { monthlyDollars } from './aws/cost.ts';
import { ingestHugeFile } from './aws/huge-file.ts';
import { callRates } from './aws/large-days.ts';
import { type Metered, metered, summariesIn, totalCpuSeconds } from './aws/meter.ts';
import { smallFileRate } from './aws/rate.ts';
import { playDay, type Traffic } from './aws/traffic.ts';
import { markdownTable } from './markdown.ts';

type Row = Record<string, string | number>;

const DAY = '2026-09-15';
const SMALL_FILES = { day: DAY, callsPerFile: 10, teams: 10 };

/** A stack that already holds the first half of the month. */
async function midMonth(): Promise<Cloud> {
  const cloud = new Cloud();
  const days = daysOf('2026-09').filter((day) => day < DAY);
  cloud.upload('earlier.jsonl', days.map((day) => callLine(day, day)).join(''));
  await cloud.run();
  return cloud;
}

async function play(traffic: Traffic): Promise<Metered> {
  const cloud = await midMonth();
  return metered(cloud, () => playDay(cloud, traffic));
}

function requestRow(scenario: string, used: Metered): Row {
  return {
    Scenario: scenario,
    'S3 PUT and LIST': used.s3PutsAndLists,
    'S3 GET and HEAD': used.s3Gets,
    'S3 MB written': Math.round(used.megabytesWritten),
    'DynamoDB write units': used.writeUnits,
    Invocations: used.invocations,
    'Days summarized': summariesIn(used),
    'CPU s': Number(totalCpuSeconds(used).toFixed(1)),
  };
}

async function smallFiles(spread: boolean): Promise<Row[]> {
  const rows = [];
  for (const files of [1000, 10_000]) {
    const used = await play({ ...SMALL_FILES, files, spread });
    rows.push(requestRow(`${files} files ${spread ? 'over 24 hours' : 'in a burst'}`, used));
  }
  return rows;
}

async function afterUpload(scenario: string, cloud: Cloud, line: string): Promise<Row> {
  cloud.upload('late.jsonl', line);
  return requestRow(scenario, await metered(cloud, () => cloud.run()));
}

async function manyTeams(): Promise<Row[]> {
  const cloud = await midMonth();
  const traffic = { day: DAY, files: 1, callsPerFile: 5000, teams: 5000, spread: false };
  const first = requestRow('5,000 teams', await metered(cloud, () => playDay(cloud, traffic)));
  return [
    first,
    await afterUpload('One more call for one of them', cloud, callLine('x', DAY, { team: 'team-7' })),
  ];
}

async function cost(): Promise<Row[]> {
  const rates = await callRates();
  console.log(`Measured for one call: ${JSON.stringify(rates)}\n`);
  const loads = [
    { name: '1 million, a file an hour', callsPerMonth: 1e6, files: 24, stacks: 1, memoryGigabytes: 2 },
    {
      name: '1 million, a file every 5 minutes',
      callsPerMonth: 1e6,
      files: 288,
      stacks: 1,
      memoryGigabytes: 2,
    },
    {
      name: '100 million, a file every 5 minutes',
      callsPerMonth: 1e8,
      files: 288,
      stacks: 1,
      memoryGigabytes: 2,
    },
    {
      name: '10 billion, 20 stacks, a file every 15 minutes',
      callsPerMonth: 5e8,
      files: 96,
      stacks: 20,
      memoryGigabytes: 10,
    },
  ];
  const rows = [];
  for (const { name, files, stacks, ...load } of loads) {
    const day = await play({ day: DAY, files, callsPerFile: 50, teams: 50, spread: true });
    const parts = Object.entries(monthlyDollars({ ...load, day }, rates));
    parts.push(['Total', parts.reduce((sum, [, dollars]) => sum + dollars, 0)]);
    const cells = parts.map(([service, dollars]) => [service, `$${(stacks * dollars).toFixed(2)}`]);
    rows.push({ 'Calls a month': name, ...Object.fromEntries(cells) });
  }
  return rows;
}

const SCENARIOS: Record<string, () => Promise<Row[]>> = {
  burst: () => smallFiles(false),
  spread: () => smallFiles(true),
  late: async () => [await afterUpload('A late file', await midMonth(), callLine('x', '2026-09-07'))],
  teams: manyTeams,
  rate: async () => [await smallFileRate(1000), await smallFileRate(10_000)],
  huge: async () => [await ingestHugeFile(0.5), await ingestHugeFile(5)],
  cost,
};

const [name] = process.argv.slice(2);
if (name) {
  const scenario = SCENARIOS[name];
  if (!scenario) throw new Error(`Choose one of ${Object.keys(SCENARIOS).join(', ')}`);
  const rows = await scenario();
  const cells = rows.map((row) => Object.values(row).map((cell) => cell.toLocaleString('en-US')));
  console.log(`${markdownTable(Object.keys(rows[0] ?? {}), cells)}\n`);
} else {
  // Each in a process of its own, so that its peak memory is its own.
  for (const each of Object.keys(SCENARIOS)) {
    execFileSync(process.execPath, [import.meta.filename, each], { stdio: 'inherit' });
  }
}
