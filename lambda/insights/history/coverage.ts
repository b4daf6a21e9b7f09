import { coversProvider } from '../../config/owners.ts';
import type { Config } from '../../config/schema.ts';
import type { ProviderHistory } from '../../ledger/history.ts';
import { addDays, type Day, daysOf, lastDayOf } from '../../model/calendar.ts';
import { distinct, groupBy, setOf } from '../../model/collections.ts';
import type { Bridge } from '../../reconcile/bridge.ts';
import { totalOf } from '../../reconcile/difference.ts';
import { isSurcharge, isUsage } from './usage.ts';

/** An account or provider with less of the spend than this holds up no day: a quiet one's export stops early. */
export const MINOR_SHARE = 0.05;

/** Too few days to forecast from. */
const ONE_OFF_DAYS = 3;

/** The last day that `accounts` gives an account or, with none named, all of a provider's. */
export function endOf({ accounts }: Config, provider: string, account?: string): Day | undefined {
  const ends = accounts
    .filter((entry) => coversProvider(entry.provider, provider))
    .filter((entry) => account === undefined || (entry.account ?? account) === account)
    .map(({ to }) => to);
  return ends.every((to) => to !== undefined) ? distinct(ends).at(-1) : undefined;
}

/** What a provider's files hold for each day. */
export function providerHistory(
  { bill, logged, charges, invoiced }: Bridge,
  config: Config,
): ProviderHistory {
  const days = daysOf(bill.month);
  const billed = charges.filter((charge) => charge.kind !== 'pending' && charge.kind !== 'credit');
  const usage = billed.filter(isUsage);
  const used = totalOf(usage);
  const least = MINOR_SHARE * Number(used);
  const accounts = [...groupBy(usage, ({ scope }) => scope.account)].flatMap(([account, own]) => {
    if (account === undefined || Number(own.length === usage.length ? used : totalOf(own)) < least) return [];
    const [from = ''] = distinct(
      bill.coverage.flatMap((each) => (each.account === account ? each.firstDay : [])),
    );
    return { account, from, to: endOf(config, bill.provider, account) ?? lastDayOf(bill.month) };
  });
  function isWhole(day: Day, account: string | undefined): boolean {
    const place = { day, account, project: undefined };
    const cost = bill.costCoverage(place);
    return (cost === 'none' ? bill.usageCoverage(place) : cost) === 'whole';
  }
  // A row for several days has no later row to show that its last day is over.
  const isInRow = (day: Day): boolean => bill.periods.startOf(day) !== bill.periods.endOf(day);
  const isSettled = (day: Day): boolean =>
    (isWhole(day, undefined) || (isInRow(day) && day === lastDayOf(bill.month))) &&
    accounts.every(
      ({ account, from, to }) => day < from || day > to || isWhole(day, account) || isInRow(day),
    );
  const loggedDays = setOf(logged, ({ line }) => line.day);
  const surcharges = totalOf(billed.filter(isSurcharge));
  const pending = totalOf(charges.filter(({ kind }) => kind === 'pending'));
  const base = totalOf(billed) - surcharges;
  // A line or two typed from an invoice are no daily habit, and leave nothing to come.
  const isTyped = logged.length === 0 && bill.coverage.every((each) => each.isTyped);
  const typedDays = new Set(isTyped ? usage.map(({ scope }) => scope.day) : []);
  const isOneOff =
    isTyped &&
    typedDays.size <= ONE_OFF_DAYS &&
    ![...typedDays].some((day) => typedDays.has(addDays(day, 1)));
  return {
    provider: bill.provider,
    settled: days.map(isSettled),
    hasLogs: days.map((day) => loggedDays.has(day)),
    surcharge: base > 0n ? Math.max(-1, Number(surcharges) / Number(base)) : 0,
    pendingShare: pending > 0n ? Number(pending) / Number(pending + used) : 0,
    invoiced: (invoiced.length > 0 || isOneOff) && charges.every(({ kind }) => kind !== 'pending'),
  };
}

/** Whether daily data has reached the month's last day. A row for the whole month, or a fee, shows nothing. */
export function hasEnded(bridges: Bridge[], loggedDays: Day[], lastDay: Day): boolean {
  const daily = bridges.filter(({ bill: { periods }, charges }) =>
    charges.some((each) => isUsage(each) && periods.endOf(each.scope.day) < lastDay),
  );
  const place = { day: lastDay, account: undefined, project: undefined };
  const hasLogs = bridges.some(({ logged }) => logged.length > 0);
  return (
    (daily.length === 0 && !hasLogs) ||
    loggedDays.some((day) => day >= lastDay) ||
    daily.some(({ bill }) => bill.costCoverage(place) !== 'none' || bill.usageCoverage(place) !== 'none')
  );
}
