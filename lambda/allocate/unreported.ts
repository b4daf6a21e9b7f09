import { formatCents, usd } from '../../pricing/money.ts';
import type { Adjustment } from '../model/adjustment.ts';
import type { Settlement, Unreported } from '../model/books.ts';
import type { Month } from '../model/calendar.ts';
import { distinct } from '../model/collections.ts';
import { differences } from './adjustments.ts';
import { netSettlements } from './settlements.ts';

// A line that is spread over months opens no report. So the next report books a skipped month's share of it.

/** What is `due` for each month without a report, less what earlier reports have `booked` for it. */
export function yetToBook(due: Unreported[], booked: Unreported[]): Unreported[] {
  return distinct([...due, ...booked].map(({ month }) => month)).flatMap((month) => {
    const [now, before] = [
      due.filter((each) => each.month === month),
      booked.filter((each) => each.month === month),
    ];
    const teams = differences(
      now.flatMap((each) => each.teams),
      before.flatMap((each) => each.teams),
    ).map(([team, amount]) => ({ team, total: formatCents(amount) }));
    const settlements = netSettlements(
      now.flatMap((each) => each.settlements),
      before.flatMap((each) => each.settlements),
    );
    return teams.length + settlements.length > 0 ? { month, teams, settlements } : [];
  });
}

export function adjustmentsOfUnreported(unreported: Unreported[]): Adjustment[] {
  const reasons = ['lines spread over a month that had no report'];
  return unreported.flatMap(({ month: origin, teams }) =>
    teams.map(({ team, total }) => ({
      team,
      origin,
      amount: usd(total),
      reasons,
      newFacts: ['no_report' as const],
    })),
  );
}

/** The journal's other side for the adjustments to each month. */
export function withUnreported(
  late: Map<Month, Settlement[]>,
  unreported: Unreported[],
): Map<Month, Settlement[]> {
  const summed = unreported.map(
    ({ month, settlements }) =>
      [month, netSettlements([...(late.get(month) ?? []), ...settlements])] as const,
  );
  return new Map([...late, ...summed]);
}
