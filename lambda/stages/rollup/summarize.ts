import pMap from 'p-map';
import type { PriceBook } from '../../../pricing/types.ts';
import type { Config } from '../../config/schema.ts';
import { type DayInsights, observeDay } from '../../insights/day.ts';
import { keys } from '../../ledger/keys.ts';
import { rejectionsOf } from '../../ledger/manifest.ts';
import {
  encodeSummary,
  SUMMARY_HEADER_BYTES,
  type Summary,
  type SummaryBasis,
  summaryHeader,
} from '../../ledger/summary.ts';
import { addDays, type Day, daysBetween } from '../../model/calendar.ts';
import { isLikely } from '../../model/doubts.ts';
import { fingerprint } from '../../model/fingerprint.ts';
import type { Store } from '../../model/store.ts';
import type { DayCalls } from '../../rollup/day-calls.ts';
import { PricedRows } from '../../rollup/priced-rows.ts';
import { linesOf } from '../../rollup/tally.ts';
import { tariffsOf } from '../../rollup/tariffs.ts';
import { etagsOf } from '../store/manifests.ts';
import { PARALLEL } from '../store/objects.ts';
import { DayReader, type View } from './day-reader.ts';
import { withinDayLimits } from './details.ts';

export type DaySummary = Summary<DayInsights>;

export interface DueSummary extends SummaryBasis {
  day: Day;
  /** Where its summary goes. */
  key: string;
  /** Set when the stored summary is stale in its rates alone. */
  hasSameFiles?: boolean;
}

export function withNeighbours(day: Day): Day[] {
  return daysBetween(addDays(day, -1), addDays(day, 1));
}

/** Fingerprints the part of the configuration that summaries depend on. */
export function ratesOf({ prices, discounts }: Config): string {
  return fingerprint(prices, discounts);
}

/** Those of the days that have files, each with the basis that its summary should have. */
export async function dueSummaries(store: Store, days: Day[], config: Config): Promise<DueSummary[]> {
  const etags = await etagsOf(store, days.flatMap(withNeighbours), keys.days);
  const rates = ratesOf(config);
  return days
    .filter((day) => etags.has(day))
    .map((day) => {
      const files = withNeighbours(day).map((each) => etags.get(each));
      return {
        day,
        basis: fingerprint(rates, files),
        filesBasis: fingerprint(files),
        key: keys.summary(day),
      };
    });
}

/** Those whose summary is missing, or was worked out from other files or rates, or by another build. */
export async function staleOf(store: Store, due: DueSummary[], anyBuild = false): Promise<DueSummary[]> {
  const headerOf = async ({ key }: DueSummary) => summaryHeader(await store.get(key, SUMMARY_HEADER_BYTES));
  const headers = await pMap(due, headerOf, PARALLEL);
  return due.flatMap((each, index) => {
    const { basis, filesBasis, isOwn } = headers[index] as (typeof headers)[number];
    if (basis === each.basis && (anyBuild || isOwn)) return [];
    return { ...each, hasSameFiles: isOwn && filesBasis === each.filesBasis };
  });
}

export async function staleDays(store: Store, days: Day[], config: Config): Promise<DueSummary[]> {
  return staleOf(store, await dueSummaries(store, days, config));
}

/** Days that follow each other are quickest, as they share their neighbours. */
export async function summarizeDays(
  store: Store,
  days: DueSummary[],
  prices: PriceBook,
  view?: View,
): Promise<void> {
  let reader = new DayReader(store, view);
  for (const [index, due] of days.entries()) {
    const { day, key } = due;
    if (days[index - 1]?.day !== addDays(day, -1)) reader = new DayReader(store, view);
    await store.put(key, encodeSummary(summaryOf(day, await reader.calls(day), prices), due));
  }
}

export function summaryOf(day: Day, calls: DayCalls, prices: PriceBook): DaySummary {
  const certain = calls.selections.map((selection) => new PricedRows(selection, day, prices));
  const readings = calls.readings.map((reading) => ({
    ...reading,
    calls: new PricedRows(reading.calls, reading.day, prices),
  }));
  // Tasks and conversations can't wait for the month's answers, and take the likelier ones.
  const likely = readings.filter(isLikely);
  const all = [...certain, ...readings.map((reading) => reading.calls)];
  return withinDayLimits({
    day,
    tariffs: tariffsOf(day, all, prices),
    hasStatedCosts: all.some(({ chunk }) => chunk.text.statedCost),
    lines: linesOf(certain),
    readings: readings.map((reading) => ({ ...reading, calls: linesOf([reading.calls]) })),
    loggers: calls.loggers,
    duplicates: calls.duplicates,
    duplicatesOfDayBefore: calls.duplicatesOfDayBefore,
    rejectedFiles: rejectionsOf(calls.files),
    insights: observeDay([...certain, ...likely.map((reading) => reading.calls)], calls.origins),
  });
}
