import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { costs, days, itemized, M, on, reconciled, TOKENS, usage } from './support.ts';

const LIST = { input: 2.5, output: 10 };
const logs = days(1, 30).map((day) => ({ day, project: 'app', ...TOKENS }));
/** $3.50 a day that no log holds. */
const unlogged = (first, last, fields = {}) =>
  days(first, last).map((day) => ({ day, project: 'lab', apiKey: 'key_lab', ...TOKENS, ...fields }));
const billed = (rows, rates = LIST) => rows.flatMap((row) => itemized({ ...row, apiKey: undefined }, rates));
const month = (extra, yaml = '', account = 'org-1') =>
  reconciled({
    logs,
    files: [usage([...logs, ...extra]), costs(billed([...logs, ...extra]), { account })],
    yaml,
  });

describe("a finding's id", () => {
  const rows = unlogged(10, 12);
  const [{ id }] = reconciled({ logs, files: [usage([...logs, ...rows])] }).findings;

  test.each([
    ['a cost export names the account', rows],
    ['an earlier day arrives, with a long pause after it', [...unlogged(1, 1), ...rows]],
    ['a second model joins', [...rows, ...unlogged(9, 12, { model: 'gpt-4.1' })]],
    ['a second project joins', [...rows, ...unlogged(9, 12, { project: 'also', apiKey: 'key_2' })]],
  ])('holds when %s', (_, extra) => {
    const own = month(extra).findings.filter((each) => each.id === id);
    expect(own).toMatchObject([{ cause: 'unlogged_traffic', projects: ['lab'] }]);
  });

  test('is its own in each of two accounts with a project of one name', () => {
    const files = ['a', 'b'].map((account) => costs(billed(rows), { account }));
    expect(
      reconciled({ files })
        .findings.map((each) => [each.account, each.id === id])
        .sort(),
    ).toEqual([
      ['a', true],
      ['b', false],
    ]);
  });
});

describe('an acceptance', () => {
  const usual = unlogged(1, 10);
  const [finding] = month(usual).findings;
  const entry = (terms, id = finding.id) =>
    `accepted: [{ finding: ${id}, reason: Notebooks, until: 2026-10-31${terms} }]`;

  test('is ready with each finding, which names its key and the command for its calls', () => {
    expect(finding).toMatchObject({
      keys: ['key_lab'],
      summary: expect.stringContaining('in lab (key key_lab)'),
      command: `tieout calls --finding ${finding.id} --month 2026-09 --out PLACE`,
    });
    // $35 and a quarter, rounded up.
    expect(finding.acceptance.snippet).toBe(
      `accepted:\n  - { finding: ${finding.id}, reason: Expected, until: 2026-12-31, up_to: 44, keys: [key_lab] }\n`,
    );
    expect(month(usual, finding.acceptance.snippet).verdict.status).toBe('ties_out');
  });

  test('covers no more than its size', () => {
    expect(month(usual, entry(', up_to: 35')).verdict.status).toBe('ties_out');
    expect(month(usual, entry(', up_to: 34.99')).verdict).toMatchObject({
      status: 'needs_attention',
      reasons: [expect.any(String), expect.stringContaining('reached $35.00, and is accepted up to $34.99')],
    });
  });

  test('covers no other key, unless it lists their project', () => {
    const leak = [...usual, ...unlogged(10, 10, { apiKey: 'key_leaked' })];
    const { verdict } = month(leak, entry(', up_to: 400, keys: [key_lab]'));
    expect(verdict.reasons).toContainEqual(expect.stringContaining('does not cover key_leaked'));
    expect(month(leak, entry(', up_to: 400, keys: [lab]')).verdict.status).toBe('ties_out');
  });

  test('covers no new key that hides among logged calls', () => {
    const beside = (apiKey) => unlogged(3, 4, { project: 'app', apiKey });
    const { snippet } = month(beside('key_1')).findings[0].acceptance;
    const statuses = ['key_1', 'key_leaked'].map((key) => month(beside(key), snippet).verdict.status);
    expect(statuses).toEqual(['ties_out', 'needs_attention']);
  });

  test('without a size accepts nothing, and its replacement keeps the reason and date', () => {
    const [own] = month(usual, entry('')).findings;
    expect(own).toMatchObject({ needsAction: true, acceptance: { replaces: finding.id } });
    expect(own.acceptance.snippet).toContain('reason: Notebooks, until: 2026-10-31, up_to: 44');
  });

  test('may use the id of an earlier release, which had the account in it', () => {
    // The first 8 digits of the SHA-256 of ["openai","org-1",null,"lab",1].
    expect(month(usual, entry(', up_to: 35', 'unlogged_traffic-a769f37c')).verdict.status).toBe('ties_out');
  });
});

test('a project and a key are given with their names, from the export or tieout.yaml', () => {
  const yaml = 'names: [{ provider: openai, id: key_lab, name: Notebook }]';
  const report = month(unlogged(1, 2, { projectName: 'Research' }), yaml);
  expect(report.findings[0].summary).toContain('in lab "Research" (key key_lab "Notebook")');
  expect(report.names.map(({ name }) => name)).toEqual(['Notebook', 'Research']);
});

test('findings that are each within the tolerance cannot add up unseen', () => {
  const small = (count) =>
    days(1, count).map((index) => ({ day: 5, project: `p${index}`, input: 200_000, output: 10_000 }));
  expect([1, 5].map((count) => month(small(count)).verdict.status)).toEqual(['ties_out', 'needs_attention']);
});

test("a snippet is for its own account, and leaves another's findings alone", () => {
  const rowsIn = (project) =>
    ['gpt-4o', 'gpt-4.1'].flatMap((model) => logs.map((row) => ({ ...row, project, model })));
  const at = (ratio, rows) =>
    rows.flatMap((row) => {
      const { input, output } = row.model === 'gpt-4o' ? LIST : { input: 2, output: 8 };
      return billed([row], { input: input * ratio, output: output * ratio });
    });
  const files = [
    costs(at(0.8, rowsIn('a')), { account: '0123' }),
    costs(at(1, rowsIn('b')), { account: 'dev' }),
  ];
  const input = { logs: [...rowsIn('a'), ...rowsIn('b')], files };
  const [{ snippet }] = reconciled(input).findings;
  expect(snippet).toContain('provider: openai, account: "0123", percent: 20');
  expect(reconciled({ ...input, yaml: snippet })).toMatchObject({
    findings: [],
    verdict: { status: 'ties_out' },
  });
});

test("an owner may go by a name from the provider's list, unless two ids have it", () => {
  const teamWith = (...ids) => {
    const file = costs(billed(unlogged(1, 1)));
    file.exports[0].names = ids.map((id) => ({ id, name: 'Research' }));
    const yaml = 'owners: [{ provider: openai, project: Research, team: labs }]';
    return reconciled({ files: [file], yaml }).teams[0].team;
  };
  expect([teamWith('lab'), teamWith('other', 'lab')]).toEqual(['labs', 'unallocated']);
});

describe('a higher rate gets no snippet', () => {
  const snippetsWith = (isHigher, yaml = '') => {
    const rows = logs.flatMap((row) => billed([row], isHigher(row) ? { input: 5, output: 20 } : LIST));
    return reconciled({ logs, files: [usage(logs), costs(rows)], yaml }).findings.map((each) => each.snippet);
  };

  test('when it ends again', () => {
    expect(snippetsWith(({ day }) => day >= 10)).toEqual([expect.stringContaining('input: 5')]);
    expect(snippetsWith(({ day }) => day >= 10 && day <= 14)).toEqual([undefined]);
  });

  test.each(['', ', source: order form 1187'])('when it exceeds the contract%s', (source) => {
    const yaml = `prices: [{ provider: openai, model: gpt-4o, input: 2.5, output: 10${source} }]`;
    expect(snippetsWith(({ day }) => day >= 10, yaml)).toEqual([undefined]);
  });

  test('but an entry that only names a deployment is no contract', () => {
    const yaml = 'prices: [{ provider: openai, model: gpt-4o, aliases: [prod-chat] }]';
    expect(snippetsWith(({ day }) => day >= 10, yaml)).toEqual([expect.stringContaining('input: 5')]);
  });
});

test('every row of evidence multiplies out, with tiers and bands apart', () => {
  const SKUS = [
    [{ model: 'gpt-5' }, { input: 1.25, output: 10 }],
    [
      { model: 'gpt-5', serviceTier: 'flex' },
      { input: 0.625, output: 5 },
    ],
    [
      { model: 'gpt-5.4', band: 'short' },
      { input: 2.5, output: 15 },
    ],
    [
      { model: 'gpt-5.4', band: 'long', long: true },
      { input: 5, output: 22.5 },
    ],
    [{ model: 'gpt-4o' }, LIST],
  ];
  const terms = fc.record({
    rise: fc.constantFrom(1.5, 0.8),
    discount: fc.constantFrom(1, 0.9),
    changed: fc.constantFrom('gpt-5', 'gpt-5.4'),
    extra: fc.constantFrom(1, 2),
    size: fc.integer({ min: 1000, max: 90_000 }),
  });
  fc.assert(
    fc.property(terms, ({ rise, discount, changed, extra, size }) => {
      const rowsOf = (times) =>
        days(1, 8).flatMap((day) =>
          SKUS.map(([sku, rates], index) => {
            const count = (size + 977 * day + 31 * index) * (day === 3 ? times : 1);
            return { day, serviceTier: 'standard', ...sku, input: 10 * count, output: count, rates };
          }),
        );
      const lines = rowsOf(extra).flatMap(({ rates, ...row }) => {
        const ratio = discount * (row.model === changed && row.day >= 5 ? rise : 1);
        return itemized(row, { input: rates.input * ratio, output: rates.output * ratio });
      });
      const { findings } = reconciled({ logs: rowsOf(1), files: [usage(rowsOf(extra)), costs(lines)] });
      for (const row of findings.flatMap(({ evidence }) => evidence)) {
        const rate = row.chargedRate === undefined ? row.expectedRate : row.chargedRate - row.expectedRate;
        if (row.chargedRate !== undefined) expect(row.metered).toBe(row.quantity);
        expect((row.quantity * rate) / M).toBeCloseTo(Number(row.amount), 6);
      }
      const { evidence } = findings.find(({ cause }) => cause === 'price_change');
      const outputs = evidence.filter(({ day, meter }) => day === on(6) && meter === 'output');
      const expected = SKUS.filter(([{ model }]) => model === changed).map(([, { output }]) => output);
      expect(outputs.map((row) => Number(row.expectedRate)).sort()).toEqual(expected.sort());
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('a discount on one of two unnamed accounts gets no snippet, which would be for both', () => {
  const rates = { 'gpt-4o': LIST, 'gpt-4.1': { input: 2, output: 8 } };
  const rowsIn = (project) =>
    Object.keys(rates).flatMap((model) => logs.map((row) => ({ ...row, project, model })));
  const file = (project, ratio) => {
    const lines = rowsIn(project).flatMap((row) =>
      billed([row], { input: rates[row.model].input * ratio, output: rates[row.model].output * ratio }),
    );
    return { ...costs(lines), path: `${project}/costs.json`, contentHash: project };
  };
  const { findings } = reconciled({
    logs: [...rowsIn('proj_a'), ...rowsIn('proj_b')],
    files: [file('proj_a', 0.8), file('proj_b', 1)],
  });
  expect(findings).toMatchObject([{ cause: 'discount', nextStep: expect.stringContaining('account=NAME/') }]);
  expect(findings[0].snippet).toBeUndefined();
});
