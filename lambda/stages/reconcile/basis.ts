import type { ClosedMonth, Reopening } from '../../ledger/closed.ts';
import { keys } from '../../ledger/keys.ts';
import type { Drift } from '../../ledger/months.ts';
import { addMonths, type Month } from '../../model/calendar.ts';
import { fingerprint } from '../../model/fingerprint.ts';
import type { PreviousTotals } from '../../model/report.ts';
import { type ConfigInForce, configInForce } from '../config-in-force.ts';
import type { Pipeline } from '../pipeline.ts';
import { closedMonths, driftsInto, latestBooking, reopeningsOf } from '../store/closed.ts';
import { historyEtag } from '../store/history.ts';
import { etagsOf } from '../store/manifests.ts';
import { getMonthState } from '../store/months.ts';
import { carriedInto, type Earlier } from './carried.ts';
import { daysAround, exportsNear, type ListedExport } from './sources.ts';
import { type Skipped, skippedBefore } from './unreported.ts';

/** Names all that a month's report depends on, without reading much of it. */
export interface MonthBasis {
  month: Month;
  inForce: ConfigInForce;
  allClosed: ClosedMonth[];
  closed: ClosedMonth | undefined;
  exports: ListedExport[];
  drifts: Map<Month, Drift>;
  /** Closed months whose drift or `carried` it needs, and is still waiting for. */
  awaited: Month[];
  previous: PreviousTotals;
  earlier: Earlier;
  skipped: Skipped[];
  reopenings: Reopening[];
  /** While this and the build stay the same, so does the report. */
  basis: string;
}

export async function monthBasis(pipeline: Pipeline, month: Month): Promise<MonthBasis> {
  const { store } = pipeline;
  const inForce = await configInForce(pipeline);
  const allClosed = await closedMonths(store);
  const closed = allClosed.find((each) => each.month === month);
  const exports = await exportsNear(store, month);
  const summaries = await etagsOf(store, daysAround(month), keys.summaries);
  const origins = [...(await driftsInto(store, month, allClosed))];
  const drifts = new Map(origins.flatMap(([origin, drift]) => (drift ? [[origin, drift] as const] : [])));
  const { earlier, reported, awaited } = await carriedInto(
    store,
    month,
    allClosed,
    inForce.config.prepaid.length > 0,
  );
  awaited.push(...origins.flatMap(([origin, drift]) => (drift ? [] : origin)));
  const previous = closed ? undefined : (await getMonthState(store, addMonths(month, -1)))?.teams;
  const history = closed ? undefined : await historyEtag(store, addMonths(month, -1));
  const reopenings = closed ? [] : await reopeningsOf(store, month);
  const skipped = closed ? [] : await skippedBefore(store, month, reported, earlier);
  const booking = closed && latestBooking(closed, allClosed);
  const basis = fingerprint(
    inForce.key,
    booking,
    [...summaries],
    exports,
    origins,
    previous,
    history,
    earlier,
    skipped,
    reopenings,
  );
  return {
    month,
    inForce,
    allClosed,
    closed,
    exports,
    drifts,
    awaited,
    previous,
    earlier,
    skipped,
    reopenings,
    basis,
  };
}
