import { tableFromArrays, tableFromIPC, tableToIPC } from '@uwdata/flechette';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeChunk, encodeChunk } from '../../lambda/ledger/arrow.ts';
import { callAt } from '../../lambda/ledger/chunk.ts';
import { ChunkBuilder } from '../../lambda/ledger/chunk-builder.ts';
import { DamagedObject } from '../../lambda/ledger/stored.ts';
import { METERS, noQuantities } from '../../pricing/meters.ts';

const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const text = fc.oneof(fc.constantFrom('a', '__proto__'), fc.string({ unit: 'grapheme', minLength: 1 }));
const quantities = fc
  .dictionary(fc.constantFrom(...METERS), fc.maxSafeNat())
  .map((used) => Object.assign(noQuantities(), used));
const labels = [
  'id',
  'model',
  'serviceTier',
  'region',
  'reasoningEffort',
  'anomaly',
  'account',
  'project',
  'apiKey',
];
const moreLabels = ['team', 'task', 'conversation', 'promptVersion', 'span', 'parentSpan', 'statedCost'];
const call = fc.record(
  {
    ...Object.fromEntries([...labels, ...moreLabels].map((name) => [name, maybe(text)])),
    source: text,
    provider: text,
    providerStated: fc.boolean(),
    line: fc.nat(),
    timeMs: fc.maxSafeNat(),
    latencyMs: maybe(fc.integer({ min: 1 })),
    lagMs: maybe(fc.integer({ min: 1, max: 2 ** 33 })),
    recordHash: maybe(fc.integer({ min: 1, max: 2 ** 32 - 1 })),
    layout: maybe(text),
    stamp: maybe(fc.constantFrom('start', 'end', 'either')),
    status: maybe(fc.constantFrom('completed', 'failed')),
    taskStatus: maybe(fc.constantFrom('success', 'failure')),
    quantities: maybe(quantities),
    legs: maybe(
      fc.array(fc.record({ model: maybe(text), quantities }, { noNullPrototype: true }), { maxLength: 2 }),
    ),
  },
  { noNullPrototype: true },
);

test('every field of every call comes back from a stored chunk', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(call, { minLength: 1, maxLength: 80, size: 'max' }), async (calls) => {
      const builder = new ChunkBuilder();
      for (const each of calls) builder.add(each, each.source);
      const chunk = decodeChunk(encodeChunk(builder.finish()), 'chunk');
      expect(Array.from({ length: chunk.rows }, (_, row) => callAt(chunk, row))).toEqual(calls);
    }),
    { seed: 3, numRuns: 30 },
  );
});

const KEY = 'ledger/calls/2026-09-14/a.arrow';

function smallChunk() {
  const builder = new ChunkBuilder();
  const shared = { provider: 'openai', providerStated: true, quantities: { ...noQuantities(), input: 5 } };
  builder.add({ ...shared, line: 1, timeMs: 1000, id: 'chatcmpl-1', team: 'search', task: 'a' }, 'part');
  builder.add({ ...shared, line: 2, timeMs: 2000, id: 'chatcmpl-2', apiKey: 'key_1', task: 'b' }, 'part');
  return encodeChunk(builder.finish());
}

/** The small chunk with some of its metadata or columns replaced, or left out when undefined. */
function altered({ metadata = {}, columns = {} }) {
  const original = tableFromIPC(smallChunk());
  const present = (entries) => Object.entries(entries).filter(([, value]) => value !== undefined);
  const table = tableFromArrays(
    Object.fromEntries(present({ ...original.toColumns(), id: undefined, ...columns })),
  );
  table.schema.metadata = new Map(present({ ...Object.fromEntries(original.schema.metadata), ...metadata }));
  return tableToIPC(table, { format: 'stream' });
}

function readAll(bytes) {
  const chunk = decodeChunk(bytes, KEY);
  return Array.from({ length: chunk.rows }, (_, row) => callAt(chunk, row));
}

test('labels are stored under the names of format 1', () => {
  const { metadata } = tableFromIPC(smallChunk()).schema;
  expect(metadata.get('labels')).toBe(
    '[{"provider":"openai","providerStated":true,"team":"search","hasUsage":true},' +
      '{"provider":"openai","providerStated":true,"apiKey":"key_1","hasUsage":true}]',
  );
  expect(metadata.get('task')).toBe('["a","b"]');
  expect(readAll(altered({})).map(({ task }) => task)).toEqual(['a', 'b']);
});

test('a chunk that is cut short at any byte is reported by its key', () => {
  const bytes = smallChunk();
  for (let length = 0; length < bytes.length; length++) {
    expect(() => readAll(bytes.subarray(0, length))).toThrow(`${KEY} is damaged`);
  }
});

test.each([
  ['no version', { metadata: { version: undefined } }, 'no format version'],
  ['metadata that is not JSON', { metadata: { labels: '[{' } }, 'labels metadata is not JSON'],
  ['no sources', { metadata: { source: undefined } }, 'source'],
  ['a label set with no biller', { metadata: { labels: '[{"hasUsage":true}]' } }, 'labels.0.provider'],
  ['too few label sets', { metadata: { labels: '[]' } }, 'labels column points past'],
  ['too few tasks', { metadata: { task: '["a"]' } }, 'task column points past'],
  ['no times', { columns: { timeMs: undefined } }, 'timeMs column'],
  ['text for token counts', { columns: { input: ['5', '5'] } }, 'input column'],
  ['numbers for ids', { columns: { id: Uint32Array.of(1, 2) } }, 'id column'],
])('a chunk with %s is reported by its key', (_, damage, fault) => {
  const read = () => readAll(altered(damage));
  expect(read).toThrow(DamagedObject);
  expect(read).toThrow(new RegExp(`^${KEY} is damaged: .*${fault}`));
});

test('a chunk from a later format is refused, not misread', () => {
  expect(() => readAll(altered({ metadata: { version: '99' } }))).toThrow('needs a newer tieout');
});
