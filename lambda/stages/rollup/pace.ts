import { keys, nameOf } from '../../ledger/keys.ts';
import { storedPace } from '../../ledger/pass.ts';
import { type Day, MINUTE_MS, monthOf } from '../../model/calendar.ts';
import { countOf, distinct } from '../../model/collections.ts';
import type { Store, StoredObject } from '../../model/store.ts';
import type { Pipeline, RollupJob } from '../pipeline.ts';
import { getJson, putJson } from '../store/objects.ts';
import { type Plan, sidesOf } from './shards/plan.ts';

// A rollup rewrites the day's manifest and prices the whole day. So a large day lets its notes gather, for a time
// that grows with its size, and its work then grows only in step with its files. The times are the store's own.

const PAUSE_MS_PER_FILE = 300;
/** A minute for about 200,000 calls. */
const PAUSE_MS_PER_BYTE = MINUTE_MS / 20e6;
const LONGEST_PAUSE_MS = 240 * MINUTE_MS;

/** A pause ends early when nothing has come for one of the queue's delays for each minute of it, or for this many. */
const MOST_WAITS = 20;

/** For a day and its neighbours with so many files, and so many bytes of chunks. */
export function pauseMsFor(files: number, bytes: number, msPerFile = PAUSE_MS_PER_FILE): number {
  const pauseMs = Math.min(msPerFile * files + PAUSE_MS_PER_BYTE * bytes, LONGEST_PAUSE_MS);
  return pauseMs < MINUTE_MS ? 0 : pauseMs;
}

/** Notes how long the day may wait, now that it is being worked out from this plan. */
export async function setPace(
  { store, pauseMsPerFile }: Pipeline,
  { day, files, bytes }: Plan,
): Promise<void> {
  const pauseMs = pauseMsFor(
    countOf(files, ({ length }) => length),
    bytes,
    pauseMsPerFile,
  );
  const seenMs = pauseMs && newestOf(await manifestsAround(store, day));
  if (seenMs > 0) await putJson(store, keys.pace(day), storedPace, { seenMs, pauseMs });
}

/** Says whether the job was put off. Another is then on its way. */
export async function putOff({ store, schedule }: Pipeline, job: RollupJob): Promise<boolean> {
  const { partition: day, quiet } = job;
  const pace = await getJson(store, keys.pace(day), storedPace);
  if (!pace) return false;
  // What has come meanwhile has woken the day too. Its own manifest has not: this job may have written it, and died.
  const neighbours = (await manifestsAround(store, day)).filter(({ key }) => nameOf(key) !== day);
  const sinceMs = newestOf([...neighbours, ...(await store.list(keys.notes(day)))]);
  if (quiet && sinceMs > quiet.sinceMs) return true;
  const waits = quiet?.waits ?? 0;
  const isQuiet = waits >= Math.min(MOST_WAITS, pace.pauseMs / MINUTE_MS);
  if (isQuiet || sinceMs <= pace.seenMs || sinceMs >= pace.seenMs + pace.pauseMs) return false;
  await schedule([{ ...job, quiet: { sinceMs, waits: waits + 1 } }]);
  return true;
}

async function manifestsAround(store: Store, day: Day): Promise<StoredObject[]> {
  const days = sidesOf(day);
  const months = await Promise.all(distinct(days.map(monthOf)).map((month) => store.list(keys.days(month))));
  return months.flat().filter(({ key }) => days.includes(nameOf(key)));
}

function newestOf(objects: StoredObject[]): number {
  return objects.reduce((newest, { writtenMs = 0 }) => Math.max(newest, writtenMs), 0);
}
