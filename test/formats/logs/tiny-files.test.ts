import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TINY_BYTES } from '../../../lambda/formats/logs/spare-builder.ts';
import { chat, jsonLines, read, TIME } from './support.ts';

const line = jsonLines({ timestamp: TIME, response: chat() });
const FILES = [
  [line, {}],
  [line, { path: 'team=ads/log' }],
  [line, { path: 'team=web/log' }],
  [line, { mapping: { defaults: { team: 'mapped' } } }],
  [jsonLines({ timestamp: TIME, repo: 'api', response: chat() }), { dimensions: [{ name: 'repo' }] }],
  [jsonLines({ timestamp: '03/04/2026 10:00', cost: '1,5', response: chat() }), {}],
  ['date;model;input_tokens;output_tokens;cost\n25/04/2026;gpt-5;1;1;1,5\n', {}],
];

test('a tiny file reads the same whichever came before it, or are read beside it', async () => {
  const outcome = async (content, options) => {
    const { records, rejects } = await read(content, options);
    return { records, rejects };
  };
  // Blank lines make a file too large to borrow a builder.
  const alone = await Promise.all(
    FILES.map(([content, options]) => outcome(content + '\n'.repeat(TINY_BYTES), options)),
  );
  const turns = fc.array(fc.array(fc.nat(FILES.length - 1), { maxLength: 2 }));
  const property = fc.asyncProperty(turns, async (order) => {
    for (const together of order) {
      const outcomes = await Promise.all(together.map((index) => outcome(...FILES[index])));
      expect(outcomes).toEqual(together.map((index) => alone[index]));
    }
  });
  await fc.assert(property, { seed: 1 });
});
