import { sumOf, type Usd } from '../../../pricing/money.ts';
import type { Coverage } from '../../model/bill.ts';
import { addDays, type Day, lastDayOf } from '../../model/calendar.ts';
import { dayIn, periodOfDays } from '../../model/periods.ts';
import { longDayName } from '../../model/wording.ts';
import { accountName } from '../accounts.ts';
import { money } from '../findings/words.ts';
import type { MonthInput } from '../types.ts';
import type { Expected } from './expected.ts';
import type { AccountFiles } from './holes.ts';

/** An export's last day or, if it was refreshed later, the last day that was over by then. */
export function lastDaySeen({ lastDay, zone, asOfMs = 0 }: Coverage): Day {
  const over = addDays(dayIn(zone, asOfMs), -1);
  return over > lastDay ? over : lastDay;
}

const SETTLE = "Export again with the first days of the next month, or add the invoice's total.";

/**
 * An export and logs that were both taken during the month's last day agree, and both lack the rest of it.
 * A refresh stamp shows that. Without one, and with nothing from the next month, only the day's size can.
 */
export function cutShort(
  expected: Expected,
  { costs, covered, sources }: AccountFiles,
  { month, logged }: MonthInput,
): string[] {
  const end = lastDayOf(month);
  const last = covered.find(({ lastDay }) => lastDay === end);
  if (!last || !expected.days.includes(end) || covered.some(({ lastDay }) => lastDay > end)) return [];

  const stamps = sources
    .filter(({ costs, lastDay }) => costs.length > 0 && lastDay === end)
    .map(({ refreshedMs }) => refreshedMs);
  if (stamps.some((stamp = 0) => stamp >= periodOfDays(end, end, last.zone).toMs)) return [];
  const name = accountName(expected);
  if (stamps.length > 0 && !stamps.includes(undefined))
    return [`The costs of ${name} were last refreshed before ${longDayName(end)} was over. ${SETTLE}`];

  if (logged.some(({ provider, billingDay }) => provider === expected.provider && billingDay > end))
    return [];
  const usage = costs.filter((line) => line.kind === 'usage' && !line.lastDay);
  const spendOn = (day: Day): Usd => sumOf(usage, (line) => (line.day === day ? line.amount : 0n));
  const usual = [1, 2, 3].map((weeks) => spendOn(addDays(end, -7 * weeks)));
  if (!isFarBelow(spendOn(end), usual)) return [];
  return [
    `${name} billed only ${money(spendOn(end))} on ${longDayName(end)}, where its export and its logs end, so both may stop part-way through that day. ${SETTLE}`,
  ];
}

/** Below the lowest by a quarter, and by more than they differ among themselves. */
function isFarBelow(spend: Usd, usual: Usd[]): boolean {
  const [lowest = 0n, ...higher] = usual.toSorted((a, b) => Number(a - b));
  const highest = higher.at(-1) ?? lowest;
  return spend > 0n && 4n * spend < 3n * lowest && lowest - spend > highest - lowest;
}
