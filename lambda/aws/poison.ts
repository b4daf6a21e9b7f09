import type { SQSRecord } from 'aws-lambda';
import type { Receipt } from '../ledger/receipt.ts';
import { rejectFile } from '../stages/ingest/stage.ts';
import type { Pipeline } from '../stages/pipeline.ts';
import type { InboxFile } from '../stages/storage.ts';
import { announce } from '../stages/store/notes.ts';
import { ArchivedFile, isAwsFailure, withoutMessage } from './failures.ts';
import { deleteItems, getItems, putItems, type Table } from './table.ts';

/** After the first delivery, which is not tracked. */
const FATAL_RETRIES = 2;
/** As long as SQS keeps a message. */
const ATTEMPT_LIFE_SECONDS = 14 * 86_400;
const FATAL =
  'reading this file stopped the ingest function three times. Delete it, and upload it in smaller parts';
const ARCHIVED =
  'the file is archived, so S3 will not serve it. Delete it, and upload it in the Standard storage class';

type Ingested = Promise<Receipt | undefined>;

/**
 * Ingests a file, or rejects one that keeps killing the function. A high receive count alone proves
 * nothing, since an outage raises it too. So each retry is counted before it starts, and the count
 * is wiped if it ends well or in a failure of AWS's.
 */
export async function ingestOrReject(
  pipeline: Pipeline,
  table: Table,
  path: string,
  record: SQSRecord,
  ingest: () => Ingested,
): Ingested {
  const ingestQuietly = (): Ingested =>
    ingest().catch((error) => {
      if (error instanceof ArchivedFile) return settleArchived(pipeline, path, error.etag);
      throw isAwsFailure(error) ? error : withoutMessage(error);
    });
  if (record.attributes.ApproximateReceiveCount === '1') return ingestQuietly();

  const key = { pk: 'attempts', sk: record.messageId };
  const [[attempt], file] = await Promise.all([getItems(table, [key]), pipeline.inbox.find(path)]);
  const fatalRetries = file && attempt?.etag === file.etag ? Number(attempt.fatalRetries) : 0;
  async function retry(): Ingested {
    const expiresAt = Math.round(Date.now() / 1000) + ATTEMPT_LIFE_SECONDS;
    try {
      await putItems(table, [{ ...key, etag: file?.etag, fatalRetries: fatalRetries + 1, expiresAt }]);
      return await ingestQuietly();
    } catch (error) {
      if (isAwsFailure(error)) await deleteItems(table, [key]);
      throw error;
    }
  }
  const isFatal = file && fatalRetries >= FATAL_RETRIES;
  const receipt = await (isFatal ? rejectVersion(pipeline, path, file.etag, FATAL) : retry());
  await deleteItems(table, [key]);
  return receipt;
}

/** A file that was archived after it was read keeps its counts, as an expired one does. */
async function settleArchived(pipeline: Pipeline, path: string, etag: string): Ingested {
  const receipt = (await pipeline.receipts.get([path])).get(path);
  if (receipt?.etag !== etag) return rejectVersion(pipeline, path, etag, ARCHIVED);
  await announce(pipeline, [receipt]);
  return receipt;
}

/** A version uploaded meanwhile has done no harm, and has an event of its own. */
function rejectVersion(pipeline: Pipeline, path: string, etag: string, reason: string): Ingested {
  async function find(): Promise<InboxFile | undefined> {
    const file = await pipeline.inbox.find(path);
    return file?.etag === etag ? file : undefined;
  }
  return rejectFile({ ...pipeline, inbox: { ...pipeline.inbox, find } }, path, reason);
}
