import { type Usd, usd } from '../../pricing/money.ts';
import type { ClosedMonth } from '../ledger/closed.ts';
import type { Drift, TeamTotal } from '../ledger/months.ts';
import type { Adjustment } from '../model/adjustment.ts';
import { addMonths, type Month } from '../model/calendar.ts';
import { sortedBy } from '../model/collections.ts';
import type { Report } from '../model/report.ts';

/** Each team's amounts in `from` less those in `less`, leaving out the teams that come to zero. */
export function differences(from: TeamTotal[], less: TeamTotal[]): [string, Usd][] {
  const amounts = new Map<string, Usd>();
  for (const { team, total } of from) amounts.set(team, (amounts.get(team) ?? 0n) + usd(total));
  for (const { team, total } of less) amounts.set(team, (amounts.get(team) ?? 0n) - usd(total));
  return sortedBy(amounts, ([team]) => team).filter(([, amount]) => amount !== 0n);
}

export function nextOpenMonth(month: Month, closed: ClosedMonth[]): Month {
  const next = addMonths(month, 1);
  return closed.some((each) => each.month === next) ? nextOpenMonth(next, closed) : next;
}

export function adjustmentsFor(drifts: Map<Month, Drift>): Adjustment[] {
  return [...drifts].flatMap(([origin, { teams, reasons, newFacts }]) =>
    teams.map(({ team, total }) => ({ team, origin, amount: usd(total), reasons, newFacts })),
  );
}

/** What each team has been charged for a closed month: at its close, and by the closes after it. */
export function bookedTotals(frozen: Report, closed: ClosedMonth[]): TeamTotal[] {
  const adjustments = closed
    .flatMap((each) => each.adjustments)
    .filter(({ origin }) => origin === frozen.month);
  return [...frozen.teams, ...adjustments.map(({ team, amount }) => ({ team, total: amount }))];
}
