import assert from 'node:assert/strict';
import { Random } from '../../../examples/simulator/random.ts';
import { STAGES } from '../../../lambda/aws/resources.ts';
import { closeMonth } from '../../../lambda/stages/close/close.ts';
import { reopenMonth } from '../../../lambda/stages/close/reopen.ts';
import { configInForce } from '../../../lambda/stages/config-in-force.ts';
import { MemoryPipeline } from '../../support/memory.ts';
import { Cloud } from '../fake/cloud.ts';
import { assertItemsMatch, isWhole } from '../support/expected.ts';
import { folderReports } from '../support/folder-run.ts';
import { isWrite, unleash } from './chaos.ts';
import { finalInbox, historyOf, lateSteps, type Step } from './scenario.ts';

/** Schedules share their final inboxes, so that the clean run of each is made once. */
const INBOXES = 25;
const SEPTEMBER = '2026-09';
const SIGNED = { force: true, by: 'finance', at: '2026-10-05T09:00:00Z', reason: 'a late credit' };
/** A line has some 200 bytes, so under the lower sizes files go alone, and in ranges. */
const SIZES = [{}, { sharingBytes: 300, batchBytes: 2000 }, { fileBytes: 300, rangeBytes: 150 }];
/** A chunk has some 1,500 bytes, so a day with a few files is worked out in shards. */
const SHARDS = { shardBytes: 1200 };
/** A day with a file or two then waits for more. */
const PAUSES = { pauseMsPerFile: 40_000 };
const closings = new Map();
const cleanRuns = new Map<number, Map<string, string>>();

/**
 * Plays one seeded history of uploads under faults, then closes September, changes more files and reopens it.
 * Throws unless each step ends as it does without faults.
 */
export async function playSchedule(seed: number): Promise<Cloud> {
  const random = new Random(seed, 'faults');
  const cloud = new Cloud();
  // Empties the stages' cache of the last schedule's configuration, so that a seed replays alone.
  await configInForce(cloud.pipeline());
  unleash(cloud, random);
  Object.assign(cloud.sizes, random.pick(SIZES), seed % 2 === 0 && SHARDS, seed % 3 === 0 && PAUSES);
  const waiting = historyOf(inboxFor(seed), random);
  const { intercept } = cloud;
  const pace = random.pick([0.01, 0.05, 0.3]);
  cloud.intercept = (call, answer) => {
    if (random.chance(pace)) take(cloud, waiting.shift());
    return intercept(call, answer);
  };
  const torn = watchForTornMonths(cloud);
  const playOut = async (): Promise<void> => {
    do {
      take(cloud, waiting.shift());
      await cloud.run();
    } while (waiting.length > 0);
  };
  await playOut();
  await assertClean(cloud, seed);

  const { closed, adjusted, reopened } = await faultlessClose(seed);
  const options = { ...SIGNED, wait: () => cloud.run() };
  await cloud.command((pipeline) => closeMonth(pipeline, SEPTEMBER, options), /already closed/);
  await playOut();
  assertReports(cloud, closed);
  waiting.push(...random.shuffled(lateStepsFor(seed)));
  await playOut();
  assertReports(cloud, adjusted);
  await cloud.command((pipeline) => reopenMonth(pipeline, SEPTEMBER, options), /not closed/);
  await playOut();
  assertReports(cloud, reopened);
  assert.deepEqual(torn, [], 'a half-written month was marked complete');
  return cloud;
}

/** Kills a handler just after the nth write of a fixed history. False when there is no such write. */
export async function killAtWrite(nth: number, { inShards = false } = {}): Promise<boolean> {
  const seed = 1;
  const cloud = new Cloud();
  Object.assign(cloud.sizes, inShards ? { ...SHARDS, ...PAUSES } : SIZES.at(-1));
  let writes = 0;
  cloud.intercept = async (call, answer) => {
    const response = await answer();
    return isWrite(call) && ++writes === nth ? call.kill() : response;
  };
  const steps = historyOf(inboxFor(seed), new Random(seed, 'kills'));
  for (const half of [steps.splice(0, steps.length / 2), steps]) {
    for (const step of half) take(cloud, step);
    await cloud.run();
  }
  await assertClean(cloud, seed);
  return writes >= nth;
}

function inboxFor(seed: number): Map<string, string> {
  return finalInbox(new Random(seed % INBOXES, 'inbox'));
}

function lateStepsFor(seed: number): Step[] {
  return lateSteps(inboxFor(seed), new Random(seed % INBOXES, 'late'));
}

/** The report files after the close, after the late files, and after the reopening. */
async function faultlessClose(seed: number) {
  const known = closings.get(seed % INBOXES);
  if (known) return known;
  const pipeline = await new MemoryPipeline().drop(inboxFor(seed));
  const options = { ...SIGNED, wait: pipeline.settle };
  const reports = async () => {
    await pipeline.settle();
    return new Map((await pipeline.store.list('reports/')).map(({ key }) => [key, pipeline.store.text(key)]));
  };
  await closeMonth(pipeline, SEPTEMBER, options);
  const closed = await reports();
  for (const [path, body] of lateStepsFor(seed))
    await (body === undefined ? pipeline.remove([path]) : pipeline.drop({ [path]: body }));
  const adjusted = await reports();
  for (const [key, text] of closed)
    if (key.startsWith(`reports/${SEPTEMBER}/`)) assert.equal(adjusted.get(key), text);
  await reopenMonth(pipeline, SEPTEMBER, options);
  const states = { closed, adjusted, reopened: await reports() };
  closings.set(seed % INBOXES, states);
  return states;
}

function take(cloud: Cloud, step: Step | undefined): void {
  if (!step) return;
  const [path, body] = step;
  if (body === undefined) cloud.remove(path);
  else cloud.upload(path, body);
}

function watchForTornMonths({ dynamodb }: Cloud): string[] {
  const torn: string[] = [];
  dynamodb.afterWrite = (pk) => {
    const items = pk.startsWith('month#') ? dynamodb.items(pk) : [];
    const isMarked = items.some(({ sk, complete }) => sk === 'summary' && !complete);
    if (items.length > 0 && !isMarked && !isWhole(items)) torn.push(pk);
  };
  return torn;
}

async function assertClean(cloud: Cloud, seed: number): Promise<void> {
  const expected = cleanRuns.get(seed % INBOXES) ?? (await folderReports(inboxFor(seed)));
  cleanRuns.set(seed % INBOXES, expected);
  assertReports(cloud, expected);
  const files = cloud.dynamodb.items('files').filter(({ status }) => status !== 'deleted');
  assert.deepEqual(
    files.map(({ sk }) => sk),
    [...inboxFor(seed).keys()].sort(),
  );
}

function assertReports({ s3, dynamodb, queues, alerts }: Cloud, expected: Map<string, string>): void {
  assert.deepEqual(
    STAGES.flatMap((stage) => queues[stage].deadLetters),
    [],
  );
  assert.deepEqual(s3.keys('reports/'), [...expected.keys()].sort());
  const jsonFirst = [...expected].sort(
    ([a], [b]) => Number(b.endsWith('.json')) - Number(a.endsWith('.json')),
  );
  for (const [key, text] of jsonFirst)
    assert.equal(
      firstDifference(key, withoutKeys(s3.bytes(key)?.toString() ?? ''), withoutKeys(text)),
      undefined,
    );

  const reports = [...expected]
    .filter(([key]) => key.endsWith('/report.json'))
    .map(([, text]) => JSON.parse(text));
  const months = dynamodb.partitionKeys().filter((pk) => pk.startsWith('month#'));
  assert.deepEqual(months, reports.map(({ month }) => `month#${month}`).sort());
  for (const report of reports) assertItemsMatch(dynamodb.items(`month#${report.month}`), report);

  const sent = new Set(alerts.map(({ Subject }) => Subject));
  assert.deepEqual(
    dynamodb
      .items('alerts')
      .filter(({ subject, claimedUntilMs }) => !claimedUntilMs && !sent.has(`tieout: ${subject}`)),
    [],
    'an alert was lost',
  );
}

function firstDifference(key: string, actual: string, expected: string): string | undefined {
  if (actual === expected) return undefined;
  const index = actual.split('').findIndex((character, at) => character !== expected[at]);
  const around = (text: string): string => text.slice(Math.max(0, index - 100), index + 100);
  return `${key} has …${around(actual)}… in place of …${around(expected)}…`;
}

/** Frozen files are stored under random keys. */
function withoutKeys(text: string): string {
  return text.replace(/ledger\/frozen\/[^"]+/g, '');
}
