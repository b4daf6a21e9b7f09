import { CONFIG_PATH, keys } from '../../lambda/ledger/keys.ts';
import { emptyDraft, nextReceipt } from '../../lambda/ledger/receipt.ts';
import { UnreadableObject } from '../../lambda/ledger/stored.ts';
import { configInForce } from '../../lambda/stages/config-in-force.ts';
import { isCurrent } from '../../lambda/stages/ingest/settings.ts';
import { ingest } from '../../lambda/stages/ingest/stage.ts';
import { monthsIn } from '../../lambda/stages/store/months.ts';
import { announce } from '../../lambda/stages/store/notes.ts';
import type { LocalFile } from './files.ts';
import { type Folder, openFolder } from './folder.ts';
import { listInbox, rememberSources, type Sources } from './inbox.ts';
import { readFiles } from './read-files.ts';
import { settleFolder } from './settle.ts';
import { refuseVanished } from './vanished.ts';
import { type Workforce, withWorkforce } from './workforce.ts';

/** Brings the folder's `tieout.yaml` into force, or the lack of one. */
export async function ingestConfig(folder: Folder): Promise<void> {
  const receipt = (await folder.receipts.get([CONFIG_PATH])).get(CONFIG_PATH);
  const file = await folder.inbox.find(CONFIG_PATH);
  const hasChanged = file
    ? file.etag !== receipt?.etag
    : receipt !== undefined && receipt.status !== 'deleted';
  const isLost = await configInForce(folder).then(
    () => false,
    (error) => error instanceof UnreadableObject,
  );
  if (hasChanged || isLost) await ingest(folder, { path: CONFIG_PATH, deleted: true });
}

/** Brings the ledger into line with the inbox. In a folder, a file that is gone has been deleted. */
export async function ingestFiles(
  folder: Folder,
  inbox: LocalFile[],
  { threads, progress }: Workforce,
  deletionsConfirmed = true,
): Promise<void> {
  const { config } = await configInForce(folder);
  const known = new Map((await folder.receipts.list()).map((receipt) => [receipt.path, receipt]));
  const unread = inbox.filter(
    (file) => file.path !== CONFIG_PATH && !isCurrent(known.get(file.path), file, config),
  );
  const present = new Set([CONFIG_PATH, ...inbox.map(({ path }) => path)]);
  const deleted = [...known.values()].filter(
    ({ path, status }) => status !== 'deleted' && !present.has(path),
  );

  const drafts = await readFiles(unread, { out: folder.out, config }, threads, progress);
  const deletions = deleted.map(({ path }) => emptyDraft(path, 'deleted', ''));
  const receipts = [...drafts, ...deletions].map((draft) => nextReceipt(known.get(draft.path), draft));
  if (deleted.length > 0 && !deletionsConfirmed) {
    const after = new Map([...known, ...receipts.map((receipt) => [receipt.path, receipt] as const)]);
    refuseVanished([...known.values()], [...after.values()], await monthsIn(folder.store, keys.allClosed));
  }
  for (const receipt of receipts) await folder.receipts.commit(receipt);
  // Notes go before the save: a run killed in between leaves notes that only clear its chunks away.
  await announce(folder, receipts);
  await folder.receipts.save();
}

/** Brings the ledger and the reports up to date with the inbox, and gives the folder as it is then. */
export async function runFolder(
  out: string,
  sources: Sources,
  deletionsConfirmed: boolean,
  publish?: Folder['publish'],
): Promise<Folder> {
  const files = await listInbox(sources.inbox, sources.config);
  const folder = await openFolder(out, files);
  if (publish) folder.publish = publish;
  await withWorkforce(async (workforce) => {
    await ingestConfig(folder);
    await ingestFiles(folder, files, workforce, deletionsConfirmed);
    await rememberSources(folder, sources);
    await settleFolder(folder, workforce);
  });
  return folder;
}
