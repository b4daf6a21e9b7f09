import { mappingFor } from '../../config/mappings.ts';
import type { Config } from '../../config/schema.ts';
import { folderLabels } from '../../formats/paths.ts';
import type { ReadSettings } from '../../formats/types.ts';
import { CONFIG_PATH } from '../../ledger/keys.ts';
import type { Receipt, ReceiptDraft } from '../../ledger/receipt.ts';
import { sortedBy } from '../../model/collections.ts';
import { BUILD, fingerprint } from '../../model/fingerprint.ts';
import type { InboxFile } from '../storage.ts';

/** Raise this when a fix changes how good files read: those still in the inbox are read again. */
const READER_VERSION = 2;

export type ReadingConfig = Pick<Config, 'mappings' | 'dimensions'>;

export type FileVersion = Pick<InboxFile, 'path' | 'etag'>;

export function settingsFor(config: ReadingConfig, path: string): ReadSettings {
  return { mapping: mappingFor(config.mappings, path), dimensions: config.dimensions };
}

/** A file is read again for a new mapping or dimension and, if it has rejects, by each new build. */
export function settingsHash(
  config: ReadingConfig,
  path: string,
  { rejected }: Pick<ReceiptDraft, 'rejected'>,
): string {
  const settings = [
    settingsFor(config, path).mapping,
    rejected > 0 ? BUILD : undefined,
    ...config.dimensions,
  ];
  return settings.some(Boolean) ? fingerprint(READER_VERSION, settings) : String(READER_VERSION);
}

export function isCurrent(receipt: Receipt | undefined, file: FileVersion, config: ReadingConfig): boolean {
  if (receipt?.etag !== file.etag) return false;
  return file.path === CONFIG_PATH || receipt.settingsHash === settingsHash(config, file.path, receipt);
}

/** Two files with the same content say the same, unless this differs. */
export function pathFactsOf(config: ReadingConfig, path: string): string {
  const labels = Object.entries(folderLabels(path));
  const mapping = mappingFor(config.mappings, path);
  if (!mapping && labels.length === 0) return '';
  return fingerprint(
    sortedBy(labels, ([name]) => name),
    mapping?.fields,
    mapping?.defaults,
  );
}

/** Like `isCurrent`, but a reading by any release will do. */
export function isRead(receipt: Receipt | undefined, file: FileVersion, config: ReadingConfig): boolean {
  return (
    receipt?.etag === file.etag &&
    (receipt.pathFacts === undefined || receipt.pathFacts === pathFactsOf(config, file.path))
  );
}
