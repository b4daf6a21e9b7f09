import type { Quantities } from '../../pricing/meters.ts';
import { getOrAdd } from '../model/collections.ts';
import type { CodedColumn, DimensionSums, LoggedLine, Measure } from '../model/logged-line.ts';
import { type CodedTable, cellAt, codedTable, withOtherFields } from './coded-table.ts';
import { codedQuantities, quantitiesReader } from './quantities.ts';

/** A day's lines in a summary. Thousands of teams make as many lines as calls, so they are kept in columns. */
export interface PackedLines {
  table: CodedTable<LoggedLine>;
  quantities: CodedTable<Quantities>;
  /** Each line's `byDimensions`, unless it has so few rows that its columns lie in `numbers`. */
  sums: CodedTable<{ own?: DimensionSums; layout?: Layout; rows?: number }>;
  numbers: Float64Array;
}

/** What a line's columns are, in their order. */
interface Layout {
  readFor: string[];
  dimensions: { name: string; values: string[] }[];
  measures: Measure[];
}

const FEW_ROWS = 32;

export function packLines(lines: LoggedLine[]): PackedLines {
  const [layouts, ids] = [new Map<string, Layout>(), new Map<unknown, number>()];
  const idOf = (value: unknown): number => getOrAdd(ids, value, () => ids.size);
  const numbers: number[] = [];
  const append = (column: ArrayLike<number>): void => {
    for (let row = 0; row < column.length; row++) numbers.push(column[row] as number);
  };
  const sums = lines.map(({ byDimensions: own }) => {
    if (!own || own.readFor.codes.length > FEW_ROWS) return { own };
    const { readFor, dimensions, measures } = own;
    let key = `${idOf(readFor.values)}`;
    append(readFor.codes);
    for (const { name, values, codes } of dimensions) {
      key += ` ${idOf(name)}:${idOf(values)}`;
      append(codes);
    }
    for (const { measure, sums } of measures) {
      key += ` ${measure}`;
      append(sums);
    }
    const layout = getOrAdd(layouts, key, () => ({
      readFor: readFor.values,
      dimensions: dimensions.map(({ name, values }) => ({ name, values })),
      measures: measures.map(({ measure }) => measure),
    }));
    return { layout, rows: readFor.codes.length };
  });
  return {
    table: codedTable(lines, { apart: ['quantities', 'byDimensions'] }),
    quantities: codedQuantities(lines),
    sums: codedTable(sums),
    numbers: new Float64Array(numbers),
  };
}

export function unpackLines({ table, quantities, sums, numbers }: PackedLines): LoggedLine[] {
  const { columns } = table;
  const quantitiesAt = quantitiesReader(quantities);
  let start = 0;
  function sumsAt(row: number): DimensionSums | undefined {
    const layout = cellAt(sums.columns.layout, row);
    if (!layout) return cellAt(sums.columns.own, row);
    const packed = new PackedSums(layout, numbers, start, cellAt(sums.columns.rows, row));
    start += packed.rows * (1 + layout.dimensions.length + layout.measures.length);
    return packed;
  }
  const lines: LoggedLine[] = [];
  for (let row = 0; row < table.rows; row++) {
    lines.push({
      day: cellAt(columns.day, row),
      billingDay: cellAt(columns.billingDay, row),
      provider: cellAt(columns.provider, row),
      providerStated: cellAt(columns.providerStated, row),
      account: cellAt(columns.account, row),
      project: cellAt(columns.project, row),
      apiKey: cellAt(columns.apiKey, row),
      team: cellAt(columns.team, row),
      model: cellAt(columns.model, row),
      serviceTier: cellAt(columns.serviceTier, row),
      region: cellAt(columns.region, row),
      status: cellAt(columns.status, row),
      anomaly: cellAt(columns.anomaly, row),
      nearThreshold: cellAt(columns.nearThreshold, row),
      card: cellAt(columns.card, row),
      unpricedReason: cellAt(columns.unpricedReason, row),
      calls: cellAt(columns.calls, row),
      callsWithoutUsage: cellAt(columns.callsWithoutUsage, row),
      cost: cellAt(columns.cost, row),
      callIds: cellAt(columns.callIds, row),
      quantities: quantitiesAt(row),
      byDimensions: sumsAt(row),
    });
  }
  return withOtherFields(lines, table);
}

/** Cuts its columns out when they are asked for, which for most lines is never. */
class PackedSums implements DimensionSums {
  readonly #layout: Layout;
  readonly #numbers: Float64Array;
  readonly #start: number;
  readonly rows: number;

  constructor(layout: Layout, numbers: Float64Array, start: number, rows: number) {
    this.#layout = layout;
    this.#numbers = numbers;
    this.#start = start;
    this.rows = rows;
  }

  get readFor(): CodedColumn {
    return { values: this.#layout.readFor, codes: this.#column(0) };
  }

  get dimensions(): DimensionSums['dimensions'] {
    return this.#layout.dimensions.map(({ name, values }, at) => ({
      name,
      values,
      codes: this.#column(1 + at),
    }));
  }

  get measures(): DimensionSums['measures'] {
    const { dimensions, measures } = this.#layout;
    return measures.map((measure, at) => ({ measure, sums: this.#column(1 + dimensions.length + at) }));
  }

  #column(position: number): number[] {
    const column = new Array<number>(this.rows);
    const start = this.#start + position * this.rows;
    for (let row = 0; row < this.rows; row++) column[row] = this.#numbers[start + row] as number;
    return column;
  }
}
