import { html } from 'hono/html';
import { usd } from '../../../pricing/money.ts';
import { groupBy, largestFirst } from '../../model/collections.ts';
import { count, dollars, signedDollars } from '../../model/format.ts';
import type { StatedCost } from '../../model/insights.ts';
import type { Report } from '../../model/report.ts';
import { type Content, capped, code, type Html, note, sentence } from './page.ts';
import { scopeColumns } from './savings.ts';
import { numeric, table, textual } from './table.ts';

const MAX_ROWS = 25;

export function statedCostsSection({ statedCosts }: Report): Content {
  const ranked = largestFirst(statedCosts, (row) => usd(row.difference));
  return capped(ranked, MAX_ROWS, 'report.json', (shown) => [
    note(
      'These logs state a cost of their own that differs from the price tables. No figure above uses it, but a dashboard might.',
    ),
    Array.from(
      groupBy(shown, (row) => row.explanation),
      ([explanation, rows]) => html`<p>${sentence(explanation)}</p>${statedCostTable(rows)}`,
    ),
  ]);
}

function statedCostTable(rows: StatedCost[]): Html {
  return table(rows, [
    ...scopeColumns(),
    textual('For example', ({ example }) => code(`${example.path}:${example.line}`)),
    numeric('Calls', (row) => count(row.calls)),
    numeric('Stated', (row) => dollars(row.stated)),
    numeric('At table prices', (row) => dollars(row.computed)),
    numeric('Difference', (row) => signedDollars(row.difference)),
  ]);
}
