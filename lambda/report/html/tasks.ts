import { html } from 'hono/html';
import { sumOf, usd } from '../../../pricing/money.ts';
import { countOf, groupBy, largestFirst } from '../../model/collections.ts';
import { count, dollars, percent, percentChange, plural, unitDollars } from '../../model/format.ts';
import type { TaskGroup } from '../../model/insights.ts';
import type { Report } from '../../model/report.ts';
import { type Content, capped, type Html, label, note } from './page.ts';
import { numeric, table, textual } from './table.ts';

const MAX_ROWS = 40;

interface Version extends TaskGroup {
  /** The team's first version, against which the others are shown. Absent on that one. */
  baseline?: TaskGroup;
}

export function tasksSection({ tasks }: Report): Content {
  const teams = [...groupBy(tasks, (group) => group.team).values()];
  const ranked = largestFirst(teams, (versions) => sumOf(versions, (group) => usd(group.cost ?? 0)));
  const rows = ranked.flatMap((versions) =>
    versions.map((group, index): Version => (index === 0 ? group : { ...group, baseline: versions[0] })),
  );
  return capped(rows, MAX_ROWS, 'report.json', (shown) => [
    note(
      'At table prices. Failed tasks and retries count toward the cost of a success. 95% of tasks stay within the p95.',
    ),
    tasksTable(shown),
    unpricedNote(shown),
  ]);
}

function tasksTable(rows: Version[]): Html {
  return table(rows, [
    textual('Team', (row) => !row.baseline && label(row.team)),
    textual('Prompt version', (row) => row.promptVersion && label(row.promptVersion)),
    numeric(
      'Cost per success',
      (row) => row.costPerSuccess && html`<b>${unitDollars(row.costPerSuccess)}</b>${comparison(row)}`,
    ),
    numeric('Success rate', (row) => row.successRate !== undefined && percent(row.successRate)),
    numeric('Tasks', (row) => count(row.tasks)),
    numeric('Mean calls', (row) => row.meanAttempts.toFixed(1)),
    numeric('Mean cost', (row) => row.meanCost && unitDollars(row.meanCost)),
    numeric('p95 cost', (row) => row.p95Cost && unitDollars(row.p95Cost)),
    numeric('Mean latency', (row) => seconds(row.meanLatencyMs)),
    numeric('p95 latency', (row) => seconds(row.p95LatencyMs)),
    numeric('Reasoning share', (row) => percent(row.reasoningShare)),
    numeric('Cache share', (row) => percent(row.cacheShare)),
    numeric('Total', (row) => row.cost && [dollars(row.cost), row.unpricedCalls > 0 && '*']),
  ]);
}

/** Costs that leave calls out would make a version look cheaper than it is, so they are not compared. */
function comparison({ baseline, costPerSuccess, unpricedCalls }: Version): Content {
  if (!baseline?.costPerSuccess || !costPerSuccess || unpricedCalls + baseline.unpricedCalls > 0)
    return undefined;
  const before = usd(baseline.costPerSuccess);
  const name = label(baseline.promptVersion ?? 'no version');
  return html`<small>${percentChange(before, usd(costPerSuccess))} vs ${name}</small>`;
}

function unpricedNote(rows: TaskGroup[]): Content {
  const calls = countOf(rows, (row) => row.unpricedCalls);
  if (calls === 0) return undefined;
  return html`<p class="note">* These costs leave out ${plural(calls, 'call')} with no usage or no price.</p>`;
}

function seconds(milliseconds: number | undefined): Content {
  return milliseconds !== undefined && `${(milliseconds / 1000).toFixed(1)} s`;
}
