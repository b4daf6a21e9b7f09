import pMap from 'p-map';
import { splitFile } from '../../formats/split.ts';
import { keys } from '../../ledger/keys.ts';
import { type RecordedRange, storedRange } from '../../ledger/range.ts';
import type { ReceiptDraft } from '../../ledger/receipt.ts';
import { BUILD, fingerprint } from '../../model/fingerprint.ts';
import type { Store } from '../../model/store.ts';
import { getRequiredJson, PARALLEL, putJson } from '../store/objects.ts';
import { draftOfRanges, recordRange } from './ranges.ts';
import { type ReadingConfig, settingsFor } from './settings.ts';
import { recordFile, type Unread } from './stage.ts';

/** The receipt; or there are ranges left, for this chain of jobs or for another that is ahead of it. */
export type Step = ReceiptDraft[] | 'continues' | 'overtaken';

/**
 * Reads a file or, of a huge one, the first range that has no result yet. The last range joins them all.
 * Results are kept under all that they rest on, so a file that changes midway starts afresh.
 */
export async function recordStep(
  store: Store,
  unread: Unread,
  config: ReadingConfig,
  rangeBytes: number,
): Promise<Step> {
  const { file, previous } = unread;
  const ranges = await splitFile(file, rangeBytes);
  if (!ranges) return recordFile(store, unread, config);
  // With the revision, since the days may delete a reading's chunks once any commit has followed it.
  const basis = fingerprint(file.etag, previous?.revision, settingsFor(config, file.path), rangeBytes, BUILD);
  const keyOf = (index: number): string => keys.range(file.path, basis, index);
  const storedKeys = async (): Promise<string[]> =>
    (await store.list(keys.ranges(file.path))).map(({ key }) => key);

  const stored = new Set(await storedKeys());
  const [next, ...later] = [...ranges.entries()].filter(([index]) => !stored.has(keyOf(index)));
  const fresh = next && (await recordRange(store, file, next[1], config));
  if (next && !fresh) return recordFile(store, unread, config);
  if (next && fresh && later.length > 0) {
    if ((await storedKeys()).includes(keyOf(next[0]))) return 'overtaken';
    await putJson(store, keyOf(next[0]), storedRange, fresh);
    return 'continues';
  }
  const resultOf = async (index: number): Promise<RecordedRange | undefined> =>
    index === next?.[0] ? fresh : getRequiredJson(store, keyOf(index), storedRange);
  return [await draftOfRanges(store, file, await pMap(ranges.keys(), resultOf, PARALLEL), config)];
}
