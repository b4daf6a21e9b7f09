import { CONFIG, EXPORTS } from '../ledger/keys.ts';
import { type Job, type Pipeline, rollupJob } from './pipeline.ts';

/** Each of these follows from the inbox, the receipts or the chunks. */
const DERIVED =
  /^(ledger\/(summaries|passes|paces|history|months|notes|days)\/|ledger\/(exports|receipts)\.json$|reports\/)/;

/**
 * Sets about rebuilding the object that an error names, so that another try can succeed. Says whether it
 * can be: a close's own records can only be restored from a backup.
 */
export async function mend(
  { store, schedule }: Pick<Pipeline, 'store' | 'schedule'>,
  error: unknown,
): Promise<boolean> {
  // An error from another thread keeps its fields, but not its class.
  const key = error instanceof Error && 'key' in error ? String(error.key) : '';
  const [, day, exports] = /^ledger\/(?:calls\/([^/]+)|(exports))\//.exec(key) ?? [];
  const partition = day ?? (exports && EXPORTS);
  if (partition) await schedule([{ ...rollupJob(partition), audit: 'open', suspect: key }]);
  else if (DERIVED.test(key)) {
    await store.delete([key]);
    await schedule([rollupJob(CONFIG)]);
  }
  return partition !== undefined || DERIVED.test(key);
}

/** The job still fails, and its next try finds the ledger mended. */
export function mending<J extends Job>(stage: (pipeline: Pipeline, job: J) => Promise<void>): typeof stage {
  return (pipeline, job) =>
    stage(pipeline, job).catch(async (error) => {
      await mend(pipeline, error);
      throw error;
    });
}
