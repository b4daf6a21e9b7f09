import type { Random } from '../../examples/simulator/random.ts';
import { jsonLines } from '../support/records.ts';

const MODEL = 'claude-sonnet-4-5';
const MIDNIGHTS_MS = [Date.UTC(2026, 8, 30), Date.UTC(2026, 9, 1)];

const typed = (fields) =>
  Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({
      key,
      value: { [typeof value === 'number' ? 'intValue' : 'stringValue']: `${value}` },
    }));
const oneOf = (random, items) => items[random.integer(0, items.length - 1)];
const nanos = (ms) => `${ms}000000`;
const iso = (ms) => new Date(ms).toISOString();
const usageOf = ({ input, output, n }) => ({
  input_tokens: input,
  output_tokens: output,
  ...(n % 5 === 0 && { server_tool_use: { web_search_requests: 1 } }),
});
const responseOf = (call, id) => ({ id, type: 'message', model: call.model, usage: usageOf(call) });

const span = ({ ms, trace, team, input, output, model }, spanId, parentSpanId, id, traceId = trace) => {
  const attributes = typed({
    'gen_ai.operation.name': 'chat',
    'gen_ai.request.model': model,
    'gen_ai.response.id': id,
    'gen_ai.usage.input_tokens': input,
    'gen_ai.usage.output_tokens': output,
    team,
  });
  const spans = [{ traceId, spanId, parentSpanId, startTimeUnixNano: nanos(ms), attributes }];
  return { resourceSpans: [{ scopeSpans: [{ spans }] }] };
};

/** Each way to log a call. */
const LOGGERS = {
  app: (call) => ({
    timestamp: iso(call.ms),
    team: call.team,
    ...call.labels,
    response: responseOf(call, call.id),
  }),
  bare: (call) => ({
    time: iso(call.ms - (call.ms % 1000)),
    team: call.team,
    latency_ms: call.latencyMs,
    response: responseOf(call, undefined),
  }),
  gateway: (call) => ({
    timestamp: iso(call.ms),
    route: 'chat',
    customer: call.labels.customer,
    response: responseOf(call, undefined),
  }),
  spans: (call, random) =>
    span(call, `s${call.n}`, `w${call.n}`, oneOf(random, [call.id, call.id, call.request, undefined])),
  wrappers: (call) => span(call, `w${call.n}`, undefined, undefined),
  proxy: (call) => span(call, `p${call.n}`, undefined, call.id, `proxy${call.n}`),
  transcript: (call) => ({
    type: 'assistant',
    cwd: '/',
    sessionId: call.session,
    requestId: call.request,
    timestamp: iso(call.ms),
    message: responseOf(call, call.id),
  }),
  events: (call) => ({
    attributes: {
      'event.name': 'api_request',
      'event.timestamp': iso(call.ms),
      'session.id': call.session,
      request_id: call.request,
      model: call.model,
      cache_read_tokens: 0,
      ...usageOf(call),
    },
  }),
  sums: (call, random) => {
    const attributes = typed({
      'session.id': oneOf(random, [call.session, `idle${call.n}`, undefined]),
      model: call.model,
      type: 'input',
    });
    const dataPoints = [
      { attributes, timeUnixNano: nanos(call.ms), asDouble: oneOf(random, [call.input, 400_000]) },
    ];
    const metrics = [{ name: 'claude_code.token.usage', sum: { aggregationTemporality: 1, dataPoints } }];
    return { resourceMetrics: [{ scopeMetrics: [{ metrics }] }] };
  },
};

function callOf(n: number, random: Random) {
  const session = `session${random.integer(1, 8)}`;
  const sinceMidnightMs = oneOf(random, [
    random.integer(-4000, 4000),
    random.integer(-700_000, 700_000),
    random.integer(-8e7, 8e7),
  ]);
  return {
    n,
    ms: oneOf(random, MIDNIGHTS_MS) + sinceMidnightMs,
    id: random.chance(0.05) ? 'placeholder-id-000000' : `msg_${String(n).padStart(24, '0')}`,
    request: `req_${String(n).padStart(24, '0')}`,
    trace: `trace${random.integer(1, 25)}`,
    session,
    model: oneOf(random, [MODEL, MODEL, MODEL, 'claude-haiku-4-5', 'unheard-of']),
    input: oneOf(random, [0, 5000, 5000, 190_000, 210_000, random.integer(2000, 90_000)]),
    output: oneOf(random, [0, 200, random.integer(1, 900)]),
    team: oneOf(random, ['search', 'ads', undefined]),
    latencyMs: random.integer(100, 20_000),
    labels: {
      conversation_id: oneOf(random, [session, session, undefined]),
      task_id: oneOf(random, [`task${n % 9}`, undefined]),
      task_status: oneOf(random, ['success', 'failure', undefined]),
      prompt_version: oneOf(random, ['v1', 'v2', undefined]),
      customer: oneOf(random, [`customer${n % 7}`, undefined]),
      feature: oneOf(random, ['chat', undefined, undefined]),
      // OpenRouter's lines keep every id.
      provider: oneOf(random, ['openrouter', undefined, undefined, undefined]),
      cost: oneOf(random, [0.5, undefined]),
    },
  };
}

/**
 * Three days around a month's end in which the rules for repeats all meet: some of nine loggers write the same few
 * calls, late or twice, and some of their files are copied in whole or part. Gives each file's lines.
 */
export function tangledLogs(random: Random): Map<string, string[]> {
  const calls = Array.from({ length: 120 }, (_, n) => callOf(n, random));
  const files = new Map<string, string[]>();
  for (const [name, log] of random.shuffled(Object.entries(LOGGERS)).slice(0, random.integer(1, 9))) {
    const lagMs = () => oneOf(random, [0, 0, 0, 0, 300, 3000, 2e7]);
    const logged = calls.flatMap((call) =>
      Array.from({ length: oneOf(random, [0, 1, 1, 1, 2]) }, () => ({ ...call, ms: call.ms + lagMs() })),
    );
    const lines = logged
      .sort((a, b) => a.ms - b.ms)
      .map((call) => ({ writer: random.integer(0, 1), text: jsonLines(log(call, random)) }));
    for (const writer of [0, 1]) {
      const own = lines.filter((line) => line.writer === writer).map(({ text }) => text);
      files.set(`${name}/${writer}.jsonl`, random.chance(0.15) ? [...own, ...own] : own);
      const copy = oneOf(random, [
        own,
        own.slice(5),
        own.slice(0, -20),
        own.filter(() => random.chance(0.7)),
      ]);
      if (random.chance(0.4))
        files.set(`${oneOf(random, ['copies', 'project=lab'])}/${name}-${writer}.jsonl`, copy);
    }
  }
  return files;
}
