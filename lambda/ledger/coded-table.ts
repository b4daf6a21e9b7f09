import { getOrAdd } from '../model/collections.ts';

/** Values, null for none, and each row's index among them. Without codes, there is one for all rows or one for each. */
export interface CodedValues<T> {
  values: (T | null)[];
  codes?: number[] | undefined;
}

/**
 * Objects as a column for each field that some have. A bill's rows repeat a few names, so this is a
 * fifth of the size, and the rows that are read from it share their texts.
 */
export interface CodedTable<Row> {
  rows: number;
  columns: { [Field in keyof Row]?: CodedValues<NonNullable<Row[Field]>> };
}

/** Numbers seldom repeat, and a code would be no shorter. */
function coded(cells: unknown[]): CodedValues<unknown> {
  if (cells.every((cell) => cell === cells[0])) return { values: cells.slice(0, 1) };
  if (cells.some((cell) => typeof cell === 'number' || typeof cell === 'bigint')) return { values: cells };
  const codeOf = new Map<unknown, number>();
  let code = 0;
  const codes = cells.map((cell, row) => {
    if (row === 0 || cell !== cells[row - 1])
      code = codeOf.get(cell) ?? codeOf.set(cell, codeOf.size).size - 1;
    return code;
  });
  return { values: [...codeOf.keys()], codes };
}

/** Values that are `blank` are left out, and so are the fields `apart`, which the caller stores otherwise. */
export function codedTable<Row extends object>(
  rows: Row[],
  { blank, apart = [] }: { blank?: unknown; apart?: (keyof Row)[] } = {},
): CodedTable<Row> {
  const fields = new Map<string, unknown[]>();
  const addField = (name: string): unknown[] =>
    getOrAdd(fields, name, () => new Array(rows.length).fill(null));
  rows.forEach((row, at) => {
    for (const name in row) {
      const value = row[name];
      if (value === undefined || value === blank) continue;
      (fields.get(name) ?? addField(name))[at] = value;
    }
  });
  const columns = [...fields]
    .filter(([name]) => !apart.includes(name as keyof Row))
    .map(([name, cells]) => [name, coded(cells)]);
  return { rows: rows.length, columns: Object.fromEntries(columns) };
}

/** A row's value. The table's schema, or its writer, has made sure that a required field has one. */
export function cellAt<T>(column: CodedValues<T> | undefined, row: number): T {
  if (column === undefined) return undefined as T;
  const { values, codes } = column;
  const at = codes === undefined ? Math.min(row, values.length - 1) : (codes[row] as number);
  return (values[at] ?? undefined) as T;
}

/** Sets the fields that the rows were made without, on the few rows that have them. */
export function withOtherFields<Row extends object>(rows: Row[], { columns }: CodedTable<Row>): Row[] {
  const [first] = rows;
  for (const name of Object.keys(columns).filter((each) => first && !(each in first)) as (keyof Row)[]) {
    rows.forEach((row, at) => {
      const value = cellAt(columns[name], at);
      if (value !== undefined) row[name] = value;
    });
  }
  return rows;
}
