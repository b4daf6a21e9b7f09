import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { jobsIn } from '../../lambda/aws/queues.ts';
import { Cloud } from './fake/cloud.ts';
import { awsError } from './fake/errors.ts';
import { killAtWrite, playSchedule } from './faults/schedule.ts';
import { callLine } from './support/inputs.ts';

const MINUTE_MS = 60_000;

const teamsOf = (cloud) => cloud.report('2026-09').teams.map(({ team, total }) => `${team} ${total}`);
const reads = (call, path) => call.command === 'GetObject' && call.input.Key === `inbox/${path}`;

function cloudWith(...teams) {
  const cloud = new Cloud();
  for (const team of teams) cloud.upload(`${team}.jsonl`, callLine(team, '2026-09-10', { team }));
  return cloud;
}

/** `npm run test:faults` plays a thousand schedules, and kills at every write. */
describe('ends as a clean folder run does', () => {
  const seeds = [0, 1, 2].flatMap((inbox) => Array.from({ length: 8 }, (_, round) => 1 + inbox + 25 * round));
  test.each(seeds)('under the faults of seed %i', async (seed) => {
    // Even seeds have tiny shards.
    expect((await playSchedule(seed)).shardJobs > 0).toBe(seed % 2 === 0);
  });

  test.each([2, 30, 90])('when a handler is killed at write %i', async (nth) => {
    expect(await killAtWrite(nth)).toBe(true);
    expect(await killAtWrite(2 * nth, { inShards: true })).toBe(true);
  });
});

describe('a poison file', () => {
  const fates = {
    'kills the function': (call) => call.kill(),
    'makes it throw': () => Promise.reject(new RangeError('Too long: "the secret prompt"')),
  };

  test.each(Object.entries(fates))('that %s is rejected, and blocks nothing', async (_, fate) => {
    const cloud = cloudWith('poison', 'search');
    cloud.intercept = (call, answer) => (reads(call, 'poison.jsonl') ? fate(call) : answer());
    await cloud.run(cloud.nowMs + 55 * MINUTE_MS);
    expect(teamsOf(cloud)).toEqual(['search 0.15']);
    expect(cloud.report('2026-09').inputs.rejects).toMatchObject([{ path: 'poison.jsonl' }]);
    expect(cloud.alerts.map(({ Subject }) => Subject)).toEqual(['tieout: a file was rejected']);
    expect([cloud.queues.ingest.deadLetters, cloud.dynamodb.items('attempts')]).toEqual([[], []]);
    expect(cloud.log.join()).not.toContain('secret');
  });

  test('does not condemn the file that replaces it', async () => {
    const cloud = cloudWith('poison');
    let deaths = 0;
    cloud.intercept = (call, answer) => {
      if (deaths === 3 || !reads(call, 'poison.jsonl')) return answer();
      const Body = callLine('a', '2026-09-10', { team: 'mended' });
      if (++deaths === 3) cloud.s3.PutObject({ Key: 'inbox/poison.jsonl', Body });
      return call.kill();
    };
    await cloud.run();
    expect(teamsOf(cloud)).toEqual(['mended 0.15']);
  });

  test('is not mistaken for a file that S3 will not serve', async () => {
    const cloud = cloudWith('search');
    cloud.intercept = (call, answer) =>
      reads(call, 'search.jsonl') ? Promise.reject(awsError('AccessDenied', 403)) : answer();
    await cloud.run();
    expect(cloud.dynamodb.items('files')).toEqual([]);
    expect(cloud.queues.ingest.deadLetters).toHaveLength(1);
  });
});

describe('an archived file', () => {
  const archive = (cloud, path) => {
    cloud.intercept = (call, answer) =>
      reads(call, path) ? Promise.reject(awsError('InvalidObjectState', 403)) : answer();
  };

  test('that was never read is rejected, and leaves no dead letter to stop a close', async () => {
    const cloud = cloudWith('ads', 'search');
    archive(cloud, 'ads.jsonl');
    await cloud.run();
    expect(teamsOf(cloud)).toEqual(['search 0.15']);
    expect(cloud.alerts).toMatchObject([{ Message: expect.stringContaining('the file is archived') }]);
    expect(cloud.queues.ingest.deadLetters).toEqual([]);
  });

  test('keeps its counts when a new mapping would have it read again', async () => {
    const cloud = cloudWith('ads');
    await cloud.run();
    archive(cloud, 'ads.jsonl');
    cloud.upload('tieout.yaml', 'mappings: [{ files: ads.jsonl, defaults: { team: other } }]');
    await cloud.run();
    expect(teamsOf(cloud)).toEqual(['ads 0.15']);
    expect([cloud.alerts, cloud.queues.ingest.deadLetters]).toEqual([[], []]);
  });
});

describe('history', () => {
  test('that a lifecycle rule is set to expire fails the daily check, which names the rule', async () => {
    const cloud = cloudWith('ads');
    await cloud.run();
    await cloud.invoke('watch', '2026-10-02T12:00:00Z');
    const Expiration = 'expiry-date="Thu, 31 Dec 2026 00:00:00 GMT", rule-id="Everything"';
    cloud.intercept = async (_, answer) => ({ ...(await answer()), Expiration });
    await expect(cloud.invoke('watch', '2026-10-03T12:00:00Z')).rejects.toThrow('rule-id="Everything"');
  });

  test('survives the expiry of raw logs, a purge of their versions, and a catch-up', async () => {
    const cloud = cloudWith('ads', 'search');
    await cloud.run();
    cloud.remove('ads.jsonl', 'LifecycleExpiration:DeleteMarkerCreated');
    cloud.notify('ObjectRemoved:Delete', 'ads.jsonl');
    cloud.upload('tieout.yaml', 'discounts: [{ provider: openai, percent: 20 }]');
    await cloud.invoke('catchUp');
    await cloud.run();
    expect(teamsOf(cloud)).toEqual(['ads 0.12', 'search 0.12']);
  });

  test.each([
    ['ObjectRemoved:DeleteMarkerCreated', 'v2', true],
    ['ObjectRemoved:Delete', undefined, true],
    ['ObjectRemoved:Delete', 'v1', false],
    ['LifecycleExpiration:Delete', undefined, false],
    ['ObjectCreated:CompleteMultipartUpload', 'v1', false],
  ])('%s of version %s takes a file back: %s', (eventName, versionId, deleted) => {
    const body = JSON.stringify({
      Records: [{ eventName, s3: { object: { key: 'inbox/a+b%2B.json', versionId } } }],
    });
    expect(jobsIn(body)).toEqual([{ stage: 'ingest', path: 'a b+.json', deleted }]);
  });
});

test("S3's test event is no job", () => {
  expect(jobsIn('{"Service":"Amazon S3","Event":"s3:TestEvent"}')).toEqual([]);
});

test('a day that keeps failing holds up no other month', async () => {
  const cloud = cloudWith('search');
  cloud.upload('may.jsonl', callLine('may', '2026-05-10'));
  const isMay = ({ handler, input }) => handler === 'rollup' && input.Prefix?.includes('2026-05-10');
  cloud.intercept = (call, answer) =>
    isMay(call) ? Promise.reject(awsError('InternalError', 500)) : answer();
  await cloud.run();
  expect(teamsOf(cloud)).toEqual(['search 0.15']);
  expect(cloud.queues.rollup.deadLetters.map(({ group }) => group)).toEqual(['2026-05-10']);
});

test('a killed rollup is tried again soon after its function must have ended, and no sooner', async () => {
  const cloud = cloudWith('search');
  const startsMs = [];
  cloud.intercept = (call, answer) =>
    call.input.Prefix === 'ledger/notes/2026-09-10/' && startsMs.push(cloud.nowMs) === 1
      ? call.kill()
      : answer();
  await cloud.run();
  expect(teamsOf(cloud)).toEqual(['search 0.15']);
  expect(Math.round((startsMs[1] - startsMs[0]) / MINUTE_MS)).toBe(16);
});

test('a day that kills its function does not take the rest of its batch to the dead letters', async () => {
  const cloud = new Cloud();
  cloud.upload(
    'calls.jsonl',
    callLine('may', '2026-05-10') + callLine('a', '2026-09-10', { team: 'search' }),
  );
  cloud.intercept = (call, answer) =>
    call.input.Prefix === 'ledger/notes/2026-05-10/' ? call.kill() : answer();
  await cloud.run();
  expect(cloud.queues.rollup.deadLetters.map(({ group }) => group)).toEqual(['2026-05-10']);
  expect(teamsOf(cloud)).toEqual(['search 0.15']);
});

test('a wake-up that can be skipped does not stand for a newer one in its batch', async () => {
  const cloud = cloudWith('ads');
  const wakeUp = { body: '{"stage":"reconcile","month":"2026-09"}', group: '2026-09', depth: 0 };
  const longAgoMs = cloud.nowMs;
  await cloud.run();
  cloud.upload('search.jsonl', callLine('search', '2026-09-10', { team: 'search' }));
  cloud.intercept = (call, answer) => {
    const wakesMonth = call.handler === 'rollup' && call.input.QueueUrl === 'reconcile';
    if (wakesMonth) cloud.queues.reconcile.send(wakeUp, longAgoMs, cloud.nowMs - longAgoMs + 1000);
    return answer();
  };
  await cloud.run();
  expect(teamsOf(cloud)).toEqual(['ads 0.15', 'search 0.15']);
});

test("a failed job's other writes do not land on top of a later job's", async () => {
  const cloud = cloudWith('ads');
  const order = [];
  cloud.intercept = async (call, answer) => {
    const { Key } = call.input;
    if (order.length === 0 && Key?.endsWith('teams.csv')) {
      order.push('slow write starts');
      await sleep(50);
      return answer().finally(() => order.push('slow write ends'));
    }
    if (!order.includes('job ends') && Key?.endsWith('findings.csv')) throw awsError('InternalError', 500);
    if (call.input.Entries?.[0].VisibilityTimeout === 10) order.push('job ends');
    return answer();
  };
  await cloud.run();
  expect(order).toEqual(['slow write starts', 'slow write ends', 'job ends']);
});

test('the next month stops comparing with one that is taken down, even if the handler dies', async () => {
  const cloud = cloudWith('ads');
  await cloud.run();
  const page = () => cloud.s3.bytes('reports/2026-09/report.html').toString();
  const alone = page();
  cloud.upload('august.jsonl', callLine('august', '2026-08-15', { team: 'ads' }));
  await cloud.run();
  expect(page() === alone).toBe(false);
  cloud.remove('august.jsonl');
  cloud.intercept = (call, answer) =>
    call.input.Delete?.Objects[0].Key === 'ledger/months/2026-08.json' ? answer().then(call.kill) : answer();
  await cloud.run();
  expect(page() === alone).toBe(true);
});

test.each(['ledger/calls/2026-09-10/', 'ledger/days/', 'ledger/summaries/'])(
  'a lost object under %s is rebuilt by the next check',
  async (folder) => {
    const cloud = cloudWith('ads');
    await cloud.run();
    cloud.s3.objects.delete(cloud.s3.keys(folder)[0]);
    cloud.upload('tieout.yaml', 'discounts: [{ provider: openai, percent: 20 }]');
    await cloud.run();
    expect(teamsOf(cloud)).toEqual(['ads 0.12']);
    expect(cloud.queues.rollup.deadLetters).toEqual([]);
  },
);

test('a damaged chunk is rebuilt when it is next read', async () => {
  const cloud = cloudWith('ads');
  await cloud.run();
  cloud.s3.PutObject({ Key: cloud.s3.keys('ledger/calls/')[0], Body: 'not Arrow' });
  cloud.upload('search.jsonl', callLine('search', '2026-09-10', { team: 'search' }));
  await cloud.run();
  expect(teamsOf(cloud)).toEqual(['ads 0.15', 'search 0.15']);
});
