import type { Day } from '../model/calendar.ts';

/** A gap that a team's other days would produce less often than this is no quiet spell. */
const MOST_CHANCE = 0.05;

/** The days, of those given in order, on which logs stop dead. A team that logs now and then needs a longer gap. */
export function silentDays(days: Day[], loggedDays: Set<Day>): Day[] {
  const gaps: Day[][] = [[]];
  for (const day of days) {
    if (loggedDays.has(day)) gaps.push([]);
    else gaps.at(-1)?.push(day);
  }
  return gaps.flatMap((gap) => {
    const otherDays = days.length - gap.length;
    // Laplace's rule of succession, so that a few days without a gap are no certainty.
    const chanceOfIdleDay = (otherDays - loggedDays.size + 1) / (otherDays + 2);
    return chanceOfIdleDay ** gap.length < MOST_CHANCE ? gap : [];
  });
}
