import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openFolder } from '../../cli/folder/folder.ts';
import { settleFolder } from '../../cli/folder/settle.ts';
import { withWorkforce } from '../../cli/folder/workforce.ts';
import { getReport } from '../../lambda/stages/store/months.ts';
import { workspace } from '../support/cli.ts';
import { MemoryPipeline } from '../support/memory.ts';
import { chat, jsonLines, openaiCosts } from '../support/records.ts';
import { adjustments, filesOf } from './support.ts';

/** gpt-4o costs $2.50 for a million tokens in, and $10 out. */
const calls = (day, team, dollars) =>
  jsonLines(
    chat({ timestamp: `${day}T12:00:00Z`, team, input: dollars * 200_000, output: dollars * 50_000 }),
  );
const typed = (...rows) => `date,end_date,provider,amount,kind,description\n${rows.join('\n')}\n`;
const journal = ({ store }, month) => store.text(`reports/${month}/journal.csv`).trim().split('\n').slice(1);
const billed = ({ reports }) =>
  Object.fromEntries([...reports].map(([month, { totals }]) => [month, totals.billed]));

test('three months of journals, with two closes, a late bill, a late credit and a prepaid purchase', async () => {
  const yaml = `
journal: { expense: "6120", payable: "2000", accrued: "2100", prepaid: "1400" }
teams: [{ name: search, cost_center: CC-100 }, { name: support, cost_center: CC-200 }]
`;
  const books = await new MemoryPipeline().drop({
    'tieout.yaml': yaml,
    'logs/09': calls('2026-09-10', 'search', 30) + calls('2026-09-20', 'support', 20),
    'costs/09.csv': openaiCosts({ '2026-09-10': '30' }),
  });
  await books.close('2026-09');
  const september = [
    '2026-09-30,6120,CC-100,search,openai,30.00,,LLM spend for 2026-09',
    '2026-09-30,6120,CC-200,support,openai,20.00,,LLM spend for 2026-09',
    '2026-09-30,2100,,,openai,,20.00,"2026-09: accrued, not yet billed"',
    '2026-09-30,2000,,,openai,,30.00,2026-09: billed',
  ];
  expect(journal(books, '2026-09')).toEqual(september);

  await books.drop({
    'tieout.yaml': `${yaml}prepaid: [{ provider: openai, date: 2026-10-01, amount: 100, expires: 2026-11-30 }]`,
    'costs/09.csv': openaiCosts({ '2026-09-10': '30', '2026-09-20': '20' }),
    'purchase.csv': typed('2026-10-01,,openai,100,non_token,API credits'),
    'logs/10': calls('2026-10-10', 'search', 40),
    'costs/10.csv': openaiCosts({ '2026-10-10': '40' }),
  });
  await books.close('2026-10');
  const october = [
    '2026-10-31,6120,CC-100,search,openai,40.00,,LLM spend for 2026-10',
    '2026-10-31,1400,,,openai,,40.00,2026-10: prepaid credits used',
    '2026-10-31,2100,,,openai,20.00,,Adjustment to 2026-09: accrual reversed',
    '2026-10-31,2000,,,openai,,20.00,Adjustment to 2026-09: billed',
    '2026-10-31,1400,,,openai,100.00,,2026-10: prepaid credits bought',
    '2026-10-31,2000,,,openai,,100.00,2026-10: prepaid credits bought',
  ];
  expect(journal(books, '2026-10')).toEqual(october);

  await books.drop({
    'credit.csv': typed('2026-09-30,,openai,-5,credit,Outage'),
    'logs/11': calls('2026-11-30', 'support', 10),
    'costs/11.csv': openaiCosts({ '2026-11-30': '10' }),
  });
  expect(journal(books, '2026-11')).toEqual([
    '2026-11-30,6120,CC-100,search,,,3.00,Adjustment to 2026-09: late file credit.csv',
    '2026-11-30,6120,CC-200,support,openai,10.00,,LLM spend for 2026-11',
    '2026-11-30,6120,CC-200,support,,,2.00,Adjustment to 2026-09: late file credit.csv',
    '2026-11-30,1400,,,openai,,10.00,2026-11: prepaid credits used',
    '2026-11-30,2000,,,openai,5.00,,Adjustment to 2026-09: billed',
    '2026-11-30,6120,,,openai,50.00,,2026-11: prepaid credits expired',
    '2026-11-30,1400,,,openai,,50.00,2026-11: prepaid credits expired',
  ]);
  expect(books.reports.get('2026-11').prepaid).toMatchObject([
    { opening: '60', purchased: '0', used: '10', expired: '50', closing: '0' },
  ]);
  expect([journal(books, '2026-09'), journal(books, '2026-10')]).toEqual([september, october]);
});

describe('a prepaid balance', () => {
  const files = {
    'tieout.yaml': 'prepaid: [{ provider: openai, date: 2026-08-15, amount: 100 }]',
    'costs/09.csv': openaiCosts({ '2026-09-10': '30' }),
    'costs/10.csv': openaiCosts({ '2026-10-10': '45' }),
    'costs/01.csv': openaiCosts({ '2027-01-10': '40' }),
  };

  test('is the same in any order of arrival, across months that have no report', async () => {
    const [forwards, backwards] = [new MemoryPipeline(), new MemoryPipeline()];
    for (const entry of Object.entries(files)) await forwards.drop(new Map([entry]));
    const [yaml, ...exports] = Object.entries(files);
    for (const entry of [yaml, ...exports.reverse()]) await backwards.drop(new Map([entry]));
    expect(forwards.reports.get('2026-09').prepaid).toMatchObject([{ opening: '100', closing: '70' }]);
    expect(forwards.reports.get('2027-01').prepaid).toMatchObject([
      { opening: '25', used: '25', closing: '0' },
    ]);
    expect(journal(forwards, '2027-01')).toContain('2027-01-31,payable,,,openai,,15.00,2027-01: billed');
    expect(filesOf(backwards, 'reports/')).toEqual(filesOf(forwards, 'reports/'));

    await backwards.remove(['costs/09.csv']);
    expect(backwards.reports.get('2027-01').prepaid).toMatchObject([{ opening: '55', closing: '15' }]);
  });

  test("pays for a closed month's late usage in the next open one, once", async () => {
    const books = await new MemoryPipeline().drop(files);
    await books.close('2026-09');
    await books.drop({ 'costs/09.csv': openaiCosts({ '2026-09-10': '30', '2026-09-11': '7' }) });
    expect(books.reports.get('2026-10').prepaid).toMatchObject([
      { opening: '70', used: '52', closing: '18', corrections: [{ month: '2026-09', used: '7' }] },
    ]);
    expect(journal(books, '2026-10').filter((line) => line.includes('payable'))).toEqual([]);
    await books.close('2026-10');
    expect(books.reports.get('2027-01').prepaid).toMatchObject([
      { opening: '18', used: '18', corrections: [] },
    ]);
  });
});

describe('a line that spans months', () => {
  // $10 a day.
  const annual = typed('2026-09-01,2027-08-31,anthropic,3650,non_token,Commitment');
  const logs = { 'logs/09': calls('2026-09-10', 'search', 1), 'logs/02': calls('2027-02-10', 'search', 1) };

  test("reaches months far from its file's own, and opens no report", async () => {
    const books = await new MemoryPipeline().drop({
      'lines.csv': `${annual}2026-09-10,,mistral,2,usage,\n2026-09-10,,anthropic,2,usage,\n`,
      ...logs,
    });
    expect(billed(books)).toEqual({ '2026-09': '304', '2027-02': '280' });
  });

  test('is not booked for the months before the first report, which says so', async () => {
    const books = await new MemoryPipeline().drop({ 'annual.csv': annual, 'logs/02': logs['logs/02'] });
    expect(books.reports.get('2027-02')).toMatchObject({
      totals: { billed: '280', adjustments: '0.00' },
      verdict: {
        notes: expect.arrayContaining([expect.stringContaining('2027-01 has no report, so its $310.00')]),
      },
    });
  });

  const charged = ({ reports }) =>
    Object.fromEntries(
      [...reports].map(([month, { totals }]) => [month, Number(totals.billed) + Number(totals.adjustments)]),
    );

  test('is booked by the next report for months that have none, in any order of arrival', async () => {
    const files = Object.entries({ 'annual.csv': annual, ...logs });
    for (const order of [files, files.toReversed()]) {
      const books = new MemoryPipeline();
      for (const file of order) await books.drop(new Map([file]));
      // October to January have 123 days.
      expect(charged(books)).toEqual({ '2026-09': 300, '2027-02': 1510 });
      expect(journal(books, '2027-02').filter((line) => line.includes('Adjustment to 2026-11'))).toEqual([
        expect.stringContaining('expense,,unallocated,,300.00,,'),
        expect.stringContaining('payable,,,anthropic,,300.00,'),
      ]);
      await books.drop({ 'logs/12': calls('2026-12-10', 'search', 1) });
      expect(charged(books)).toEqual({ '2026-09': 300, '2026-12': 920, '2027-02': 590 });
      await books.remove(['logs/12']);
      expect(charged(books)).toEqual({ '2026-09': 300, '2027-02': 1510 });
    }
  });

  test('is booked once, though a skipped month gets a report after a later close', async () => {
    const march = { 'logs/03': calls('2027-03-10', 'search', 1) };
    const books = await new MemoryPipeline().drop({ 'annual.csv': annual, ...logs, ...march });
    await books.close('2027-02');
    expect(charged(books)).toEqual({ '2026-09': 300, '2027-02': 1510, '2027-03': 310 });
    await books.drop({ 'logs/10': calls('2026-10-10', 'search', 1) });
    expect(charged(books)).toEqual({ '2026-09': 300, '2026-10': 310, '2027-02': 1510, '2027-03': 0 });
  });

  test('goes on after its file is archived, and a correction adjusts the closed month by its share', async () => {
    const books = await new MemoryPipeline().drop({ 'annual.csv': annual, ...logs });
    await books.close('2026-09');
    await books.remove(['annual.csv']);
    expect(billed(books)).toEqual({ '2026-09': '300', '2027-02': '280' });
    await books.drop({ 'corrected.csv': annual.replace('3650', '7300') });
    expect(billed(books)).toEqual({ '2026-09': '300', '2026-10': '620', '2027-02': '560' });
    expect(adjustments(books, '2026-10')).toEqual([['unallocated', '2026-09', '300.00']]);
  });

  // Never regenerate the fixture. Format 1 closed September with that line in full, and has $1 of calls in
  // September, October and February.
  test('is not booked again when an earlier release booked it in full', async () => {
    const { out } = workspace();
    cpSync(join(import.meta.dirname, '../ledger/version-1-annual'), out, { recursive: true });
    const folder = await openFolder(out);
    await withWorkforce((workforce) => settleFolder(folder, workforce));
    expect((await getReport(folder.store, '2026-09')).totals.billed).toBe('3650');
    for (const month of ['2026-10', '2027-02']) {
      const { totals, verdict } = await getReport(folder.store, month);
      expect(totals).toMatchObject({ billed: '0', pending: '1', adjustments: '0.00' });
      expect(verdict.notes.join()).toContain('was booked in full in 2026-09');
    }
  });
});

test("an invoice with no other data is its provider's owner's", async () => {
  const books = await new MemoryPipeline().drop({
    'tieout.yaml': `
owners: [{ provider: mistral, team: research }]
invoices: [{ provider: mistral, month: 2026-09, total: 80 }]`,
  });
  expect(books.reports.get('2026-09').teams).toMatchObject([{ team: 'research', total: '80.00' }]);
});

test('a reorganization on the 1st leaves a closed month alone', async () => {
  const books = await new MemoryPipeline().drop({
    'tieout.yaml': 'teams: [{ name: product, aliases: [support], cost_center: A }]',
    logs: calls('2026-09-30', 'support', 4) + calls('2026-10-01', 'support', 6),
  });
  await books.close('2026-09');
  await books.drop({
    'tieout.yaml': `teams:
  - { name: product, aliases: [support], cost_center: A, to: 2026-09-30 }
  - { name: cx, aliases: [support], cost_center: B, from: 2026-10-01 }`,
  });
  expect(books.reports.get('2026-10').teams).toMatchObject([
    { team: 'cx', costCenter: 'B', total: '6.00', adjustments: '0.00' },
  ]);
});
