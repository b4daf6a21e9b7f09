import { describe, expect, test } from 'vitest';
import { at, bucket, consoleCost, cost, csv, page, range } from '../bill/support.ts';
import { runInMemory } from '../support/memory.ts';
import { chat, jsonLines } from '../support/records.ts';

// Days count from 1 September, so 0 is 31 August and 31 is 1 October.
const verdictOf = async (files) => (await runInMemory(files)).get('2026-09')?.verdict;
const lacks = (text) => ({ status: 'incomplete', reasons: [expect.stringContaining(text)] });
const TIES_OUT = { status: 'ties_out' };
/** gpt-4o's output is $10 a million. */
const openaiLog = (days, fields = {}) =>
  jsonLines(...days.map((day) => chat({ timestamp: at(day, 12), input: 0, output: 1e6, ...fields })));

describe('days that both a Console file and the logs lack', () => {
  // Claude Haiku 4.5's output is $5 a million.
  const month = (days, dollars = (_day) => 5) => ({
    costs: csv(days.map((day) => consoleCost(day, dollars(day).toFixed(2)))),
    log: jsonLines(
      ...days.map((day) => ({
        timestamp: at(day, 12),
        type: 'message',
        model: 'claude-haiku-4-5',
        usage: { input_tokens: 0, output_tokens: dollars(day) * 200_000 },
      })),
    ),
  });
  const without = (...cut) => range(1, 31).filter((day) => !cut.includes(day));
  const WEEKENDS = [5, 6, 12, 13, 19, 20, 26, 27];

  test.each([
    [[14, 15, 16], 'no row from 14 to 16 September'],
    [[14], 'no row on 14 September'],
    [[...WEEKENDS, 15, 16, 17], 'no row from 15 to 17 September'],
  ])('may have been cut out: %j', async (cut, reason) => {
    expect(await verdictOf(month(without(...cut)))).toMatchObject(lacks(reason));
  });

  test('are idle if they are weekends and a holiday, or spend comes and goes', async () => {
    expect(await verdictOf(month(without()))).toMatchObject(TIES_OUT);
    expect(await verdictOf(month(without(...WEEKENDS, 7)))).toMatchObject(TIES_OUT);
    expect(await verdictOf(month(without(14, 15), (day) => (day % 3 === 0 ? 1 : 10)))).toMatchObject(
      TIES_OUT,
    );
  });

  test('are idle if the invoice agrees', async () => {
    const yaml = 'invoices: [{ provider: anthropic, month: 2026-09, total: 135 }]';
    expect(await verdictOf({ ...month(without(14, 15, 16)), 'tieout.yaml': yaml })).toMatchObject(TIES_OUT);
  });

  test('are idle if a page lists them as empty', async () => {
    const costs = page(range(1, 31).map((day) => bucket(day, day === 14 ? [] : [cost(10)])));
    expect(await verdictOf({ costs, log: openaiLog(without(14)) })).toMatchObject(TIES_OUT);
  });
});

describe("a project's filtered download, which the logs lack too", () => {
  const download = (first, last, ...projects) => {
    const results = projects.map((project_id) => cost(10, { project_id, organization_id: 'org-1' }));
    return page(range(first, last).map((day) => bucket(day, results)));
  };
  const a = {
    'a-08': download(-20, 0, 'a'),
    'a-09': download(1, 31, 'a'),
    a: openaiLog(range(-20, 31), { project: 'a' }),
  };
  const b = (last) => ({ b: openaiLog(range(-20, last), { project: 'b' }) });

  test.each([
    ['all month', { 'b-08': download(-20, 0, 'b'), ...b(0) }, 'from 1 to 30 September'],
    ['after a download of all', { 'a-08': download(-20, 0, 'a', 'b'), ...b(0) }, 'from 1 to 30 September'],
    ['from the 16th', { 'b-08': download(-20, 15, 'b'), ...b(15) }, 'from 16 to 30 September'],
  ])('is missed %s', async (_, files, days) => {
    expect(await verdictOf({ ...a, ...files })).toMatchObject(lacks(`for b, and its exports ${days}`));
  });

  test.each([
    ['it is there', { 'b-08': download(-20, 0, 'b'), 'b-09': download(1, 31, 'b'), ...b(31) }],
    [
      'one download spans its end',
      {
        ...b(0),
        all: page([...JSON.parse(download(-20, 0, 'a', 'b')).data, ...JSON.parse(download(1, 31, 'a')).data]),
      },
    ],
    [
      'the only project gave way to another',
      { 'a-08': download(-20, 0, 'b'), a: openaiLog(range(1, 31), { project: 'a' }), ...b(0) },
    ],
  ])('is not missed if %s', async (_, files) => {
    expect(await verdictOf({ ...a, ...files })).toMatchObject(TIES_OUT);
  });
});
