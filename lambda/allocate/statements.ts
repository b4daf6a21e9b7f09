import { divide, formatCents, formatUsd, roundToCents, sumOf, type Usd } from '../../pricing/money.ts';
import { rememberedFor } from '../../pricing/remembered.ts';
import type { Adjustment } from '../model/adjustment.ts';
import { type Day, lastDayOf } from '../model/calendar.ts';
import { countOf, flatMapOf, getOrAdd, groupBy, sortedBy } from '../model/collections.ts';
import { inCents } from '../model/payers.ts';
import { STATEMENT_KINDS, type TeamReport, type Unit } from '../model/reconciliation.ts';
import type { Bridge } from '../reconcile/bridge.ts';
import { totalOf } from '../reconcile/difference.ts';
import type { Logged } from '../reconcile/logs.ts';
import type { MonthInput } from '../reconcile/types.ts';
import type { Heading, Posting } from './daily.ts';
import type { Organization } from './organization.ts';

interface Line extends Pick<Posting, 'heading' | 'amount' | 'belowList'> {
  unit: Unit;
}

/** A team's month, before rounding. */
interface Account {
  team: string;
  logged: Logged[];
  postings: Posting[];
  adjustments: Adjustment[];
}

export function teamReports(
  bridges: Bridge[],
  postings: Posting[],
  { nameOf, unitOf }: Organization,
  { adjustments, month }: MonthInput,
): TeamReport[] {
  const lastDay = lastDayOf(month);
  const accounts = new Map<string, Account>();
  const of = (team: string): Account =>
    getOrAdd(accounts, team, () => ({ team, logged: [], postings: [], adjustments: [] }));
  for (const { logged } of bridges) for (const item of logged) of(item.team).logged.push(item);
  for (const posting of postings) of(posting.team).postings.push(posting);
  for (const adjustment of adjustments) of(nameOf(adjustment.team, lastDay)).adjustments.push(adjustment);

  const exact = sortedBy(accounts.values(), ({ team }) => team).map((account) => {
    const lines = linesOf(account, unitOf);
    return { account, lines, amount: totalOf(lines) };
  });
  return inCents(exact, roundToCents(totalOf(exact)))
    .map(({ account, lines, amount }) => reportOf(account, lines, amount, unitOf(account.team, lastDay)))
    .filter(({ calls }, index) => {
      const { account, lines } = exact[index] as (typeof exact)[number];
      return calls + lines.length + account.adjustments.length > 0;
    });
}

const order = rememberedFor(
  ({ kind, provider, model = '', account = '', note = '' }: Heading): string =>
    `${STATEMENT_KINDS.indexOf(kind)} ${provider} ${model} ${account} ${note}`,
);

function linesOf({ team, postings }: Account, unitOf: Organization['unitOf']): Line[] {
  const byHeading = sortedBy(
    groupBy(postings, ({ heading }) => heading),
    ([heading]) => order(heading),
  );
  const lines = flatMapOf(byHeading, ([heading, own]) =>
    Array.from(
      groupBy(own, ({ day }) => unitOf(team, day)),
      ([unit, some]) => ({
        heading,
        unit,
        amount: totalOf(some),
        belowList: sumOf(some, ({ belowList }) => belowList),
      }),
    ),
  );
  return lines.filter(({ amount }) => amount !== 0n).map((line) => withListTax(line, lines));
}

/** FOCUS: the list cost of a tax is worked out from the list cost of what it taxes. */
function withListTax(line: Line, all: Line[]): Line {
  const { kind, provider } = line.heading;
  if (kind !== 'tax') return line;
  const taxed = all.filter(({ heading }) => heading.provider === provider && heading.kind !== 'tax');
  const [paid, belowList] = [totalOf(taxed), sumOf(taxed, (each) => each.belowList)];
  return paid > 0n ? { ...line, belowList: divide(line.amount * belowList, paid) } : line;
}

function daysOf({ logged, postings }: Account): [Day, { logged: Usd; total: Usd }][] {
  const days = new Map<Day, { logged: Usd; total: Usd }>();
  const on = (day: Day): { logged: Usd; total: Usd } =>
    getOrAdd(days, day, () => ({ logged: 0n, total: 0n }));
  for (const { line } of logged) on(line.day).logged += line.cost;
  for (const { day, amount } of postings) on(day).total += amount;
  return sortedBy(days, ([day]) => day);
}

function reportOf(account: Account, exact: Line[], total: Usd, unit: Unit): TeamReport {
  const { team, logged, adjustments } = account;
  const lines = inCents(exact, total).filter(({ amount }) => amount !== 0n);
  return {
    team,
    ...unit,
    calls: countOf(logged, ({ line }) => line.calls),
    logged: formatUsd(sumOf(logged, ({ line }) => line.cost)),
    pending: formatUsd(totalOf(exact.filter(({ heading }) => heading.kind === 'pending'))),
    total: formatCents(total),
    adjustments: formatCents(totalOf(adjustments)),
    statement: [
      ...lines.map(({ heading, amount, belowList, unit: then }) => ({
        kind: heading.kind,
        provider: heading.provider,
        account: heading.account,
        model: heading.model,
        note: heading.note,
        unit: then === unit ? undefined : then,
        amount: formatCents(amount),
        list: listOf(amount, belowList),
      })),
      ...adjustments.map(({ origin, reasons, newFacts, amount }) => ({
        kind: 'adjustment' as const,
        origin,
        newFacts,
        note: reasons.join('; '),
        amount: formatCents(amount),
      })),
    ],
    days: daysOf(account).map(([day, sums]) => ({
      day,
      logged: formatUsd(sums.logged),
      total: formatUsd(sums.total),
    })),
  };
}

function listOf(amount: Usd, belowList: Usd): string | undefined {
  const more = belowList && roundToCents(belowList);
  return more === 0n ? undefined : formatCents(amount + more);
}
