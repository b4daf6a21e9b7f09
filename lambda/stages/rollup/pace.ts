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

/** Notes how long the day may wait, now that it is being worked out from this plan. */
export async function setPace(store: Store, { day, files, bytes }: Plan): Promise<void> {
  const workMs = PAUSE_MS_PER_FILE * countOf(files, ({ length }) => length) + PAUSE_MS_PER_BYTE * bytes;
  if (workMs < MINUTE_MS) return;
  const seenMs = newestOf(await manifestsAround(store, day));
  if (seenMs > 0)
    await putJson(store, keys.pace(day), storedPace, { seenMs, pauseMs: Math.min(workMs, LONGEST_PAUSE_MS) });
}

/** Says whether the job was put off. Another is then on its way. */
export async function putOff({ store, schedule }: Pipeline, job: RollupJob): Promise<boolean> {
  const { partition: day, quiet } = job;
  const pace = await getJson(store, keys.pace(day), storedPace);
  if (!pace) return false;
  const sinceMs = newestOf([...(await manifestsAround(store, day)), ...(await store.list(keys.notes(day)))]);
  // What has come meanwhile has woken the day too.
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
