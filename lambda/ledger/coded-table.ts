import * as z from 'zod';

/** Each distinct value once, null for none, and each row's index among them. A sole value needs no codes. */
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

class ColumnBuilder {
  readonly #codeOf = new Map<unknown, number>();
  readonly #codes: number[] = [];
  #lastValue: unknown;
  #lastCode = 0;

  set(row: number, value: unknown): void {
    while (this.#codes.length < row) this.#add(null);
    this.#add(value);
  }

  finish(rows: number): CodedValues<unknown> {
    while (this.#codes.length < rows) this.#add(null);
    return { values: [...this.#codeOf.keys()], codes: this.#codeOf.size > 1 ? this.#codes : undefined };
  }

  #add(value: unknown): void {
    if (value !== this.#lastValue) {
      this.#lastValue = value;
      this.#lastCode = this.#codeOf.get(value) ?? this.#codeOf.size;
      if (this.#lastCode === this.#codeOf.size) this.#codeOf.set(value, this.#lastCode);
    }
    this.#codes.push(this.#lastCode);
  }
}

/** Values that are `blank` are left out, and so is the field `apart`, which the caller stores otherwise. */
export function codedTable<Row extends object>(
  rows: Row[],
  { blank, apart = [] }: { blank?: unknown; apart?: (keyof Row)[] } = {},
): CodedTable<Row> {
  const builders = new Map<string, ColumnBuilder | null>(apart.map((name) => [name as string, null]));
  rows.forEach((row, at) => {
    for (const name in row) {
      const value = row[name];
      if (value === undefined || value === blank) continue;
      let builder = builders.get(name);
      if (builder === undefined) {
        builder = new ColumnBuilder();
        builders.set(name, builder);
      }
      builder?.set(at, value);
    }
  });
  const columns: Record<string, unknown> = {};
  for (const [name, builder] of builders) if (builder) columns[name] = builder.finish(rows.length);
  return { rows: rows.length, columns: columns as CodedTable<Row>['columns'] };
}

/** A row's value. The table's schema, or its writer, has made sure that a required field has one. */
export function cellAt<T>(column: CodedValues<T> | undefined, row: number): T {
  if (column === undefined) return undefined as T;
  const { values, codes } = column;
  return (values[codes === undefined ? 0 : (codes[row] as number)] ?? undefined) as T;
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

/** The stored format of a table whose rows have these fields. */
export function codedTableOf<Row>(fields: Record<keyof Row, z.ZodType>): z.ZodType<CodedTable<Row>> {
  const entries = Object.entries<z.ZodType>(fields);
  const columns = entries.map(([name, field]) => {
    const values = z.array(field instanceof z.ZodOptional ? z.nullable(field.unwrap()) : field);
    return [name, z.object({ values, codes: z.custom<number[]>(Array.isArray).optional() }).optional()];
  });
  const table = z.object({ rows: z.int().nonnegative(), columns: z.object(Object.fromEntries(columns)) });
  return (table as z.ZodType<CodedTable<Row>>).refine(
    ({ rows, columns }) =>
      entries.every(([name, field]) => {
        const column = columns[name as keyof Row];
        return column ? fills(column, rows) : rows === 0 || field instanceof z.ZodOptional;
      }),
    'a column lacks some rows',
  );
}

function fills({ values, codes }: CodedValues<unknown>, rows: number): boolean {
  if (codes === undefined) return values.length === 1;
  return codes.length === rows && codes.every((code) => code >>> 0 === code && code < values.length);
}
