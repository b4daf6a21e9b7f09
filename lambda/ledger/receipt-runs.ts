import * as z from 'zod';
import { valuesOf } from '../model/shapes.ts';
import { type ReceiptDraft, storedReceipt } from './receipt.ts';
import { count } from './stored.ts';

/** Path, etag, content hash and calls; then its one part's source, and the times of its first and last call. */
const alikeFile = z.tuple([z.string(), z.string(), z.string(), count, z.string(), z.number(), z.number()]);
const OWN_FIELDS = ['path', 'etag', 'contentHash', 'calls', 'parts'];
const sharedValues: (receipt: object) => unknown[] = valuesOf<never>(
  Object.keys(storedReceipt.shape).filter((field) => !OWN_FIELDS.includes(field)) as never[],
);

/** A receipt, and the files after it whose receipts differ only in the fields above. */
export type Run<T extends ReceiptDraft> = T & { alike?: z.infer<typeof alikeFile>[] | undefined };

/** A folder keeps all of its receipts in one object. Before format 3, none stood for others. */
export const storedReceipts = z
  .array(storedReceipt.extend({ alike: z.array(alikeFile).optional() }))
  .transform(fromRuns);

/** A logger's small files have much the same receipts. In runs they take a third of the space, and of the time. */
export function toRuns<T extends ReceiptDraft>(receipts: Iterable<T>): Run<T>[] {
  const runs: { first: T; shared: unknown[]; alike: z.infer<typeof alikeFile>[] }[] = [];
  for (const receipt of receipts) {
    const [run, shared] = [runs.at(-1), sharedValues(receipt)];
    const { path, etag, contentHash, calls, parts } = receipt;
    const { source = '', lineOffset, firstMs, lastMs } = parts[0] ?? {};
    const isPlain = parts.length === 1 && lineOffset === 0 && firstMs !== undefined && lastMs !== undefined;
    if (run && isPlain && isSame(run.shared, shared))
      run.alike.push([path, etag, contentHash, calls, source, firstMs, lastMs]);
    else runs.push({ first: receipt, shared, alike: [] });
  }
  return runs.map(({ first, alike }) => (alike.length > 0 ? { ...first, alike } : first));
}

export function fromRuns<T extends ReceiptDraft>(runs: Run<T>[]): T[] {
  const receipts: T[] = [];
  for (const { alike = [], ...fields } of runs) {
    const first = fields as unknown as T;
    receipts.push(first);
    for (const [path, etag, contentHash, calls, source, firstMs, lastMs] of alike)
      receipts.push({
        ...first,
        path,
        etag,
        contentHash,
        calls,
        parts: [{ source, lineOffset: 0, firstMs, lastMs }],
      });
  }
  return receipts;
}

/** For plain data. Node's own deep comparison would take longer than runs save. */
function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
  if (!Array.isArray(a) || !Array.isArray(b)) return isSame(Object.entries(a), Object.entries(b));
  return a.length === b.length && a.every((value, index) => isSame(value, b[index]));
}
