import type { PriceBook } from '../../../pricing/types.ts';
import { repriceInsights } from '../../insights/reprice.ts';
import { decodeSummary, encodeSummary, summaryHeader } from '../../ledger/summary.ts';
import type { Store } from '../../model/store.ts';
import { repricerOf } from '../../rollup/reprice.ts';
import { changesBetween, tariffOf } from '../../rollup/tariffs.ts';
import { unlessUnreadable } from '../store/objects.ts';
import type { DaySummary, DueSummary } from './summarize.ts';

/** Brings summaries to new rates without reading their calls, where it can. Gives the days that are still stale. */
export async function repriceDays(
  store: Store,
  stale: DueSummary[],
  prices: PriceBook,
): Promise<DueSummary[]> {
  const left: DueSummary[] = [];
  for (const due of stale) {
    const summary = due.hasSameFiles && (await unlessUnreadable(storedSummary(store, due)));
    const fresh = summary && repriced(summary, prices);
    if (fresh) await store.put(due.key, encodeSummary(fresh, due));
    else left.push(due);
  }
  return left;
}

async function storedSummary(store: Store, { key, filesBasis }: DueSummary): Promise<DaySummary | undefined> {
  const bytes = await store.get(key);
  const header = summaryHeader(bytes);
  return bytes && header.isOwn && header.filesBasis === filesBasis ? decodeSummary(bytes, key) : undefined;
}

/** The summary that the same calls would have at these prices. Undefined where that takes reading the calls. */
function repriced(summary: DaySummary, prices: PriceBook): DaySummary | undefined {
  // Whether a stated cost is wrong, and how, is decided call by call.
  if (summary.hasStatedCosts) return undefined;
  const tariffs = summary.tariffs.map((tariff) => tariffOf(summary.day, tariff, prices));
  const changes = tariffs.flatMap((tariff, index) =>
    changesBetween(summary.tariffs[index] ?? tariff, tariff),
  );
  if (!changes.every((change) => change !== undefined)) return undefined;

  const reprice = repricerOf(changes);
  const lines = reprice?.(summary.lines);
  const insights = lines && repriceInsights(summary.insights, changes);
  const readings = summary.readings.flatMap((reading) => {
    const calls = reprice?.(reading.calls);
    return calls ? { ...reading, calls } : [];
  });
  if (!insights || readings.length < summary.readings.length) return undefined;
  return { ...summary, tariffs, lines, readings, insights };
}
