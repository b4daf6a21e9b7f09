import { pMapIterable } from 'p-map';
import type { PriceBook } from '../../../../pricing/types.ts';
import { addInsights } from '../../../insights/add-days.ts';
import type { Observation } from '../../../insights/types.ts';
import { rejectionsOf } from '../../../ledger/manifest.ts';
import { compositeKey, getOrAdd, sortedBy } from '../../../model/collections.ts';
import { isLikely, type LoggerCount, type Reading, readingKey } from '../../../model/doubts.ts';
import type { Tariff } from '../../../model/logged-line.ts';
import type { Store } from '../../../model/store.ts';
import type { DayCalls } from '../../../rollup/day-calls.ts';
import type { Selection } from '../../../rollup/selection.ts';
import { LineTotals } from '../../../rollup/shards/add-lines.ts';
import type { Facts } from '../../../rollup/shards/facts.ts';
import { byConversation, shardBy } from '../../../rollup/shards/hashes.ts';
import { type Deal, STEPS } from '../../../rollup/shards/steps.ts';
import { distinctTariffs } from '../../../rollup/tariffs.ts';
import { type DaySummary, summaryOf } from '../summarize.ts';
import type { Plan } from './plan.ts';
import type { Round } from './rounds.ts';
import { getScratch } from './scratch.ts';

type ShardSummary = Pick<
  DaySummary,
  'lines' | 'readings' | 'loggers' | 'insights' | 'tariffs' | 'hasStatedCosts'
>;

/** A summary with dimensions may be large. */
const FEW_AT_ONCE = { concurrency: 4 };

/** A conversation's turns are in many shards, so they are dealt out once more, and observed in a round of their own. */
export function summarizeShard(
  { day, shards }: Plan,
  { step }: Round,
  calls: DayCalls,
  prices: PriceBook,
): { summary: ShardSummary; deal: Deal } {
  const summary = summaryOf(day, calls, prices);
  const shardOf = shardBy(byConversation, shards);
  if (step === STEPS.length) {
    const insights = summary.insights.map((seen) => ({ ...seen, tasks: [], statedCosts: [] }));
    return {
      summary: { ...summary, lines: [], readings: [], loggers: [], insights },
      deal: { rows: [], shardOf },
    };
  }
  const insights = summary.insights.map((seen) => ({ ...seen, conversations: undefined }));
  const likely = [...calls.selections, ...calls.readings.filter(isLikely).map((reading) => reading.calls)];
  return { summary: { ...summary, insights }, deal: { rows: [likely.flatMap(turnsIn)], shardOf } };
}

function turnsIn({ chunk, counts }: Selection): Selection[] {
  const codes = chunk.conversation?.codes;
  return codes ? [{ chunk, counts: counts.map((count, row) => (codes[row] ? count : 0)) }] : [];
}

/** The day's summary, from those of its shards. */
export async function addSummaries(
  store: Store,
  keys: string[],
  { day, files }: Plan,
  facts: Facts,
): Promise<DaySummary> {
  const lines = new LineTotals();
  const readings = new Map<string, Reading<LineTotals>>();
  const loggers = new Map<string, LoggerCount>();
  const observations: Observation[][] = [];
  let tariffs: Tariff[] = [];
  let hasStatedCosts = false;
  for await (const part of pMapIterable(keys, (key) => getScratch<ShardSummary>(store, key), FEW_AT_ONCE)) {
    lines.add(part.lines);
    for (const { calls, duplicates, ...reading } of part.readings) {
      const sum = getOrAdd(readings, readingKey(reading), () => ({
        ...reading,
        calls: new LineTotals(),
        duplicates: 0,
      }));
      sum.calls.add(calls);
      sum.duplicates += duplicates;
    }
    for (const { calls, byChance, ...logger } of part.loggers) {
      const key = compositeKey(logger.layout, logger.stamp, logger.twinLayout, logger.team);
      const sum = getOrAdd(loggers, key, (): LoggerCount => ({ ...logger, calls: 0 }));
      sum.calls += calls;
      if (byChance !== undefined) sum.byChance = (sum.byChance ?? 0) + byChance;
    }
    observations.push(part.insights);
    tariffs = distinctTariffs([...tariffs, ...part.tariffs]);
    hasStatedCosts ||= part.hasStatedCosts;
  }
  return {
    day,
    tariffs,
    hasStatedCosts,
    lines: lines.finish(),
    readings: sortedBy(readings.values(), readingKey).map((reading) => ({
      ...reading,
      calls: reading.calls.finish(),
    })),
    loggers: [...loggers.values()],
    duplicates: facts.records - facts.distinct,
    duplicatesOfDayBefore: facts.duplicatesOfDayBefore,
    rejectedFiles: rejectionsOf(files[0] ?? []),
    insights: addInsights(observations.flat()),
  };
}
