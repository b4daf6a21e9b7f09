import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Amounts } from '../../lambda/allocate/dimensions/amounts.ts';

test('amounts add up as big integers do, whatever their size and sign', () => {
  const rate = fc.oneof(...[20n, 45n, 60n, 90n].map((bits) => fc.bigInt(-(2n ** bits), 2n ** bits)));
  const quantity = fc.oneof(fc.nat(1000), fc.nat(2 ** 28), fc.maxSafeNat());
  const products = fc.array(fc.tuple(rate, fc.tuple(quantity, quantity)), { maxLength: 12 });
  fc.assert(
    fc.property(products, (all) => {
      const [rows, total] = [new Amounts(2), new Amounts(1)];
      const expected = [0, 1].map((row) =>
        all.reduce((sum, [rate, used]) => sum + rate * BigInt(used[row]), 0n),
      );
      for (const [rate, used] of all) rows.addProducts(used, rate);
      for (const row of [0, 1, 0]) total.add(0, rows, row);
      expect([rows.at(0), rows.at(1), total.at(0)]).toEqual([...expected, 2n * expected[0] + expected[1]]);
    }),
    { seed: 5, numRuns: 1000 },
  );
});
