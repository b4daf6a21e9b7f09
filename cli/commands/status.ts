import type { MonthHeadline } from '../../lambda/ledger/months.ts';
import type { Receipt } from '../../lambda/ledger/receipt.ts';
import { countOf, sortedBy, sortedGroups } from '../../lambda/model/collections.ts';
import { headlines } from '../../lambda/stages/store/months.ts';
import { atPlace } from '../place.ts';
import { rejectLines } from '../rejects.ts';
import { count, dollars, style, table, visibleText } from '../terminal.ts';
import { type CheckOptions, checkStatus } from '../verdicts.ts';

const REJECTS_PER_FILE = 100;

export function status(options: CheckOptions & { out: string; files?: boolean }): Promise<number> {
  const { out, files = false } = options;
  return atPlace(out, async ({ pipeline }) => {
    const receipts = sortedBy(await pipeline.receipts.list(), ({ path }) => path);
    const present = receipts.filter((receipt) => receipt.status !== 'deleted');
    const months = await headlines(pipeline.store);
    const sections = [
      ['Months', monthTable(months)],
      ['Files', files ? fileTable(present) : formatTable(present)],
      ['Rejected', rejectLines(present, REJECTS_PER_FILE)],
    ] as const;
    const text = sections.map(([title, lines]) => [
      style.bold(title),
      ...(lines.length > 0 ? lines : ['None.']),
    ]);
    console.log(text.map((lines) => lines.join('\n  ')).join('\n\n'));
    return checkStatus(months, options);
  });
}

function monthTable(months: MonthHeadline[]): string[] {
  if (months.length === 0) return [];
  const rows = months.map((each) => [
    each.month,
    each.closed ? 'closed' : 'open',
    each.status.replace('_', ' '),
    ...[each.billed, each.pending, each.unexplained, each.adjustments].map(dollars),
  ]);
  const header = ['Month', 'State', 'Verdict', 'Billed', 'Pending', 'Unexplained', 'Adjustments'];
  return table([header, ...rows], ['left', 'left', 'left', 'right', 'right', 'right', 'right']);
}

function formatOf({ formats, status }: Receipt): string {
  return status === 'read' ? formats.join(', ') || 'no LLM records' : status;
}

function countsOf(receipts: Receipt[]): string[] {
  const fields = ['calls', 'skipped', 'rejected'] as const;
  return fields.map((field) => count(countOf(receipts, (receipt) => receipt[field])));
}

function formatTable(receipts: Receipt[]): string[] {
  const groups = sortedGroups(receipts, formatOf);
  const rows = groups.map(([format, group]) => [format, count(group.length), ...countsOf(group)]);
  const header = ['Read as', 'Files', 'Call records', 'Skipped', 'Rejected'];
  return table([header, ...rows], ['left', 'right', 'right', 'right', 'right']);
}

function fileTable(receipts: Receipt[]): string[] {
  const rows = receipts.map((each) => [
    visibleText(each.path),
    formatOf(each),
    each.months.join(' '),
    ...countsOf([each]),
  ]);
  const header = ['File', 'Read as', 'Months', 'Call records', 'Skipped', 'Rejected'];
  return table([header, ...rows], ['left', 'left', 'left', 'right', 'right', 'right']);
}
