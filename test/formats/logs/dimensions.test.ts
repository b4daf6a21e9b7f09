import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../../lambda/config/load.ts';
import { decodeChunk, encodeChunk } from '../../../lambda/ledger/arrow.ts';
import { callAt } from '../../../lambda/ledger/chunk.ts';
import { ChunkBuilder } from '../../../lambda/ledger/chunk-builder.ts';
import { chat, jsonLines, logged, read, TIME } from './support.ts';

const REPOSITORY = [{ name: 'repository', fields: ['repo', 'git.repository'] }];
const valuesIn = async (record, options = {}) =>
  (await read(jsonLines(record), options)).records.map(({ dimensions }) => dimensions);
const withLabels = (labels, options = {}) => valuesIn(logged(chat(), labels), options);

describe('with no configuration', () => {
  test.each([
    [
      { customer_id: 42, Feature: ' chat ', env: 'prod' },
      { customer: '42', feature: 'chat', environment: 'prod' },
    ],
    [{ metadata: { customerId: 'acme' } }, { customer: 'acme' }],
    [{ customer: 'own', metadata: { customer: 'inner' } }, { customer: 'own' }],
    [{ tags: ['customer:acme', 'feature=chat'] }, { customer: 'acme', feature: 'chat' }],
    [{ customer: { id: 'c1', name: 'Acme' } }, { customer: 'c1' }],
    [{ customer_name: 'Acme', customer_id: 'c1' }, { customer: 'c1' }],
    [{ customer: 'Cafe\u0301' }, { customer: 'Café' }],
    [{ customer: ' ', feature: true, env: { PATH: '/bin' } }, undefined],
    [{ user: 'jo', user_id: 'u1', end_user: 'jo', customer: 'jo@example.com' }, undefined],
    [{ customer: `sk-proj-${'a1B2'.repeat(10)}` }, undefined],
  ])('%j gives %j', async (labels, expected) => {
    expect(await withLabels(labels)).toEqual([expected]);
  });

  test('the record comes first, then its folder, then the mapping', async () => {
    const mapping = { fields: { feature: 'route.name' }, defaults: { customer: 'c', environment: 'prod' } };
    const options = { path: 'customer=a%2Fb/feature=folder/log', mapping };
    expect(await withLabels({ route: { name: 'chat' } }, options)).toEqual([
      { customer: 'a/b', feature: 'chat', environment: 'prod' },
    ]);
  });

  test('a span takes them from the spans above it and from its service', async () => {
    const attributes = (values) =>
      Object.entries(values).map(([key, stringValue]) => ({ key, value: { stringValue } }));
    const span = (spanId, parentSpanId, values) => ({
      ...{ traceId: 'a'.repeat(32), spanId, parentSpanId, startTimeUnixNano: '1789381800000000000' },
      attributes: attributes(values),
    });
    const usage = { 'gen_ai.usage.input_tokens': '10', 'gen_ai.usage.output_tokens': '5' };
    const spans = [
      span('1'.repeat(16), undefined, { 'app.customer.id': 'acme', repo: 'api', feature: 'outer' }),
      span('2'.repeat(16), '1'.repeat(16), { 'gen_ai.request.model': 'gpt-4o', feature: 'chat', ...usage }),
    ];
    const resource = { attributes: attributes({ 'deployment.environment.name': 'prod' }) };
    expect(
      await valuesIn({ resourceSpans: [{ resource, scopeSpans: [{ spans }] }] }, { dimensions: REPOSITORY }),
    ).toEqual([{ customer: 'acme', feature: 'chat', environment: 'prod', repository: 'api' }]);
  });

  test("Langfuse's environment is read, and its user only when named", async () => {
    const record = {
      id: 'o1',
      traceId: 't1',
      type: 'GENERATION',
      startTime: TIME,
      model: 'gpt-4o',
      usageDetails: { input: 1, output: 1 },
      environment: 'prod',
      userId: 'jo',
    };
    expect(await valuesIn(record)).toEqual([{ environment: 'prod' }]);
    expect(await valuesIn(record, { dimensions: [{ name: 'user' }] })).toEqual([
      { environment: 'prod', user: 'jo' },
    ]);
  });
});

describe('named in tieout.yaml', () => {
  test.each([
    [REPOSITORY, { repo: 'api', git: { repository: 'web' } }, { repository: 'api' }],
    [REPOSITORY, { metadata: { git: { repository: 'web' } } }, { repository: 'web' }],
    [[{ name: 'user', fields: ['user_hash'] }], { user: 'jo@example.com' }, undefined],
    [[{ name: 'user' }], { user: 'jo@example.com' }, { user: 'jo@example.com' }],
    [[{ name: 'user' }], { user: `Bearer ${'x'.repeat(30)}` }, undefined],
    [[{ name: 'customer', fields: ['tenant'] }], { tenant: 't', customer: 'c' }, { customer: 't' }],
  ])('%j reads %j as %j', async (dimensions, labels, expected) => {
    expect(await withLabels(labels, { dimensions })).toEqual([expected]);
  });

  test("a table's column and a folder give one", async () => {
    const csv = `time,model,input_tokens,output_tokens,Repo\n${TIME},gpt-4o,1,1,007\n${TIME},gpt-4o,1,1,\n`;
    const { records } = await read(csv, { path: 'repository=api/log.csv', dimensions: REPOSITORY });
    expect(records.map(({ dimensions }) => dimensions.repository)).toEqual(['007', 'api']);
  });

  test('files that are read in turns each keep their own settings', async () => {
    const log = jsonLines(
      ...Array.from({ length: 3000 }, (_, index) => logged(chat(`chatcmpl-${index}`), { user: 'jo' })),
    );
    const readings = await Promise.all(
      [[{ name: 'user' }], []].map((dimensions) => read(log, { dimensions, blockBytes: 10_000 })),
    );
    expect(
      readings.map(({ records }) => records.filter(({ dimensions }) => dimensions?.user).length),
    ).toEqual([3000, 0]);
  });

  test.each([
    ['{ name: Cost Center }', 'lower case'],
    ['{ name: team }', 'choose another'],
    ['{ name: topic, fields: [request.messages] }', 'never stored'],
    ['{ name: caller, fields: [headers.authorization] }', 'never stored'],
    ['{ name: user }, { name: user }', 'listed twice'],
  ])('%s is refused', (entries, reason) => {
    expect(() => parseConfig(`dimensions: [${entries}]`)).toThrow(reason);
  });
});

test('values come back from a stored chunk, whatever their dimension is called', async () => {
  const labels = [{ customer: 'é,"', task: 'x' }, {}, { source: 'web', task_id: 't' }];
  const log = jsonLines(...labels.map((own) => logged(chat(), own)));
  const { records } = await read(log, {
    dimensions: [{ name: 'source' }, { name: 'task', fields: ['task'] }],
  });
  const builder = new ChunkBuilder();
  for (const call of records) builder.add(call, 'file');
  const chunk = decodeChunk(encodeChunk(builder.finish()), 'key');
  expect(labels.map((_, row) => callAt(chunk, row).dimensions)).toEqual([
    { customer: 'é,"', task: 'x' },
    undefined,
    { source: 'web' },
  ]);
});
