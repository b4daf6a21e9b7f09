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
  const cells = Object.values(columns);
  const textOf = remembered((text) =>
    PLAIN_TEXT.test(text) ? text : stringify([[text]], { ...SAFE_TEXT, eof: false }),
  );
  const format = (cell: Cell): string | number => {
    if (cell === undefined) return '';
    return typeof cell === 'string' ? textOf(cell) : typeof cell === 'bigint' ? formatAmount(cell) : cell;
  };
  const lines = rows.map((row) => cells.map((cellOf) => format(cellOf(row))).join());
  return `${bom ? '\ufeff' : ''}${[Object.keys(columns).map(textOf).join(), ...lines, ''].join('\n')}`;
}
