import { expect, test } from 'vitest';
import { simulateMonth } from '../../examples/simulator/index.ts';
import { Random } from '../../examples/simulator/random.ts';
import { MemoryPipeline } from '../support/memory.ts';
import { filesOf } from './support.ts';
import { tangledLogs } from './tangled-logs.ts';

const off = (percent, more = {}) =>
  ['openai', 'anthropic', 'google'].map((provider) => ({ provider, percent, ...more }));

const SONNET = { provider: 'anthropic', model: 'claude-sonnet-4-5' };

/** Each follows the one before. */
const CONTRACTS = {
  'a first discount': { discounts: off(12.5) },
  'another discount': { discounts: off(7) },
  'one from the middle of the month': { discounts: off(20, { from: '2026-09-15' }) },
  "one account's": { discounts: off(20, { account: 'prod' }) },
  'everything free': { discounts: off(100) },
  'none again': {},
  'rates that move apart': {
    prices: [
      { provider: 'anthropic', model: 'claude-haiku-4-5', input: 0.3, output: 9 },
      { provider: 'openai', model: 'gpt-5-mini', input: 3, output: 1 },
    ],
  },
  "one model's discount": { discounts: [{ provider: 'anthropic', model: 'claude-haiku-4-5', percent: 30 }] },
  'one from an instant': { discounts: off(5, { from: '2026-09-10T10:01:30Z' }) },
  'peak hours that cost the same': { prices: [{ ...SONNET, peak: { hours: ['10:02-18:00'], factor: 1 } }] },
  'peak hours that cost more': { prices: [{ ...SONNET, peak: { hours: ['10:02-18:00'], factor: 2 } }] },
  'a new band': {
    prices: [{ provider: 'openai', model: 'gpt-5-mini', above: [{ tokens: 3000, input: 4, output: 5 }] }],
  },
};

const advised = (index) => ({
  timestamp: `2026-09-10T10:0${index}:00Z`,
  metadata: { team: 'agents', task_id: 'long', conversation_id: 'long' },
  response: {
    id: `msg_advised${index}`,
    type: 'message',
    model: 'claude-sonnet-4-5',
    usage: {
      input_tokens: 9000 * (index + 1),
      output_tokens: 50,
      iterations: [
        { type: 'advisor_message', model: 'claude-haiku-4-5', input_tokens: 700, output_tokens: 9 },
      ],
    },
  },
});

const MONTHS = {
  simulated: () => simulateMonth({ seed: 3, calls: 600 }).files,
  tangled: () =>
    new Map(Array.from(tangledLogs(new Random(2, 'rates')), ([path, lines]) => [path, lines.join('')])),
  'with legs': () =>
    new Map([['logs/a', [0, 1, 2, 3].map((index) => JSON.stringify(advised(index))).join('\n')]]),
};

function countingReads(shardBytes?: number) {
  const pipeline = Object.assign(new MemoryPipeline(), { shardBytes, chunksRead: 0 });
  const get = pipeline.store.get.bind(pipeline.store);
  pipeline.store.get = (key, ...rest) => {
    if (key.startsWith('ledger/calls/')) pipeline.chunksRead++;
    return get(key, ...rest);
  };
  return pipeline;
}

const withContract = (contract) => new Map([['tieout.yaml', JSON.stringify(contract)]]);

test.each(Object.keys(MONTHS))(
  'a month (%s) at changed rates is as if it had always had them',
  async (name) => {
    const files = new Map([...MONTHS[name](), ...withContract({})]);
    const changing = await countingReads(name === 'tangled' ? 15_000 : undefined).drop(files);
    for (const [what, contract] of Object.entries(CONTRACTS)) {
      await changing.drop(withContract(contract));
      const fresh = await new MemoryPipeline().drop(new Map([...files, ...withContract(contract)]));
      expect(fresh.reports.get('2026-09').inputs.rejected, what).toBe(0);
      expect(filesOf(changing, 'reports/'), what).toEqual(filesOf(fresh, 'reports/'));
    }
  },
);

test('a changed discount reads no call again, and halves what a task cost', async () => {
  const pipeline = await countingReads().drop(MONTHS['with legs']());
  const taskCost = () => pipeline.reports.get('2026-09').tasks[0].cost;
  // 90,000 × $3 + 200 × $15 a million, and the advisor's 2,800 × $1 + 36 × $5.
  expect(taskCost()).toBe('0.27598');
  pipeline.chunksRead = 0;
  await pipeline.drop(withContract({ discounts: off(50) }));
  expect(taskCost()).toBe('0.13799');
  expect(pipeline.chunksRead).toBe(0);
});
