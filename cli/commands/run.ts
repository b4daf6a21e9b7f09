import { join } from 'node:path';
import { keys } from '../../lambda/ledger/keys.ts';
import type { MonthHeadline } from '../../lambda/ledger/months.ts';
import type { Month } from '../../lambda/model/calendar.ts';
import { getReport, headlines } from '../../lambda/stages/store/months.ts';
import type { Folder } from '../folder/folder.ts';
import { checkFolders } from '../folder/inbox.ts';
import { exclusively } from '../folder/lock.ts';
import { runFolder } from '../folder/run.ts';
import { warnOfRejects } from '../rejects.ts';
import { renderSummary } from '../summary.ts';
import { visibleText } from '../terminal.ts';
import { type CheckOptions, checkStatus } from '../verdicts.ts';

export interface RunOptions extends CheckOptions {
  confirmDeletions?: boolean;
  out: string;
  config?: string;
}

export async function run(inbox: string, options: RunOptions): Promise<number> {
  const { out, config, confirmDeletions = false } = options;
  checkFolders(inbox, out);
  return exclusively(out, async () => {
    // A large report takes long to read back, so one that this run publishes is summarized at once.
    const summaries = new Map<Month, string | undefined>();
    const folder = await runFolder(out, { inbox, config }, confirmDeletions, async (month, report) => {
      summaries.set(month, report && renderSummary(report, pagePath(out, month)));
    });
    const months = await headlines(folder.store);
    await printMonths(folder, months, summaries, inbox);
    const rejected = warnOfRejects([...(await folder.receipts.list()), ...folder.lost]);
    return checkStatus(months, options) || rejected;
  });
}

function pagePath(out: string, month: Month): string {
  return join(out, keys.reports(month), 'report.html');
}

async function printMonths(
  { store, out }: Folder,
  months: MonthHeadline[],
  summaries: Map<Month, string | undefined>,
  inbox: string,
): Promise<void> {
  if (months.length === 0)
    console.error(`Nothing to report: no call or charge was found in ${visibleText(inbox)}.`);
  for (const { month, closed } of months) {
    const path = pagePath(out, month);
    console.log(
      closed
        ? `${month} is closed: ${visibleText(path)}\n`
        : (summaries.get(month) ?? renderSummary(await getReport(store, month), path)),
    );
  }
}
