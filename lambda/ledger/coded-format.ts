import * as z from 'zod';
import { parseUsd, usd } from '../../pricing/money.ts';
import type { CodedTable } from './coded-table.ts';
import { amount } from './stored.ts';

/** The stored format of a table whose rows have these fields. */
export function codedTableOf<Row>(fields: Record<keyof Row, z.ZodType>): z.ZodType<CodedTable<Row>> {
  const readers = Object.entries<z.ZodType>(fields).map(([name, field]) => ({
    name,
    read: columnReader(field),
  }));
  return storedTable.transform(({ rows, columns: stored }, context) => {
    const columns: Record<string, unknown> = {};
    for (const { name, read } of readers) {
      const column = read(stored[name], rows);
      if (column === DAMAGED)
        context.addIssue({ code: 'custom', path: ['columns', name], message: 'Invalid column' });
      else if (column) columns[name] = column;
    }
    return { rows, columns: columns as CodedTable<Row>['columns'] };
  });
}

const list = z.custom<unknown[]>(Array.isArray);
const storedTable = z.object({
  rows: z.int().nonnegative(),
  columns: z.record(z.string(), z.object({ values: list, codes: list.optional() }).optional()),
});

type StoredColumn = z.infer<typeof storedTable>['columns'][string];

const DAMAGED = Symbol('damaged');

function columnReader(
  field: z.ZodType,
): (column: StoredColumn, rows: number) => StoredColumn | typeof DAMAGED {
  const isOptional = field instanceof z.ZodOptional;
  const read = valueReader(isOptional ? (field.unwrap() as z.ZodType) : field);
  return (column, rows) => {
    if (!column) return isOptional || rows === 0 ? undefined : DAMAGED;
    const values = column.values.map((value) =>
      value === null && isOptional ? null : (read(value) ?? DAMAGED),
    );
    return fills(column, rows) && !values.includes(DAMAGED) ? { values, codes: column.codes } : DAMAGED;
  };
}

/** Dollars, stored as decimal text. */
export const money = amount.transform((decimal) => usd(decimal));

/** Undefined for a value that does not fit. Nearly all are plain, and the schema itself would take ten times as long. */
function valueReader(field: z.ZodType): (value: unknown) => unknown {
  if (field === money) return (value) => (typeof value === 'string' ? parseUsd(value) : undefined);
  const { type, checks = [] } = field.def;
  if ((type === 'string' || type === 'number') && checks.length === 0 && !('format' in field.def))
    return (value) => (typeof value === type ? value : undefined);
  return (value) => field.safeParse(value).data;
}

function fills({ values, codes }: NonNullable<StoredColumn>, rows: number): boolean {
  if (codes === undefined) return values.length === 1 || values.length === rows;
  return (
    codes.length === rows && codes.every((code) => (code as number) >>> 0 === code && code < values.length)
  );
}
