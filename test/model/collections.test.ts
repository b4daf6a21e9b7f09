import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isoTime } from '../../lambda/model/calendar.ts';
import { groupAlike, groupBy } from '../../lambda/model/collections.ts';
import { divide, parseUsd } from '../../pricing/money.ts';

const SEEDED = { seed: 1, numRuns: 500 };
const items = fc.array(fc.record({ key: fc.constantFrom(undefined, 0, 1, 2, 3, 4, 5), id: fc.nat() }));

test("groups are the language's own, in its order, however the hashes collide", () => {
  fc.assert(
    fc.property(items, fc.integer({ min: 1, max: 4 }), (list, hashes) => {
      const expected = Map.groupBy(list, ({ key }) => key);
      expect([...groupBy(list, ({ key }) => key)]).toEqual([...expected]);
      expect(
        groupAlike(
          list,
          ({ key = 9 }) => key % hashes,
          (a, b) => a.key === b.key,
        ),
      ).toEqual([...expected.values()]);
    }),
    SEEDED,
  );
});

test('a time is written as a Date writes it', () => {
  fc.assert(
    fc.property(
      fc.double({ min: 0, max: 4e12, noNaN: true }),
      fc.integer({ min: 0, max: 4e12 }),
      (...times) => {
        for (const timeMs of times) expect(isoTime(timeMs)).toBe(new Date(timeMs).toISOString());
      },
    ),
    SEEDED,
  );
});

test('a short amount reads as it does with an exponent', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^-?\d{1,16}(\.\d{1,16})?$/), (text) => {
      expect(parseUsd(text)).toBe(parseUsd(`${text}e0`));
    }),
    SEEDED,
  );
});

test('a quotient is rounded alike on both sides of zero', () => {
  fc.assert(
    fc.property(fc.bigInt(1n, 99n), fc.bigInt(1n, 9n), (dividend, divisor) => {
      expect(divide(dividend, divisor)).toBe(BigInt(Math.round(Number(dividend) / Number(divisor))));
      expect(divide(-dividend, divisor)).toBe(-divide(dividend, divisor));
    }),
    SEEDED,
  );
});
