import { describe, expect, test } from 'vitest';
import { runInMemory } from '../support/memory.ts';
import { chat, jsonLines } from '../support/records.ts';

/** A call of $0.35 at each of these hours, counted from 1 September. */
const log = (hours, fields = {}) =>
  jsonLines(...hours.map((hour) => chat({ timestamp: new Date(Date.UTC(2026, 8, 1, hour)), ...fields })));
const totals = async (files) => {
  const report = (await runInMemory(files)).get('2026-09');
  return [report?.inputs.calls, report?.totals.logged];
};

describe('a log without ids', () => {
  const hours = [1, 1, 2, 3, 4, 25, 26, 27, 28, 29];
  const busy = log(hours);
  const noons = Array.from({ length: 10 }, (_, day) => 24 * day + 12);
  const mornings = noons.map((hour) => hour - 3);
  const sparse = log(mornings);

  test.each([
    ['its copy', busy + busy],
    ['two copies', busy + busy + busy],
    ['an earlier snapshot before it', log([1, 1, 2, 3]) + busy],
    ['an earlier snapshot after it', busy + log([1, 1, 2, 3])],
    ['its copy, with one call a day', sparse + sparse],
    ['two copies, with one call a day', sparse + sparse + sparse],
    ['an earlier snapshot, with one call a day', log(mornings.slice(0, 7)) + sparse],
  ])('counts once when joined to %s', async (_, joined) => {
    expect(await totals({ joined })).toEqual([10, '3.5']);
  });

  test('counts once when the joined file lies beside the log itself', async () => {
    expect(await totals({ joined: busy + busy, busy })).toEqual([10, '3.5']);
  });

  test.each([
    ['each call is made twice', log(noons.flatMap((hour) => [hour, hour]))],
    [
      'other lines lie between such calls',
      log(noons.flatMap((hour) => [hour, hour])).replaceAll('\n', '\n\n\n\n\n'),
    ],
    // Noon of the 1st is on lines 1, 7, 14 and 20, as in a table that has only dates.
    [
      'alike calls are scattered over an unsorted file',
      log([0, 1, 2, 3, 4, 5, 0, 6, 7, 8, 9, 9, 9, 0, 8, 8, 9, 9, 8, 0].map((day) => 24 * day + 12)),
    ],
    // The 1st has only the calls on lines 1 and 10.
    [
      "a day's only two calls are alike, in an unsorted table of dates",
      log([0, 2, 1, 1, 3, 3, 4, 5, 6, 0, 7, 8, 9, 9, 9, 10, 11, 12, 13, 14].map((day) => 24 * day + 12)),
    ],
    ["another host's log is joined to it", log(hours, { host: 'a' }) + log(hours, { host: 'b' })],
    ['it starts over with other calls', busy + log([1, 5, 6, 7, 8, 25, 30, 31, 32, 33])],
  ])('counts every line when %s', async (_, content) => {
    expect(await totals({ content })).toEqual([20, '7']);
  });
});
