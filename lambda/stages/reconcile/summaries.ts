import pMap from 'p-map';
import type { PriceBook } from '../../../pricing/types.ts';
import { assembleBill } from '../../bill/assemble.ts';
import { keys } from '../../ledger/keys.ts';
import { countedIn } from '../../ledger/manifest.ts';
import { decodeSummary, summaryHeader } from '../../ledger/summary.ts';
import type { Day, Month } from '../../model/calendar.ts';
import type { Reading } from '../../model/doubts.ts';
import type { ExportFile } from '../../model/provider-export.ts';
import type { Store } from '../../model/store.ts';
import { billedFigures } from '../../rollup/bill-evidence.ts';
import { settle } from '../../rollup/settle.ts';
import { keepWithinMonthLimits } from '../rollup/details.ts';
import type { DaySummary } from '../rollup/summarize.ts';
import { FEW_AT_ONCE } from '../store/objects.ts';
import { daysAround, exportFiles, exportsNear } from './sources.ts';

/** The summaries under these keys, and the days for which this build has none yet. */
export async function readSummaries(
  store: Store,
  keyOf: Map<Day, string>,
): Promise<{ days: DaySummary[]; missing: Day[] }> {
  const soFar: DaySummary[] = [];
  const read = async (key: string): Promise<DaySummary | undefined> => {
    const bytes = await store.get(key);
    if (!bytes || !summaryHeader(bytes).isOwn) return undefined;
    const summary: DaySummary = decodeSummary(bytes, key);
    soFar.push(summary);
    keepWithinMonthLimits(soFar);
    return summary;
  };
  const stored = await pMap(keyOf.values(), read, FEW_AT_ONCE);
  return {
    days: stored.flatMap((day) => day ?? []),
    missing: [...keyOf.keys()].filter((_, index) => !stored[index]),
  };
}

/** Where a day's logs can be read two ways, such as one call logged twice, tells which reading the month bears out. */
export function judgeOf(
  month: Month,
  days: DaySummary[],
  exports: ExportFile[],
  prices: PriceBook,
): (reading: Reading<unknown>) => boolean {
  return settle(days, () => billedFigures(assembleBill(exports, month), prices));
}

/** The same for a listing of calls, from what the ledger holds now. */
export async function storedJudge(
  store: Store,
  month: Month,
  prices: PriceBook,
): Promise<(reading: Reading<unknown>) => boolean> {
  const { days } = await readSummaries(
    store,
    new Map(daysAround(month).map((day) => [day, keys.summary(day)])),
  );
  return judgeOf(
    month,
    days,
    await exportFiles(store, countedIn(month, await exportsNear(store, month))),
    prices,
  );
}
