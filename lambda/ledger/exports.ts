import * as z from 'zod';
import { formatUsd } from '../../pricing/money.ts';
import type { Origin } from '../model/bill.ts';
import type { ProviderExport } from '../model/provider-export.ts';
import { money } from './coded-format.ts';
import {
  costLine,
  encodeCost,
  encodeCosts,
  encodeUsage,
  type FieldsOf,
  period,
  storedCosts,
  storedUsage,
  text,
} from './export-lines.ts';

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
    usage: storedUsage,
    costs: storedCosts,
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
  return exports.map((each) => ({
    ...each,
    usage: encodeUsage(each.usage),
    costs: encodeCosts(each.costs),
    undecided: each.undecided?.map(encodeCost),
    accountTaxes: each.accountTaxes?.map(({ account, tax }) => ({ account, tax: encodeCost(tax) })),
    spend: each.spend?.map((spend) => ({ ...spend, amount: formatUsd(spend.amount) })),
  }));
}

/** Notes its origin on each line that has just been read, which saves the bill a copy of it. */
export function withOrigins(exports: ProviderExport[], path: string): ProviderExport[] {
  for (const { provider, account, zone, usage, costs } of exports) {
    for (const lines of [usage, costs] as Partial<Origin>[][]) {
      for (const line of lines) {
        line.provider = provider;
        line.account = account;
        line.zone = zone;
        line.path = path;
      }
    }
  }
  return exports;
}
