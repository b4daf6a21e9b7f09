import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeExports, storedExports } from '../../lambda/ledger/exports.ts';
import { packLines, unpackLines } from '../../lambda/ledger/packed-lines.ts';
import { decodeJson, encodeJson } from '../../lambda/ledger/stored.ts';
import { noQuantities } from '../../pricing/meters.ts';

const SEEDED = { seed: 1, numRuns: 200 };
const few = (...values) => fc.constantFrom(...values);
const name = few('', 'a', 'null', '__proto__', 'é');
const money = fc.oneof(few(0n, 1n), fc.bigInt(-(10n ** 30n), 10n ** 30n));
const quantities = fc
  .record({ input: fc.nat(), output: fc.nat(2), characters: few(0, 2 ** 40) })
  .map((some) => ({ ...noQuantities(), ...some }));
const scope = {
  line: fc.nat(3),
  day: few('2026-09-01', '2026-09-02'),
  lastDay: few('2026-09-30'),
  period: fc.nat(2).map((fromMs) => ({ fromMs, toMs: 9 })),
  project: name,
  callId: name,
  rowSample: fc.array(name, { maxLength: 2 }),
};
const usageLine = fc.record(
  { ...scope, requests: fc.nat(1), quantities },
  { requiredKeys: ['line', 'day', 'quantities'] },
);
const costLine = fc.record(
  {
    ...scope,
    kind: few('usage', 'tax'),
    isDiscount: fc.boolean(),
    tags: few({}, { team: 'a' }),
    amount: money,
    listAmount: money,
    precision: money,
  },
  { requiredKeys: ['line', 'day', 'kind', 'amount', 'precision'] },
);

const exportOf = (usage, costs) => [
  {
    format: 'f',
    provider: 'openai',
    zone: 'UTC',
    firstDay: '2026-09-01',
    lastDay: '2026-09-02',
    usage,
    costs,
  },
];
const read = (stored) => decodeJson(storedExports, Buffer.from(encodeJson(stored)), 'k');

test("an export's lines come back from their columns as they were", () => {
  fc.assert(
    fc.property(fc.array(usageLine), fc.array(costLine), (usage, costs) => {
      expect(read(encodeExports(exportOf(usage, costs)))).toEqual(exportOf(usage, costs));
    }),
    SEEDED,
  );
});

test.each([
  ['a code is past the values', ({ day }) => day.codes.splice(0, 1, 2)],
  ['a code is no whole number', ({ day }) => day.codes.splice(0, 1, 0.5)],
  ['a code is missing', ({ day }) => day.codes.pop()],
  ['a value is missing', ({ amount }) => amount.values.pop()],
  ['a row has no amount', ({ amount }) => amount.values.splice(0, 1, null)],
  ['an amount is no decimal', ({ amount }) => amount.values.splice(0, 1, '1,5')],
  ['a required column is missing', (columns) => delete columns.kind],
])('a table is damaged if %s', (_, damage) => {
  const costs = [1n, 2n, 3n].map((amount) => ({
    line: 1,
    day: `2026-09-0${(amount % 2n) + 1n}`,
    kind: 'usage',
    amount,
    precision: 0n,
  }));
  const stored = encodeExports(exportOf([], costs));
  damage(stored[0].costs.columns);
  expect(() => read(stored)).toThrow('k is damaged');
});

const VALUES = [['x'], ['y', 'z']];
const sumsOf = (rows) => {
  const numbers = fc.array(fc.nat(), { minLength: rows, maxLength: rows });
  const column = { values: few(...VALUES), codes: numbers };
  return fc.record({
    readFor: fc.record(column),
    dimensions: fc.array(fc.record({ name, ...column }), { maxLength: 2 }),
    measures: fc.array(fc.record({ measure: few('calls', 'input'), sums: numbers }), { maxLength: 2 }),
  });
};
const loggedLine = fc.record(
  {
    team: name,
    loggedProvider: name,
    providerStated: fc.boolean(),
    cost: money,
    callIds: fc.array(name),
    quantities,
    byDimensions: few(1, 2, 40).chain(sumsOf),
  },
  { requiredKeys: ['quantities'] },
);

test("a day's logged lines come back from their columns as they were, also when packed again", () => {
  const plain = ({ byDimensions: sums, ...line }) => ({
    ...line,
    sums: sums && [sums.readFor, sums.dimensions, sums.measures],
  });
  const again = (lines) => unpackLines(structuredClone(packLines(lines)));
  fc.assert(
    fc.property(fc.array(loggedLine), (lines) => {
      expect(again(again(lines)).map(plain)).toEqual(lines.map(plain));
    }),
    SEEDED,
  );
});
