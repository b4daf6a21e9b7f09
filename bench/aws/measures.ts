import { execFileSync } from 'node:child_process';
import { isDeepStrictEqual } from 'node:util';
import { simulateMonth } from '../../examples/simulator/index.ts';
import { daysOf } from '../../lambda/model/calendar.ts';
import { getOrAdd } from '../../lambda/model/collections.ts';
import { Cloud } from '../../test/aws/fake/cloud.ts';
import { playSchedule } from '../../test/aws/faults/schedule.ts';
import { folderReports } from '../../test/aws/support/folder-run.ts';
import { callLine } from '../../test/aws/support/inputs.ts';
import { ingestHugeFile } from './huge-file.ts';
import { largeDay } from './large-days.ts';
import { type Metered, metered } from './meter.ts';
import { smallFileRate } from './rate.ts';
import { playDay } from './traffic.ts';

const DAY = '2026-09-15';

/** One day's files of ten calls each, in a stack that already holds the first half of the month. */
async function files(count: number, spread: boolean): Promise<Metered & { shardJobs: number }> {
  const cloud = new Cloud();
  const days = daysOf('2026-09').filter((day) => day < DAY);
  cloud.upload('earlier.jsonl', days.map((day) => callLine(day, day)).join(''));
  await cloud.run();
  const used = await metered(cloud, () =>
    playDay(cloud, { day: DAY, files: count, callsPerFile: 10, teams: 50, spread }),
  );
  if (cloud.report('2026-09')?.inputs.calls !== days.length + 10 * count)
    throw new Error('Some calls are not in the report');
  return { ...used, shardJobs: cloud.shardJobs };
}

/** How many of 200 files are reported within ten minutes, when one more kills every function that reads it. */
async function besideBadFile(): Promise<number> {
  const cloud = new Cloud();
  cloud.intercept = (call, answer) =>
    call.command === 'GetObject' && JSON.stringify(call.input).includes('inbox/bad') ? call.kill() : answer();
  cloud.upload('bad.jsonl', callLine('bad', DAY));
  for (let file = 0; file < 200; file++) cloud.upload(`${file}.jsonl`, callLine(String(file), DAY));
  await cloud.run(cloud.nowMs + 600_000);
  return cloud.report('2026-09')?.inputs.calls ?? 0;
}

/** An untidy month in tiny shards against a folder run, and some fault schedules in shards, which throw if they differ. */
async function exactness(): Promise<{ isEqual: boolean; shardJobs: number; underFaults: number }> {
  const inbox = simulateMonth({
    calls: 2000,
    dimensions: true,
    conditions: ['logged-twice', 'lost-lines'],
  }).files;
  const cloud = new Cloud();
  Object.assign(cloud.sizes, { shardBytes: 6000 });
  for (const [path, content] of inbox) cloud.upload(path, content);
  await cloud.run();
  const reports = new Map(cloud.s3.keys('reports/').map((key) => [key, cloud.s3.bytes(key)?.toString()]));
  const isEqual = isDeepStrictEqual(reports, await folderReports(inbox));
  let underFaults = 0;
  for (const seed of [2, 4, 6]) underFaults += (await playSchedule(seed)).shardJobs;
  return { isEqual, shardJobs: cloud.shardJobs, underFaults };
}

const MEASURES = { files, besideBadFile, exactness, largeDay, smallFileRate, ingestHugeFile };
type Measures = typeof MEASURES;
const taken = new Map<string, unknown>();

/** Takes each measure once, in a process of its own, so that its peak memory is its own. */
export function measure<Name extends keyof Measures>(name: Name, ...args: Parameters<Measures[Name]>) {
  const request = JSON.stringify([name, ...args]);
  const take = (): unknown =>
    JSON.parse(
      execFileSync(process.execPath, [import.meta.filename, request], {
        stdio: ['ignore', 'pipe', 'inherit'],
      }).toString(),
    );
  return getOrAdd(taken, request, take) as Awaited<ReturnType<Measures[Name]>>;
}

if (process.argv[1] === import.meta.filename) {
  const [name, ...args] = JSON.parse(process.argv[2] ?? '');
  console.log(JSON.stringify(await Reflect.get(MEASURES, name)(...args)));
}
