import { describe, expect, test } from 'vitest';
import { renderSummary } from '../../cli/summary.ts';
import { reportPage } from '../../lambda/report/html/report-page.ts';
import { statementPages } from '../../lambda/report/html/statement-page.ts';
import { headlineOf, renderIndex } from '../../lambda/report/index-page.ts';
import {
  findingOf,
  HOSTILE_LABELS,
  reportOf,
  reportWithLabels,
  teamOf,
  textOf,
  totalsOf,
} from './fixtures.ts';
import { withEverything } from './full-fixtures.ts';

const PREVIOUS = [{ team: 'search', total: '900.00' }];
const running = withEverything(reportOf());
const reportText = (report) => textOf(reportPage(report, PREVIOUS));
const statementOf = (report, team) =>
  new Map(statementPages(report, PREVIOUS)).get(`statements/${team}.html`);
const verdictOf = (status) => ({ status, reasons: [], notes: [] });

test('a team has one total: on its statement, the report, the index and the terminal', () => {
  const report = reportOf();
  expect(textOf(statementOf(report, 'search'))).toContain('Total charged $1,028.15');
  expect(reportText(report)).toMatch(/search with adjustments of -\$7\.00 [^A-Z]* \$1,028\.15 Logged calls/);
  expect(textOf(renderIndex([headlineOf(report)]))).toContain('search $1,028.15');
  expect(renderSummary(report, 'out')).toMatch(/search +\$1,028\.15/);
});

test('no amount has one decimal place, and nothing is drawn at NaN', () => {
  const pages = [
    reportPage(running, PREVIOUS),
    statementOf(running, 'search'),
    renderIndex([headlineOf(running)]),
  ];
  expect(pages[1]).toContain('$3.60');
  for (const page of pages) expect(page).not.toMatch(/\$[\d,]+\.\d(?!\d)|NaN|Infinity|undefined|\[object/);
});

describe('a statement', () => {
  const page = statementOf(running, 'search');

  test.each([
    'Part of parent of search',
    'Heading for $651 Likely $600 to $700',
    'Budget $1,000.00 Over budget since 13 Sep',
    '1–14 Aug $400.00 Same days now: +$50.00 (+12.5%)',
    'key key of search $1.20 $3.60',
    'By model OpenAI · gpt-5 87.6% $900.25 OpenAI · gpt-5-mini 1.9% $20.00 Not for one model 10.5% $107.90',
    'By customer customer of search 9.7% $100.00 None given, or not from a call 90.3% $935.15',
  ])('says %s', (text) => {
    expect(textOf(page)).toContain(text);
  });

  test('draws a bar for each day, and marks the spike', () => {
    const bars = (kind) => page.match(new RegExp(`<path class="${kind}" d="(.*?)"`))[1].match(/M[^M]+/g);
    // The axis runs from $0 at 500 to $4 at 0.
    expect(bars('bar')).toHaveLength(13);
    expect([bars('bar')[0], ...bars('spike')]).toEqual(['M5 500V350', 'M85 500V50']);
  });

  test("holds no other team's names or figures, none of the company's, and no link", () => {
    expect(page).not.toMatch(/billing|CC-77|\$650|2,900|2,800|1,335|1,255|<a /);
    expect(statementOf(running, 'billing')).not.toMatch(/search|Over budget|\$651|1,035/);
  });

  test('calls only one figure "Logged calls"', () => {
    expect(textOf(statementOf(reportOf(), 'search')).match(/Logged calls/g)).toHaveLength(1);
  });

  test("splits a whole month's change to the cent of the two statements", () => {
    const split = {
      before: '899.994',
      total: '135.161',
      volume: '100.161',
      mix: '35',
      rate: '0',
      other: '0',
      models: [],
    };
    const change = {
      against: '2026-08',
      days: 30,
      partial: false,
      ...split,
      teams: [{ team: 'search', ...split }],
    };
    expect(textOf(statementOf(reportOf({ change }), 'search'))).toMatch(
      /August \$900\.00 Since then: \+\$135\.15 .* which cost \$900\.00\. Volume \D+\$100\.15 .* Change \+\$135\.15/,
    );
  });

  test('says when its owner was inferred, and why', () => {
    const note = "Owner inferred: the counts of key key_1 equal this team's logs on other days";
    const statement = [{ kind: 'unlogged', provider: 'openai', model: 'gpt-5', note, amount: '4.00' }];
    const report = reportOf({ teams: [teamOf('search', '4.00', { statement })] });
    expect(textOf(statementOf(report, 'search'))).toContain(`${note.replace("'", '&#39;')} $4.00`);
  });
});

test('adjustments that cancel out still show, each with its month and reason', () => {
  const statement = [
    {
      kind: 'adjustment',
      origin: '2026-07',
      note: 'changed file labs/cost.csv; 2 more files',
      newFacts: ['changed_file'],
      amount: '5.00',
    },
    {
      kind: 'adjustment',
      origin: '2026-08',
      note: 'tieout.yaml changed',
      newFacts: ['settings'],
      amount: '-5.00',
    },
  ];
  const report = reportOf({ teams: [teamOf('search', '0.00', { statement })] });
  expect(reportText(report)).toContain(
    'July 2026 changed file labs/cost.csv; 2 more files 1 +$5.00 August 2026 tieout.yaml changed 1 -$5.00',
  );
  const own = textOf(statementOf(report, 'search'));
  expect(own).toMatch(/July 2026 \$5\.00 Logs or bills were corrected .* August 2026 -\$5\.00 The settings/);
  expect(own).not.toContain('labs');
});

describe('the report', () => {
  const text = reportText(running);

  test.each([
    'Heading for $2,900 Likely $2,600 to $3,300',
    'Budgets 1 over budget, 1 at risk 2 spikes Latest: billing on 9 Sep +$4.80',
    'The whole company At risk runs out about 29 Sep $2,800.00 $1,335.15 $2,900',
    '1–14 Sep against 1–14 Aug, which cost $400.00.',
    'Of the spend with none, $5.00 is from logs that left the inbox',
    'None given 85.0% $1,135.15',
    '$0.00 $500.00 $50.12 $0.00 $449.88',
    'runs out about 20 January 2027',
    '$260.00 $180.50 3 $26.00',
    'By cost center billing 1 team 22.1% $293.00',
  ])('says %s', (expected) => {
    expect(text).toContain(expected);
  });

  test('gives the parts of a change in cents that add up', () => {
    expect(text).toMatch(
      /Volume \D+\$10\.01 Mix \D+\$20\.00 Rate \D+\$29\.99 Other \D+-\$10\.00 Change \+\$50\.00/,
    );
  });

  test('never sets a part month against a whole one', () => {
    expect(text).toContain('Against 1–14 Aug');
    const uncompared = { ...running, change: undefined };
    expect(reportText(uncompared)).not.toContain('Against');
    expect(statementOf(uncompared, 'search')).not.toContain('$900.00');
  });

  test('says why there is no forecast, and then calls no budget on track', () => {
    const budgets = [{ amount: '9000', spent: '1335.15', status: 'on_track' }];
    const outlook = { ...running.outlook, forecast: undefined, reason: 'Two days are too few.', budgets };
    const early = reportText({ ...running, outlook });
    expect(early).toContain('Two days are too few.');
    expect(early).toContain('Within budget so far');
    expect(early).not.toMatch(/Heading for|On track/);
  });

  test('claims no more than the verdict', () => {
    const equal = { totals: totalsOf('5', '0', '5'), findings: [] };
    expect(reportText(reportOf({ ...equal, verdict: verdictOf('ties_out') }))).toContain(
      'Nothing needs action',
    );
    const estimated = { ...equal.totals, estimated: '5' };
    const open = reportText(reportOf({ ...equal, totals: estimated, verdict: verdictOf('incomplete') }));
    expect(open).toContain('The partly estimated bill so far equals the logged calls.');
    expect(open).not.toMatch(/Nothing needs action|reconciled/);
    const findings = [findingOf('tax', '55')];
    expect(reportText(reportOf({ findings, verdict: verdictOf('incomplete') }))).not.toContain('has a cause');
    expect(reportText(reportWithLabels(['search']))).not.toContain('billed correctly');
  });

  test('links to the month before only if that has a report', () => {
    expect(reportPage(running, PREVIOUS)).toContain('href="../2026-08/report.html"');
    expect(reportPage(running, undefined)).not.toContain('2026-08/report.html');
  });
});

describe('the index', () => {
  const month = (name, teams) => headlineOf(reportOf({ month: name, teams }));
  const months = [
    month('2026-08', [teamOf('labs', '12.00'), teamOf('search', '900.00')]),
    headlineOf(running),
  ];

  test('follows each provider and team from month to month, in whatever order they came', () => {
    const text = textOf(renderIndex(months));
    expect(text).toContain('Aug 2026 Sep 2026, so far OpenAI $1,335.15 $1,335.15');
    expect(text).toContain('search $900.00 $1,028.15 billing – $300.00 labs $12.00 –');
    expect(text).toContain('$1,255.15 heading for $2,900');
    expect(renderIndex(months.toReversed())).toBe(renderIndex(months));
  });

  test('sums the teams that it cannot list', () => {
    const teams = Array.from({ length: 300 }, (_, index) => teamOf(`team-${index}`, '2.00'));
    expect(textOf(renderIndex([month('2026-09', teams)]))).toContain('275 other teams $550.00');
  });

  test('lists a month that was stored without teams or providers', () => {
    const stored = { ...months[0], teams: undefined, providers: undefined };
    expect(textOf(renderIndex([stored]))).toMatch(/August 2026 Needs attention \$1,255\.15(?!.*By team)/);
  });
});

describe('the terminal summary', () => {
  test('gives the forecast, the budgets and the spikes a line each', () => {
    expect(renderSummary(running, 'out')).toContain(`
Heading for $2,900 (80% range $2,600 to $3,300, from data up to 14 Sep)
Budgets: 1 over budget, 1 at risk
Spikes: 2, the latest for billing on 9 Sep ($3.60, usually $1.20)
`);
  });

  test("lets no control character through in a spike's team", () => {
    for (const label of HOSTILE_LABELS)
      expect(renderSummary(withEverything(reportWithLabels([label])), 'out')).not.toMatch(
        /(?!\n)\p{Cc}|\u202e/u,
      );
  });
});
