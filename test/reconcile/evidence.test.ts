import { describe, expect, test } from 'vitest';
import { causes, costs, days, itemized, M, reconciled, TOKENS, teamTotals, usage } from './support.ts';

const RATES = { input: 2.5, output: 10 };
const times = (day, factor, fields = {}) => ({
  day,
  input: factor * M,
  output: (factor * M) / 10,
  ...fields,
});
const each = (factor, fields = {}) => days(4, 6).map((day) => times(day, factor, fields));
const billed = (rows, source = {}, rates = RATES) =>
  costs(
    rows.flatMap((row) => itemized(row, rates)),
    source,
  );
const proven = ({ findings }) =>
  findings.filter(({ confidence }) => confidence === 'proven').map(({ cause }) => cause);

describe('a label that no export knows', () => {
  test.each(['account', 'project', 'apiKey'])(
    "%s is the app's own word if the bill has the tokens",
    (label) => {
      const logs = [...each(1, { [label]: 'acme' }), ...each(2, { [label]: 'globex', team: 'chat' })];
      const report = reconciled({ logs, files: [billed(each(3, { project: 'p' }), { account: 'prod' })] });
      expect([report.findings, teamTotals(report)]).toEqual([[], { search: '10.50', chat: '21.00' }]);
    },
  );

  test.each(['account', 'project', 'apiKey'])(
    '%s stays pending if it has not, also beside unlogged calls',
    (label) => {
      const logs = [...each(1), ...each(10, { [label]: 'elsewhere' })];
      const report = reconciled({ logs, files: [billed(each(2, { project: 'p' }), { account: 'prod' })] });
      expect([report.totals.pending, causes(report)]).toEqual(['105', { unlogged_traffic: 10.5 }]);
    },
  );
});

describe('calls with no trace in any export', () => {
  const gateway = { project: 'gateway', requests: 20 };

  test('stay pending with their teams, when the rest of a shared key agrees exactly', () => {
    const logs = [1, 2, 4, 8].flatMap((factor) => each(factor, { team: `t${factor}` }));
    const report = reconciled({ logs, files: [usage(each(5, gateway))] });
    expect([report.findings, report.totals.pending]).toEqual([[], '105']);
    expect(teamTotals(report)).toEqual({ t1: '10.50', t2: '21.00', t4: '42.00', t8: '84.00' });
  });

  test('may be those of a whole model', () => {
    const report = reconciled({
      logs: [...each(1), ...each(1, { model: 'gpt-5' })],
      files: [billed(each(1))],
    });
    expect([report.findings, report.totals.pending]).toEqual([[], '6.75']);
  });

  test('are unbilled if the team is on the bill on another day, but not proven without its key', () => {
    const logs = [...each(1), ...each(2, { team: 'chat' })];
    const rows = [times(4, 3, gateway), ...[5, 6].map((day) => times(day, 1, { ...gateway, requests: 10 }))];
    const report = reconciled({ logs, files: [usage(rows)] });
    expect([causes(report), proven(report)]).toEqual([{ unbilled_calls: -14 }, []]);
  });
});

describe('a log that names no biller', () => {
  const pro = { model: 'gemini-2.5-pro' };
  const PRO = { input: 1.25, output: 10 };
  const logged = (factor, fields = {}) =>
    each(factor, { ...pro, provider: 'google', providerStated: false, ...fields });
  const vertex = (factor) => billed(each(factor, pro), { provider: 'google-vertex' }, PRO);

  test('is of the cloud that billed the same tokens, and the report says so', () => {
    const report = reconciled({ logs: logged(1), files: [vertex(1)] });
    expect([report.findings, teamTotals(report)]).toEqual([[], { search: '6.75' }]);
    expect(report.verdict.notes.join()).toContain('no biller for 30 calls. Vertex AI is inferred');
  });

  test('is so too when some lines were lost', () => {
    const report = reconciled({ logs: logged(1), files: [vertex(1.2)] });
    expect([report.totals.pending, causes(report)]).toEqual(['0', { unlogged_traffic: 1.35 }]);
  });

  test('moves only for the team whose tokens the cloud has', () => {
    const files = [vertex(1), billed(each(2, pro), { provider: 'google' }, PRO)];
    const report = reconciled({ logs: [...logged(1), ...logged(2, { team: 'chat' })], files });
    expect([report.findings, report.providers.map((own) => own.logged)]).toEqual([[], ['13.5', '6.75']]);
  });

  test('stays with the maker when that billed the tokens too', () => {
    const files = [vertex(1), billed(each(1, pro), { provider: 'google' }, PRO)];
    expect(reconciled({ logs: logged(1), files }).findings).toMatchObject([{ provider: 'google-vertex' }]);
  });

  test('never overrules a stated one', () => {
    expect(reconciled({ logs: logged(1, { providerStated: true }), files: [vertex(1)] }).totals.pending).toBe(
      '6.75',
    );
  });
});

test("a shortfall on the day before an export's last is pending at Google, which is still filling it in", () => {
  const outcome = (provider, model) => {
    const files = [usage([times(9, 1, { model }), times(10, 1, { model })], { provider, to: 11 })];
    return reconciled({ logs: [9, 10].map((day) => times(day, day - 8, { provider, model })), files });
  };
  expect(outcome('google', 'gemini-2.5-pro').totals.pending).toBe('2.25');
  expect(causes(outcome('openai', 'gpt-5'))).toEqual({ unbilled_calls: -2.25 });
});

test("a settled day's shortfall is not pending, though some of its calls slipped into the export's last day", () => {
  const logs = [times(8, 2), times(9, 2), times(10, 1)];
  const report = reconciled({ logs, files: [usage([times(8, 1), times(9, 1), times(10, 1.2)], { to: 10 })] });
  // Five units were logged and 3.2 metered, at $3.50 each.
  expect([report.totals.pending, causes(report)]).toEqual(['0', { unbilled_calls: -6.3, timing: 0 }]);
});

test('which of two projects with equal counts is unlogged is proven only by a label or an owner', () => {
  const files = [usage([...each(1, { project: 'a' }), ...each(1, { project: 'b' })])];
  const found = (fields, yaml = '') =>
    reconciled({ logs: each(1, fields), files, yaml }).findings.map((own) => [own.amount, own.confidence]);
  expect(found({})).toEqual([['10.5', 'likely']]);
  expect(found({ project: 'a' })).toEqual([['10.5', 'proven']]);
  expect(found({}, 'owners: [{ provider: openai, project: a, team: search }]')).toEqual([['10.5', 'proven']]);
});

describe('keys', () => {
  test('that never log stay apart from the key that the teams share, though it has lost lines', () => {
    const logs = [...each(1), ...each(2, { team: 'chat' })];
    const rows = [...each(3.3, { apiKey: 'gateway' }), ...each(1.5, { apiKey: 'cron' })];
    const [{ evidence }] = reconciled({ logs, files: [usage(rows)] }).findings;
    const on = (key) =>
      evidence.filter(({ apiKey }) => apiKey === key).reduce((sum, { amount }) => sum + Number(amount), 0);
    expect([on('gateway'), on('cron')]).toEqual([expect.closeTo(3.15), expect.closeTo(15.75)]);
  });

  test("that appear beside a team's usual ones are named", () => {
    const place = (apiKey) => ({ project: 'p', apiKey });
    const rows = [...each(1, place('a')), ...each(2, place('b')), times(6, 9, place('leaked'))];
    const yaml = 'owners: [{ provider: openai, project: p, team: search }]';
    const [{ evidence }] = reconciled({ logs: each(3), files: [usage(rows)], yaml }).findings;
    expect(evidence.map(({ apiKey }) => apiKey)).toEqual(['leaked', 'leaked']);
  });
});

describe('a higher bill', () => {
  const two = (factor) =>
    days(4, 7).flatMap((day) => ['gpt-4o', 'gpt-4.1'].map((model) => times(day, factor * day, { model })));
  const LIST = { 'gpt-4o': RATES, 'gpt-4.1': { input: 2, output: 8 } };
  const lines = (rows, counted) => rows.flatMap((row) => itemized(row, LIST[row.model], { counted }));

  test.each([1.5, 2, 10.6])(
    'with only amounts, %d times the logs is a missing log and no surcharge',
    (factor) => {
      // 22 days' worth of $3.50 + $2.80.
      const report = reconciled({ logs: two(1), files: [costs(lines(two(factor), false))] });
      expect(causes(report)).toEqual({ unlogged_traffic: expect.closeTo(138.6 * (factor - 1)) });
    },
  );

  test.each([true, false])('from rows billed twice is no price change (with quantities: %s)', (counted) => {
    const rows = lines(two(1), counted);
    const report = reconciled({
      logs: two(1),
      files: [usage(two(1)), costs([...rows, ...rows.filter(({ day }) => day > 5)])],
    });
    expect([causes(report), proven(report)]).toEqual([{ unexplained: 81.9 }, []]);
  });
});

test('two equal rows that the usage accounts for are not one row billed twice', () => {
  // Two hours of a million input tokens each, at $2.75 where the table has $2.50.
  const hours = days(4, 6).flatMap((day) => [0, 1].map(() => ({ day, input: M })));
  const report = reconciled({ logs: hours, files: [billed(hours, {}, { ...RATES, input: 2.75 })] });
  expect(causes(report)).toEqual({ price_change: 1.5 });
});

describe('a discount', () => {
  const row = { day: 1, kind: 'credit', isDiscount: true, amount: '-3.15' };
  const logs = [...each(1), ...each(2, { team: 'chat' })];
  const files = [costs([...each(3).flatMap((own) => itemized(own, RATES)), row])];

  test("on a row of its own is a discount, shared by the month's usage", () => {
    const report = reconciled({ logs, files });
    expect([causes(report), teamTotals(report)]).toEqual([
      { discount: -3.15 },
      { search: '9.45', chat: '18.90' },
    ]);
  });

  test('on a row of its own is no finding once tieout.yaml has it', () => {
    expect(
      reconciled({ logs, files, yaml: 'discounts: [{ provider: openai, percent: 10 }]' }).findings,
    ).toEqual([]);
  });

  test('may hold for some projects only, as when two accounts have no names', () => {
    const rows = (project) => days(1, 6).map((day) => times(day, day, { project }));
    const lines = [
      ...rows('a').flatMap((own) => itemized(own, { input: 2, output: 8 })),
      ...rows('b').flatMap((own) => itemized(own, RATES)),
    ];
    expect(causes(reconciled({ logs: [...rows('a'), ...rows('b')], files: [costs(lines)] }))).toEqual({
      discount: -14.7,
    });
  });

  test("in tieout.yaml for one account applies to the calls that turn out to be that account's", () => {
    const files = [
      billed(each(1), { account: 'prod' }, { input: 2, output: 8 }),
      billed(each(2), { account: 'dev' }),
    ];
    const report = reconciled({
      logs,
      files,
      yaml: 'discounts: [{ provider: openai, account: prod, percent: 20 }]',
    });
    expect([report.findings, teamTotals(report)]).toEqual([[], { search: '8.40', chat: '21.00' }]);
  });
});

describe('a name on the bill that could not be classified', () => {
  const unread = (day, description, quantity, amount, fields = {}) => ({
    day,
    kind: 'unclassified',
    description,
    quantity,
    amount,
    ...fields,
  });
  const inputs = each(1).flatMap((row) => itemized(row, { input: 2.5 }));

  test('is read by its quantities, and said to be inferred', () => {
    const rows = days(4, 6).map((day) => unread(day, '4o Outp', 100, '1', { inUnknownUnits: true }));
    const report = reconciled({ logs: each(1), files: [costs([...inputs, ...rows])] });
    expect([report.findings, teamTotals(report)]).toEqual([[], { search: '10.50' }]);
    expect(report.verdict.notes.join()).toContain('"4o Outp" is inferred to be output of gpt-4o');
  });

  test('is read by its rate when some calls are unlogged, and proves nothing', () => {
    const rows = days(4, 7).flatMap((day) => [unread(day, 'In', 2 * M, '5'), unread(day, 'Out', M / 5, '2')]);
    const report = reconciled({ logs: each(1), files: [costs(rows)] });
    expect([causes(report), proven(report)]).toEqual([{ unlogged_traffic: 17.5 }, []]);
  });

  describe('beside known names for the same model', () => {
    const logs = [...each(1), ...each(2, { team: 'chat' })];
    const month = (rows) =>
      reconciled({
        logs,
        files: [costs([...each(1).flatMap((row) => itemized(row, RATES)), ...days(4, 6).flatMap(rows)])],
      });

    test('is read by the tokens that those leave', () => {
      // $7 a day at list, and a tenth more. The logs don't say whose calls those were, so the $2.10 is shared 1 to 2.
      const report = month((day) => [
        unread(day, 'In Zq', 2 * M, '5.5'),
        unread(day, 'Out Zq', M / 5, '2.2'),
      ]);
      expect([teamTotals(report), proven(report)]).toEqual([{ search: '11.20', chat: '22.40' }, []]);
    });

    test('leaves no call pending that it may be the charge for', () => {
      const report = month((day) => [unread(day, 'Units', 7, '7.7')]);
      expect([report.totals.pending, report.totals.billed, proven(report)]).toEqual(['0', '33.6', []]);
    });
  });

  test('charges no call twice when it fits nothing', () => {
    const report = reconciled({
      logs: each(1),
      files: [costs(days(4, 6).map((day) => unread(day, 'Units', 7, '4')))],
    });
    expect([report.totals.pending, causes(report), proven(report)]).toEqual(['0', { unexplained: 1.5 }, []]);
  });
});

test('one SKU may bill the input of two models, each with its own line for output', () => {
  const [older, newer] = [times(4, 1, { model: 'gpt-5' }), times(4, 2, { model: 'gpt-5.1' })];
  const shared = itemized({ ...newer, input: 3 * M, sharedWith: ['gpt-5'] }, { input: 1.25 });
  const files = [costs([...shared, ...[older, newer].flatMap((row) => itemized(row, { output: 10 }))])];
  expect(reconciled({ logs: [older, newer], files }).findings).toEqual([]);
});

test("a model without lines is in another's, where that one's excess is exactly its tokens", () => {
  // Both list at $1.25 and $10, so a million in and a tenth of that out cost $2.25.
  const logs = [...each(1, { model: 'gpt-5', team: 'chat' }), ...each(2, { model: 'gpt-5.1' })];
  const report = reconciled({
    logs,
    files: [billed(each(3, { model: 'gpt-5.1' }), {}, { input: 1.25, output: 10 })],
  });
  expect([report.findings, teamTotals(report)]).toEqual([[], { chat: '6.75', search: '13.50' }]);
});

test("Azure's one meter for both modes of a Grok holds both, though some calls are unlogged", () => {
  const [provider, model] = ['azure', 'grok-4-fast-reasoning'];
  const logs = [model, 'grok-4-fast-non-reasoning'].map((model) => ({
    day: 4,
    provider,
    model,
    input: M / 10,
    output: M / 50,
  }));
  const report = reconciled({
    logs,
    files: [
      billed(
        [{ day: 4, model, input: 0.3 * M, output: 0.06 * M }],
        { provider },
        { input: 0.2, output: 0.5 },
      ),
    ],
  });
  expect([report.totals.pending, causes(report)]).toEqual(['0', { unlogged_traffic: 0.03 }]);
});

test('calls that provisioned capacity served are neither unbilled nor pending', () => {
  const capacity = days(4, 6).map((day) => ({
    day,
    kind: 'non_token',
    serviceTier: 'provisioned',
    amount: '24',
  }));
  const report = reconciled({
    logs: days(4, 6).map((day) => ({ day, ...TOKENS })),
    files: [costs(capacity)],
  });
  expect([report.totals.pending, causes(report)]).toEqual([
    '0',
    { non_token_charge: 72, service_tier: -10.5 },
  ]);
});

describe('calls that name only their team', () => {
  test('are found on their keys within the rounding of a bill in cents', () => {
    const row = (apiKey, amount) => ({
      day: 4,
      apiKey,
      model: 'gpt-4o',
      meter: 'input',
      amount,
      precision: '0.005',
    });
    const logs = [
      { day: 4, input: 1_001_000 },
      { day: 4, input: 2_001_000, team: 'chat' },
    ];
    const report = reconciled({ logs, files: [costs([row('cron', '9'), row('a', '2.50'), row('b', '5')])] });
    expect(report.findings[0].evidence).toMatchObject([{ apiKey: 'cron', amount: '9' }]);
  });
});

test('an unlogged long prompt beside a few unbilled calls is no change of band', () => {
  const pro = { provider: 'google', model: 'gemini-2.5-pro', day: 4 };
  const rows = [
    { ...pro, band: 'short', input: 90_000 },
    { ...pro, band: 'long', input: 400_000 },
  ];
  const report = reconciled({ logs: [{ ...pro, input: 100_000 }], files: [usage(rows, pro)] });
  expect(causes(report)).not.toHaveProperty('context_tier');
});
