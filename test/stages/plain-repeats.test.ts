import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callAt } from '../../lambda/ledger/chunk.ts';
import { mergeCandidates } from '../../lambda/rollup/day-calls.ts';
import { originsOf } from '../../lambda/rollup/day-records.ts';
import { distinctCalls } from '../../lambda/rollup/distinct.ts';
import { rowsWhere, selectionOf } from '../../lambda/rollup/selection.ts';
import { noQuantities } from '../../pricing/meters.ts';

const NOON = Date.UTC(2026, 8, 14, 12);
const FILES = ['a', 'b', 'c'];

/** Mostly the first, so that many ids have only plain repeats. */
const mostly = (usual, ...others) =>
  fc.oneof(
    { arbitrary: fc.constant(usual), weight: 24 },
    { arbitrary: fc.constantFrom(...others), weight: 1 },
  );

const record = fc.record({
  source: fc.constantFrom(...FILES),
  id: fc.constantFrom('msg_1', 'msg_2', 'msg_3', 'own-1', 'own-2', 'own-3'),
  timeMs: fc.constantFrom(0, 0, 0, 900, 60_000, 4_000_000).map((ms) => NOON + ms),
  lagMs: mostly(undefined, 2000, 90_000),
  latencyMs: mostly(5000, undefined, 10),
  team: mostly('search', undefined, 'growth'),
  model: mostly('claude-sonnet-4-5', 'gpt-5'),
  conversation: mostly('one', undefined, 'two'),
  statedCost: mostly(undefined, '0.1', '0.2'),
  dimensions: mostly(undefined, { customer: 'acme' }, { customer: 'bolt' }),
  used: fc.record({ input: mostly(100, 0, 200), output: fc.nat(2), reasoning: mostly(0, 1, 2) }),
});

const REQUESTS = [1, 2, 3, 4].map((digit) => `req_${String(digit).repeat(20)}`);
const span = fc.nat(12).map((number) => `trace/${number}`);
const request = fc.constantFrom(...REQUESTS);
const ownId = fc.nat(40).map((number) => `msg_${number}`);

/** A span, a transcript's line, an event, a span that knows only its request, and logs with no span at all. */
const traced = fc.oneof(
  fc.record({
    id: fc.option(ownId, { nil: undefined }),
    span,
    parentSpan: fc.option(span, { nil: undefined, freq: 2 }),
  }),
  fc.record({ id: ownId, parentSpan: request.map((id) => `request/${id}`) }),
  request.map((id) => ({ id, span: `request/${id}` })),
  fc.record({ id: request, span }),
  fc.record({ id: fc.oneof(request, ownId) }),
);

const origins = originsOf(FILES.map((path) => ({ path, parts: [{ source: path, lineOffset: 0 }] })));
const callsIn = (selection) => rowsWhere(selection, () => true).map((row) => callAt(selection.chunk, row));
const inOrder = (calls) => calls.toSorted((a, b) => a.source.localeCompare(b.source) || a.line - b.line);
// Nothing reads a distinct call's parent.
const comparable = (calls) => inOrder(calls).map(({ parentSpan, ...call }) => call);

/** Holds the short cuts to the general rules, and gives how many records never became objects. */
function compare(records, stamp, hasSpans) {
  const calls = records.map(({ used, ...own }, line) => ({
    ...own,
    ...{ line, stamp, provider: 'anthropic', layout: 'l', quantities: Object.assign(noQuantities(), used) },
  }));
  const selections = FILES.map((file) => selectionOf(calls.filter(({ source }) => source === file)));
  const expected = callsIn(selectionOf(distinctCalls(inOrder(selections.flatMap(callsIn)), hasSpans)));
  const traits = { hasSpans, hasSeveralLayouts: false };
  const { candidates, merged } = mergeCandidates('2026-09-14', { selections, origins }, [], traits);
  const left = selections.flatMap(callsIn);
  expect(comparable([...left, ...callsIn(selectionOf(merged))])).toEqual(comparable(expected));
  return { mergedInColumns: calls.length - left.length - candidates.length, left };
}

test('repeats that are merged in their columns give the calls that the general rules give', () => {
  let mergedInColumns = 0;
  const records = fc.array(record, { maxLength: 30, size: 'max' });
  fc.assert(
    fc.property(records, mostly(undefined, 'either'), (some, stamp) => {
      mergedInColumns += compare(some, stamp, false).mergedInColumns;
    }),
    { seed: 17, numRuns: 400 },
  );
  expect(mergedInColumns).toBeGreaterThan(500);
});

test('a span that is left in its columns is one that the general rules leave alone', () => {
  let spansLeft = 0;
  const records = fc.array(
    fc.tuple(record, traced).map(([own, ids]) => ({ ...own, ...ids })),
    { maxLength: 10 },
  );
  fc.assert(
    fc.property(records, (some) => {
      spansLeft += compare(some, undefined, true).left.filter((call) => call.span).length;
    }),
    { seed: 17, numRuns: 1000 },
  );
  expect(spansLeft).toBeGreaterThan(500);
});
