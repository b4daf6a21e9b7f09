import { daysOf } from '../../lambda/model/calendar.ts';
import { reportSchema } from '../../lambda/model/report.ts';

export const HOSTILE_LABELS = [
  '<script>document.title="owned"</script>',
  '"><img src="missing.png" onerror="console.error(1)">',
  '</style></title></table></details><h1>owned',
  '=1+1',
  '+1',
  '-1+1',
  '@SUM(A1)',
  '\t=1+1',
  'a,"b"\r\n=1+1',
  '../../outside',
  '__proto__',
  'CON',
  'Search',
  '\u202eevil',
  '\x1b[2J\x07',
  'فريق البحث',
  '検索チーム',
  "$& $' {{x}}",
  'x'.repeat(3000),
];

export function teamOf(team, total, more = {}) {
  const statement = [{ kind: 'direct', provider: 'openai', model: 'gpt-5', amount: total }];
  return {
    team,
    calls: 10,
    logged: total,
    pending: '0',
    total,
    adjustments: '0.00',
    statement,
    days: [],
    ...more,
  };
}

export function findingOf(cause, amount, more = {}) {
  return {
    id: `openai-${cause}`,
    cause,
    provider: 'openai',
    projects: ['proj_1'],
    model: 'gpt-5',
    from: '2026-09-04',
    to: '2026-09-09',
    amount,
    gross: amount.replace('-', ''),
    confidence: 'proven',
    needsAction: false,
    summary: `A summary of ${cause}.`,
    nextStep: `A step for ${cause}.`,
    teams: [{ team: 'search', amount }],
    evidence: [{ day: '2026-09-04', amount }],
    ...more,
  };
}

export function totalsOf(logged, pending, billed) {
  return { logged, pending, billed, metered: billed, estimated: '0', gross: '0', adjustments: '0.00' };
}

/** Logged 1,200 − pending 80 + 100.25 − 20.10 + 55 = billed 1,255.15. Teams: 1,335.15, and −7.00 for August. */
export function reportOf(more = {}) {
  const totals = { ...totalsOf('1200', '80', '1255.15'), gross: '175.35', adjustments: '-7.00' };
  const days = daysOf('2026-09').map((day, index) => {
    const isBilled = index < 28;
    const amounts = { logged: '40', pending: isBilled ? '0' : '40', billed: isBilled ? '44.8' : '0' };
    return { day, ...amounts, hasLogs: true, hasUsage: isBilled, hasCost: isBilled };
  });
  return reportSchema.parse({
    version: 1,
    month: '2026-09',
    verdict: { status: 'needs_attention', reasons: [], notes: [] },
    totals,
    providers: [{ provider: 'openai', ...totals, days }],
    teams: [
      teamOf('billing', '300.00', { costCenter: 'CC-77' }),
      teamOf('search', '1035.15', {
        adjustments: '-7.00',
        statement: [
          { kind: 'direct', provider: 'openai', model: 'gpt-5', amount: '800.00' },
          { kind: 'direct', provider: 'openai', model: 'gpt-5-mini', amount: '20.00' },
          { kind: 'unlogged', provider: 'openai', model: 'gpt-5', amount: '100.25' },
          { kind: 'credit', provider: 'openai', amount: '-20.10' },
          { kind: 'tax', provider: 'openai', amount: '55.00' },
          { kind: 'pending', provider: 'openai', amount: '80.00' },
          {
            kind: 'adjustment',
            origin: '2026-08',
            note: 'late file logs/billing.jsonl',
            newFacts: ['late_file'],
            amount: '-7.00',
          },
        ],
      }),
    ],
    findings: [
      findingOf('tax', '55'),
      findingOf('credit', '-20.1'),
      findingOf('unlogged_traffic', '100.25', {
        needsAction: true,
        evidence: [
          {
            day: '2026-09-04',
            model: 'gpt-5',
            meter: 'output',
            logged: 0,
            metered: 10_025_000,
            expectedRate: '10',
            chargedRate: '10',
            amount: '100.25',
            sampleIds: ['resp_1', 'resp_2'],
          },
        ],
      }),
    ],
    unpriced: [],
    unowned: [],
    inferredOwners: [],
    inputs: { calls: 20, duplicates: 1, rejected: 0, rejects: [], superseded: [], conflicts: [] },
    prices: { version: 'test', checkedOn: '2026-09-01' },
    savings: [],
    caching: [],
    thresholds: [],
    conversations: [],
    tasks: [],
    statedCosts: [],
    ...more,
  });
}

/** Each label stands in every place where a report holds users' text, and every list has an item for it. */
export function reportWithLabels(labels, linesPerTeam = 1) {
  const each = (itemOf) => labels.map((text) => itemOf(text, { team: text, provider: text, model: text }));
  const days = { from: '2026-09-01', to: '2026-09-02' };
  const [provider] = reportOf().providers;
  const kinds = ['direct', 'unlogged', 'rate_difference', 'shared', 'credit', 'tax', 'pending'];
  const statementOf = (text) =>
    Array.from({ length: linesPerTeam }, (_, line) => ({
      kind: kinds[line % kinds.length],
      provider: 'anthropic',
      model: text,
      note: text,
      amount: '1.00',
    }));
  const evidenceOf = (text) =>
    daysOf('2026-09').map((day) => ({
      day,
      model: text,
      meter: text,
      logged: 1,
      amount: '-1',
      sampleIds: [text],
    }));
  const turns = [{ fromTurn: 3, toTurn: 4, calls: 2, meanPromptTokens: 9000, meanCost: '0.02', hitRate: 0 }];
  const counts = { tasks: 4, successes: 2, failures: 2, attempts: 6, meanAttempts: 1.5, unpricedCalls: 0 };
  return reportOf({
    verdict: { status: 'incomplete', reasons: labels, notes: labels },
    providers: each((text) => ({ ...provider, provider: text })),
    teams: each((text) =>
      teamOf(text, `${linesPerTeam}.00`, { costCenter: text, statement: statementOf(text) }),
    ),
    findings: each((text) =>
      findingOf('price_change', '-1', {
        id: text,
        provider: text,
        account: text,
        model: text,
        projects: [text],
        summary: text,
        nextStep: text,
        snippet: text,
        needsAction: true,
        accepted: { reason: text, until: '2026-12-31' },
        teams: [{ team: text, amount: '-1' }],
        evidence: evidenceOf(text),
      }),
    ),
    unpriced: each((text, scope) => ({ ...scope, calls: 1, reason: text })),
    inferredOwners: each((text) => ({
      provider: text,
      team: text,
      reason: text,
      amount: '1',
      snippet: text,
    })),
    unowned: each((text) => ({ provider: text, project: text, apiKey: text, amount: '1', snippet: text })),
    inputs: {
      calls: 1,
      duplicates: 0,
      rejected: labels.length,
      rejects: each((text) => ({ path: text, line: 1, reason: text })),
      superseded: each((text) => ({ path: text, by: text, ...days })),
      conflicts: each((text) => ({ path: text, total: '1', otherPath: text, otherTotal: '2' })),
    },
    savings: each((text, scope) => ({
      kind: 'tier_cliff',
      ...scope,
      ...days,
      amount: '1',
      estimated: true,
      evidence: text,
      fix: text,
    })),
    caching: each((_, scope) => ({
      ...scope,
      promptTokens: 9,
      readTokens: 0,
      writtenTokens: 9,
      hitRate: 0,
      netSaving: '-1',
      breakEvenHitRate: 0.2,
    })),
    thresholds: each((_, scope) => ({
      ...scope,
      thresholdTokens: 272_000,
      callsJustUnder: 1,
      callsJustOver: 1,
    })),
    conversations: each((_, scope) => ({ ...scope, conversations: 1, turns })),
    tasks: each((text) => ({
      team: text,
      promptVersion: text,
      ...counts,
      cost: '1',
      costPerSuccess: '0.5',
      reasoningShare: 0,
      cacheShare: 0,
    })),
    statedCosts: each((text, scope) => ({
      ...scope,
      calls: 1,
      stated: '2',
      computed: '1',
      difference: '1',
      explanation: text,
      example: { path: text, line: 1 },
    })),
  });
}

/** What a reader sees of a page. */
export const textOf = (page) =>
  page
    .replace(/<style>.*<\/style>/s, '')
    .replace(/<\/?time>/g, '')
    .replaceAll('&ndash;', '–')
    .replace(/<[^>]*>/g, ' ')
    .replace(/\s+/g, ' ');
