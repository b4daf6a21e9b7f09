import { describe, expect, test } from 'vitest';
import { costs, days, itemized, reconciled, usage } from './support.ts';

describe('a tier in an export that gives no band', () => {
  // gpt-5.6-terra's input is $2 a million, or $4 past 272,000 tokens, and twice that at priority.
  const call = (input, fields = {}) => ({ day: 10, model: 'gpt-5.6-terra', input, calls: 1, ...fields });
  const findings = (short, priority, amount) => {
    const logs = [call(short), call(300_000, { long: true })];
    const metered = [
      call(short + 300_000 - priority, { serviceTier: 'standard' }),
      call(priority, { serviceTier: 'priority' }),
    ];
    return [logs, logs.toReversed()].map((own) =>
      reconciled({ logs: own, files: [usage(metered), costs([{ day: 10, amount }])] }).findings.map(
        ({ cause, amount, confidence }) => [cause, amount, confidence],
      ),
    );
  };

  test('is of short calls when it has too few tokens for a long one', () => {
    // 300,000 × $4 + 30,000 × $2 + 70,000 × $4.
    expect(findings(100_000, 70_000, '1.54')).toEqual(Array(2).fill([['service_tier', '0.14', 'proven']]));
  });

  test('is only likely of the long call when it could be of either', () => {
    // 300,000 × $8 + 400,000 × $2.
    expect(findings(400_000, 300_000, '3.2')).toEqual(Array(2).fill([['service_tier', '1.2', 'likely']]));
  });
});

test('a steady loss of lines is no proven rise in price, where amounts are in cents and have no counts', () => {
  const logs = days(1, 30).map((day) => ({ day, output: 50_000 + ((day * 3959) % 25_000) }));
  const rows = logs
    .flatMap((row) => itemized({ ...row, output: row.output + 2600 }, { output: 10 }, { counted: false }))
    .map((row) => ({ ...row, amount: Number(row.amount).toFixed(2), precision: 0.005 }));
  const { findings } = reconciled({ logs, files: [costs(rows)] });
  expect(findings.find(({ cause }) => cause === 'price_change')?.confidence).toBe('likely');
});
