import { nextOpenMonth } from '../../allocate/adjustments.ts';
import { movementsIn } from '../../allocate/prepaid/index.ts';
import { emptyHistory } from '../../ledger/history.ts';
import { keys } from '../../ledger/keys.ts';
import { countedIn } from '../../ledger/manifest.ts';
import { storedMonth } from '../../ledger/months.ts';
import { MissingObject } from '../../ledger/stored.ts';
import type { Unreported } from '../../model/books.ts';
import { addMonths, type Day, type Month } from '../../model/calendar.ts';
import { distinct } from '../../model/collections.ts';
import { BUILD, fingerprint } from '../../model/fingerprint.ts';
import type { Store } from '../../model/store.ts';
import { reopeningsJson } from '../../report/close-files.ts';
import { renderReportFiles } from '../../report/files.ts';
import { type Pipeline, type ReconcileJob, reconcileJob, rollupJob } from '../pipeline.ts';
import { getHistory, historyEtag, putHistory } from '../store/history.ts';
import { etagsOf } from '../store/manifests.ts';
import { getMonthState } from '../store/months.ts';
import { putJson, rereading } from '../store/objects.ts';
import { type MonthBasis, monthBasis } from './basis.ts';
import { monthsToTell } from './carried.ts';
import { closedPublication } from './closed-month.ts';
import { monthReport } from './month-report.ts';
import { isInPlace, type Publication, publishIndex, publishMonth, withdrawMonth } from './publish.ts';
import { daysAround } from './sources.ts';
import { readSummaries } from './summaries.ts';
import { unreportedIn } from './unreported.ts';

/** Works a month out afresh if anything that it depends on has changed, and publishes it. */
export async function reconcile(pipeline: Pipeline, { month }: ReconcileJob): Promise<void> {
  await rereading(() => refresh(pipeline, month));
  await publishIndex(pipeline.store);
}

async function refresh(pipeline: Pipeline, month: Month): Promise<void> {
  const { store, schedule } = pipeline;
  const before = await getMonthState(store, month);
  const facts = await monthBasis(pipeline, month);
  const { basis, closed, awaited } = facts;
  const isCurrent = before?.basis === basis && before.build === BUILD;
  if (isCurrent && (await isInPlace(store, month, before)) && (await historyEtag(store, month))) return;
  if (!closed && before?.headline.closed && facts.reopenings.length === 0) {
    throw new MissingObject(keys.closed(month));
  }

  // A report without one of its days or adjustments would be wrong. Each wakes the month once it is there.
  if (awaited.length > 0) return schedule(awaited.map(reconcileJob));
  const publication = closed
    ? await closedPublication(pipeline, facts, closed)
    : await openPublication(store, facts);
  if (Array.isArray(publication)) return schedule(publication.map(rollupJob));

  // The next month compares itself with this one, and the next open one charges its adjustments.
  const next = distinct([addMonths(month, 1), nextOpenMonth(month, facts.allClosed)]).map(reconcileJob);
  const tellLater = async (): Promise<void> =>
    schedule((await monthsToTell(store, month, before, publication?.carried)).map(reconcileJob));
  if (publication) {
    const state = await publishMonth(pipeline, publication, before);
    const hasMoved = await putHistory(store, publication.history ?? emptyHistory(month));
    const isNews =
      hasMoved ||
      closed ||
      !before?.basis ||
      before.headline.closed ||
      fingerprint(before.teams) !== fingerprint(state.teams);
    if (isNews) await schedule(next);
    await tellLater();
    await putJson(store, keys.month(month), storedMonth, { ...state, basis, build: BUILD });
  } else if (before) {
    await withdrawMonth(pipeline, month, before);
    await store.delete([keys.history(month)]);
    await schedule(next);
    await store.delete([keys.month(month)]);
    await tellLater();
  } else await tellLater();
}

/** Undefined when the month has nothing in it. Gives the days that lack a summary instead, if any do. */
async function openPublication(store: Store, facts: MonthBasis): Promise<Publication | Day[] | undefined> {
  const { month, inForce, exports, drifts, previous, earlier, skipped, reopenings } = facts;
  const withFiles = [...(await etagsOf(store, daysAround(month), keys.days)).keys()];
  const { days, missing } = await readSummaries(
    store,
    new Map(withFiles.map((day) => [day, keys.summary(day)])),
  );
  if (missing.length > 0) return missing;
  const before = await getHistory(store, addMonths(month, -1));
  const unreported = (): Promise<Unreported[]> => unreportedIn(store, skipped, earlier, inForce);
  const worked = await monthReport(
    store,
    { month, ...inForce, files: countedIn(month, exports), drifts, before, earlier, unreported },
    days,
  );
  if (!worked) return undefined;
  const { report, history, tables, isFollowed } = worked;
  const files = renderReportFiles(report, previous, tables, isFollowed);
  if (reopenings.length > 0) files.set('reopened.json', reopeningsJson(reopenings));
  const carried = {
    ...worked.carried,
    prepaid: movementsIn(month, report.prepaid),
    bookedWhole: [],
    unreported: report.unreported,
  };
  return { report, files, history, carried };
}
