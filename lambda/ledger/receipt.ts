import * as z from 'zod';
import { distinct } from '../model/collections.ts';
import { count, LEDGER_VERSION, texts } from './stored.ts';

/** A stretch of a file that was read in one go. Its rows in the ledger carry `source`. */
export const storedPart = z.object({
  source: z.string(),
  /** The lines of the file before this part. */
  lineOffset: count,
  /** The times of its first and last call. */
  firstMs: z.number().optional(),
  lastMs: z.number().optional(),
});

export const storedRejects = z.array(z.object({ line: count, reason: z.string() }));

/** What became of the file at one path. Committing a receipt is what makes the file count. */
export const storedReceipt = z.object({
  version: z.int().max(LEDGER_VERSION, 'its format needs a newer tieout'),
  path: z.string(),
  /** Rises by one with each commit. */
  revision: count,
  status: z.enum(['read', 'rejected', 'ignored', 'deleted']),
  etag: z.string(),
  /** Of the settings in `tieout.yaml` that the reading depended on. */
  settingsHash: z.string(),
  contentHash: z.string(),
  /** Fingerprints what its path says: `NAME=VALUE/` folders and a mapping. Empty when it says nothing. */
  pathFacts: z.string().optional(),
  formats: texts,
  calls: count,
  skipped: count,
  rejected: count,
  rejects: storedRejects,
  parts: z.array(storedPart),
  /** The stored objects that hold the file's calls, exports or configuration, by partition. */
  objects: z.record(z.string(), texts),
  /** Set when its chunks hold other files too, whose receipts were committed apart from this one. */
  sharesChunks: z.boolean().optional(),
  /** The months that the file has something for. */
  months: texts,
  /** Those of them in which only a later release found anything. An upgrade adjusts no closed month. */
  gainedByUpgrade: texts.optional(),
  /** Every partition that any version of the file has been in, so that a retry can tell them all. */
  touched: texts,
});

/** The ways from an output folder to the last run's inbox and its `--config`. Format 1 has the first alone. */
export const storedRun = z.union([
  z.object({ inbox: z.string(), config: z.string().nullable() }),
  z.string().transform((inbox) => ({ inbox, config: undefined })),
]);

/** Tells a partition's writer which receipts to look at. The receipts, not the notes, say what counts. */
export const storedNote = z.object({
  paths: texts,
  /** Written for those files. Any that the receipts don't name by now are waste. */
  objects: texts,
});

export type Part = z.infer<typeof storedPart>;
export type Receipt = z.infer<typeof storedReceipt>;
export type Note = z.infer<typeof storedNote>;

/** A receipt before it has its place in the file's history. */
export type ReceiptDraft = Omit<Receipt, 'revision' | 'touched'>;

/** For a file that holds nothing. */
export function emptyDraft(path: string, status: Receipt['status'], etag: string): ReceiptDraft {
  return {
    version: LEDGER_VERSION,
    path,
    status,
    etag,
    settingsHash: '',
    contentHash: '',
    formats: [],
    calls: 0,
    skipped: 0,
    rejected: 0,
    rejects: [],
    parts: [],
    objects: {},
    months: [],
  };
}

export function nextReceipt(previous: Receipt | undefined, draft: ReceiptDraft): Receipt {
  const partitions = Object.keys(draft.objects);
  if (!previous) return { ...draft, revision: 1, touched: partitions.sort() };
  const touched = distinct([...previous.touched, ...partitions]);
  const receipt = { ...draft, revision: previous.revision + 1, touched };
  if (previous.etag !== draft.etag || (previous.pathFacts ?? '') !== draft.pathFacts) return receipt;
  const gained = draft.months.filter(
    (month) => !previous.months.includes(month) || previous.gainedByUpgrade?.includes(month),
  );
  return gained.length > 0 ? { ...receipt, gainedByUpgrade: gained } : receipt;
}

/** Of a file's first and last call. Not a number where the file has no calls, or format 1 stored no times. */
export function timesOf({ parts }: Pick<Receipt, 'parts'>): { firstMs: number; lastMs: number } {
  const times = parts.flatMap(({ firstMs, lastMs }) => [firstMs ?? [], lastMs ?? []].flat());
  return times.length > 0
    ? { firstMs: Math.min(...times), lastMs: Math.max(...times) }
    : { firstMs: Number.NaN, lastMs: Number.NaN };
}
