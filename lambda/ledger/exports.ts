import * as z from 'zod';
import { METERS, noQuantities } from '../../pricing/meters.ts';
import { formatUsd, usd } from '../../pricing/money.ts';
import type { CostLine, ProviderExport, UsageLine } from '../model/provider-export.ts';
import { amount, count } from './stored.ts';

/** A schema must name exactly the fields of its type, so that a rename in code fails to compile. */
type FieldsOf<T> = Record<keyof T, z.ZodType>;

const text = z.string().optional();
const money = amount.transform((decimal) => (decimal === '0' ? 0n : usd(decimal)));
const period = z.object({ fromMs: z.number(), toMs: z.number() }).optional();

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

const usageLine = z.object({
  ...scope,
  requests: z.number().optional(),
  isOwnKey: z.boolean().optional(),
  // A meter that was added after the export was stored reads as zero.
  quantities: z
    .object(Object.fromEntries(METERS.map((meter) => [meter, z.number().optional()])))
    .transform((stored) => Object.assign(noQuantities(), stored as object)),
} satisfies FieldsOf<UsageLine>);

const costLine = z.object({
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

/** What one file says, for each account and page in it. */
export const storedExports = z.array(
  z.object({
    format: z.string(),
    provider: z.string(),
    account: text,
    folderAccount: text,
    zone: z.enum(['UTC', 'America/Los_Angeles']),
    firstDay: z.string(),
    lastDay: z.string(),
    usage: z.array(usageLine),
    costs: z.array(costLine),
    undecided: z.array(costLine).optional(),
    llmProducts: z.array(z.string()).optional(),
    hasNetCosts: z.boolean().optional(),
    accountTaxes: z.array(z.object({ account: text, tax: costLine })).optional(),
    spend: z
      .array(z.object({ account: text, invoiceMonth: text, project: text, provider: text, amount: money }))
      .optional(),
    usageKind: text,
    projectsByName: z.boolean().optional(),
    combines: z.enum(['pages', 'ranked_pages', 'chunks', 'extracts', 'additions']).optional(),
    layout: text,
    isAmortized: z.boolean().optional(),
    names: z.array(z.object({ id: z.string(), name: z.string() })).optional(),
    hasMore: z.boolean().optional(),
    refreshedMs: z.number().optional(),
    span: period,
    unlistedDays: z.array(z.string()).optional(),
    lastBucket: period,
  } satisfies FieldsOf<ProviderExport>),
);

export function encodeExports(exports: ProviderExport[]): z.input<typeof storedExports> {
  const storedCost = (cost: CostLine): z.input<typeof costLine> => ({
    ...cost,
    amount: formatUsd(cost.amount),
    listAmount: cost.listAmount === undefined ? undefined : formatUsd(cost.listAmount),
    precision: formatUsd(cost.precision),
  });
  return exports.map((each) => ({
    ...each,
    costs: each.costs.map(storedCost),
    undecided: each.undecided?.map(storedCost),
    accountTaxes: each.accountTaxes?.map(({ account, tax }) => ({ account, tax: storedCost(tax) })),
    spend: each.spend?.map((spend) => ({ ...spend, amount: formatUsd(spend.amount) })),
  }));
}
