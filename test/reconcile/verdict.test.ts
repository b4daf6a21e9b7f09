import { describe, expect, test } from 'vitest';
import { checkIdentities } from '../../lambda/allocate/identities.ts';
import { pricesUsed } from '../../lambda/reconcile/price-age.ts';
import { priceBook } from '../../pricing/book.ts';
import { allocated, costs, days, itemized, M, on, reconciled, teamTotals, usage } from './support.ts';

/** `dollars` of gpt-4o output. */
const spend = (dollars, fields = {}) => ({ day: 10, output: (dollars * M) / 10, ...fields });
const lines = (rows) => rows.flatMap((row) => itemized(row, { output: 10 }));

describe('invoices', () => {
  const logs = [spend(30), spend(10, { team: 'chat' })];
  const invoice = (total, more = '') =>
    `invoices: [{ provider: openai, month: 2026-09, total: ${total}${more} }]`;
  const files = [costs(lines([spend(40)]))];

  test('a difference from the exports is a finding, and is charged out', () => {
    const report = reconciled({ logs, files, yaml: invoice(48) });
    expect(report.findings).toMatchObject([{ cause: 'unexplained', amount: '8', needsAction: true }]);
    expect([report.totals.billed, teamTotals(report)]).toEqual(['48', { search: '36.00', chat: '12.00' }]);
    expect(report.verdict.notes).toEqual([]);
  });

  test('without one, the report says that it was not checked', () => {
    expect(reconciled({ logs, files }).verdict.notes).toEqual([
      expect.stringContaining('not checked for OpenAI'),
    ]);
  });

  test('calls that no export covers are not charged on top of it', () => {
    const report = reconciled({ logs, yaml: invoice(40) });
    expect([report.findings, report.totals]).toMatchObject([[], { billed: '40', pending: '0' }]);
  });

  test("one account's invoice leaves the others alone", () => {
    const two = [
      costs(lines([spend(30)]), { account: 'prod' }),
      costs(lines([spend(10)]), { account: 'dev' }),
    ];
    const report = reconciled({ logs, files: two, yaml: invoice(33, ', account: prod') });
    expect([report.totals.billed, report.verdict.notes]).toEqual([
      '43',
      [expect.stringContaining('account dev')],
    ]);
  });

  test('an invoice for an account that no export names is not added to the bill unseen', () => {
    const two = [
      costs(lines([spend(30)]), { account: 'prod' }),
      costs(lines([spend(10)]), { account: 'dev' }),
    ];
    const report = reconciled({ logs, files: two, yaml: invoice(30, ', account: prdo') });
    expect(report.totals.billed).toBe('40');
    expect(report.verdict).toMatchObject({
      status: 'incomplete',
      reasons: [expect.stringMatching(/account prdo matches nothing .* Did you mean prod\?/)],
    });
  });

  test("an invoice for another account never replaces the only export's bill", () => {
    const one = [costs(lines([spend(40)]), { account: 'org-1' })];
    const yaml = invoice(10, ', account: org-2');
    expect(reconciled({ logs, files: one, yaml })).toMatchObject({
      totals: { billed: '40' },
      verdict: { status: 'incomplete' },
    });
    const listed = `${yaml}\naccounts: [{ provider: openai, account: org-2 }]`;
    expect(reconciled({ logs, files: one, yaml: listed }).totals.billed).toBe('50');
  });

  test('an invoice under a misspelt provider is not added to the bill', () => {
    const report = reconciled({ logs, files, yaml: invoice(40).replace('openai', 'opnai') });
    expect([report.totals.billed, report.unmatched]).toMatchObject([
      '40',
      [{ name: 'opnai', nearest: 'openai' }],
    ]);
  });

  describe('from Google', () => {
    // gemini-2.5-pro's output is $10 a million, as gpt-4o's is.
    const at = (provider, dollars) =>
      costs(lines([spend(dollars, { model: 'gemini-2.5-pro', project: provider })]), { provider });
    const files = [at('google', 10), at('google-vertex', 30)];
    const owners = `owners:
  - { provider: google, team: labs }
  - { provider: google, project: google-vertex, team: search }\n`;

    test('covers Vertex too, and so do its owners', () => {
      const report = reconciled({ files, yaml: owners + invoice(44).replace('openai', 'google') });
      expect([report.totals.billed, teamTotals(report)]).toEqual(['44', { labs: '11.00', search: '33.00' }]);
      expect([report.unmatched, report.verdict.notes]).toEqual([[], []]);
    });

    test('leaves Vertex to an entry of its own', () => {
      const yaml = `invoices:
  - { provider: google, month: 2026-09, total: 11 }
  - { provider: vertex, month: 2026-09, total: 32 }`;
      expect(reconciled({ files, yaml }).providers.map(({ billed }) => billed)).toEqual(['11', '32']);
    });
  });
});

describe('the verdict', () => {
  const logs = days(1, 30).flatMap((day) => [
    spend(10, { day, project: 'a' }),
    spend(10, { day, project: 'b', team: 'chat' }),
  ]);
  const verdictWith = ({ more = [], ...input }) =>
    reconciled({ logs, files: [costs([...lines(logs), ...more])], ...input }).verdict;
  const stray = (dollars) => lines([spend(dollars, { project: 'c' })]);

  test('a month with only tax and small findings ties out', () => {
    const more = [{ day: 30, kind: 'tax', amount: 100 }, ...stray(0.5)];
    expect(verdictWith({ more })).toMatchObject({ status: 'ties_out', reasons: [] });
  });

  test('a finding above both tolerances needs attention', () => {
    expect(verdictWith({ more: stray(5) })).toMatchObject({
      status: 'needs_attention',
      reasons: ['1 finding needs action.'],
    });
    expect(verdictWith({ more: stray(5), yaml: 'tolerance: { amount: 5 }' }).status).toBe('ties_out');
    expect(verdictWith({ more: stray(5), yaml: 'tolerance: { percent: 1 }' }).status).toBe('ties_out');
  });

  test("an acceptance holds through its end date, by the finding's own days", () => {
    const [{ id }] = reconciled({ logs, files: [costs([...lines(logs), ...stray(5)])] }).findings;
    const until = (day) =>
      verdictWith({
        more: stray(5),
        yaml: `accepted: [{ finding: ${id}, reason: load test, until: ${on(day)}, up_to: 5 }]`,
      });
    expect([until(10).status, until(9).status]).toEqual(['ties_out', 'needs_attention']);
  });

  test('a rejected file leaves the month incomplete until it is accepted', () => {
    const rejectedFiles = [
      { path: 'a.pdf', wholeFile: true, rejected: 1, rejects: [{ line: 1, reason: 'a PDF' }] },
    ];
    const until = (day) =>
      verdictWith({ rejectedFiles, yaml: `accepted: [{ file: a.pdf, reason: no data, until: ${on(day)} }]` });
    expect(until(29)).toMatchObject({ status: 'incomplete', reasons: ['a.pdf could not be read.'] });
    expect(until(30).status).toBe('ties_out');
  });

  test.each([
    ['pending calls', { files: [costs(lines(logs.slice(0, 40)), { to: 20 })] }, 'from 21 to 30 September'],
    [
      'a month that is not over',
      { logs: logs.slice(0, 40), files: [costs(lines(logs.slice(0, 40)), { to: 20 })] },
      'after 20 September',
    ],
    [
      'a day without any logs',
      { logs: logs.filter(({ day }) => day !== 7) },
      'on 7 September, when there are no logs',
    ],
  ])('%s: incomplete', (_, input, reason) => {
    expect(verdictWith(input)).toMatchObject({
      status: 'incomplete',
      reasons: expect.arrayContaining([expect.stringContaining(reason)]),
    });
  });

  test('a team that goes silent while unlogged traffic rises is named', () => {
    const { reasons } = verdictWith({ logs: logs.filter(({ day, team }) => team !== 'chat' || day < 25) });
    expect(reasons).toContainEqual(
      expect.stringContaining('logs of chat went silent at OpenAI from 25 to 30 September'),
    );
  });
});

describe('expected accounts', () => {
  const daily = (first, last, fields = {}) => days(first, last).map((day) => spend(10, { day, ...fields }));
  const logs = daily(1, 30, { project: 'a' });
  const own = costs(lines(logs), { account: 'prod' });
  const other = (rows, from, to) => costs(lines(rows), { account: 'labs', from, to });
  const august = other(daily(-10, 0, { project: 'b' }), -10, 0);
  const verdictWith = (files, yaml = '', more = []) =>
    reconciled({ logs: [...logs, ...more], files: [own, ...files], yaml }).verdict;
  const lacks = (text) => ({ status: 'incomplete', reasons: [expect.stringContaining(text)] });

  test('one that billed last month needs an export, until `to` ends it', () => {
    expect(verdictWith([]).status).toBe('ties_out');
    expect(verdictWith([august])).toMatchObject(
      lacks('OpenAI account labs billed last month, and has no cost export from 1 to 30 September'),
    );
    const ended = (day) => `accounts: [{ provider: openai, account: labs, to: ${on(day)} }]`;
    expect(verdictWith([august], ended(0)).status).toBe('ties_out');
    expect(verdictWith([august], ended(3))).toMatchObject(lacks('from 1 to 3 September'));
  });

  test('an entry for a whole provider excuses none of its accounts', () => {
    expect(verdictWith([august], 'accounts: [{ provider: openai }]')).toMatchObject(lacks('account labs'));
  });

  test('one that is listed needs an export from its first day, and a typo gets the nearest name', () => {
    const listed = (entry) => verdictWith([], `accounts: [{ ${entry} }]`);
    expect(listed('provider: anthropic, from: 2026-09-20')).toMatchObject(lacks('from 20 to 30 September'));
    expect(listed('provider: anthropic, from: 2026-10-01').status).toBe('ties_out');
    expect(listed('provider: openai, account: prdo')).toMatchObject(lacks('Did you mean prod?'));
  });

  test('an export that stops early is missed, though its logs stop with it', () => {
    const rows = daily(1, 15, { project: 'b' });
    expect(verdictWith([other(rows, 1, 15)], '', rows)).toMatchObject(lacks('from 16 to 30 September'));
  });

  test('a gap between two exports is idle only if the account has idled as long before', () => {
    const withGap = (first, resumes) => {
      const [early, late] = [first, daily(resumes, 31, { project: 'b' })];
      const files = [other(early, 1, 11), { ...other(late, resumes, 31), path: 'later' }];
      return verdictWith(files, '', [...early, ...late]);
    };
    const everyDay = daily(1, 11, { project: 'b' });
    const weekdays = everyDay.filter(({ day }) => day !== 5 && day !== 6);
    expect(withGap(weekdays, 14).status).toBe('ties_out');
    expect(withGap(weekdays, 15)).toMatchObject(lacks('from 12 to 14 September'));
    expect(withGap(everyDay, 14)).toMatchObject(lacks('from 12 to 13 September'));
  });

  test('an export that names no account does not do for two', () => {
    const yaml = (...names) => `accounts: [${names.map((name) => `{ provider: openai, account: ${name} }`)}]`;
    const status = (text) => reconciled({ logs, files: [costs(lines(logs))], yaml: text }).verdict.status;
    expect([status(yaml('prod')), status(yaml('prod', 'labs'))]).toEqual(['ties_out', 'incomplete']);
  });

  test('an account that ended long ago is not the unnamed one that billed last month', () => {
    const rows = daily(-10, 0, { model: 'claude-opus-4-6' });
    const unnamed = costs(lines(rows), { provider: 'anthropic', from: -10, to: 0 });
    const ended = (day) => `accounts: [{ provider: anthropic, account: old, to: ${day} }]`;
    expect(verdictWith([unnamed], ended('2026-06-30'))).toMatchObject(lacks('Anthropic billed last month'));
    expect(verdictWith([unnamed], ended('2026-08-31')).status).toBe('ties_out');
  });

  test("Vertex's export does not do for the Gemini API's", () => {
    const rows = (provider, first, last) => daily(first, last, { provider, model: 'gemini-2.5-pro' });
    const at = (provider, from, to) =>
      costs(lines(rows(provider, from, to)), { provider, account: 'A', from, to });
    const files = [at('google', -10, 0), at('google-vertex', 1, 33)];
    expect(verdictWith(files, '', rows('google-vertex', 1, 32))).toMatchObject(
      lacks('Google account A billed last month'),
    );
  });

  test("Google's last day has settled once its export is a full day past it", () => {
    const gemini = { provider: 'google', model: 'gemini-2.5-pro' };
    const through = (last) => {
      const rows = daily(1, last, gemini);
      const source = { provider: 'google', zone: 'America/Los_Angeles', to: last };
      return reconciled({ logs: rows, files: [costs(lines(rows), source)] }).verdict;
    };
    expect(through(31)).toMatchObject(lacks('the days after 29 September may still grow'));
    expect(through(32).status).toBe('ties_out');
  });

  test('an idle weekend does not excuse a missing weekday, and a refresh stamp can reach past one', () => {
    // Here the account rests on Tuesdays and Wednesdays, as 29 and 30 September are.
    const working = (last) => daily(1, last).filter(({ day }) => day % 7 !== 1 && day % 7 !== 2);
    const verdict = (last, refreshed) => {
      const file = costs(lines(working(last)), { to: last });
      Object.assign(file.exports[0], { refreshedMs: Date.parse(refreshed) });
      return reconciled({ logs: working(last), files: [file] }).verdict;
    };
    expect(verdict(28, '2026-10-03').status).toBe('ties_out');
    expect(verdict(28, '2026-09-30')).toMatchObject(lacks('after 28 September. If the days since were idle'));
    expect(verdict(27, '2026-10-03')).toMatchObject(lacks('from 28 to 30 September'));

    const [early, late] = [working(17), working(31).filter(({ day }) => day > 18)];
    const files = [costs(lines(early), { to: 17 }), { ...costs(lines(late), { from: 19 }), path: 'late' }];
    expect(reconciled({ logs: [...early, ...late], files }).verdict).toMatchObject(lacks('on 18 September'));
  });

  test('one that no file names is missed too', () => {
    const before = { ...costs(lines(daily(-10, 0, { project: 'b' })), { from: -10, to: 0 }), path: 'b' };
    const files = [costs(lines(daily(-10, 31, { project: 'a' })), { from: -10 }), before];
    expect(reconciled({ logs, files }).verdict).toMatchObject(
      lacks('with b has no cost export after 31 August'),
    );
  });

  test('an empty page may be of usage, so one that exports usage too, or spent to the end of August, needs two', () => {
    const metered = usage(daily(-10, 0, { project: 'b' }), { account: 'labs', from: -10, to: 0 });
    const empty = (path) => ({ ...other([], 1, 30), path });
    const woundDown = other(daily(-10, -5, { project: 'b' }), -10, 0);
    expect(verdictWith([woundDown, empty('a')]).status).toBe('ties_out');
    expect(verdictWith([august, empty('a')])).toMatchObject(lacks('account labs billed last month'));
    expect(verdictWith([august, empty('a'), empty('b')]).status).toBe('ties_out');
    expect(verdictWith([august, metered, empty('a')])).toMatchObject(lacks('account labs billed last month'));
    expect(verdictWith([august, metered, empty('a'), empty('b')]).status).toBe('ties_out');
  });

  describe('whose export and logs end on the last day', () => {
    const ending = (dollars, { refreshed = '', more = [], yaml = '' } = {}) => {
      const rows = [...daily(1, 29), spend(dollars, { day: 30 })];
      const file = costs(lines(rows), { to: 30 });
      if (refreshed) Object.assign(file.exports[0], { refreshedMs: Date.parse(refreshed) });
      return reconciled({ logs: [...rows, ...more], files: [file], yaml }).verdict;
    };

    test('is cut short if that day is far below the same weekday before', () => {
      expect(ending(9).status).toBe('ties_out');
      expect(ending(3)).toMatchObject(lacks('billed only $3.00 on 30 September'));
    });

    test('is whole if the logs go on, or an invoice agrees', () => {
      expect(ending(3, { more: daily(31, 31) }).status).toBe('ties_out');
      const yaml = 'invoices: [{ provider: openai, month: 2026-09, total: 293 }]';
      expect(ending(3, { yaml }).status).toBe('ties_out');
    });

    test('goes by its refresh stamp where it has one', () => {
      expect(ending(3, { refreshed: '2026-10-01T08:00Z' }).status).toBe('ties_out');
      expect(ending(10, { refreshed: '2026-09-30T18:00Z' })).toMatchObject(
        lacks('before 30 September was over'),
      );
    });
  });

  test('a month with nothing but an adjustment does not tie out', () => {
    const adjustments = [{ team: 'search', origin: '2026-08', amount: 10n ** 18n, reasons: [] }];
    expect(reconciled({ adjustments }).verdict).toMatchObject(lacks('No call or charge'));
  });
});

describe('a month with bills and no logs', () => {
  const files = [costs(lines(days(1, 30).map((day) => spend(10, { day, project: 'a' }))))];

  test('is incomplete, and says how to go on', () => {
    const { status, reasons } = reconciled({ files }).verdict;
    expect([status, reasons[0]]).toEqual(['incomplete', expect.stringMatching(/--team.*--accept/)]);
  });

  test('is complete once it is owned, and ties out once it is accepted', () => {
    const owned = 'owners: [{ provider: openai, project: a, team: labs }]';
    const accepted = reconciled({ files }).findings[0].acceptance.snippet;
    const statuses = [owned, accepted].map((yaml) => reconciled({ files, yaml }).verdict.status);
    expect(statuses).toEqual(['needs_attention', 'ties_out']);
  });

  test('is not what a month with a lost day of logs is, whoever owns it', () => {
    const logs = days(2, 30).map((day) => spend(10, { day, project: 'a' }));
    const yaml = 'owners: [{ provider: openai, team: search }]';
    expect(reconciled({ logs, files, yaml }).verdict.status).toBe('incomplete');
  });
});

test('a month whose logs and exports all begin on the 15th ties out only if the account began then', () => {
  const logs = days(15, 30).map((day) => spend(10, { day }));
  const verdictWith = (yaml) => reconciled({ logs, files: [costs(lines(logs), { from: 15 })], yaml }).verdict;
  expect(verdictWith('{}')).toMatchObject({
    status: 'incomplete',
    reasons: [expect.stringContaining('if the account is new, give it a `from`')],
  });
  expect(verdictWith('accounts: [{ provider: openai, from: 2026-09-15 }]').status).toBe('ties_out');
});

describe('names and prices in doubt', () => {
  const logs = days(1, 30).map((day) => spend(10, { day, project: 'proj_gw', team: undefined }));
  const month = (yaml, more = []) => reconciled({ logs, files: [costs([...lines(logs), ...more])], yaml });
  const owner = (fields) => `owners: [{ ${fields}, team: search }]`;

  test.each([
    ['provider: opnai', 'opnai', 'openai'],
    ['provider: openai, project: proj_gww', 'proj_gww', 'proj_gw'],
  ])('a misspelt owner (%s) needs attention', (fields, name, nearest) => {
    expect(month(owner(fields))).toMatchObject({
      unmatched: [{ key: 'owners', name, nearest }],
      verdict: { status: 'needs_attention', reasons: [expect.stringContaining(`Did you mean ${nearest}?`)] },
    });
  });

  test('an idle project is no misspelling of one with the same prefix and suffix', () => {
    const sandbox = days(1, 30).map((day) =>
      spend(10, { day, project: 'proj_sandbox_4603', team: undefined }),
    );
    const yaml = owner('provider: openai, project: proj_labs_4603');
    const { unmatched } = reconciled({ logs: sandbox, files: [costs(lines(sandbox))], yaml });
    expect(unmatched.map(({ name, nearest }) => [name, nearest])).toEqual([['proj_labs_4603', undefined]]);
  });

  test('an idle project or model is listed, and the month still ties out', () => {
    const yaml = `${owner('provider: openai, project: archive')}
discounts: [{ provider: openai, model: gpt-5, percent: 5 }, { provider: xai, percent: 5, to: 2026-08-31 }]`;
    expect(month(yaml)).toMatchObject({
      unmatched: [{ name: 'archive' }, { key: 'discounts', name: 'gpt-5' }],
      verdict: { status: 'ties_out' },
    });
  });

  test('a name that could not be classified is listed, however small, until it is accepted', () => {
    const odd = [{ day: 3, kind: 'unclassified', description: 'Zorp Units', amount: '0.2' }];
    const report = month('', odd);
    expect(report.unclassified).toEqual([{ provider: 'openai', name: 'Zorp Units', amount: '0.2' }]);
    expect(report.verdict.status).toBe('needs_attention');
    expect(month(report.findings[0].acceptance.snippet, odd).verdict.status).toBe('ties_out');
  });

  test('such a name is no longer in doubt once `skus` says what it is', () => {
    const odd = [{ day: 3, kind: 'unclassified', description: 'Zorp Units', amount: '0.2' }];
    const report = month('skus: [{ provider: openai, name: Zorp Units, meter: other }]', odd);
    expect([report.unclassified, report.verdict.status]).toEqual([[], 'ties_out']);
  });

  test('the dollars after the tables were last checked are given', () => {
    const prices = { ...priceBook(), checkedOn: on(27) };
    const report = reconciled({ logs, files: [costs(lines(logs))], prices });
    expect(report.prices.unchecked).toBe('30');
    expect(report.verdict.notes).toContainEqual(
      expect.stringContaining('$30.00 at table prices falls after'),
    );
  });

  test('so are those after the promised end of a promotion', () => {
    const logged = [27, 28, 29].map((day) => ({
      line: {
        day: on(day),
        provider: 'google',
        cost: 10n ** 18n,
        card: { model: 'm', source: '', promisedUntil: on(27) },
      },
    }));
    const { promotions } = pricesUsed([{ logged, differences: [] }], priceBook());
    expect(promotions).toEqual([{ provider: 'google', model: 'm', promisedUntil: on(27), amount: '2' }]);
  });
});

test('a month that does not add up is refused', () => {
  const { reconciliation: report, tables } = allocated({
    logs: [spend(10)],
    files: [costs(lines([spend(12)]))],
  });
  expect(() => checkIdentities({ ...report, findings: [] }, tables)).toThrow('come to 10, not 12');
  const teams = report.teams.map((team) => ({ ...team, total: '99.00' }));
  expect(() => checkIdentities({ ...report, teams }, tables)).toThrow('the teams come to');
  expect(() => checkIdentities(report, { ...tables, daily: [] })).toThrow('daily table come to 0, not 12');
  const journal = tables.journal.slice(1);
  expect(() => checkIdentities(report, { ...tables, journal })).toThrow('debits and credits come to');
});
