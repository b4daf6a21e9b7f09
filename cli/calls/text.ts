import { csvOf } from '../../lambda/report/csv/write.ts';
import { TOKEN_CLASSES } from '../../pricing/meters.ts';
import { sumOf, type Usd } from '../../pricing/money.ts';
import { count, exactDollars, plural, table, visibleText } from '../terminal.ts';
import { TOKEN_HEADINGS } from '../tokens.ts';
import { type ChargedCall, type Column, tokensOf } from './columns.ts';

export const MAX_TABLE_ROWS = 200;
export const NO_MATCH = 'No call matches.\n';

export async function* asCsv<Row>(
  batches: AsyncIterable<Row[]> | Row[][],
  listed: Column<Row>[],
): AsyncGenerator<string> {
  // A file or a pipe gets each label as it was logged. A terminal would obey the escapes in one.
  const { isTTY } = process.stdout;
  const shown = <Cell>(cell: Cell): Cell | string => (typeof cell === 'string' ? visibleText(cell) : cell);
  const columns = Object.fromEntries(
    listed.map(({ name, of }) => [name, isTTY ? (row: Row) => shown(of(row)) : of]),
  );
  const header = csvOf([], columns);
  yield header;
  for await (const rows of batches) yield csvOf(rows, columns).slice(header.length);
}

function rowOf(call: ChargedCall): string[] {
  const tokens = TOKEN_CLASSES.map((tokenClass) => tokensOf(call, tokenClass));
  return [
    new Date(call.timeMs).toISOString().slice(0, 19).replace('T', ' '),
    visibleText(call.team),
    visibleText(call.modelId ?? ''),
    ...tokens.map((quantity) => (quantity === undefined ? '' : count(quantity))),
    call.cost === undefined ? 'unpriced' : exactDollars(call.cost),
    `${visibleText(call.path)}:${call.line}`,
  ];
}

/** The first calls, and the total of all of them. */
export async function* callsTable(days: AsyncIterable<ChargedCall[]>): AsyncGenerator<string> {
  const rows: string[][] = [];
  const total = { calls: 0, unpriced: 0, cost: 0n };
  for await (const calls of days) {
    rows.push(...calls.slice(0, MAX_TABLE_ROWS - rows.length).map(rowOf));
    total.calls += calls.length;
    total.unpriced += calls.filter(({ cost }) => cost === undefined).length;
    total.cost += sumOf(calls, ({ cost }) => cost ?? 0n);
  }
  if (total.calls === 0) return yield NO_MATCH;

  const header = ['Time (UTC)', 'Team', 'Model', ...TOKEN_HEADINGS, 'Cost', 'Source'];
  const lines = table(
    [header, ...rows],
    ['left', 'left', 'left', 'right', 'right', 'right', 'right', 'right'],
  );
  yield withTotal(lines, total.calls - rows.length, total);
}

/** A table's lines, how many `more` rows it leaves out, and the total of all. */
export function withTotal(
  lines: string[],
  more: number,
  total: { calls: number; unpriced: number; cost: Usd },
): string {
  const shown = more > 0 ? [...lines, `… and ${count(more)} more. --format csv lists them all.`] : lines;
  const unpriced = total.unpriced > 0 ? `, not counting ${count(total.unpriced)} unpriced` : '';
  return `${shown.join('\n')}\n\n${plural(total.calls, 'call')}: ${exactDollars(total.cost)}${unpriced}\n`;
}
