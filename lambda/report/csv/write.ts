import { stringify } from 'csv-stringify/sync';
import { formatUsd, type Usd } from '../../../pricing/money.ts';
import { remembered } from '../../../pricing/remembered.ts';

/** Text never becomes a formula. An amount is passed as `Usd`, so that a negative one stays a number. */
type Cell = string | number | Usd | undefined;

/** Each column's heading, and how a row fills it. */
export type Columns<Row> = Record<string, (row: Row) => Cell>;

interface CsvOptions {
  formatAmount?: (amount: Usd) => string;
  /** Without a byte order mark, Excel does not read a file as UTF-8. */
  bom?: boolean;
}

const SAFE_TEXT = { escape_formulas: true, quoted_match: /[;\t\r]/ };
/** Most cells are a day, an id or a name, which need no quoting. */
const PLAIN_TEXT = /^(\w[\w .:/-]*)?$/;

export function csvOf<Row>(
  rows: Row[],
  columns: Columns<Row>,
  { formatAmount = formatUsd, bom = true }: CsvOptions = {},
): string {
  const quoted = remembered((text) => stringify([[text]], { ...SAFE_TEXT, eof: false }));
  function textOf(cell: Cell = ''): string {
    if (typeof cell === 'bigint') return formatAmount(cell);
    return typeof cell === 'number' || PLAIN_TEXT.test(cell) ? String(cell) : quoted(cell);
  }
  const cellsOf = Object.values(columns);
  // Most cells repeat the one above, and keep its text.
  const above: Cell[] = cellsOf.map(() => undefined);
  const texts = cellsOf.map(() => '');
  const lines = rows.map((row) => {
    for (let at = 0; at < cellsOf.length; at++) {
      const cell = cellsOf[at]?.(row);
      if (cell !== above[at]) texts[at] = textOf(cell);
      above[at] = cell;
    }
    return texts.join();
  });
  return `${bom ? '\ufeff' : ''}${[Object.keys(columns).map(textOf).join(), ...lines, ''].join('\n')}`;
}
