import { describe, expect, test } from 'vitest';
import { MemoryPipeline } from '../../support/memory.ts';
import { callsOf, jsonLines, message, read, TIME, TIME_MS, tokensOf } from './support.ts';

const typed = (fields) =>
  Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({
      key,
      value: { [typeof value === 'number' ? 'intValue' : 'stringValue']: `${value}` },
    }));
const resource = { attributes: typed({ 'service.name': 'claude-code', 'team.id': 'platform' }) };
const nanos = (minutes: number) => `${TIME_MS + minutes * 60_000}000000`;
const standard = { 'session.id': 's1', 'user.email': 'ann@example.com', model: 'claude-sonnet-4-5' };

const request = (more = {}) => ({
  ...standard,
  'event.name': 'api_request',
  'event.timestamp': TIME,
  input_tokens: 1000,
  output_tokens: 200,
  cache_read_tokens: 50_000,
  cache_creation_tokens: 4000,
  ...more,
});
/** 1,000 × $3 + 50,000 × $0.30 + 4,000 × $3.75 + 200 × $15, a million. */
const REQUEST_COST = 0.036;

const entry = (fields, body = `claude_code.${fields['event.name']}`) => ({
  timeUnixNano: nanos(0),
  body: { stringValue: body },
  attributes: typed(fields),
});
const logs = (...logRecords) => ({ resourceLogs: [{ resource, scopeLogs: [{ logRecords }] }] });

/** The tokens of so many requests, exported at a minute. */
function metrics(aggregationTemporality: number, minute: number, requests: number, more = {}) {
  const counts = { input: 1000, output: 200, cacheRead: 50_000, cacheCreation: 4000 };
  const dataPoints = Object.entries(counts).map(([type, tokens]) => ({
    attributes: typed({ ...standard, ...more, type }),
    startTimeUnixNano: nanos(aggregationTemporality === 2 ? 0 : minute - 1),
    timeUnixNano: nanos(minute),
    asDouble: tokens * requests,
  }));
  const counter = { name: 'claude_code.token.usage', sum: { aggregationTemporality, dataPoints } };
  const cost = { name: 'claude_code.cost.usage', sum: { dataPoints: [{ asDouble: 1 }] } };
  return { resourceMetrics: [{ resource, scopeMetrics: [{ metrics: [cost, counter] }] }] };
}
const delta = (minute, requests, more?) => metrics(1, minute, requests, more);
const cumulative = (minute, requests) => metrics(2, minute, requests);

/** What the files logged, in requests. They arrive one by one. */
async function requestsIn(...files: unknown[][]) {
  const pipeline = new MemoryPipeline();
  for (const [index, records] of files.entries())
    await pipeline.drop({ [`otel/${index}`]: jsonLines(...records) });
  return Number((Number(pipeline.reports.get('2026-09').totals.logged) / REQUEST_COST).toFixed(9));
}

describe('events', () => {
  test('a request is a call, and nothing of the person or the prompt is kept', async () => {
    const prompt = entry({ ...standard, 'event.name': 'user_prompt', prompt: 'input_tokens: 5' });
    const compaction = entry({ ...standard, 'event.name': 'compaction', pre_tokens: 9, post_tokens: 2 });
    const fast = request({ model: 'claude-opus-4-6[1m]', speed: 'fast', request_id: 'req_011' });
    const calls = await callsOf(logs(prompt, compaction, entry(fast)));
    expect(calls).toMatchObject([
      { id: 'req_011', model: 'claude-opus-4-6', serviceTier: 'fast', team: 'platform', conversation: 's1' },
    ]);
    expect(tokensOf(calls[0])).toEqual([1000, 50_000, 4000, 200]);
    expect(JSON.stringify(calls)).not.toMatch(/ann@|input_tokens/);
  });

  test("a newer event names its cloud, the model behind an alias, and its writes' lifetime", async () => {
    const alias = { model: 'team-default', canonical_model: 'claude-sonnet-4-6' };
    const event = request({ ...alias, 'anthropic.provider': 'vertex', cache_creation_1h_tokens: 3000 });
    expect(await callsOf(logs(entry(event)))).toMatchObject([
      {
        provider: 'google-vertex',
        model: 'claude-sonnet-4-6',
        quantities: { cache_write: 1000, cache_write_1h: 3000 },
      },
    ]);
  });

  test('an event without a request id counts once when it is sent again', async () => {
    const [first, second] = [1, 2].map((sequence) => entry(request({ 'event.sequence': sequence })));
    expect(await requestsIn([logs(first)], [logs(first, second)])).toBe(2);
  });

  test("a log store's flat record, and the request's span, are the same call", async () => {
    const attributes = request({ request_id: 'req_011' });
    const spanned = {
      ...attributes,
      'event.name': undefined,
      'span.type': 'llm_request',
      'gen_ai.system': 'anthropic',
    };
    const span = { traceId: 'a', spanId: 'b', startTimeUnixNano: nanos(0), attributes: typed(spanned) };
    const { records, distinct } = await read(jsonLines({ attributes }, logs(entry(attributes)), span));
    expect(records.map(tokensOf)).toEqual(Array(3).fill([1000, 50_000, 4000, 200]));
    expect(distinct).toHaveLength(1);
  });

  test("another service's records are read like any log, and never dropped with their counts", async () => {
    const inBody = entry({}, JSON.stringify({ response: message() }));
    const unknown = entry({ model: 'gpt-5', tok_in: 5, tok_out: 2 }, 'done');
    const { distinct, rejects } = await read(jsonLines(logs(inBody, unknown, entry({}, 'started'))));
    expect(distinct).toMatchObject([{ id: 'msg_1', timeMs: TIME_MS, team: 'platform' }]);
    expect(rejects).toMatchObject([{ reason: expect.stringContaining('input_tokens: "tok_in"') }]);
    const fields = { input_tokens: 'tok_in', output_tokens: 'tok_out' };
    const mapped = await read(jsonLines(logs(unknown)), { mapping: { fields } });
    expect(mapped.distinct.map(tokensOf)).toEqual([[5, 0, 0, 2]]);
  });
});

describe("an event and a transcript's line with one request id", () => {
  const requestId = 'req_011CabcdefghijklmnopQ';
  const answer = (output_tokens) =>
    message('msg_01abcdefghijklmnopqrst', {
      model: standard.model,
      usage: {
        input_tokens: 1000,
        output_tokens,
        cache_read_input_tokens: 50_000,
        cache_creation_input_tokens: 4000,
      },
    });
  const line = (output, more = {}) => ({
    type: 'assistant',
    cwd: '/',
    requestId,
    timestamp: TIME,
    message: answer(output),
    ...more,
  });
  const events = [logs(entry(request({ request_id: requestId })))];

  test.each([
    ['when they agree', [line(200)]],
    ["when the line has only the stream's opening count", [line(3)]],
    ['under different teams', [line(200, { team: 'search' })]],
    ['on different days', [line(200, { timestamp: new Date(TIME_MS + 86_400_000).toISOString() })]],
    ["beside a gateway's record of the response", [line(3), { timestamp: TIME, response: answer(200) }]],
    ['beside a sum that names no session', [line(3), delta(1, 1, { 'session.id': undefined })]],
  ])('are one call %s', async (_, others) => {
    expect([await requestsIn(events, others), await requestsIn(others, events)]).toEqual([1, 1]);
  });

  test.each([
    ['on its day', TIME],
    ['on the day after', new Date(TIME_MS + 86_400_000).toISOString()],
    ['on the day before', new Date(TIME_MS - 86_400_000).toISOString()],
  ])("the request's span is one call with a line %s", async (_, timestamp) => {
    const attributes = typed({
      ...request({ request_id: requestId, 'event.name': undefined, 'event.timestamp': undefined }),
      'span.type': 'llm_request',
      'gen_ai.system': 'anthropic',
    });
    const span = { traceId: 'a', spanId: 'b', startTimeUnixNano: nanos(0), attributes };
    expect(await requestsIn([span], [line(3, { timestamp })])).toBe(1);
  });

  test('two responses that claim one request stay two calls', async () => {
    const other = { message: { ...answer(200), id: 'msg_01zyxwvutsrqponmlkjihg' } };
    expect(await requestsIn([line(200), line(200, other)])).toBe(2);
  });
});

test("a transcript's running totals are no call", async () => {
  const modelUsage = { 'claude-sonnet-4-6': { inputTokens: 100, outputTokens: 20 } };
  expect(await callsOf({ type: 'cost-state', sessionId: 's1', startTime: TIME_MS, modelUsage })).toEqual([]);
});

describe('token metrics', () => {
  test("another tool's points are not taken for spans", async () => {
    const attributes = typed({ 'gen_ai.operation.name': 'chat', 'gen_ai.request.model': 'gpt-5' });
    const dataPoints = [{ attributes, startTimeUnixNano: nanos(0), timeUnixNano: nanos(1), sum: 100 }];
    const usage = { name: 'gen_ai.client.token.usage', histogram: { dataPoints } };
    const reading = await read(jsonLines({ resourceMetrics: [{ scopeMetrics: [{ metrics: [usage] }] }] }));
    expect(reading).toMatchObject({
      calls: 0,
      refusal: { reason: expect.stringContaining('not recognized') },
    });
  });

  test('deltas add up, and one that was sent twice counts once', async () => {
    expect(await requestsIn([delta(1, 1), delta(2, 1)], [delta(2, 1), delta(3, 2)])).toBe(4);
  });

  test('a running total counts at its highest, in any files and over any days', async () => {
    expect(await requestsIn([cumulative(5000, 3)], [cumulative(1, 1), cumulative(2, 2)])).toBe(3);
  });

  test("a session's transcript stands for its events", async () => {
    const usage = {
      input_tokens: 1000,
      output_tokens: 200,
      cache_read_input_tokens: 50_000,
      cache_creation_input_tokens: 4000,
    };
    const answer = message('msg_1', { model: standard.model, usage });
    const line = { type: 'assistant', cwd: '/', sessionId: 's1', timestamp: TIME, message: answer };
    expect(await requestsIn([delta(1, 1)], [line])).toBe(1);
    // It lacks the background calls. Three on Haiku cost what one on Sonnet does.
    expect(await requestsIn([delta(1, 1), delta(1, 3, { model: 'claude-haiku-4-5' })], [line])).toBe(2);
    for (const model of [
      'us.anthropic.claude-sonnet-4-5-20250929-v1:0',
      'claude-3-5-sonnet-v2@20241022',
      'team-default',
    ])
      expect(await requestsIn([delta(1, 1, { model })], [line])).toBe(1);
    // A gateway answers with another maker's model: 28,800 × $1.25 a million is one request's cost.
    const standIn = message('msg_1', { model: 'gpt-5', usage: { input_tokens: 28_800, output_tokens: 0 } });
    expect(await requestsIn([delta(1, 1)], [{ ...line, provider: 'openai', message: standIn }])).toBe(1);
  });

  test('a sum is not priced as one long prompt', async () => {
    expect(await requestsIn([delta(1, 101)])).toBe(101);
  });

  test.each([
    ['deltas', [delta(1, 1), delta(1, 2, { 'session.id': 's2' })], 3],
    ['running totals', [cumulative(1, 1), cumulative(2, 1)], 1],
    ['a delta after midnight', [delta(14 * 60, 1)], 1],
    ['sums that name no session', [delta(1, 1, { 'session.id': undefined })], 1],
  ])('%s count only for sessions without events', async (_, sums, requests) => {
    const events = [logs(entry(request()))];
    expect([await requestsIn(sums, events), await requestsIn(events, sums)]).toEqual([requests, requests]);
  });
});
