import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonLines, read } from './support.ts';

const oneOf = (...values) => fc.constantFrom(...values);
const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
// The same few words for every label, so that a value under the wrong one would show.
const word = oneOf('us', 'batch', 'azure');
const model = oneOf(
  'gpt-5',
  'claude-sonnet-4-5',
  'our-alias',
  'us.anthropic.claude-sonnet-4-5-20250929-v1:0',
);
const LABELS =
  'team project provider region inference_geo service_tier api_key_id prompt_version reasoning_effort';

const line = fc
  .record({
    base: some({ latency_ms: oneOf(10, 9000), model, is_batch: oneOf(true, false) }),
    metadata: fc.dictionary(oneOf(...LABELS.split(' ')), word, { maxKeys: 2 }),
    id: oneOf('chatcmpl-1', 'gen-1', 'msg_bdrk_1'),
    model,
    rest: some({
      created: oneOf(1789387200, 1789387191),
      service_tier: word,
      usage: oneOf(
        { prompt_tokens: 9, completion_tokens: 1 },
        { prompt_tokens: 9, completion_tokens: 1, total_tokens: 3 },
      ),
    }),
  })
  .map(({ base, metadata, id, model, rest }) => ({
    timestamp: '2026-09-14T12:00:00Z',
    ...base,
    metadata,
    response: { id, object: 'chat.completion', model, ...rest },
  }));

test('a line gives the same call after thousands of others as it does alone', async () => {
  const lines = fc.sample(line, { seed: 17, numRuns: 3000 });
  const { records } = await read(jsonLines(...lines));
  expect(records).toHaveLength(lines.length);
  for (const [index, each] of lines.entries()) {
    const [alone] = (await read(jsonLines(each))).records;
    expect(records[index]).toEqual({ ...alone, line: index + 1 });
  }
});
