import * as z from 'zod';
import { METERS, noQuantities, type Quantities } from '../../pricing/meters.ts';
import { formatUsd } from '../../pricing/money.ts';
import type { Origin } from '../model/bill.ts';
import type { CostLine, UsageLine } from '../model/provider-export.ts';
import { codedTableOf, money } from './coded-format.ts';
import { type CodedTable, cellAt, codedTable, withOtherFields } from './coded-table.ts';
import { codedQuantities, quantitiesReader } from './quantities.ts';
import { count } from './stored.ts';

/** A schema must name exactly the fields of its type, so that a rename in code fails to compile. */
export type FieldsOf<T> = Record<keyof T, z.ZodType>;

export const text = z.string().optional();
export const period = z.object({ fromMs: z.number(), toMs: z.number() }).optional();

const scope = {
  line: count,
  day: z.string(),
  lastDay: text,
  period,
  invoiceMonth: text,
  project: text,
  projectName: text,
  apiKey: text,
  apiKeyName: text,
  model: text,
  serviceTier: text,
  region: text,
  band: z.enum(['short', 'long']).optional(),
  callId: text,
  rowId: text,
  labelsId: text,
  rowSample: z.array(z.string()).optional(),
};

type UsageScope = Omit<UsageLine, 'quantities'>;

const usageFields = {
  ...scope,
  requests: z.number().optional(),
  isOwnKey: z.boolean().optional(),
} satisfies FieldsOf<UsageScope>;
const meters = Object.fromEntries(METERS.map((meter) => [meter, z.number().optional()]));

const usageLine = z.object({
  ...usageFields,
  // A meter that was added after the export was stored reads as zero.
  quantities: z.object(meters).transform((stored) => Object.assign(noQuantities(), stored as object)),
});

export const costLine = z.object({
  ...scope,
  kind: z.enum(['usage', 'non_token', 'credit', 'tax', 'unclassified']),
  description: text,
  meter: z.enum(METERS).optional(),
  quantity: z.number().optional(),
  isDiscount: z.boolean().optional(),
  currency: text,
  inUnknownUnits: z.boolean().optional(),
  sharedWith: z.array(z.string()).optional(),
  resource: text,
  team: text,
  principal: text,
  tags: z.record(z.string(), z.string()).optional(),
  productCode: text,
  unlessNetCosts: z.boolean().optional(),
  amount: money,
  listAmount: money.optional(),
  precision: money,
} satisfies FieldsOf<CostLine>);

/** Formats 1 and 2 stored a list of lines, and format 3 stores a table. */
export const storedUsage = z.union([
  z
    .object({
      scopes: codedTableOf<UsageScope>(usageFields),
      quantities: codedTableOf<Quantities>(meters as FieldsOf<Record<string, 0>> as FieldsOf<Quantities>),
    })
    .refine(({ scopes, quantities }) => scopes.rows === quantities.rows)
    .transform(({ scopes, quantities }) => usageLinesOf(scopes, quantities)),
  z.array(usageLine),
]);

export const storedCosts = z.union([
  codedTableOf<CostLine>(costLine.shape).transform(costLinesOf),
  z.array(costLine),
]);

export function encodeUsage(lines: UsageLine[]): z.input<typeof storedUsage> {
  return { scopes: codedTable(lines, { apart: ['quantities'] }), quantities: codedQuantities(lines) };
}

export function encodeCosts(lines: CostLine[]): z.input<typeof storedCosts> {
  const { rows, columns } = codedTable(lines);
  const inDecimals = (['amount', 'listAmount', 'precision'] as const).map((name) => {
    const column = columns[name];
    return [
      name,
      column && { ...column, values: column.values.map((each) => (each === null ? each : formatUsd(each))) },
    ];
  });
  return { rows, columns: { ...columns, ...Object.fromEntries(inDecimals) } };
}

export function encodeCost(cost: CostLine): z.input<typeof costLine> {
  return {
    ...cost,
    amount: formatUsd(cost.amount),
    listAmount: cost.listAmount === undefined ? undefined : formatUsd(cost.listAmount),
    precision: formatUsd(cost.precision),
  };
}

// A month passes over its lines some hundred times. That is several times as quick when all have one shape,
// so the next two spell out the common fields, with room for the line's origin.

function usageLinesOf(table: CodedTable<UsageScope>, quantities: CodedTable<Quantities>): UsageLine[] {
  const { columns } = table;
  const quantitiesAt = quantitiesReader(quantities);
  const lines: (UsageLine & Partial<Origin>)[] = [];
  for (let row = 0; row < table.rows; row++) {
    lines.push({
      line: cellAt(columns.line, row),
      day: cellAt(columns.day, row),
      period: cellAt(columns.period, row),
      project: cellAt(columns.project, row),
      projectName: cellAt(columns.projectName, row),
      apiKey: cellAt(columns.apiKey, row),
      model: cellAt(columns.model, row),
      serviceTier: cellAt(columns.serviceTier, row),
      region: cellAt(columns.region, row),
      band: cellAt(columns.band, row),
      rowId: cellAt(columns.rowId, row),
      requests: cellAt(columns.requests, row),
      quantities: quantitiesAt(row),
      provider: undefined,
      account: undefined,
      zone: undefined,
      path: undefined,
    });
  }
  return withOtherFields<UsageLine>(lines, table);
}

function costLinesOf(table: CodedTable<CostLine>): CostLine[] {
  const { columns } = table;
  const lines: (CostLine & Partial<Origin>)[] = [];
  for (let row = 0; row < table.rows; row++) {
    lines.push({
      line: cellAt(columns.line, row),
      day: cellAt(columns.day, row),
      period: cellAt(columns.period, row),
      invoiceMonth: cellAt(columns.invoiceMonth, row),
      project: cellAt(columns.project, row),
      projectName: cellAt(columns.projectName, row),
      apiKey: cellAt(columns.apiKey, row),
      model: cellAt(columns.model, row),
      serviceTier: cellAt(columns.serviceTier, row),
      region: cellAt(columns.region, row),
      band: cellAt(columns.band, row),
      rowId: cellAt(columns.rowId, row),
      kind: cellAt(columns.kind, row),
      description: cellAt(columns.description, row),
      meter: cellAt(columns.meter, row),
      quantity: cellAt(columns.quantity, row),
      amount: cellAt(columns.amount, row),
      listAmount: cellAt(columns.listAmount, row),
      precision: cellAt(columns.precision, row),
      provider: undefined,
      account: undefined,
      zone: undefined,
      path: undefined,
    });
  }
  return withOtherFields<CostLine>(lines, table);
}
