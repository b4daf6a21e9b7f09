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

test('repeats that are merged in their columns give the calls that the general rules give', () => {
  const origins = originsOf(FILES.map((path) => ({ path, parts: [{ source: path, lineOffset: 0 }] })));
  const inOrder = (calls) => calls.toSorted((a, b) => a.source.localeCompare(b.source) || a.line - b.line);
  const callsIn = (selection) => rowsWhere(selection, () => true).map((row) => callAt(selection.chunk, row));
  let mergedInColumns = 0;
  fc.assert(
    fc.property(
      fc.array(record, { maxLength: 30, size: 'max' }),
      mostly(undefined, 'either'),
      (records, stamp) => {
        const calls = records.map(({ used, ...own }, line) => ({
          ...own,
          ...{
            line,
            stamp,
            provider: 'anthropic',
            layout: 'l',
            quantities: Object.assign(noQuantities(), used),
          },
        }));
        const selections = [0, 1].map((half) => selectionOf(calls.filter(({ line }) => line % 2 === half)));
        const expected = callsIn(selectionOf(distinctCalls(inOrder(selections.flatMap(callsIn)))));

        const traits = { hasSpans: false, hasSeveralLayouts: false };
        const { candidates, merged } = mergeCandidates('2026-09-14', { selections, origins }, [], traits);
        const left = selections.flatMap(callsIn);
        mergedInColumns += calls.length - left.length - candidates.length;
        expect(inOrder([...left, ...callsIn(selectionOf(merged))])).toEqual(inOrder(expected));
      },
    ),
    { seed: 17, numRuns: 400 },
  );
  expect(mergedInColumns).toBeGreaterThan(500);
});
