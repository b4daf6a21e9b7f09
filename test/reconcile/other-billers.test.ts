import { describe, expect, test } from 'vitest';
import { at, bucket, cost, csv, openRouterRow, page, range } from '../bill/support.ts';
import { runInMemory } from '../support/memory.ts';
import { chat, jsonLines } from '../support/records.ts';

const september = async (files) => (await runInMemory(files)).get('2026-09');

describe("calls that OpenRouter sends on with the caller's own key", () => {
  // A million tokens of gpt-4o's output are $10, and the fee on them is $0.50.
  const days = range(1, 31);
  const call = (day) => ({
    id: `gen-${day}`,
    timestamp: at(day, 10),
    model: 'openai/gpt-4o',
    team: 'search',
  });
  const log = jsonLines(...days.map((day) => chat({ ...call(day), input: 0, output: 1e6 })));
  const host = { provider_name: 'OpenAI', model_permaslug: 'openai/gpt-4o', byok_usage_inference: 10 };
  const tokens = { tokens_prompt: 0, tokens_cached: 0, tokens_completion: 1e6 };
  const listed = (fee) =>
    csv(
      days.map((day) =>
        openRouterRow(`gen-${day}`, day, fee, { ...host, ...tokens, created_at: at(day, 10) }),
      ),
    );
  const summed = (usage) =>
    JSON.stringify({
      data: days.map((day) => ({
        date: at(day).slice(0, 10),
        ...host,
        usage,
        requests: 1,
        completion_tokens: 1e6,
      })),
    });
  const openai = page(days.map((day) => bucket(day, [cost(10)])));

  test.each([listed, summed])("are on their host's bill, and their team's statement", async (activity) => {
    expect(await september({ log, openai, activity: activity(0) })).toMatchObject({
      verdict: { status: 'ties_out' },
      findings: [],
      teams: [{ team: 'search', total: '300.00' }],
    });
  });

  test.each([listed, summed])('cost only the fee at OpenRouter, logged or not', async (activity) => {
    for (const files of [{ log, openai }, {}])
      expect((await september({ ...files, activity: activity(0.5) }))?.findings).toMatchObject([
        { provider: 'openrouter', cause: 'non_token_charge', amount: '15' },
      ]);
  });

  test("are pending until their host's bill comes", async () => {
    expect(await september({ log, activity: listed(0) })).toMatchObject({
      findings: [],
      totals: { billed: '0', pending: '300' },
    });
  });
});

test.each([
  ['2026-09-03,mistral,500', 3500],
  ['2026-09-03,mistral,200\n2026-09-12,mistral,300', 3500],
  [
    range(1, 15)
      .map((day) => `${at(day).slice(0, 10)},mistral,10`)
      .join('\n'),
    3300,
  ],
])(
  'the forecast counts a typed one-off once, and lets a typed daily line run on: %#',
  async (lines, total) => {
    const log = jsonLines(
      ...range(1, 15).map((day) => chat({ timestamp: at(day, 12), input: 0, output: 1e7 })),
    );
    const report = await september({ log, 'lines.csv': `date,provider,amount\n${lines}\n` });
    expect(Number(report?.outlook?.forecast?.expected)).toBeCloseTo(total, -1);
    expect(report?.outlook?.asOf).toBe('2026-09-14');
  },
);
