import type { Partition } from '../ledger/keys.ts';
import type { Month } from '../model/calendar.ts';
import type { Report } from '../model/report.ts';
import type { Store } from '../model/store.ts';
import type { Inbox, Receipts } from './storage.ts';

/** `deleted` is set only when a user deleted the file. One that is merely absent takes nothing back. */
export interface IngestJob {
  stage: 'ingest';
  path: string;
  deleted?: boolean;
  /** Has the file read again, if its receipt still names this source. */
  lostSource?: string;
}

export interface RollupJob {
  stage: 'rollup';
  partition: Partition;
  /** Also look for lost and stray objects: in a listing, or by opening each. */
  audit?: 'list' | 'open';
  /** The object that led to the audit. A large day opens no other. */
  suspect?: string;
  /** A large day does not wait for more files. */
  atOnce?: boolean;
  /** For a large day that is waiting: since when nothing has come, and how many jobs have found it so. */
  quiet?: { sinceMs: number; waits: number };
  /** Only do one shard's part of a large day. */
  shard?: ShardTask;
}

export interface ShardTask {
  /** The key of the summary that is being worked out. */
  of: string;
  index: number;
}

export interface ReconcileJob {
  stage: 'reconcile';
  month: Month;
}

/** A job only says where to look. Any job may run twice, late or half-way without harm. */
export type Job = IngestJob | RollupJob | ReconcileJob;

export interface DaySizes {
  /** How many small chunks a day may have before they are merged. The default suits S3. */
  maxSmallChunks?: number;
  /** About how much of a large day's chunks one job takes. Without it, every day is worked out whole. */
  shardBytes?: number;
  /** How much longer a day waits for more files, for each that it has. */
  pauseMsPerFile?: number;
}

/**
 * All that differs between a folder and AWS. The scheduler owes the stages two things: one job at a
 * time for each partition, shard and month, and another try for a job that throws.
 */
export interface Pipeline extends DaySizes {
  inbox: Inbox;
  store: Store;
  receipts: Receipts;
  schedule(jobs: Job[]): Promise<void>;
  /** Called before a month counts as done; with undefined when nothing is left in it. */
  publish(month: Month, report: Report | undefined): Promise<void>;
}

export function rollupJob(partition: Partition): RollupJob {
  return { stage: 'rollup', partition };
}

export function reconcileJob(month: Month): ReconcileJob {
  return { stage: 'reconcile', month };
}
