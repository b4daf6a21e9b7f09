import { sumOf } from '../../../pricing/money.ts';
import type { BilledLine } from '../../model/bill.ts';
import { type Day, firstDayOf, lastDayOf, monthOf } from '../../model/calendar.ts';
import { countOf, distinct, groupBy } from '../../model/collections.ts';
import { plural } from '../../model/format.ts';
import type { RejectedFile } from '../../model/rejects.ts';
import { longDayName, providerName, unmatchedText } from '../../model/wording.ts';
import type { Account } from '../accounts.ts';
import type { Bridge } from '../bridge.ts';
import { type Scope, totalOf } from '../difference.ts';
import { listed, money, someDays } from '../findings/words.ts';
import { NO_TRACE, UNSETTLED } from '../topics.ts';
import { estimatedVariances } from '../totals.ts';
import type { MonthInput } from '../types.ts';
import { isFor } from './expected.ts';
import type { Facts } from './facts.ts';
import { lastDaySeen } from './last-day.ts';
import { missingDays } from './missing-days.ts';
import { daysWithoutLogs } from './silence.ts';

/** What is missing from the month's files, or in doubt among them. */
export function missingInput(facts: Facts, input: MonthInput): string[] {
  const { bill, bridges, found, unmatched = [] } = facts;
  // A refresh stamp past the month's end shows that it is over, so its last days are judged account by account.
  const isOver = bill.coverage.some(
    (each) => monthOf(each.lastDay) === input.month && lastDaySeen(each) >= lastDayOf(input.month),
  );
  const lastDay = lastDayWithData(facts, input);
  const awaited = bridges.flatMap((bridge) =>
    [...new Set([...pendingIn(bridge), ...estimatedVariances(bridge)].map(({ scope }) => scope))].map(
      ({ day, account }) => ({ provider: bridge.bill.provider, account, day }),
    ),
  );
  const awaitedOn = groupBy(awaited, ({ day }) => day);
  const isReported = (account: Account, day: Day): boolean =>
    (day > lastDay && !isOver) || (awaitedOn.get(day) ?? []).some((each) => isFor(account, each));
  const hasData = bridges.some(({ logged, charges }) => logged.length + charges.length > 0);
  return [
    ...(hasData ? [] : ['No call or charge of this month has been read yet.']),
    ...(lastDay < lastDayOf(input.month) && !isOver
      ? [
          `Nothing has been logged or exported after ${longDayName(lastDay)}. If the days since were idle, add an export that reaches the next month's first spend, or the invoice's total.`,
        ]
      : []),
    ...bridges.flatMap(missingExports),
    ...missingDays(facts, input, isReported),
    ...unmatched.filter(({ key }) => key === 'invoices').map(unmatchedText),
    ...bridges.flatMap(straddlingLines),
    ...bridges.flatMap((bridge) => otherBillers(bridge, facts)),
    ...bridges.flatMap((bridge) => daysWithoutLogs(bridge, found, input)),
    ...bill.gaps,
    ...bill.conflicts.map(
      ({ path, total, otherPath, otherTotal }) =>
        `${path} (${money(total)}) and ${otherPath} (${money(otherTotal)}) disagree, and nothing in them says which is right. Delete one or, if they are two accounts, put each in an account=NAME/ folder.`,
    ),
    ...rejections(input.rejectedFiles.filter((file) => reasonToAccept(file, lastDay, input) === undefined)),
  ];
}

export function acceptedFiles(facts: Facts, input: MonthInput): string[] {
  const lastDay = lastDayWithData(facts, input);
  return input.rejectedFiles.flatMap((file) => {
    const reason = reasonToAccept(file, lastDay, input);
    return reason === undefined ? [] : `What was rejected from ${file.path} is accepted: ${reason}`;
  });
}

function reasonToAccept({ path }: RejectedFile, lastDay: Day, { config }: MonthInput): string | undefined {
  return config.accepted.find(({ file, until }) => file === path && lastDay <= until)?.reason;
}

/** The month's last day when anything reaches it or beyond, or when an invoice shows that it is over. */
export function lastDayWithData(
  { bill, invoices }: Pick<Facts, 'bill' | 'invoices'>,
  { loggedDays, month }: MonthInput,
): Day {
  const end = lastDayOf(month);
  const last = distinct([...loggedDays, ...bill.coverage.map(({ lastDay }) => lastDay)]).at(-1) ?? end;
  return last >= firstDayOf(month) && last < end && invoices.length === 0 ? last : end;
}

function pendingIn({ differences }: Bridge): Bridge['differences'] {
  return differences.filter(({ cause }) => cause === 'pending');
}

function missingExports(bridge: Bridge): string[] {
  const biller = providerName(bridge.bill.provider);
  const daysOf = (items: { scope: Scope }[]): string =>
    someDays(distinct(items.map(({ scope }) => scope.day)));
  const reasons = [...groupBy(pendingIn(bridge), ({ topic }) => topic)].map(([topic, pending]) => {
    const amount = totalOf(pending);
    const calls = `${amount === 0n ? '' : `${money(amount)} of `}calls logged ${daysOf(pending)}`;
    if (topic === NO_TRACE)
      return `${biller}'s exports have no trace of ${calls}. Add the export of the account that they went through, or export again without a filter.`;
    if (topic === UNSETTLED) return `${biller} may still add ${calls} to its export. Export again later.`;
    return `No export from ${biller} covers ${calls} yet.`;
  });
  const estimated = estimatedVariances(bridge);
  if (estimated.length > 0) {
    const amount = money(sumOf(estimated, ({ billed }) => billed));
    reasons.push(
      `${biller} has no cost export ${daysOf(estimated)}, so ${amount} of its bill is an estimate from usage.`,
    );
  }
  return reasons;
}

function straddlingLines({ bill: { costs, periods, provider, month } }: Bridge): string[] {
  const touches = ({ day, lastDay = day }: BilledLine): boolean =>
    monthOf(day) <= month && month <= monthOf(lastDay);
  if (!costs.some(({ line }) => line.lastDay && touches(line) && periods.straddlesMonths(line.day)))
    return [];
  return [
    `A row of ${providerName(provider)}'s costs spans two months, and all of it is billed to the first. Export the costs again by day.`,
  ];
}

/** Vertex answers as the Gemini API does, and Azure as OpenAI, so a log without `provider` can name the wrong biller. */
function otherBillers({ bill, logged }: Bridge, { found }: Facts): string[] {
  if (bill.coverage.length > 0) return [];
  const models = new Set(logged.map(({ line }) => line.model));
  const unlogged = found
    .map(({ finding }) => finding)
    .filter(({ cause, model }) => cause === 'unlogged_traffic' && model && models.has(model));
  return distinct(unlogged.map(({ provider }) => provider)).map(
    (provider) =>
      `Calls logged for ${providerName(bill.provider)} are to models that ${providerName(provider)} billed without logs. If they are the same calls, they are charged twice: log them with \`provider: ${provider}\`.`,
  );
}

function rejections(files: RejectedFile[]): string[] {
  const pathsOf = (isWhole: boolean): string[] =>
    files.filter((file) => Boolean(file.wholeFile) === isWhole).map(({ path }) => path);
  const [whole, partly] = [listed(pathsOf(true), 'file'), listed(pathsOf(false), 'file')];
  const records = countOf(files, (file) => (file.wholeFile ? 0 : file.rejected));
  return [
    ...(whole ? [`${whole} could not be read.`] : []),
    ...(partly ? [`${plural(records, 'record')} in ${partly} could not be read.`] : []),
  ];
}
