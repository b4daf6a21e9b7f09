import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Receipt } from '../../lambda/ledger/receipt.ts';
import type { Month } from '../../lambda/model/calendar.ts';
import { distinct } from '../../lambda/model/collections.ts';
import type { Report } from '../../lambda/model/report.ts';
import type { Store } from '../../lambda/model/store.ts';
import { getReport, headlines } from '../../lambda/stages/store/months.ts';
import { openFolder } from '../folder/folder.ts';
import { checkFolders, listInbox, type Sources } from '../folder/inbox.ts';
import { exclusively } from '../folder/lock.ts';
import { ingestConfig, ingestFiles } from '../folder/run.ts';
import { settleFolder } from '../folder/settle.ts';
import { withWorkforce } from '../folder/workforce.ts';
import { warnOfRejects } from '../rejects.ts';
import { describeChanges } from '../report-changes.ts';
import { withScratch } from '../scratch.ts';
import { style } from '../terminal.ts';
import type { RunOptions } from './run.ts';

/** `run --dry-run`. */
export async function preview(inbox: string, { out, config }: RunOptions): Promise<number> {
  const receipts = await printEffect({ inbox, config }, out);
  console.log('Dry run: nothing was written.');
  return warnOfRejects(receipts);
}

/**
 * In a scratch copy of the ledger it reconciles today's files twice, under the last
 * run's `tieout.yaml` and under the new one, so that the difference is the configuration's alone.
 */
export async function printEffect({ inbox, config }: Sources, out: string): Promise<Receipt[]> {
  checkFolders(inbox, out);
  const files = await listInbox(inbox, config);
  return withScratch(async (scratch) => {
    if (existsSync(join(out, 'ledger'))) {
      await exclusively(out, async () =>
        cpSync(join(out, 'ledger'), join(scratch, 'ledger'), { recursive: true }),
      );
    }
    const folder = await openFolder(scratch, files);
    const [before, after] = await withWorkforce(async (workforce) => {
      const reports = async (): Promise<Map<Month, Report>> => {
        await ingestFiles(folder, files, workforce);
        await settleFolder(folder, workforce);
        return openReports(folder.store);
      };
      const inForce = await reports();
      await ingestConfig(folder);
      return [inForce, await reports()];
    });
    for (const month of distinct([...before.keys(), ...after.keys()])) {
      console.log(
        `${style.bold(month)}\n${describeChanges(before.get(month), after.get(month)).join('\n')}\n`,
      );
    }
    return folder.receipts.list();
  });
}

export async function openReports(store: Store): Promise<Map<Month, Report>> {
  const open = (await headlines(store)).filter(({ closed }) => !closed);
  return new Map(
    await Promise.all(open.map(async ({ month }) => [month, await getReport(store, month)] as const)),
  );
}
