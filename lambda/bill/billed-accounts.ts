import { sumOf } from '../../pricing/money.ts';
import { providerOf } from '../../pricing/provider-records.ts';
import type { BilledAccount } from '../model/bill.ts';
import { addDays, addMonths, DAY_MS, type Day, type Month } from '../model/calendar.ts';
import { distinct } from '../model/collections.ts';
import { dayIn, overlaps } from '../model/periods.ts';
import { monthOfLine } from '../model/terms.ts';
import type { Subject } from './coverage.ts';
import { asOfMs, type Delivery } from './deliveries/delivery.ts';
import { linkedGroups } from './deliveries/join.ts';
import { disjointLabel, LABELS, labelsOf, sharesLabel } from './deliveries/labels.ts';
import { isCost, type Row } from './deliveries/parts.ts';
import type { RelationOf } from './overlaps/relations.ts';

/** What an account billed the month before, and how far its cost exports have come. `rows` are those that count. */
export function billedAccounts(
  subject: Subject,
  counted: Delivery[],
  rows: Row[],
  month: Month,
  relationOf: RelationOf,
): BilledAccount[] {
  const areTwo = (a: Delivery, b: Delivery): boolean =>
    relationOf(a, b) === 'accounts' ||
    (subject.account === undefined && relationOf(a, b) === 'pieces' && areSideBySide(a, b));
  const isSecondAccount = (own: Delivery): boolean =>
    counted.some((other) => other !== own && areTwo(own, other));
  if (!counted.some(isSecondAccount)) return billedAccount(subject, counted, rows, month);
  const byIds = linkedGroups(
    counted,
    (a, b) => LABELS.some((label) => sharesLabel(a, b, label)) && !areApart(a, b),
  );
  return byIds
    .filter((own) => own.some(isSecondAccount))
    .flatMap((own) => {
      const ownRows = own.flatMap((delivery) => delivery.rows);
      const origins = new Set(ownRows.map(({ origin }) => origin));
      const { project, apiKey } = labelsOf(ownRows);
      const isShared = counted.some(
        (other) => !own.includes(other) && sharesLabel({ rows: ownRows }, other, 'project'),
      );
      const projects = distinct(isShared ? apiKey : project);
      const billed = billedAccount(
        subject,
        own,
        rows.filter(({ origin }) => origins.has(origin)),
        month,
      );
      return billed.map((account) => ({ ...account, projects }));
    });
}

/** They cover some of the same days, each without the other's projects or keys. */
function areSideBySide(a: Delivery, b: Delivery): boolean {
  const sharesTime = a.covers.some((own) => b.covers.some(({ period }) => overlaps(own.period, period)));
  return sharesTime && areApart(a, b);
}

/** Two accounts may use one name for a project, and then only their keys differ. */
function areApart(a: Delivery, b: Delivery): boolean {
  const label = disjointLabel(a, b);
  return label === 'project' || (label === 'apiKey' && a.naming === 'name');
}

function billedAccount(
  { provider, account }: Subject,
  counted: Delivery[],
  rows: Row[],
  month: Month,
): BilledAccount[] {
  const { settleDays = 0 } = providerOf(provider);
  const ends = counted.flatMap((delivery) =>
    delivery.covers.map(({ period }) => ({ delivery, toMs: period.toMs })),
  );
  const lastDay = latest(ends.map(({ delivery, toMs }) => dayIn(delivery.zone, toMs - 1)));
  const settledThrough = latest(
    ends.map(({ delivery, toMs }) => {
      const settledMs = Math.min(toMs, asOfMs(delivery) - settleDays * DAY_MS);
      return addDays(dayIn(delivery.zone, settledMs), -1);
    }),
  );
  if (!lastDay || !settledThrough) return [];
  const before = addMonths(month, -1);
  const billedLastMonth = sumOf(rows, ({ line }) =>
    isCost(line) && line.kind === 'usage' && monthOfLine(line) === before ? line.amount : 0n,
  );
  return [{ provider, account, billedLastMonth, lastDay, settledThrough }];
}

function latest(days: Day[]): Day | undefined {
  return distinct(days).at(-1);
}
