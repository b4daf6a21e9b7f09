import * as z from 'zod';
import { amount, count, day } from './fields.ts';
import { trendsSchema } from './outlook.ts';

const share = z.number().min(0).max(1);
const scope = { team: z.string(), provider: z.string(), model: z.string() };

const saving = z.object({
  kind: z.enum(['cache_never_read', 'cache_unused', 'tier_cliff', 'incomplete_responses']),
  ...scope,
  amount: amount.describe('At table prices. No dollar is in two savings.'),
  estimated: z.boolean(),
  from: day,
  to: day,
  evidence: z.string(),
  fix: z.string(),
});

const caching = z.object({
  ...scope,
  promptTokens: count.describe('Fresh, read and written.'),
  readTokens: count,
  writtenTokens: count,
  hitRate: share.describe('readTokens ÷ promptTokens.'),
  netSaving: amount.describe('What reads saved, less the premium paid on writes.'),
  breakEvenHitRate: share.describe('The hit rate at which reads would just repay the premium on writes.'),
});

const threshold = z.object({
  ...scope,
  thresholdTokens: count,
  callsJustUnder: count,
  callsJustOver: count,
});

const turnRange = z.object({
  fromTurn: count,
  toTurn: count,
  calls: count,
  meanPromptTokens: count,
  meanCost: amount,
  hitRate: share,
});

const conversationGrowth = z.object({ ...scope, conversations: count, turns: z.array(turnRange) });

const taskGroup = z.object({
  team: z.string(),
  promptVersion: z.string().optional(),
  tasks: count,
  successes: count,
  failures: count.describe('A task without a status is neither a success nor a failure.'),
  successRate: share.optional().describe('successes ÷ (successes + failures).'),
  attempts: count.describe('Calls, retries included.'),
  meanAttempts: z.number(),
  unpricedCalls: count.describe('Calls without usage or a price. The costs leave them out.'),
  cost: amount.optional().describe('Absent, like the other costs, when no call has a price.'),
  costPerSuccess: amount.optional().describe('cost ÷ successes.'),
  meanCost: amount.optional(),
  p95Cost: amount.optional(),
  meanLatencyMs: count.optional().describe("A task's latency is the sum of its calls'."),
  p95LatencyMs: count.optional(),
  reasoningShare: share.describe('Of output tokens.'),
  cacheShare: share.describe('Of prompt tokens, those read from cache.'),
});

const MISTAKES = [
  'cache_charged_twice',
  'cache_at_full_price',
  'cache_dropped',
  'write_premium_missed',
  'reasoning_doubled',
  'reasoning_dropped',
  'context_tier_missed',
  'service_tier_missed',
  'region_missed',
  'discount_missed',
  'fees_dropped',
  'iterations_dropped',
  'stale_price',
  'stated_as_free',
] as const;

const statedCost = z.object({
  ...scope,
  mistake: z
    .enum(MISTAKES)
    .optional()
    .describe('Absent when no classic mistake reproduces the stated costs.'),
  calls: count,
  stated: amount,
  computed: amount.describe('The same calls at table prices.'),
  difference: amount.describe('stated − computed.'),
  explanation: z.string(),
  example: z.object({ path: z.string(), line: count }),
});

/** What the data shows beyond the tie-out. None of it enters the bridge or a team's total. */
export const insightsSchema = z.object({
  savings: z.array(saving).describe('Money spent correctly but needlessly, largest first.'),
  caching: z.array(caching).describe('For each team and model that read or wrote a cache.'),
  thresholds: z.array(threshold).describe('Calls whose prompts are within 10% of a context threshold.'),
  conversations: z
    .array(conversationGrowth)
    .describe('How the cost of a call grows with its turn, counted within a day.'),
  tasks: z.array(taskGroup).describe('For each team and prompt version.'),
  statedCosts: z.array(statedCost).describe('Calls whose logs state a cost that differs from the tables.'),
  ...trendsSchema.shape,
});

export type Insights = z.infer<typeof insightsSchema>;
export type Saving = z.infer<typeof saving>;
export type TaskGroup = z.infer<typeof taskGroup>;
export type StatedCost = z.infer<typeof statedCost>;
export type Mistake = (typeof MISTAKES)[number];
