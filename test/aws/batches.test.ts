import { describe, expect, test } from 'vitest';
import { parseResources } from '../../lambda/aws/resources.ts';
import { rollUp } from '../../lambda/stages/rollup/stage.ts';
import { announce } from '../../lambda/stages/store/notes.ts';
import { Cloud } from './fake/cloud.ts';
import { awsError } from './fake/errors.ts';
import { callLine } from './support/inputs.ts';

const DAY = '2026-09-10';
const MINUTE_MS = 60_000;

const callsIn = (cloud) => cloud.report('2026-09')?.inputs.calls;
const isOf = (call, path) => call.input.Key === `inbox/${path}`;

/** Files of one call each. Those without an id would show if they counted twice. */
function cloudWith(files: number) {
  const cloud = new Cloud();
  for (let file = 0; file < files; file++) {
    const line = callLine('x', DAY, { team: `team-${file}` });
    cloud.upload(`${file}.jsonl`, line.replace('"id":"chatcmpl-x",', ''));
  }
  return cloud;
}

test('a hundred small files take one invocation, one chunk and one note', async () => {
  const cloud = cloudWith(100);
  const written = [];
  cloud.intercept = (call, answer) => {
    if (call.handler === 'ingest' && call.command === 'PutObject') written.push(call.input.Key.split('/')[1]);
    return answer();
  };
  await cloud.run();
  expect([callsIn(cloud), written]).toEqual([100, ['calls', 'notes']]);
  expect(cloud.invocations).toMatchObject({ ingest: 1, solo: 0 });
  expect(cloud.s3.keys('ledger/calls/')).toHaveLength(1);
  expect(cloud.dynamodb.items('batches')).toEqual([]);
});

test('a large file, and what a batch has no room for, go alone', async () => {
  const cloud = cloudWith(3);
  const line = callLine('a', DAY, { team: 'other' });
  Object.assign(cloud.sizes, { fileBytes: 5 * line.length, batchBytes: 7 * line.length });
  for (const [path, lines] of Object.entries({ large: 6, fits: 3, over: 4 }))
    cloud.upload(path, callLine(path.at(0), DAY, { team: 'other' }).repeat(lines));
  const alone = new Set();
  cloud.intercept = (call, answer) => {
    if (call.handler === 'solo' && call.command === 'HeadObject') alone.add(call.input.Key);
    return answer();
  };
  await cloud.run();
  expect([callsIn(cloud), [...alone].sort()]).toEqual([6, ['inbox/large', 'inbox/over']]);
});

describe('the other files of a batch', () => {
  const fates = {
    'kills or stalls the function': ['GetObject', (call) => call.kill()],
    'makes it throw': ['GetObject', () => Promise.reject(new RangeError('Too long'))],
    'may not be read': ['GetObject', () => Promise.reject(awsError('AccessDenied', 403))],
    'may not be looked at': ['HeadObject', () => Promise.reject(awsError('Forbidden', 403))],
  };

  test.each(Object.entries(fates))(
    'are reported within three minutes when one %s',
    async (_, [command, fate]) => {
      const cloud = cloudWith(100);
      cloud.intercept = (call, answer) =>
        call.command === command && isOf(call, '0.jsonl') ? fate(call) : answer();
      await cloud.run(cloud.nowMs + 3 * MINUTE_MS);
      expect(callsIn(cloud)).toBe(99);
    },
  );

  test('count once each when their day merges its chunks between one commit and the next', async () => {
    const cloud = cloudWith(12);
    const pipeline = { ...cloud.pipeline(), maxSmallChunks: 0, schedule: async () => {} };
    async function commitAndRollUp(call, answer) {
      await answer();
      // As a close's audit would, which sees each receipt as soon as it is there.
      const receipts = await pipeline.receipts.get([call.input.Item.sk.S]);
      await announce(pipeline, [...receipts.values()]);
      await rollUp(pipeline, { stage: 'rollup', partition: DAY });
      return {};
    }
    let turns = Promise.resolve({});
    cloud.intercept = (call, answer) => {
      if (call.handler !== 'ingest' || call.command !== 'PutItem') return answer();
      turns = turns.then(() => commitAndRollUp(call, answer));
      return turns;
    };
    await cloud.run();
    expect(cloud.report('2026-09').inputs).toMatchObject({ calls: 12, duplicates: 0, rejects: [] });
    expect([cloud.log, cloud.invocations.ingest]).toEqual([[], 1]);
  });
});

test("an outage's backlog is still read in batches", async () => {
  const cloud = cloudWith(100);
  const endMs = cloud.nowMs + 10 * MINUTE_MS;
  cloud.intercept = (call, answer) =>
    call.input.Bucket && cloud.nowMs < endMs ? Promise.reject(awsError('InternalError', 500)) : answer();
  await cloud.run();
  expect([callsIn(cloud), cloud.invocations.solo]).toEqual([100, 0]);
});

test('a shared chunk that is lost before its day sees it is rebuilt from the inbox', async () => {
  const cloud = cloudWith(3);
  await cloud.run(cloud.nowMs + 10_000);
  cloud.s3.objects.delete(cloud.s3.keys('ledger/calls/')[0]);
  await cloud.run();
  expect(cloud.report('2026-09').inputs).toMatchObject({ calls: 3, rejects: [] });
});

test('a file that is ignored by its name is not downloaded', async () => {
  const cloud = new Cloud();
  cloud.upload('.DS_Store', 'bytes');
  cloud.intercept = (call, answer) =>
    call.command === 'GetObject' && isOf(call, '.DS_Store')
      ? Promise.reject(awsError('AccessDenied', 403))
      : answer();
  await cloud.run();
  expect(cloud.dynamodb.items('files')).toMatchObject([{ status: 'ignored' }]);
});

test('a message that holds no job fails alone', async () => {
  const cloud = cloudWith(2);
  cloud.queues.ingest.send({ body: 'not a job', group: undefined, depth: 0 }, cloud.nowMs);
  await cloud.run();
  expect([callsIn(cloud), cloud.queues.ingest.deadLetters.map(({ body }) => body)]).toEqual([
    2,
    ['not a job'],
  ]);
});

test('the commands still reach a stack that has no solo queue', () => {
  const queues = { ingest: 'a', rollup: 'b', reconcile: 'c' };
  const names = { version: 1, region: 'r', bucket: 'b', table: 't', topic: 't' };
  const { deadLetters } = parseResources(JSON.stringify({ ...names, queues, deadLetters: queues }));
  expect(deadLetters).toEqual({ ...queues, solo: 'a' });
});
