import { formatCents, usd } from '../../../pricing/money.ts';
import type { JournalLine } from '../../model/allocation.ts';
import { lastDayOf, type Month } from '../../model/calendar.ts';
import type { Report } from '../../model/report.ts';
import { charged } from '../figures.ts';
import { type Columns, csvOf } from './write.ts';

/** For an ERP to import, so without a byte order mark. All lines have one date, and so make one entry. */
export function journalCsv(month: Month, lines: JournalLine[]): string {
  const date = lastDayOf(month);
  const columns: Columns<JournalLine> = {
    date: () => date,
    ledger_account: (line) => line.ledgerAccount,
    cost_center: (line) => line.costCenter,
    team: (line) => line.team,
    provider: (line) => line.provider,
    debit: ({ amount }) => (amount > 0n ? amount : undefined),
    credit: ({ amount }) => (amount < 0n ? -amount : undefined),
    memo: (line) => line.memo,
  };
  return csvOf(lines, columns, { formatAmount: formatCents, bom: false });
}

const SUMS: Columns<{ teams: number; total: string; adjustments: string }> = {
  teams: (row) => row.teams,
  total: (row) => usd(row.total),
  adjustments: (row) => usd(row.adjustments),
  charged,
};

export function costCentersCsv({ month, costCenters = [] }: Report): string {
  return csvOf(
    costCenters,
    { month: () => month, cost_center: (row) => row.costCenter ?? undefined, ...SUMS },
    { formatAmount: formatCents },
  );
}

export function parentsCsv({ month, parents = [] }: Report): string {
  return csvOf(
    parents,
    {
      month: () => month,
      parent: (row) => row.parent ?? undefined,
      under: (row) => row.under,
      ...SUMS,
      rolled_up: (row) => usd(row.rolledUp),
    },
    { formatAmount: formatCents },
  );
}
