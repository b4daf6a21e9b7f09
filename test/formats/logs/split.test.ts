import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinRanges, readRange, splitFile } from '../../../lambda/formats/split.ts';
import { callOf } from '../../../lambda/model/call.ts';
import { chat, fileOf, jsonLines, logged, read } from './support.ts';

const RANGE_BYTES = 16 * 1024 * 1024;
const line = (id: string, prompt = '') => jsonLines(logged(chat(id), { prompt }));
/** Lines, one of them bad, that fill exactly this many bytes. */
const filling = (id: string, bytes: number) => {
  const start = `${line(`${id}1`)}{"cut\n`;
  return start + line(`${id}2`, 'x'.repeat(bytes - start.length - line(`${id}2`).length));
};

async function readInRanges(file, rangeBytes) {
  const parts = [];
  for (const range of await splitFile(file, rangeBytes)) {
    const calls = [];
    const reading = await readRange(
      file,
      range,
      { mapping: undefined },
      { add: (call) => calls.push(callOf(call)) },
    );
    parts.push({ calls, reading: JSON.parse(JSON.stringify(reading)) });
  }
  const { reading, lineOffsets } = joinRanges(parts.map((part) => part.reading));
  const records = parts.flatMap(({ calls }, index) =>
    calls.map((call) => ({ ...call, line: call.line + lineOffsets[index] })),
  );
  return { ...reading, records, distinct: records };
}

test.each([
  ['a line ends on the edge', filling('a', RANGE_BYTES) + filling('b', 1000)],
  ['a line end is the first byte of a range', filling('a', RANGE_BYTES + 1) + filling('b', 1000)],
  ['a line starts on the last byte of a range', filling('a', RANGE_BYTES - 1) + filling('b', 1000).trimEnd()],
  ['a line covers a whole range', filling('a', 2 * RANGE_BYTES + 50) + filling('b', 1000)],
  ['the file ends on an edge', filling('a', 1000) + filling('b', 2 * RANGE_BYTES - 1000)],
])('ranges give what the whole file gives when %s', async (_, content) => {
  const file = fileOf(content, 'log', 300_000);
  const whole = await read(file);
  expect(whole.records.map((call) => `${call.id}:${call.line}`)).toEqual(['a1:1', 'a2:3', 'b1:4', 'b2:6']);
  for (const rangeBytes of [RANGE_BYTES, 10_000_000])
    expect(await readInRanges(file, rangeBytes)).toEqual(whole);
});

test('a range may hold several sections of the hash', async () => {
  const file = fileOf(filling('a', 2 * RANGE_BYTES + 50) + filling('b', 1000), 'log', 300_000);
  expect(await readInRanges(file, 2 * RANGE_BYTES)).toEqual(await read(file));
});

test('ranges and blocks of any size give what the whole file gives', async () => {
  const kinds = [
    line,
    (id) => line(id).replace('\n', '\r\n'),
    () => '\n',
    () => '{"cut\n',
    () => '{"a":"é"}\n',
  ];
  const lines = fc.array(fc.constantFrom(...kinds), { minLength: 1, maxLength: 12 });
  const size = fc.integer({ min: 1, max: 200 });
  const property = fc.asyncProperty(lines, size, size, async (makers, rangeBytes, blockBytes) => {
    const content = [line, line, ...makers].map((make, index) => make(`id${index}`)).join('');
    const file = fileOf(content, 'log', blockBytes);
    expect(await readInRanges(file, rangeBytes)).toEqual(await read(file));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([
  ["a stream's event", { type: 'message_start', message: { id: 'msg_1', usage: { input_tokens: 5 } } }],
  ['a span', { trace_id: 't', span_id: 's', attributes: { 'gen_ai.usage.input_tokens': 5 } }],
])('%s far down a file has it read whole', async (_, record) => {
  const file = fileOf(line('a', 'x'.repeat(100)) + line('b', 'x'.repeat(2_000_000)) + jsonLines(record));
  const ranges = await splitFile(file, 2_000_000);
  const readings = ranges.map((range) => readRange(file, range, { mapping: undefined }, { add: () => {} }));
  expect((await Promise.all(readings)).map((reading) => reading?.calls)).toEqual([2, undefined]);
});

test.each([
  ['gzip', gzipSync(line('a'))],
  ['a document', '[\n{}'],
  ['a table', 'time,model,input_tokens,output_tokens\n'],
  ['traces', jsonLines({ resourceSpans: [] })],
  ['an export', jsonLines({ billing_account_id: '1', usage: {} })],
  ['a PDF', '%PDF-1.7'],
])('%s cannot be split', async (_, head) => {
  expect(await splitFile({ ...fileOf(head), sizeBytes: 3 * RANGE_BYTES })).toBeUndefined();
});
