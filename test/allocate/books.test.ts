import fc from 'fast-check';
import { parquetReadObjects } from 'hyparquet';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../lambda/config/load.ts';
import { STATEMENT_KINDS } from '../../lambda/model/reconciliation.ts';
import { costCentersCsv, journalCsv, parentsCsv } from '../../lambda/report/csv/books.ts';
import { focusCsv } from '../../lambda/report/csv/focus.ts';
import { dailyCsv, dailyParquet } from '../../lambda/report/daily.ts';
import { roundToCents, sumOf, usd } from '../../pricing/money.ts';
import {
  allocated,
  causes,
  costs,
  days,
  itemized,
  M,
  reconciled,
  teamTotals,
  usage,
} from '../reconcile/support.ts';

/** gpt-4o's input costs $2.50 a million. */
const spend = (dollars, more = {}) => ({ day: 10, input: (dollars * M) / 2.5, ...more });
const billedAt = (rate, rows) =>
  rows.flatMap(({ team: _, ...row }) => itemized(row, { input: rate })).map(({ input: _, ...row }) => row);
const lines = (rows) => billedAt(2.5, rows);
function typed(rows, source) {
  const file = costs(rows, source);
  return {
    ...file,
    path: 'typed',
    exports: [{ ...file.exports[0], combines: 'additions', span: { fromMs: 0, toMs: 1 } }],
  };
}
const rowsOf = (csv) => Papa.parse(csv, { header: true, skipEmptyLines: true }).data;
const notes = ({ verdict }) => verdict.notes.join(' ');
const TWO = [spend(30, { project: 'gw' }), spend(10, { project: 'gw', team: 'support' })];

describe('provisioned capacity', () => {
  const capacity = days(9, 12).map((day) => ({
    day,
    kind: 'non_token',
    description: 'Scale Tier',
    amount: 100,
  }));

  test('is shared by the calls that it served, and spillover stays on demand', () => {
    const spillover = spend(5, { day: 11, model: 'gpt-4o', team: 'growth' });
    const logs = [spend(30), spend(10, { day: 12, team: 'support' }), spillover];
    const report = reconciled({ logs, files: [costs([...capacity, ...lines([spillover])])] });
    expect(teamTotals(report)).toEqual({ search: '300.00', support: '100.00', growth: '5.00' });
    expect(causes(report)).toEqual({ non_token_charge: 400, service_tier: -40 });
    expect(report.findings.filter(({ needsAction }) => needsAction)).toEqual([]);
    // The 9th has no logs, so only the 11th is known to be idle.
    expect(report.capacity).toMatchObject([{ amount: '400', onDemand: '40', idle: '100', idleDays: 1 }]);
  });

  test('gives a price to calls on a scale tier, which the usage export counts', () => {
    const scale = { serviceTier: 'scale' };
    const logs = [spend(30, scale), spend(10, { ...scale, team: 'support' })];
    const report = reconciled({ logs, files: [usage([spend(40, scale)]), costs(capacity)] });
    expect(teamTotals(report)).toEqual({ search: '300.00', support: '100.00' });
    expect([report.unpriced, report.capacity[0].onDemand]).toEqual([[], '40']);
  });

  test('needs no export when the calls name their tier', () => {
    const logs = [spend(30, { serviceTier: 'scale' }), spend(10, { serviceTier: 'scale', team: 'support' })];
    const report = reconciled({ logs: [...logs, spend(7, { team: 'growth' })], files: [typed(capacity)] });
    expect(teamTotals(report)).toEqual({ search: '300.00', support: '100.00', growth: '7.00' });
  });

  test('knows calls that name only the provisioned model', () => {
    const model = 'arn:aws:bedrock:us-east-1:111122223333:provisioned-model/abc';
    const provider = 'aws-bedrock';
    const logs = [spend(30, { provider, model }), spend(10, { provider, model, team: 'support' })];
    const rows = capacity.map((row) => ({ ...row, resource: model, model: 'claude-sonnet-4-5' }));
    const report = reconciled({ logs, files: [costs(rows, { provider })] });
    expect(teamTotals(report)).toEqual({ search: '300.00', support: '100.00' });
    expect(report.unpriced).toEqual([]);
  });

  test('is not called idle on the day that a reservation is bought', () => {
    const logs = [spend(30), spend(1, { day: 1, provider: 'azure' })];
    const reservation = { ...capacity[0], day: 1, amount: 3000 };
    const [pool] = reconciled({ logs, files: [costs([reservation, ...capacity])] }).capacity;
    expect([pool.amount, pool.onDemand, pool.idle]).toEqual(['3400', '30', undefined]);
  });

  test('serves its own project, on the days that it is billed', () => {
    const rows = [
      ...capacity.map((row) => ({ ...row, project: 'a' })),
      ...capacity.map((row) => ({ ...row, project: 'b', amount: 50 })),
    ];
    const late = spend(1, { day: 20, project: 'b', team: 'growth' });
    const logs = [spend(30, { project: 'a' }), spend(10, { project: 'b', team: 'support' }), late];
    const report = reconciled({ logs, files: [costs(rows)] });
    expect(teamTotals(report)).toMatchObject({ search: '400.00', support: '200.00' });
    expect(report.capacity.map(({ onDemand }) => onDemand)).toEqual(['30', '10']);
  });

  test("is its owner's when it served no known call", () => {
    const report = reconciled({ files: [costs(capacity)], yaml: 'owners: [{ provider: openai, team: ml }]' });
    expect(teamTotals(report)).toEqual({ ml: '400.00' });
    expect(notes(report)).toContain('No call is known to have run on $400.00');
  });
});

describe('splits', () => {
  const fee = { day: 10, kind: 'non_token', project: 'gw', amount: 8 };
  const files = [costs([...lines([spend(40, { project: 'gw' })]), fee])];
  const split = (rule, more = '') =>
    reconciled({ logs: TWO, files, yaml: `splits: [{ provider: openai, project: gw, ${rule} }]\n${more}` });

  test("share a project's other costs by usage, ahead of the provider's owner", () => {
    const report = split('by: usage', 'owners: [{ provider: openai, team: platform }]');
    expect(teamTotals(report)).toEqual({ search: '36.00', support: '12.00' });
  });

  test('by fixed shares', () => {
    const report = split('shares: [{ team: a, share: 1 }, { team: support, share: 3 }]');
    expect(teamTotals(report)).toEqual({ a: '2.00', search: '30.00', support: '16.00' });
  });

  test('by spend count seats, and share calls that have no team', () => {
    const seats = { day: 10, kind: 'non_token', team: 'support', amount: 20 };
    const logs = [...TWO, spend(6, { project: 'gw', team: undefined })];
    const all = [costs(lines([spend(46, { project: 'gw' })])), typed([seats])];
    const report = reconciled({ logs, files: all, yaml: 'splits: [{ provider: openai, by: spend }]' });
    expect(teamTotals(report)).toMatchObject({ search: '33.00', support: '33.00' });
  });

  test('say so when every weight is zero', () => {
    const yaml = 'splits: [{ provider: openai, project: gw, by: usage }]\nunallocated: pro_rata';
    const report = reconciled({ files: [costs([fee])], yaml });
    expect(teamTotals(report)).toEqual({ unallocated: '8.00' });
    expect(notes(report)).toMatch(/leaves its costs unallocated.*\$8.00 stays unallocated/);
  });
});

test('pro_rata goes by spend before credits', () => {
  const logs = [spend(30, { project: 'a' }), spend(10, { project: 'b', team: 'support' })];
  const others = [
    { day: 10, kind: 'credit', project: 'a', amount: -30 },
    { day: 10, kind: 'non_token', project: 'c', amount: 8 },
  ];
  const report = reconciled({
    logs,
    files: [costs([...lines(logs), ...others])],
    yaml: 'unallocated: pro_rata',
  });
  expect(teamTotals(report)).toEqual({ search: '6.00', support: '12.00', unallocated: '0.00' });
});

test("two teams' equal seats both count, and tax and credits before any export follow what is pending", () => {
  const seats = (team) => ({
    ...typed([{ day: 1, lastDay: 30, kind: 'non_token', team, amount: 60 }]),
    path: team,
  });
  const extras = typed([
    { day: 30, kind: 'tax', amount: 16 },
    { day: 30, kind: 'credit', amount: -32 },
  ]);
  const report = reconciled({ logs: TWO, files: [seats('eng'), seats('ops'), extras] });
  expect(teamTotals(report)).toEqual({ eng: '54.00', ops: '54.00', search: '27.00', support: '9.00' });
});

test('seats that have their own tax bear none of the tax on usage', () => {
  const entered = typed([
    { day: 1, lastDay: 30, kind: 'non_token', team: 'eng', amount: 80 },
    { day: 30, kind: 'tax', team: 'eng', amount: 8 },
    { day: 30, kind: 'tax', amount: 4 },
  ]);
  const report = reconciled({ logs: TWO, files: [costs(lines([spend(40, { project: 'gw' })])), entered] });
  expect(teamTotals(report)).toEqual({ eng: '88.00', search: '33.00', support: '11.00' });
});

test('an owner can be an IAM principal or a cost tag', () => {
  const line = (dollars, labels) => lines([spend(dollars, labels)]);
  const role = 'arn:aws:sts::111122223333:assumed-role';
  const rows = [
    ...line(1, { principal: `${role}/search-app`, tags: { 'user:team': 'ml' } }),
    ...line(2, { principal: `${role}/bot` }),
    ...line(4, { tags: { 'user:team': 'ml' } }),
    ...line(8, { tags: { 'user:team': 'other' } }),
  ];
  const yaml = `owners:
  - { provider: openai, tag: team=ml, team: ml }
  - { provider: openai, principal: search-app, team: search }
  - { provider: openai, principal: "arn:aws:iam::111122223333:role/apps/bot", team: support }`;
  const report = reconciled({ files: [costs(rows)], yaml });
  expect(teamTotals(report)).toEqual({ search: '1.00', support: '2.00', ml: '4.00', unallocated: '8.00' });
});

describe('an invoice', () => {
  const invoiced = (total, yaml, ...files) =>
    reconciled({
      logs: TWO,
      files: [costs(lines([spend(40, { project: 'gw' })])), ...files],
      yaml: `${yaml}\ninvoices: [{ provider: openai, month: 2026-09, total: ${total} }]`,
    });

  test.each([500, 540, 40, 0])('of $%i never makes a purchase of credits spend', (total) => {
    const report = invoiced(total, 'prepaid: [{ provider: openai, date: 2026-09-01, amount: 500 }]');
    expect(report.totals.billed).toBe('40');
    expect(report.prepaid).toMatchObject([{ purchased: '500', used: '40', closing: '460' }]);
  });

  test.each([3650, 3690, 40])('of $%i leaves an annual line spread', (total) => {
    const annual = typed([{ day: 1, lastDay: 365, kind: 'non_token', amount: 3650 }]);
    expect(invoiced(total, '', annual).totals.billed).toBe('340');
  });
});

test('seats that cost as much as a purchase are spend, and neither they nor the tax on an invoice take credits', () => {
  const seats = typed([{ day: 2, kind: 'non_token', description: '4 seats', amount: 100 }]);
  const yaml = `prepaid: [{ provider: openai, date: 2026-09-01, amount: 100 }]
invoices: [{ provider: openai, month: 2026-09, total: 145 }]`;
  const report = reconciled({ logs: [spend(40)], files: [costs(lines([spend(40)])), seats], yaml });
  expect([report.totals.billed, report.prepaid[0].used]).toEqual(['145', '40']);
});

test("an invoice's line for the credits that it applied is a payment, and no credit", () => {
  const applied = typed([{ day: 30, kind: 'credit', description: 'Prepaid credits applied', amount: -40 }]);
  const yaml = 'prepaid: [{ provider: openai, date: 2026-09-01, amount: 100 }]';
  const report = reconciled({ logs: [spend(40)], files: [costs(lines([spend(40)])), applied], yaml });
  expect([teamTotals(report), report.prepaid[0].closing]).toEqual([{ search: '40.00' }, '60']);
});

test('the oldest credits go first, and the report says when they lapse and run out', () => {
  // $1 a day. The first purchase has $70 left, and ten days to go.
  const yaml = `prepaid:
  - { provider: openai, date: 2026-09-05, amount: 20 }
  - { provider: openai, date: 2026-09-01, amount: 100, expires: 2026-10-10 }`;
  const rows = [...lines([spend(30)]), { day: 30, kind: 'tax', amount: 3 }];
  expect(reconciled({ logs: [spend(30)], files: [costs(rows)], yaml }).prepaid).toMatchObject([
    { used: '30', closing: '90', lapses: { day: '2026-10-10', amount: '60' }, runsOut: '2026-10-30' },
  ]);
});

test('teams roll up by parent and cost centre, on the days that they had them', () => {
  const yaml = `teams:
  - { name: product, parent: engineering }
  - { name: search, parent: product, cost_center: A, to: 2026-09-15 }
  - { name: search, parent: research, cost_center: B, from: 2026-09-16 }`;
  const logs = [spend(1), spend(2, { day: 20 }), spend(4, { team: 'product' }), spend(8, { team: 'sales' })];
  const { reconciliation: report, tables } = allocated({ logs, yaml });
  expect(rowsOf(costCentersCsv(report)).map((row) => [row.cost_center, row.charged])).toEqual([
    ['A', '1.00'],
    ['B', '2.00'],
    ['', '12.00'],
  ]);
  expect(rowsOf(parentsCsv(report)).map((row) => [row.parent, row.charged, row.rolled_up])).toEqual([
    ['engineering', '0.00', '5.00'],
    ['product', '5.00', '5.00'],
    ['research', '2.00', '2.00'],
    ['', '8.00', '8.00'],
  ]);
  expect(tables.journal.filter(({ team }) => team === 'search')).toMatchObject([
    { costCenter: 'A', amount: usd(1) },
    { costCenter: 'B', amount: usd(2) },
  ]);
});

test.each([
  ['teams: [{ name: a }, { name: a, from: 2026-09-01 }]', 'end one with `to`'],
  ['teams: [{ name: a, parent: b }, { name: b, parent: a, from: 2026-09-01 }]', 'b rolls up to itself'],
  ['splits: [{ provider: openai }]', 'expected `by: usage`'],
  ['owners: [{ provider: azure, tag: search, team: a }]', 'expected KEY=VALUE'],
  ['prepaid: [{ provider: openai, date: 2026-09-02, amount: 5, expires: 2026-09-01 }]', 'before `date`'],
])('%s is refused', (yaml, reason) => {
  expect(() => parseConfig(yaml)).toThrow(reason);
});

test('focus.csv has the real account, and list cost apart from billed cost', () => {
  // $50 each of gpt-4o and gpt-4.1, both billed at 20% off.
  const other = { day: 10, model: 'gpt-4.1', input: 25 * M };
  const rows = [...billedAt(2, [spend(50)]), ...billedAt(1.6, [other]), { day: 30, kind: 'tax', amount: 8 }];
  const focus = (yaml) => {
    const files = [costs(rows, { account: 'org-1' })];
    const { reconciliation, tables } = allocated({
      logs: [spend(50), other, spend(5, { provider: 'azure' })],
      files,
      yaml,
    });
    const own = rowsOf(focusCsv(reconciliation, tables.dimensions)).filter(
      (row) => row.ProviderName === 'OpenAI',
    );
    return own.map((row) => [row.BillingAccountId, row.ChargeCategory, row.BilledCost, row.ListCost]);
  };
  expect(focus('discounts: [{ provider: openai, percent: 20 }]')).toEqual([
    ['org-1', 'Usage', '40.00', '50.00'],
    ['org-1', 'Usage', '40.00', '50.00'],
    ['org-1', 'Tax', '8.00', '10.00'],
  ]);
  const rates = (more) =>
    `prices: [{ provider: openai, model: gpt-4o, input: 2, ${more} }, { provider: openai, model: gpt-4.1, input: 1.6, ${more} }]`;
  // A contract that cites its order form is still no list price, and a list price needs no source.
  expect(focus(rates('source: order form 1187')).map((row) => row[3])).toEqual(['50.00', '50.00', '10.00']);
  expect(focus(rates('list_price: true, from: 2026-09-01')).map((row) => row[3])).toEqual([
    '40.00',
    '40.00',
    '8.00',
  ]);
  expect(focus('')).toEqual([
    ['org-1', 'Usage', '50.00', '50.00'],
    ['org-1', 'Usage', '50.00', '50.00'],
    ['org-1', 'Adjustment', '-10.00', '0.00'],
    ['org-1', 'Adjustment', '-10.00', '0.00'],
    ['org-1', 'Tax', '8.00', '10.00'],
  ]);
});

test("focus.csv meets FOCUS 1.2's types, null rules and allowed values, column by column", () => {
  const extras = ['tax', 'credit', 'non_token'].map((kind) => ({
    day: 10,
    kind,
    amount: kind === 'credit' ? -1 : 2,
  }));
  const { reconciliation, tables } = allocated({
    logs: [spend(10), spend(5, { provider: 'azure' })],
    files: [costs([...billedAt(2, [spend(10)]), ...extras])],
    adjustments: [{ team: 'search', origin: '2026-08', amount: usd(1), reasons: [] }],
    yaml: 'unallocated: pro_rata',
  });
  const rows = rowsOf(focusCsv(reconciliation, tables.dimensions));
  expect(new Set(rows.map((row) => row.x_LineKind))).toEqual(new Set(STATEMENT_KINDS));
  const [decimal, text, time] = [/^-?\d+(\.\d+)?$/, /\S/, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/];
  const all = (names, pattern) => Object.fromEntries(names.split(' ').map((name) => [name, pattern]));
  for (const row of rows) {
    const [isUsage, isLate] = [row.ChargeCategory === 'Usage', row.ChargePeriodEnd <= row.BillingPeriodStart];
    const rules = {
      ...all('BilledCost ContractedCost EffectiveCost ListCost', decimal),
      ...all('BillingPeriodStart BillingPeriodEnd ChargePeriodStart ChargePeriodEnd', time),
      ...all('BillingAccountId BillingAccountName ChargeDescription', text),
      ...all('InvoiceIssuerName ProviderName PublisherName ServiceName', text),
      BillingCurrency: /^USD$/,
      ChargeCategory: /^(Usage|Purchase|Tax|Credit|Adjustment)$/,
      ChargeClass: isLate ? /^Correction$/ : /^$/,
      ChargeFrequency: /^(One-Time|Recurring|Usage-Based)$/,
      PricingQuantity: isUsage ? decimal : /^$/,
      PricingUnit: isUsage ? /^[A-Z][a-z]+s$/ : /^$/,
      ServiceCategory: /^AI and Machine Learning$/,
      ServiceSubcategory: /^Generative AI$/,
      Tags: /^\{"\w+":"[^"]*"(,"\w+":"[^"]*")*\}$/,
    };
    expect(
      Object.keys(row)
        .filter((name) => !name.startsWith('x_'))
        .sort(),
    ).toEqual(Object.keys(rules).sort());
    for (const [name, pattern] of Object.entries(rules)) expect(row[name], name).toMatch(pattern);
    if (row.ChargeCategory === 'Credit') expect(row.ListCost).toBe(row.BilledCost);
  }
});

test('daily.parquet holds the rows of daily.csv, where a label stays text', async () => {
  const { daily } = allocated({ logs: [spend(1.5, { team: '=a,"b"' })] }).tables;
  expect(dailyCsv(daily)).toBe(
    'day,team,cost_center,provider,account,model,kind,amount\n2026-09-10,"\'=a,""b""",,openai,,gpt-4o,pending,1.5\n',
  );
  const [row] = await parquetReadObjects({ file: dailyParquet(daily).buffer });
  expect(row).toMatchObject({ day: new Date('2026-09-10'), team: '=a,"b"', account: null, kind: 'pending' });
  expect(Number(row.amount)).toBeCloseTo(1.5, 12);
});

test('teams, parents, cost centres, the journal, FOCUS and the daily table come to the same total', () => {
  const [day, team] = [fc.integer({ min: 1, max: 30 }), fc.constantFrom('a', 'b', 'c', 'd', undefined)];
  const project = fc.constantFrom('gw', 'own', undefined);
  const call = fc.record({
    day,
    team,
    project,
    provider: fc.constantFrom('openai', 'azure'),
    input: fc.integer({ min: 1, max: 9 * M }),
  });
  const extra = fc.record({
    day,
    lastDay: fc.constantFrom(undefined, 30, 200),
    team,
    project,
    kind: fc.constantFrom('non_token', 'tax', 'credit'),
    description: fc.constantFrom('Seats', 'Scale Tier'),
    amount: fc.integer({ min: 1, max: 999_999 }).map((units) => units / 1000),
  });
  const options = fc.subarray([
    'unallocated: pro_rata',
    'splits: [{ provider: openai, project: gw, by: spend }]',
    'prepaid: [{ provider: openai, date: 2026-09-03, amount: 20, expires: 2026-09-25 }]',
    'discounts: [{ provider: openai, percent: 7 }]',
    'invoices: [{ provider: openai, month: 2026-09, total: 123.45 }]',
    `teams:
  - { name: a, parent: b, cost_center: A, to: 2026-09-14 }
  - { name: a, aliases: [c], parent: p, cost_center: B, from: 2026-09-15 }
  - { name: b, parent: p }`,
  ]);
  const adjustments = fc.subarray([{ team: 'c', origin: '2026-08', amount: usd('-1.23'), reasons: [] }]);
  const months = [
    fc.array(call, { maxLength: 8 }),
    fc.array(call, { maxLength: 3 }),
    fc.array(extra, { maxLength: 4 }),
  ];
  fc.assert(
    fc.property(...months, options, adjustments, (logs, unlogged, extras, yaml, adjustments) => {
      const calls = [...logs.slice(2), ...unlogged].filter(({ provider }) => provider === 'openai');
      const signed = extras.map((row) => (row.kind === 'credit' ? { ...row, amount: -row.amount } : row));
      const files = [costs(lines(calls), { to: 25 }), typed(signed)];
      const { reconciliation: report, tables } = allocated({
        logs,
        files,
        yaml: yaml.join('\n'),
        adjustments,
      });
      const sum = (rows, column) => sumOf(rows, (row) => usd(row[column] || 0));
      const exact = usd(report.totals.billed) + usd(report.totals.pending);
      const charged = roundToCents(exact) + usd(report.totals.adjustments);
      const journal = rowsOf(journalCsv(report.month, tables.journal));
      const daily = rowsOf(dailyCsv(tables.daily));

      expect(sum(daily, 'amount')).toBe(exact);
      expect(sum(rowsOf(parentsCsv(report)), 'charged')).toBe(charged);
      expect(
        sum(
          report.parents.filter(({ under }) => !under),
          'rolledUp',
        ),
      ).toBe(charged);
      expect(sum(rowsOf(costCentersCsv(report)), 'charged')).toBe(charged);
      expect(sum(rowsOf(focusCsv(report, tables.dimensions)), 'BilledCost')).toBe(charged);
      expect(sum(journal, 'debit')).toBe(sum(journal, 'credit'));
      for (const { team, total, adjustments, days } of report.teams) {
        const own = (rows) => rows.filter((row) => row.team === team);
        expect(sum(own(journal), 'debit') - sum(own(journal), 'credit')).toBe(usd(total) + usd(adjustments));
        expect(sum(own(daily), 'amount')).toBe(sum(days, 'total'));
      }
    }),
    { seed: 14, numRuns: 120 },
  );
});
