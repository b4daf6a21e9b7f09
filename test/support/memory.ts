import { createHash } from 'node:crypto';
import type { Receipt } from '../../lambda/ledger/receipt.ts';
import type { Report } from '../../lambda/model/report.ts';
import type { Store } from '../../lambda/model/store.ts';
import { closeMonth } from '../../lambda/stages/close/close.ts';
import { reopenMonth } from '../../lambda/stages/close/reopen.ts';
import { ingest } from '../../lambda/stages/ingest/stage.ts';
import type { Job, Pipeline } from '../../lambda/stages/pipeline.ts';
import { reconcile } from '../../lambda/stages/reconcile/stage.ts';
import { rollUp } from '../../lambda/stages/rollup/stage.ts';
import type { Inbox, InboxFile, Receipts } from '../../lambda/stages/storage.ts';

type Content = string | Uint8Array;
export type Files = Map<string, Content> | Record<string, Content>;

const etagOf = (bytes: Uint8Array) => createHash('md5').update(bytes).digest('hex');
const bytesOf = (content: Content) => new Uint8Array(Buffer.from(content));

export class MemoryStore implements Store {
  readonly objects = new Map<string, { bytes: Uint8Array; etag: string }>();

  async get(key: string, length = Number.POSITIVE_INFINITY, start = 0) {
    return this.objects.get(key)?.bytes.subarray(start, start + length);
  }

  async put(key: string, body: Content) {
    const bytes = bytesOf(body);
    this.objects.set(key, { bytes, etag: etagOf(bytes) });
  }

  async list(folder: string) {
    const keys = [...this.objects.keys()].filter((key) => key.startsWith(folder)).sort();
    return keys.map((key) => ({
      key,
      etag: this.objects.get(key)?.etag ?? '',
      sizeBytes: this.objects.get(key)?.bytes.length ?? 0,
    }));
  }

  async delete(keys: string[]) {
    for (const key of keys) this.objects.delete(key);
  }

  text(key: string) {
    const bytes = this.objects.get(key)?.bytes;
    return bytes && Buffer.from(bytes).toString();
  }
}

class MemoryInbox implements Inbox {
  readonly files = new Map<string, InboxFile>();

  set(path: string, content: Content) {
    const bytes = bytesOf(content);
    const read = (start?: number, end?: number) => [bytes.subarray(start, end)];
    this.files.set(path, { path, sizeBytes: bytes.length, etag: etagOf(bytes), read });
  }

  async find(path: string) {
    return this.files.get(path);
  }

  async list() {
    return [...this.files.values()];
  }
}

class MemoryReceipts implements Receipts {
  readonly byPath = new Map<string, Receipt>();

  async get(paths: string[]) {
    const found = paths.flatMap((path) => this.byPath.get(path) ?? []);
    return new Map(found.map((receipt) => [receipt.path, receipt]));
  }

  async commit(receipt: Receipt) {
    if ((this.byPath.get(receipt.path)?.revision ?? 0) !== receipt.revision - 1) return false;
    this.byPath.set(receipt.path, receipt);
    return true;
  }

  async list() {
    return [...this.byPath.values()];
  }
}

const STAGE_ORDER = ['ingest', 'rollup', 'reconcile'];

/** The stages as AWS schedules them, one file to a job, with everything held in memory. */
export class MemoryPipeline implements Pipeline {
  readonly inbox = new MemoryInbox();
  readonly store = new MemoryStore();
  readonly receipts = new MemoryReceipts();
  readonly reports = new Map<string, Report>();
  shardBytes?: number;
  private readonly queue = new Map<string, Job>();

  schedule = async (jobs: Job[]) => {
    for (const job of jobs) this.queue.set(`${STAGE_ORDER.indexOf(job.stage)}${JSON.stringify(job)}`, job);
  };

  publish = async (month: string, report: Report | undefined) => {
    if (report) this.reports.set(month, report);
    else this.reports.delete(month);
  };

  settle = async () => {
    while (this.queue.size > 0) {
      const [key, job] = [...this.queue].reduce((first, next) =>
        next[0].charAt(0) < first[0].charAt(0) ? next : first,
      );
      this.queue.delete(key);
      if (job.stage === 'ingest') await ingest(this, job);
      else if (job.stage === 'rollup') await rollUp(this, job);
      else await reconcile(this, job);
    }
  };

  async drop(files: Files) {
    for (const [path, content] of files instanceof Map ? files : Object.entries(files)) {
      this.inbox.set(path, content);
      await this.schedule([{ stage: 'ingest', path }]);
    }
    await this.settle();
    return this;
  }

  async remove(paths: string[]) {
    for (const path of paths) this.inbox.files.delete(path);
    await this.schedule(paths.map((path) => ({ stage: 'ingest', path, deleted: true })));
    await this.settle();
  }

  private signed() {
    let rounds = 0;
    const wait = () =>
      ++rounds > 20 ? Promise.reject(new Error('It never comes up to date')) : this.settle();
    return { by: 'finance', at: new Date().toISOString(), wait };
  }

  async close(month: string, force = true) {
    const { report } = await closeMonth(this, month, { force, ...this.signed() });
    await this.settle();
    return report;
  }

  async reopen(month: string, reason = 'closed too soon') {
    await reopenMonth(this, month, { reason, ...this.signed() });
    await this.settle();
  }
}

/** Each month's report for an inbox. */
export async function runInMemory(files: Files) {
  return (await new MemoryPipeline().drop(files)).reports;
}
