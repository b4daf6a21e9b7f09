import { expect, onTestFinished, test } from 'vitest';
import { matchingCalls } from '../../cli/calls/query.ts';
import { CONDITIONS, LOG_FORMAT_NAMES, simulateMonth } from '../../examples/simulator/index.ts';
import { Random } from '../../examples/simulator/random.ts';
import { STEPS } from '../../lambda/rollup/shards/steps.ts';
import { DETAILS } from '../../lambda/stages/rollup/details.ts';
import { folderReports } from '../aws/support/folder-run.ts';
import { MemoryPipeline } from '../support/memory.ts';
import { chat, jsonLines } from '../support/records.ts';
import { filesOf } from './support.ts';
import { tangledLogs } from './tangled-logs.ts';

/** `SEEDS=300` tries more. */
const seeds = (count: number) =>
  Array.from({ length: Number(process.env.SEEDS ?? count) }, (_, index) => index + 1);

/** The new model has no rate for a search, so some of its lines stay unpriced. */
const TERMS = `discounts: [{ provider: anthropic, percent: 10 }]
prices: [{ provider: anthropic, model: unheard-of, input: 1, output: 2 }]`;

/** Notes which steps its shards take. */
function inShards(shardBytes: number, steps = new Set<string>()) {
  const pipeline = Object.assign(new MemoryPipeline(), { shardBytes, steps });
  const put = pipeline.store.put.bind(pipeline.store);
  pipeline.store.put = (key, body) => {
    const [, isClosed, step] = /^ledger\/shards\/(closed)?.*\/(\d+)\/marks\/\d/.exec(key) ?? [];
    if (step) steps.add(isClosed ?? step);
    return put(key, body);
  };
  return pipeline;
}

const listed = async (pipeline) =>
  (await Array.fromAsync(matchingCalls(pipeline, {})))
    .flat()
    .map(({ timeMs, path, line, id, team, cost, dimensions }) => [
      timeMs,
      path,
      line,
      id,
      team,
      cost,
      dimensions,
    ]);

test('tangled logs give the same reports and calls in shards as whole, before a close and after', async () => {
  const steps = new Set<string>();
  for (const seed of seeds(4)) {
    const random = new Random(seed, 'shards');
    const logs = tangledLogs(random);
    const [whole, sharded] = [new MemoryPipeline(), inShards(random.pick([6000, 15_000]), steps)];
    const both = async (what, change) => {
      for (const pipeline of [whole, sharded]) await change(pipeline);
      for (const name of ['2026-09', '2026-10'].flatMap((month) =>
        ['report.json', 'daily.csv'].map((file) => `reports/${month}/${file}`),
      ))
        expect(sharded.store.text(name), `seed ${seed}, ${what}: ${name}`).toBe(whole.store.text(name));
      expect(await listed(sharded), `seed ${seed}, ${what}`).toEqual(await listed(whole));
      expect(filesOf(sharded, 'ledger/shards/')).toEqual({});
    };
    const texts = (files) => new Map(Array.from(files, ([path, lines]) => [path, lines.join('')]));
    await both('open', (pipeline) => pipeline.drop(texts(logs)));
    expect(whole.reports.get('2026-09').inputs.rejected).toBe(0);

    // After the close, some logs are cut in two and relabelled, and a rate changes.
    const rotated = random.shuffled([...logs]).slice(0, 3);
    const pieces = rotated.flatMap(([path, lines]) => [
      [`old/${path}`, lines.slice(0, 15)],
      [`new/${path}`, lines.slice(15).map((line) => line.replace('"chat"', '"search"'))],
    ]);
    await both('closed', async (pipeline) => {
      await pipeline.close('2026-09');
      await pipeline.remove(rotated.map(([path]) => path));
      await pipeline.drop(texts([...pieces, ['tieout.yaml', [TERMS]]]));
    });
  }
  // Two more than the steps: for conversations, and to add summaries up.
  const all = [...Array.from({ length: STEPS.length + 2 }, (_, step) => `${step}`), 'closed'];
  expect([...steps]).toEqual(expect.arrayContaining(all));
}, 3_600_000);

test.each(seeds(2))(
  'an untidy month in shards gives the files of a folder run (seed %i)',
  async (seed) => {
    const random = new Random(seed, 'sharded months');
    const { files } = simulateMonth({
      seed,
      calls: 1200,
      faults: 'overlapping',
      dimensions: true,
      crossesMonthEnd: true,
      logFormat: random.pick(LOG_FORMAT_NAMES),
      conditions: ['logged-twice', ...random.shuffled(Object.keys(CONDITIONS)).slice(0, 2)],
    });
    const sharded = await inShards(4000).drop(files);
    expect(sharded.steps.size).toBeGreaterThan(2);
    const texts = (reports) => [...reports].filter(([key]) => !key.endsWith('.parquet')).sort();
    expect(texts(Object.entries(filesOf(sharded, 'reports/')))).toEqual(texts(await folderReports(files)));
  },
  120_000,
);

// Each day has six calls, of three tasks and three customers, in six files.
test.each([
  ['tasks', 3, 6, ({ tasks }) => tasks.length],
  ['dimensions', 3, 6, ({ dimensions }) => dimensions.length],
  ['callIds', 6, 12, undefined],
])(
  '%s are kept up to their limits, and past them left out with a note, whole or in shards',
  async (name, day, month, shown) => {
    const calls = ['10', '20'].flatMap((date) =>
      [0, 1, 2, 3, 4, 5].map((n) =>
        chat({
          timestamp: `2026-09-${date}T12:00:0${n}Z`,
          id: `gen-${date}-${n}`,
          provider: 'openrouter',
          task_id: `task${n % 3}`,
          customer: `customer${n % 3}`,
        }),
      ),
    );
    const files = new Map(calls.map((call) => [call.id, jsonLines(call)]));
    const { limits } = DETAILS[name];
    onTestFinished(() => void Object.assign(DETAILS[name], { limits }));
    for (const [lower, isKept] of [
      [{ day, month }, true],
      [{ day: day - 1, month }, false],
      [{ day, month: month - 1 }, false],
    ]) {
      DETAILS[name].limits = lower;
      const [whole, sharded] = [await new MemoryPipeline().drop(files), await inShards(1000).drop(files)];
      const report = whole.reports.get('2026-09');
      expect(report.inputs.calls).toBe(12);
      expect(report.verdict.notes.some((note) => note.startsWith(DETAILS[name].loss))).toBe(!isKept);
      if (shown) expect(shown(report)).toBe(Number(isKept));
      expect(sharded.steps.size).toBeGreaterThan(0);
      expect(filesOf(sharded, 'reports/')).toEqual(filesOf(whole, 'reports/'));
    }
  },
);
