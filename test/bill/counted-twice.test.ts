import { describe, expect, it } from 'vitest';
import { at, azureRow, billOf, consoleCost, csv, curRow, focusRow, range } from './support.ts';

describe.each([
  ['CUR', (day, dollars, fields) => curRow(day, 0, dollars, fields)],
  ['FOCUS', focusRow],
  ['Azure', (day, dollars, fields) => azureRow(at(day).slice(0, 10), dollars, fields)],
])('a %s bill appended without its header', (_, row) => {
  const rows = (last, dollars = (_day) => '10') => range(1, last).map((day) => row(day, dollars(day), {}));
  const partial = rows(14, (day) => (day === 14 ? '4' : '10'));
  const twins = rows(30).flatMap((each) => [each, each]);

  it.each([
    ['its own copy', [...rows(30), ...rows(30)], '300'],
    ['two copies', [...rows(30), ...rows(30), ...rows(30)], '300'],
    ['a later download', [...partial, ...rows(30)], '300'],
    ['an earlier download', [...rows(30), ...partial], '300'],
    [
      'a later download that restates a day',
      [...partial, ...rows(30, (day) => (day === 9 ? '7' : '10'))],
      '297',
    ],
    ['its own copy, where each row has a twin', [...twins, ...twins], '600'],
  ])('counts once: %s', async (_, all, billed) => {
    expect(await billOf({ bill: csv(all) })).toMatchObject({ billed, doubts: 0 });
  });

  it.each([
    ['each row has a twin', twins, '600'],
    ['two rows come again', [...rows(30), ...rows(2)], '320'],
    ['two rows come again, and others follow', [...rows(15), ...rows(2), ...rows(30).slice(15)], '320'],
    [
      'the same amounts differ in a cell that is not read',
      ['east', 'west'].flatMap((zone) => range(1, 30).map((day) => row(day, '10', { zone }))),
      '600',
    ],
  ])('is not a bill in which %s', async (_, all, billed) => {
    expect(await billOf({ bill: csv(all) })).toMatchObject({ billed, doubts: 0 });
  });
});

it("finds a cloud bill's copy among other services' rows", async () => {
  const compute = (day) => curRow(day, 0, '99', { line_item_product_code: 'AmazonEC2' });
  const rows = range(1, 10).flatMap((day) => [compute(day), curRow(day, 0, '5'), curRow(day, 1, '1')]);
  expect(await billOf({ bill: csv([...rows, ...rows]) })).toMatchObject({ billed: '60', doubts: 0 });
});

describe('a download without ids, under another account name', () => {
  // $11 to $20, which come to $155.
  const byHand = (dollars = (day) => 10 + day, fields = {}) =>
    csv(range(1, 10).map((day) => consoleCost(day, dollars(day).toFixed(2), fields)));
  const bucket = (day) => ({
    starting_at: at(day),
    ending_at: at(day + 1),
    results: [{ workspace_id: 'wrkspc_1', model: 'claude-haiku-4-5', amount: `${10 + day}00.3` }],
  });
  const pulled = JSON.stringify({ data: range(1, 10).map(bucket), has_more: false });
  const billed = async (first, second) =>
    (await billOf({ 'account=default/a': first, 'account=prod/b': second })).billed;

  it('counts once where its days rise and fall with the other', async () => {
    expect(await billed(byHand(), byHand())).toBe('155');
    expect(await billed(pulled, byHand())).toBe('155.03');
    expect(await billed(byHand(), pulled)).toBe('155.03');
  });

  it('adds up where amounts differ, are flat, or have other names', async () => {
    expect(
      await billed(
        byHand(),
        byHand((day) => (day < 4 ? 10 + day : 1)),
      ),
    ).toBe('198');
    expect(
      await billed(
        byHand(() => 10),
        byHand(() => 10),
      ),
    ).toBe('200');
    expect(await billed(byHand(), byHand(undefined, { api_key: 'key-b' }))).toBe('310');
  });
});
