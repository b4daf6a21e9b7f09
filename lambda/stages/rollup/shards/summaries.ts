import type { PriceBook } from '../../../../pricing/types.ts';
import { addInsights } from '../../../insights/add-days.ts';
import { rejectionsOf } from '../../../ledger/manifest.ts';
import { compositeKey, countOf, groupBy, sortedBy } from '../../../model/collections.ts';
import { isLikely, type LoggerCount, type Reading, readingKey } from '../../../model/doubts.ts';
import type { Store } from '../../../model/store.ts';
import type { DayCalls } from '../../../rollup/day-calls.ts';
import type { Selection } from '../../../rollup/selection.ts';
import { addLines } from '../../../rollup/shards/add-lines.ts';
import { byConversation, shardBy } from '../../../rollup/shards/hashes.ts';
import { type Deal, STEPS } from '../../../rollup/shards/steps.ts';
import { distinctTariffs } from '../../../rollup/tariffs.ts';
import { withinDayLimits } from '../details.ts';
import { type DaySummary, summaryOf } from '../summarize.ts';
import type { Plan } from './plan.ts';
import type { Round } from './rounds.ts';
import { getScratch } from './scratch.ts';

/** A conversation's turns are in many shards, so they are dealt out once more, and observed in a round of their own. */
export function summarizeShard(
  { day, shards }: Plan,
  { step }: Round,
  calls: DayCalls,
  prices: PriceBook,
): { summary: DaySummary; turns: Deal } {
  const summary = summaryOf(day, calls, prices);
  const shardOf = shardBy(byConversation, shards);
  if (step === STEPS.length) {
    const insights = summary.insights.map((seen) => ({ ...seen, tasks: [], statedCosts: [] }));
    return {
      summary: { ...summary, lines: [], readings: [], loggers: [], insights },
      turns: { rows: [], shardOf },
    };
  }
  const insights = summary.insights.map((seen) => ({ ...seen, conversations: undefined }));
  const likely = [...calls.selections, ...calls.readings.filter(isLikely).map((reading) => reading.calls)];
  return { summary: { ...summary, insights }, turns: { rows: [likely.flatMap(turnsIn)], shardOf } };
}

function turnsIn({ chunk, counts }: Selection): Selection[] {
  const codes = chunk.conversation?.codes;
  return codes ? [{ chunk, counts: counts.map((count, row) => (codes[row] ? count : 0)) }] : [];
}

/** Adds up the summaries under these keys, two at a time, so that no more than a day's limits is ever held. */
export async function addSummaries(store: Store, keys: string[]): Promise<DaySummary> {
  let total: DaySummary | undefined;
  for (const key of keys) {
    const part = await getScratch<DaySummary>(store, key);
    total = total ? withinDayLimits(added(total, part), [total, part]) : part;
  }
  return total as DaySummary;
}

function added(a: DaySummary, b: DaySummary): DaySummary {
  const readings = sortedBy(groupBy([...a.readings, ...b.readings], readingKey), ([key]) => key);
  const loggers = groupBy([...a.loggers, ...b.loggers], ({ layout, stamp, twinLayout, team }) =>
    compositeKey(layout, stamp, twinLayout, team),
  );
  return {
    ...a,
    tariffs: distinctTariffs([...a.tariffs, ...b.tariffs]),
    hasStatedCosts: a.hasStatedCosts || b.hasStatedCosts,
    lines: addLines([...a.lines, ...b.lines]),
    readings: readings.map(([, same]) => ({
      ...(same[0] as Reading<unknown>),
      calls: addLines(same.flatMap(({ calls }) => calls)),
      duplicates: countOf(same, ({ duplicates }) => duplicates),
    })),
    loggers: Array.from(loggers.values(), (same) => ({
      ...(same[0] as LoggerCount),
      calls: countOf(same, ({ calls }) => calls),
      byChance: countOf(same, ({ byChance = 0 }) => byChance),
    })),
    insights: addInsights([...a.insights, ...b.insights]),
  };
}

/** With what no shard knows alone. */
export async function daySummary(
  store: Store,
  { files }: Plan,
  { summaries, facts }: Round,
): Promise<DaySummary> {
  return {
    ...(await addSummaries(store, summaries)),
    duplicates: facts.records - facts.distinct,
    duplicatesOfDayBefore: facts.duplicatesOfDayBefore,
    rejectedFiles: rejectionsOf(files[0] ?? []),
  };
}
