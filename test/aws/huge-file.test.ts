import { expect, test } from 'vitest';
import { Cloud } from './fake/cloud.ts';
import { isWrite } from './faults/chaos.ts';
import { folderReports } from './support/folder-run.ts';
import { callLine } from './support/inputs.ts';

const PATH = 'huge.jsonl';
const RANGE_BYTES = 1000;

/** Over two days, with a broken record on lines 7, 17, 27… */
const logOf = (team: string, lines = 30) =>
  Array.from({ length: lines }, (_, line) =>
    line % 10 === 6
      ? '{"usage": {"prompt_tokens": 1\n'
      : callLine(`${team}${line}`, `2026-09-1${line % 2}`, { team }),
  ).join('');

function cloudWith(body: string, rangeBytes = RANGE_BYTES) {
  const cloud = new Cloud();
  Object.assign(cloud.sizes, { fileBytes: RANGE_BYTES, rangeBytes });
  cloud.upload(PATH, body);
  return cloud;
}

const storesRange = ({ command, input }) => command === 'PutObject' && input.Key.startsWith('ledger/ranges/');
const teamsOf = (cloud) => cloud.report('2026-09')?.teams.map(({ team, total }) => `${team} ${total}`);
const receiptOf = async (cloud) => (await cloud.pipeline().receipts.get([PATH])).get(PATH);

/** Does something once, just after the second range has been stored. */
function midway(cloud, act: () => void) {
  let stored = 0;
  cloud.intercept = async (call, answer) => {
    const response = await answer();
    if (storesRange(call) && ++stored === 2) act();
    return response;
  };
}

test('a huge file takes a job for each range, and gives what it gives when read whole', async () => {
  const body = logOf('ads');
  const [cloud, whole] = [cloudWith(body), cloudWith(body, body.length)];
  await Promise.all([cloud.run(), whole.run()]);
  expect([cloud.invocations.solo, whole.invocations.solo]).toEqual([Math.ceil(body.length / RANGE_BYTES), 1]);
  const { parts: _, objects: __, ...expected } = await receiptOf(whole);
  expect(await receiptOf(cloud)).toMatchObject(expected);
  expect(expected.rejects.map(({ line }) => line)).toEqual([7, 17, 27]);
  for (const [key, text] of await folderReports(new Map([[PATH, body]])))
    expect(cloud.s3.bytes(key).toString(), key).toBe(text);
  expect(cloud.s3.keys('ledger/ranges/')).toEqual([]);
});

// 27 calls at $0.15.
test.each([
  ['replaced', (cloud) => cloud.upload(PATH, logOf('web')), ['web 4.05']],
  ['replaced by a small one', (cloud) => cloud.upload(PATH, logOf('web', 1)), ['web 0.15']],
  ['deleted', (cloud) => cloud.remove(PATH), undefined],
  ['announced again', (cloud) => cloud.notify('ObjectCreated:Put', PATH), ['ads 4.05']],
  [
    'given a mapping',
    (cloud) =>
      cloud.upload('tieout.yaml', `mappings: [{ files: ${PATH}, fields: { team: response.model } }]`),
    ['gpt-4o-mini 4.05'],
  ],
])('a file that is %s midway counts as it is now', async (_, act, teams) => {
  const cloud = cloudWith(logOf('ads'));
  midway(cloud, () => act(cloud));
  await cloud.run();
  expect([teamsOf(cloud), cloud.s3.keys('ledger/ranges/')]).toEqual([teams, []]);
});

test('a chunk that is swept away midway has the file read again', async () => {
  const cloud = cloudWith(logOf('ads'), RANGE_BYTES / 2);
  midway(cloud, () => cloud.s3.objects.delete(cloud.s3.keys('ledger/calls/')[0]));
  await cloud.run();
  expect([teamsOf(cloud), cloud.queues.rollup.deadLetters]).toEqual([['ads 4.05'], []]);
});

test('every message coming twice changes nothing, and the chains do not multiply', async () => {
  const body = logOf('ads');
  const cloud = cloudWith(body);
  cloud.deliveries = () => [0, 0];
  await cloud.run();
  expect(teamsOf(cloud)).toEqual(['ads 4.05']);
  expect(cloud.invocations.solo).toBeLessThanOrEqual(5 * Math.ceil(body.length / RANGE_BYTES));
});

test('after a lost message nothing of the file counts, and the next check goes on from there', async () => {
  const body = logOf('ads');
  const cloud = cloudWith(body);
  midway(cloud, () => Object.assign(cloud, { deliveries: () => [] }));
  await cloud.run();
  expect(teamsOf(cloud)).toBeUndefined();
  cloud.deliveries = () => [0];
  await cloud.invoke('catchUp');
  await cloud.run();
  expect(teamsOf(cloud)).toEqual(['ads 4.05']);
  expect(cloud.invocations.solo).toBe(Math.ceil(body.length / RANGE_BYTES));
});

test('a death after any write changes nothing', async () => {
  let nth = 0;
  for (let writes = 0; writes >= nth; ) {
    nth++;
    writes = 0;
    const cloud = cloudWith(logOf('ads', 10));
    cloud.intercept = async (call, answer) => {
      const response = await answer();
      return call.handler === 'solo' && isWrite(call) && ++writes === nth ? call.kill() : response;
    };
    await cloud.run();
    expect([nth, teamsOf(cloud), cloud.report('2026-09').inputs.duplicates]).toEqual([nth, ['ads 1.35'], 0]);
  }
  expect(nth).toBeGreaterThan(10);
});

test('a range that keeps killing the function has the file rejected, and holds up no other', async () => {
  const cloud = cloudWith(logOf('ads'));
  cloud.upload('other.jsonl', logOf('web'));
  cloud.intercept = (call, answer) =>
    call.input.Key === `inbox/${PATH}` && call.input.Range?.startsWith('bytes=1999-')
      ? call.kill()
      : answer();
  await cloud.run(cloud.nowMs + 120_000);
  expect(teamsOf(cloud)).toEqual(['web 4.05']);
  await cloud.run();
  expect([teamsOf(cloud), (await receiptOf(cloud)).status]).toEqual([['web 4.05'], 'rejected']);
  expect([cloud.s3.keys('ledger/ranges/'), cloud.queues.solo.deadLetters]).toEqual([[], []]);
});
