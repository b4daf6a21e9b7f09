import pMap from 'p-map';
import { CONFIG, CONFIG_PATH } from '../../ledger/keys.ts';
import { emptyDraft, nextReceipt, type Receipt, type ReceiptDraft } from '../../ledger/receipt.ts';
import { groupBy } from '../../model/collections.ts';
import type { Store } from '../../model/store.ts';
import { configAt, configInForce } from '../config-in-force.ts';
import type { IngestJob, Pipeline } from '../pipeline.ts';
import type { InboxFile } from '../storage.ts';
import { announce } from '../store/notes.ts';
import { draftRefusal, recordFiles } from './record.ts';
import { recordConfig } from './record-config.ts';
import { isCurrent, type ReadingConfig } from './settings.ts';

/** As many requests as the AWS SDK has sockets. */
const FOR_EACH_FILE = { concurrency: 50 };

/** A file whose receipt is missing or out of date. */
export interface Unread {
  file: InboxFile;
  previous: Receipt | undefined;
}

/** Drafts the files' receipts. A file that gets none is left to another job. */
export type Recorder = (unread: Unread[], config: ReadingConfig) => Promise<ReceiptDraft[]>;

export type FileJob = Omit<IngestJob, 'stage'>;

/** By path. */
export interface Outcome {
  receipts: Map<string, Receipt>;
  /** Requests that failed for one file alone. */
  failures: Map<string, unknown>;
}

/** What is still owed at one path. */
interface Visit {
  path: string;
  /** A deletion is always committed, even over another: that defeats a reading still under way. */
  owesDeletion: boolean;
  lostSources: (string | undefined)[];
  hasCommitted: boolean;
}

export async function recordFile(
  store: Store,
  { file, previous }: Unread,
  config: ReadingConfig,
): Promise<ReceiptDraft[]> {
  return file.path === CONFIG_PATH
    ? [await recordConfig(store, file, previous)]
    : recordFiles(store, [file], config);
}

/** Brings the ledger into line with one path of the inbox, whatever event prompted the look. */
export async function ingest(
  pipeline: Pipeline,
  job: FileJob,
  record = (unread: Unread, config: ReadingConfig) => recordFile(pipeline.store, unread, config),
): Promise<Receipt | undefined> {
  const { receipts, failures } = await ingestAll(pipeline, [job], async ([unread], config) =>
    unread ? record(unread, config) : [],
  );
  if (failures.has(job.path)) throw failures.get(job.path);
  return receipts.get(job.path);
}

/** Rejects a file unread, for when every attempt to read it has died. */
export function rejectFile(pipeline: Pipeline, path: string, reason: string): Promise<Receipt | undefined> {
  return ingest(pipeline, { path }, async ({ file, previous }, config) => {
    const draft = draftRefusal(file, reason, config);
    const lastGoodConfig = previous?.objects[CONFIG];
    return [lastGoodConfig ? { ...draft, objects: { ...draft.objects, [CONFIG]: lastGoodConfig } } : draft];
  });
}

/**
 * Several handlers may be at one path. Each commits only on top of the receipt that it started from,
 * then looks again, so the last to finish leaves the receipt matching the file and the configuration.
 */
export async function ingestAll(pipeline: Pipeline, jobs: FileJob[], record: Recorder): Promise<Outcome> {
  const outcome: Outcome = { receipts: new Map(), failures: new Map() };
  let visits = Array.from(
    groupBy(jobs, ({ path }) => path),
    ([path, own]): Visit => ({
      path,
      owesDeletion: own.some(({ deleted }) => deleted),
      lostSources: own.map(({ lostSource }) => lostSource),
      hasCommitted: false,
    }),
  );
  while (visits.length > 0) {
    const receipts = await draftReceipts(pipeline, visits, record, outcome);
    const unsettled = await commit(pipeline, receipts, outcome);
    visits = visits.flatMap((visit) => {
      const receipt = outcome.receipts.get(visit.path);
      const hasWon = receipt !== undefined && unsettled.get(visit.path) === receipt;
      if (!hasWon) return unsettled.has(visit.path) ? visit : [];
      return {
        ...visit,
        hasCommitted: true,
        owesDeletion: visit.owesDeletion && receipt.status !== 'deleted',
      };
    });
  }
  return outcome;
}

/** Looks at each path, and reads the files that are not as their receipts say. */
async function draftReceipts(
  pipeline: Pipeline,
  visits: Visit[],
  record: Recorder,
  outcome: Outcome,
): Promise<Receipt[]> {
  const known = await pipeline.receipts.get(visits.map(({ path }) => path));
  const isConfig = visits.every(({ path }) => path === CONFIG_PATH);
  const { config } = await (isConfig ? configAt(pipeline.store, undefined) : configInForce(pipeline));
  const unread: Unread[] = [];
  const deletions: ReceiptDraft[] = [];
  const unannounced: Receipt[] = [];

  await eachFile(visits, outcome, async ({ path, owesDeletion, lostSources, hasCommitted }) => {
    const [file, previous] = [await pipeline.inbox.find(path), known.get(path)];
    // Any event stores tieout.yaml afresh, which mends a copy that the ledger has lost.
    const isLost =
      path === CONFIG_PATH
        ? !hasCommitted
        : previous?.parts.some(({ source }) => lostSources.includes(source));
    if (file && (isLost || !isCurrent(previous, file, config))) unread.push({ file, previous });
    else if (!file && owesDeletion) deletions.push(emptyDraft(path, 'deleted', ''));
    else if (previous && previous.revision !== outcome.receipts.get(path)?.revision)
      unannounced.push(previous);
  });
  // Whoever committed these may have died before telling the partitions.
  await announce(pipeline, unannounced);
  for (const receipt of unannounced) outcome.receipts.set(receipt.path, receipt);
  const drafts = [...(await record(unread, config)), ...deletions];
  return drafts.map((draft) => nextReceipt(known.get(draft.path), draft));
}

/** Gives the receipts whose paths need another look. */
async function commit(
  pipeline: Pipeline,
  receipts: Receipt[],
  outcome: Outcome,
): Promise<Map<string, Receipt>> {
  const unsettled = new Map<string, Receipt>();
  await eachFile(receipts, outcome, async (receipt) => {
    const hasWon = await pipeline.receipts.commit(receipt);
    if (hasWon) outcome.receipts.set(receipt.path, receipt);
    // Nobody can have left a path as settled before its first receipt, so that one needs no second look.
    if (!hasWon || receipt.revision > 1) unsettled.set(receipt.path, receipt);
  });
  // Also after a lost race, so that the partitions delete what was written in vain. A failed commit may yet land.
  const answered = receipts.filter(({ path }) => !outcome.failures.has(path));
  await announce(pipeline, answered, { isWholeBatch: answered.length === receipts.length });
  return unsettled;
}

/** One file's failure stops no other. */
export async function eachFile<T extends { path: string }>(
  files: T[],
  { failures }: Pick<Outcome, 'failures'>,
  work: (file: T) => Promise<void>,
): Promise<void> {
  await pMap(files, (file) => work(file).catch((error) => failures.set(file.path, error)), FOR_EACH_FILE);
}
