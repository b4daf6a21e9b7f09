import { describe, expect, test } from 'vitest';
import { metered, summariesIn } from '../../bench/aws/meter.ts';
import { LARGE_FILE_CALLS } from '../../lambda/ledger/manifest.ts';
import { closeMonth } from '../../lambda/stages/close/close.ts';
import { batchesOf } from '../../lambda/stages/rollup/shards/batches.ts';
import { Cloud } from './fake/cloud.ts';
import { callLine } from './support/inputs.ts';

const DAY = '2026-09-15';
const MINUTE_MS = 60_000;
const callsIn = (cloud) => cloud.report('2026-09')?.inputs.calls;

describe('a day in shards', () => {
  /** Six files of $0.15 calls, each of which repeats one call of the file before: 13 calls in all. */
  function shardedCloud() {
    const cloud = new Cloud();
    Object.assign(cloud.sizes, { shardBytes: 1000, sharingBytes: 0 });
    for (let file = 0; file < 6; file++)
      cloud.upload(
        `${file}.jsonl`,
        [0, 1, 2].map((line) => callLine(`call${2 * file + line}`, DAY)).join(''),
      );
    return cloud;
  }

  /** Does something just before the first write of a key like this. */
  function onFirstWrite(cloud, pattern, act) {
    let isDone = false;
    cloud.intercept = (call, answer) => {
      if (!isDone && call.command === 'PutObject' && pattern.test(call.input.Key)) {
        isDone = true;
        act();
      }
      return answer();
    };
    return () => isDone;
  }

  function expectSettled(cloud, logged = '1.95') {
    expect(cloud.report('2026-09').totals.logged).toBe(logged);
    expect([...cloud.s3.keys('ledger/shards/'), ...cloud.s3.keys('ledger/passes/')]).toEqual([]);
    expect(cloud.queues.rollup.deadLetters).toEqual([]);
  }

  const chunkOf = (cloud) => cloud.s3.keys('ledger/calls/')[0];
  const dropAll = (folder, pattern) => (cloud) => {
    for (const key of cloud.s3.keys(folder)) if (pattern.test(key)) cloud.s3.objects.delete(key);
  };
  const FIRST_ROUND = /\/0\/marks\/sent/;
  const SECOND_ROUND = /\/[1-9]\/marks\/sent/;

  test.each([
    ['a chunk is lost', FIRST_ROUND, (cloud) => cloud.s3.objects.delete(chunkOf(cloud))],
    [
      'a chunk is damaged',
      FIRST_ROUND,
      (cloud) => cloud.s3.PutObject({ Key: chunkOf(cloud), Body: 'not Arrow' }),
    ],
    ["the shards' rows are lost", SECOND_ROUND, dropAll('ledger/shards/', /piles/)],
    ['all their work has expired', SECOND_ROUND, dropAll('ledger/shards/', /./)],
    ["one shard's summary is lost", /\/[1-9]\/marks\/2/, dropAll('ledger/shards/', /summaries\/2/)],
    [
      'the record of the pass is damaged',
      SECOND_ROUND,
      (cloud) => cloud.s3.PutObject({ Key: cloud.s3.keys('ledger/passes/')[0], Body: '{' }),
    ],
    [
      'another build is deployed',
      SECOND_ROUND,
      ({ s3 }) => {
        const [Key] = s3.keys('ledger/passes/');
        s3.PutObject({ Key, Body: s3.bytes(Key).toString().replace('"writer":"', '"writer":"old') });
      },
    ],
  ])('comes out right when half-way %s', async (_, moment, harm) => {
    const cloud = shardedCloud();
    const wasHarmed = onFirstWrite(cloud, moment, () => harm(cloud));
    await cloud.run();
    expect(wasHarmed()).toBe(true);
    expectSettled(cloud);
    expect(cloud.report('2026-09').inputs).toMatchObject({ calls: 13, duplicates: 5, rejected: 0 });
  });

  test('takes in a deletion and a rate that come half-way', async () => {
    const cloud = shardedCloud();
    onFirstWrite(cloud, FIRST_ROUND, () => {
      cloud.remove('5.jsonl');
      cloud.upload('tieout.yaml', 'discounts: [{ provider: openai, percent: 20 }]');
    });
    await cloud.run();
    // Eleven calls at $0.12.
    expectSettled(cloud, '1.32');
  });

  test("spreads a large file over the first step's jobs, and keeps another's rows together", () => {
    const file = (source, calls) => ({ parts: [{ source, lineOffset: 0 }], calls });
    const objects = [['small', 'large'], ['large'], ['large', 'small', 'deleted']].map((sources, key) => ({
      key,
      sources,
    }));
    const batches = batchesOf(0, [file('small'), file('large', LARGE_FILE_CALLS + 1)], objects, () => 1);
    expect(batches.map(({ chunks }) => chunks.map(({ key, sources }) => `${key} ${sources}`))).toEqual([
      ['0 small,large', '2 small'],
      ['1 large'],
      ['2 large'],
    ]);
  });
});

describe('a day of many files', () => {
  /** Its 1,000 files earn it a pause of five minutes. */
  async function busyCloud() {
    const cloud = new Cloud();
    for (let file = 0; file < 1000; file++) cloud.upload(`${file}.jsonl`, callLine(`call${file}`, DAY));
    await cloud.run();
    return cloud;
  }

  /** A file every ten seconds. */
  async function trickle(cloud, minutes) {
    for (let file = 0; file < 6 * minutes; file++) {
      cloud.upload(`late/${file}.jsonl`, callLine(`late${file}`, DAY));
      await cloud.run(cloud.nowMs + 10_000);
    }
  }

  test('is worked out once a pause while files keep coming, and soon after the last', async () => {
    const cloud = await busyCloud();
    const used = await metered(cloud, () => trickle(cloud, 18));
    expect(summariesIn(used)).toBe(3);
    expect(callsIn(cloud)).toBeGreaterThan(1000 + 6 * 12);
    await cloud.run(cloud.nowMs + 6 * MINUTE_MS);
    expect(callsIn(cloud)).toBe(1000 + 6 * 18);
  });

  test('is worked out though the job that ends its pause dies after taking the files in', async () => {
    const cloud = await busyCloud();
    cloud.upload('late.jsonl', callLine('late', DAY));
    let deaths = 0;
    cloud.intercept = (call, answer) =>
      call.command === 'PutObject' && call.input.Key.includes('summaries') && deaths++ === 0
        ? call.kill()
        : answer();
    await cloud.run();
    expect([deaths, callsIn(cloud)]).toEqual([2, 1001]);
  });

  test('does not keep a close waiting', async () => {
    const cloud = await busyCloud();
    await trickle(cloud, 1);
    const startMs = cloud.nowMs;
    const options = {
      force: true,
      dryRun: true,
      by: 'finance',
      at: '',
      wait: () => cloud.run(cloud.nowMs + 10_000),
    };
    expect((await closeMonth(cloud.pipeline(), '2026-09', options)).report.inputs.calls).toBe(1006);
    expect(cloud.nowMs - startMs).toBeLessThan(3 * MINUTE_MS);
  });
});
