import { TOKEN_CLASS } from '../../pricing/meters.ts';
import { once } from '../../pricing/remembered.ts';
import type { ExchangeRate } from '../config/exchange-rates.ts';
import type { Bill, Coverage, Origin } from '../model/bill.ts';
import { type Month, monthOf } from '../model/calendar.ts';
import { distinct, groupBy, setOf, sortedBy } from '../model/collections.ts';
import { overlaps, type Period, periodOfMonth } from '../model/periods.ts';
import type { ExportFile } from '../model/provider-export.ts';
import { settledAmong } from '../model/sibling-chunks.ts';
import { isTyped } from '../model/terms.ts';
import { withTaxOverPieces } from './account-tax.ts';
import { type Accounts, resolveAccounts } from './accounts.ts';
import { withoutAmortized } from './amortized.ts';
import { billedAccounts } from './billed-accounts.ts';
import { activeProjects, coverageOf } from './coverage.ts';
import { withRates } from './currencies.ts';
import { type Dataset, datasetsOf } from './datasets.ts';
import { unitedAdditions } from './deliveries/additions.ts';
import { repeatNotes } from './deliveries/appended.ts';
import { type Delivery, deliveryOf } from './deliveries/delivery.ts';
import { isCost, type Row } from './deliveries/parts.ts';
import { withMovedExports } from './moved.ts';
import { resolveOverlaps } from './overlaps/index.ts';
import { mergedRanges, notesOn } from './overlaps/notes.ts';
import { addsUp, type RelationOf, relationsAmong } from './overlaps/relations.ts';

/** The bill, from exports that may overlap in any way. Each day of each project counts once. */
export function assembleBill(files: ExportFile[], month: Month, rates: ExchangeRate[] = []): Bill {
  const settle = settledAmong(files.flatMap((file) => file.exports));
  const converted = withRates(
    sortedBy(withTaxOverPieces(files), (file) => file.path).map((file) => ({
      ...file,
      exports: file.exports.map(settle),
    })),
    rates,
    month,
  );
  const actual = withoutAmortized(converted.files, month);
  const inPathOrder = withMovedExports(actual.files);
  const accounts = resolveAccounts(inPathOrder.flatMap((file) => file.exports));
  const datasets = datasetsOf(inPathOrder, accounts);
  const bills = [...groupBy(datasets, ({ subject }) => subject.provider).values()].flatMap((own) =>
    [...groupBy(own, ({ subject }) => subject.account).values()]
      .flat()
      .map((dataset) => billOf(dataset, own, month)),
  );

  const bill: Bill = {
    usage: [],
    costs: [],
    coverage: bills.flatMap((each) => each.coverage),
    accounts: bills.flatMap((each) => each.accounts),
    accountAliases: accounts.aliases,
    names: inPathOrder
      .flatMap(({ exports }) => exports)
      .flatMap(({ provider, names = [] }) => names.map((each) => ({ provider, ...each }))),
    superseded: mergedRanges(bills.flatMap((each) => each.superseded)),
    conflicts: bills.flatMap((each) => each.conflicts),
    gaps: distinct([
      ...converted.gaps,
      ...actual.gaps,
      ...bills.flatMap((each) => each.gaps),
      ...ambiguousFiles(inPathOrder, accounts, month),
    ]),
    notes: bills.flatMap((each) => each.notes),
  };
  for (const { rows } of bills) {
    for (const { line, origin } of rows) {
      if (isCost(line)) bill.costs.push(withOrigin(line, origin));
      else bill.usage.push(withOrigin(line, origin));
    }
  }
  return bill;
}

/** Lines that come from the ledger state theirs already, unless their account had to be worked out. */
function withOrigin<Line>(
  line: Line & Partial<Origin>,
  { provider, account, zone, path }: Origin,
): Line & Origin {
  const isStated =
    line.path === path && line.account === account && line.provider === provider && line.zone === zone;
  return isStated ? (line as Line & Origin) : { ...line, provider, account, zone, path };
}

type DatasetBill = Pick<Bill, 'coverage' | 'accounts' | 'superseded' | 'conflicts' | 'gaps' | 'notes'> & {
  rows: Row[];
};

function billOf(dataset: Dataset, ofProvider: Dataset[], month: Month): DatasetBill {
  const { subject, deliveries } = dataset;
  const relationOf = relationsAmong(deliveries);
  const { rows, replacements } = resolveOverlaps(deliveries, relationOf);
  const origins = setOf(rows, (row) => row.origin);
  const counted = deliveries.filter((delivery) => delivery.rows.some(({ origin }) => origins.has(origin)));
  const notes = notesOn(replacements, month, { deliveries, relationOf });
  const added = unitedAdditions(dataset.additions, month);
  // Invoice lines cover their days only at a provider that has no export of its own.
  const hasExports = ofProvider.some((each) => each.deliveries.length > 0);
  const covering = hasExports ? counted : added.parts.map((part) => deliveryOf([part]));
  return {
    rows: rows.concat(added.parts.flatMap((part) => part.rows)),
    coverage: coverage(dataset, covering, ofProvider, relationOf),
    accounts: subject.kind === 'cost' ? billedAccounts(subject, counted, rows, month, relationOf) : [],
    superseded: [...notes.superseded, ...added.superseded],
    conflicts: [...notes.conflicts, ...added.conflicts],
    gaps: [...notes.gaps, ...openGaps(counted, month)],
    notes: counted.flatMap(({ parts }) => parts.flatMap((part) => repeatNotes(part, month))),
  };
}

function coverage(
  dataset: Dataset,
  covering: Delivery[],
  ofProvider: Dataset[],
  relationOf: RelationOf,
): Coverage[] {
  const { account, kind } = dataset.subject;
  const opposite = ofProvider.flatMap(({ subject, deliveries }) =>
    subject.account === account && subject.kind !== kind ? deliveries : [],
  );
  const evidence = {
    alike: activeProjects(dataset.deliveries),
    opposite: once(() => activeProjects(opposite, isForOutput)),
  };
  return covering.flatMap((delivery) => {
    const pieces = covering.filter((other) => other !== delivery && addsUp(relationOf(delivery, other)));
    return coverageOf(dataset.subject, delivery, pieces, evidence);
  });
}

/** Output tokens are in both usage and cost exports. Storage or embeddings may be in only one. */
function isForOutput({ line }: Row): boolean {
  return isCost(line)
    ? line.meter !== undefined && TOKEN_CLASS[line.meter] === 'output'
    : line.quantities.output > 0;
}

/** A missing page matters only if it may hold some of the month, and no other export covers that time. */
function openGaps(counted: Delivery[], month: Month): string[] {
  const period = periodOfMonth(month, 'UTC');
  const covers = (delivery: Delivery, time: Period): boolean =>
    delivery.covers.some((scope) => overlaps(scope.period, time));
  return counted.flatMap((delivery) => {
    const { gap, gapFromMs } = delivery;
    if (gap === undefined || !covers(delivery, period)) return [];
    if (gapFromMs === undefined) return gap;
    const next = { fromMs: gapFromMs, toMs: gapFromMs + 1 };
    return overlaps(period, next) && !counted.some((other) => covers(other, next)) ? gap : [];
  });
}

function ambiguousFiles(files: ExportFile[], accounts: Accounts, month: Month): string[] {
  // A file that was booked and deleted can no longer be moved.
  return files
    .filter(({ bookedThrough }) => bookedThrough === undefined)
    .flatMap(({ path, exports }) =>
      exports
        .filter((source) => accounts.ambiguous.has(source) && !isTyped(source))
        .filter(({ usage, costs }) => [...usage, ...costs].some((line) => monthOf(line.day) === month))
        .map(
          ({ provider }) =>
            `${path} names no account, and ${provider} has several: put it in an account=NAME/ folder.`,
        ),
    );
}
