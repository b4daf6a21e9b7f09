import * as z from 'zod';
import { NEW_FACTS } from './adjustment.ts';
import { booksFields } from './books.ts';
import { dimensionFields } from './dimensions.ts';
import { amount, cents, count, day } from './fields.ts';

export const CAUSES = [
  'unlogged_traffic',
  'missing_usage',
  'unbilled_calls',
  'timing',
  'cache_mismatch',
  'reasoning_dropped',
  'service_tier',
  'context_tier',
  'price_change',
  'discount',
  'unpriced_model',
  'non_token_charge',
  'credit',
  'tax',
  'rounding',
  'unexplained',
] as const;

const evidence = z
  .object({
    day,
    lastDay: day.optional().describe('Set when the row sums several days.'),
    project: z.string().optional(),
    apiKey: z.string().optional(),
    model: z.string().optional(),
    meter: z.string().optional(),
    serviceTier: z.string().optional(),
    region: z.string().optional(),
    band: z.string().optional(),
    logged: z.number().optional(),
    metered: z.number().optional(),
    billed: z.number().optional(),
    quantity: z
      .number()
      .optional()
      .describe(
        'Times (chargedRate - expectedRate) it is the amount; without chargedRate, times expectedRate.',
      ),
    expectedRate: amount.optional(),
    chargedRate: amount.optional(),
    amount,
    sampleIds: z.array(z.string()).optional(),
  })
  .describe('Quantities behind a finding. Rates are per million tokens, or per unit of any other meter.');

const finding = z.object({
  id: z.string().describe('Stays the same as more days and files arrive.'),
  cause: z.enum(CAUSES),
  provider: z.string(),
  account: z.string().optional(),
  projects: z.array(z.string()),
  keys: z.array(z.string()).optional().describe('The API keys that the exports show where it fell.'),
  model: z.string().optional().describe('Absent when the finding spans models.'),
  from: day,
  to: day,
  amount: amount.describe('Positive when the bill is higher than the logs.'),
  gross: amount.describe('The same differences without their signs.'),
  confidence: z.enum(['proven', 'likely']),
  needsAction: z.boolean(),
  accepted: z.object({ reason: z.string(), until: day, upTo: amount.optional() }).optional(),
  acceptance: z
    .object({
      snippet: z.string().describe('The entry for tieout.yaml that would accept it.'),
      replaces: z.string().optional().describe('The id in an entry that lists it and does not accept it.'),
      problem: z.string().optional().describe('Why that entry does not.'),
    })
    .optional(),
  summary: z.string(),
  nextStep: z.string(),
  snippet: z.string().optional().describe('Pasted into tieout.yaml, it makes the finding go away.'),
  command: z.string().optional().describe('Lists its logged calls. PLACE is the output folder or bucket.'),
  teams: z.array(z.object({ team: z.string(), amount })),
  evidence: z.array(evidence),
});

export const STATEMENT_KINDS = [
  'direct',
  'unlogged',
  'rate_difference',
  'shared',
  'credit',
  'tax',
  'pending',
  'adjustment',
] as const;

const unit = z.object({ costCenter: z.string().optional(), parent: z.string().optional() });

const statementLine = z.object({
  kind: z.enum(STATEMENT_KINDS),
  provider: z.string().optional(),
  account: z.string().optional(),
  model: z.string().optional(),
  origin: z.string().optional().describe('The closed month that an adjustment corrects.'),
  newFacts: z.array(z.enum(NEW_FACTS)).optional().describe('What brought an adjustment about.'),
  note: z.string().optional(),
  unit: unit.optional().describe('Where the team stood at the time, if it has moved within the month.'),
  amount: cents,
  list: cents.optional().describe('The amount at list prices, where that is another.'),
});

const team = z.object({
  team: z.string(),
  ...unit.shape,
  calls: count,
  logged: amount,
  pending: amount,
  total: cents.describe("The team's share of billed + pending."),
  adjustments: cents,
  statement: z.array(statementLine).describe('Sums to total + adjustments.'),
  days: z.array(z.object({ day, logged: amount, total: amount })),
});

const providerDay = z.object({
  day,
  logged: amount,
  pending: amount,
  billed: amount,
  hasLogs: z.boolean(),
  hasUsage: z.boolean(),
  hasCost: z.boolean(),
});

const totals = z.object({
  logged: amount.describe('Distinct logged calls at table prices.'),
  pending: amount.describe('The part of logged that no export covers yet.'),
  metered: amount.describe("The providers' metered usage at table prices."),
  billed: amount.describe('What the exports charge, credits and tax included.'),
  estimated: amount.describe('The part of billed that is usage at table prices, for want of a cost export.'),
});

/** What the reconciler works out: the bridge from logs to bill, and who pays. */
export const reconciliationSchema = z.object({
  month: z.string(),
  verdict: z.object({
    status: z.enum(['ties_out', 'needs_attention', 'incomplete']),
    reasons: z.array(z.string()),
    notes: z.array(z.string()).describe('Worth knowing, but no mark against the month.'),
  }),
  totals: totals.extend({
    gross: amount.describe('The findings without their signs.'),
    adjustments: cents.describe('Corrections to closed months.'),
  }),
  providers: z.array(totals.extend({ provider: z.string(), days: z.array(providerDay) })),
  teams: z.array(team),
  ...booksFields,
  ...dimensionFields,
  findings: z.array(finding),
  unpriced: z.array(
    z.object({ provider: z.string(), model: z.string().optional(), calls: count, reason: z.string() }),
  ),
  unowned: z.array(
    z.object({
      provider: z.string(),
      account: z.string().optional(),
      project: z.string().optional(),
      apiKey: z.string().optional(),
      amount,
      snippet: z.string(),
    }),
  ),
  inferredOwners: z
    .array(
      z.object({
        provider: z.string(),
        account: z.string().optional(),
        project: z.string().optional(),
        apiKey: z.string().optional(),
        team: z.string(),
        reason: z.string(),
        amount,
        snippet: z.string(),
      }),
    )
    .default([])
    .describe('Keys and projects that no rule gives an owner, and whose team the logs show.'),
  names: z
    .array(z.object({ provider: z.string(), id: z.string(), name: z.string() }))
    .optional()
    .describe('What the projects and keys in findings and unowned are called, where that is known.'),
  unmatched: z
    .array(
      z.object({
        key: z.enum(['owners', 'discounts', 'invoices', 'splits', 'prepaid']),
        provider: z.string(),
        field: z.enum(['provider', 'account', 'project', 'api_key', 'model']),
        name: z.string(),
        nearest: z.string().optional(),
      }),
    )
    .optional()
    .describe('Names in tieout.yaml that nothing in the month has.'),
  unclassified: z
    .array(z.object({ provider: z.string(), name: z.string(), amount }))
    .optional()
    .describe('Names on the bill that tieout could not classify.'),
  inputs: z.object({
    calls: count,
    duplicates: count,
    rejected: count,
    rejects: z.array(z.object({ path: z.string(), line: count, reason: z.string() })),
    superseded: z.array(z.object({ path: z.string(), by: z.string(), from: day, to: day })),
    conflicts: z.array(
      z.object({ path: z.string(), total: amount, otherPath: z.string(), otherTotal: amount }),
    ),
  }),
  prices: z.object({
    version: z.string(),
    checkedOn: day,
    unchecked: amount.optional().describe('Spend at table prices on days after checkedOn.'),
    promotions: z
      .array(z.object({ provider: z.string(), model: z.string(), promisedUntil: day, amount }))
      .optional()
      .describe('Logged calls at a promotional price, after the last day for which it was promised.'),
  }),
});

export type Reconciliation = z.infer<typeof reconciliationSchema>;
export type Cause = (typeof CAUSES)[number];
export type Unmatched = NonNullable<Reconciliation['unmatched']>[number];
export type Finding = z.infer<typeof finding>;
export type Unit = z.infer<typeof unit>;
export type TeamReport = z.infer<typeof team>;
export type StatementKind = (typeof STATEMENT_KINDS)[number];
