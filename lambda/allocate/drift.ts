import { abs, formatUsd, sumOf, type Usd, usd } from '../../pricing/money.ts';
import type { Config } from '../config/schema.ts';
import type { Booking } from '../ledger/booking.ts';
import type { InputHash, MonthInputs } from '../ledger/closed.ts';
import { keys } from '../ledger/keys.ts';
import type { Drift, TeamTotal } from '../ledger/months.ts';
import type { NewFact } from '../model/adjustment.ts';
import type { Day, Month } from '../model/calendar.ts';
import { compositeKey, groupBy } from '../model/collections.ts';
import { dollars, plural, signedDollars } from '../model/format.ts';
import type { Finding } from '../model/reconciliation.ts';
import type { Report } from '../model/report.ts';
import { differences } from './adjustments.ts';

/** A closed month, worked out by this release from some facts. */
export interface WorkedMonth {
  report: Report | undefined;
  inputs: MonthInputs;
  configKey: string | undefined;
  config: Config;
}

const MAX_NAMED_FILES = 5;

/**
 * Both sides are worked out by the same code and tables, so they differ only by the new facts. How this
 * release differs from what was `charged` is noted, and never booked.
 */
export function driftOf(
  booking: Booking,
  charged: TeamTotal[],
  booked: WorkedMonth,
  now: WorkedMonth,
  lostDays: Day[],
): Drift {
  const { month } = booking;
  const lateFiles = notIn(booked.inputs.own, now.inputs.own, booking);
  const held = [...booked.inputs.own, ...booked.inputs.neighbouring];
  const missing = notIn(held, booking.inputs.own, booking);
  // Format 1 kept no version that was overwritten. What was charged is then all there is to compare with.
  const wasOverwritten = ({ path }: InputHash): boolean => lateFiles.some((late) => late.path === path);
  const before = missing.some(wasOverwritten) ? charged : (booked.report?.teams ?? []);
  const lost = [
    ...missing.filter((file) => !wasOverwritten(file)).map(({ path }) => path),
    ...lostDays.map(keys.manifest),
  ];
  const known = new Set(problemsOf(booked.report, lateFiles));
  const problems = [
    ...problemsOf(now.report, lateFiles).filter((problem) => !known.has(problem)),
    ...newFindings(booked.report, now),
    ...lost.map((name) => `the ledger has lost ${name}: put the month's files back in the inbox`),
  ];
  const moved = differences(now.report?.teams ?? [], before);
  return {
    teams: moved.map(([team, amount]) => ({ team, total: formatUsd(amount) })),
    lateFiles,
    ...reasonsFor(lateFiles, booking, booked, now),
    problems: problems.map((problem) => `Since ${month} was closed, ${problem}.`).sort(),
    notes: lost.length > 0 ? [] : upgradeNote(month, differences(before, charged)),
  };
}

function notIn(known: InputHash[], files: InputHash[], { identityOf }: Booking): InputHash[] {
  const identities = new Set(known.map(identityOf));
  return files.filter((file) => !identities.has(identityOf(file)));
}

function reasonsFor(
  lateFiles: InputHash[],
  booking: Booking,
  booked: WorkedMonth,
  now: WorkedMonth,
): Pick<Drift, 'reasons' | 'newFacts'> {
  const bookedPaths = new Set(booking.inputs.own.map(({ path }) => path));
  const stateOf = ({ path }: InputHash): 'changed' | 'late' => (bookedPaths.has(path) ? 'changed' : 'late');
  const named = lateFiles.slice(0, MAX_NAMED_FILES);
  const reasons = named.map((file) => `${stateOf(file)} file ${file.path}`);
  const newFacts: NewFact[] = [...new Set(lateFiles.map((file) => `${stateOf(file)}_file` as const))];
  if (lateFiles.length > named.length) reasons.push(plural(lateFiles.length - named.length, 'more file'));
  if (now.configKey !== booked.configKey)
    return { reasons: [...reasons, 'tieout.yaml changed'], newFacts: [...newFacts, 'settings'] };
  const neighbours = notIn(booked.inputs.neighbouring, now.inputs.neighbouring, booking);
  if (reasons.length > 0 || neighbours.length === 0) return { reasons, newFacts };
  return { reasons: ["a neighbouring month's files"], newFacts: ['neighbouring_month'] };
}

function problemsOf(report: Report | undefined, lateFiles: InputHash[]): string[] {
  if (!report) return [];
  const { rejects, conflicts } = report.inputs;
  const firstRejects = new Map(rejects.toReversed().map((reject) => [reject.path, reject]));
  return [
    ...lateFiles
      .flatMap(({ path }) => firstRejects.get(path) ?? [])
      .map(({ path, line, reason }) => `${path} has rejected input, first on line ${line}: ${reason}`),
    ...conflicts.map(
      (each) =>
        `${each.path} (${dollars(each.total)}) conflicts with ${each.otherPath} (${dollars(each.otherTotal)})`,
    ),
    ...report.unpriced.map(({ calls, reason }) => `${plural(calls, 'call')} can't be priced: ${reason}`),
  ];
}

/** Findings that need action and have come or grown. A late file can split or join ids, so they go by subject. */
function newFindings(booked: Report | undefined, { report, config }: WorkedMonth): string[] {
  const openIn = (some: Report | undefined): Map<string, Finding[]> =>
    groupBy(some?.findings.filter(({ needsAction }) => needsAction) ?? [], ({ cause, provider, model }) =>
      compositeKey(cause, provider, model),
    );
  const grossOf = (findings: Finding[] = []): Usd => sumOf(findings, ({ gross }) => usd(gross));
  const before = openIn(booked);
  return [...openIn(report)].flatMap(([subject, findings]) => {
    const growth = grossOf(findings) - grossOf(before.get(subject));
    if (before.has(subject) && growth <= usd(config.tolerance.amount)) return [];
    const listed = findings.map(({ id, summary, nextStep }) => `${summary} ${nextStep} (${id})`);
    return `a difference of ${dollars(growth)} has come that needs action. ${listed.join(' ')}`;
  });
}

function upgradeNote(month: Month, moved: [string, Usd][]): string[] {
  if (moved.length === 0) return [];
  const [net, gross] = [sumOf(moved, ([, amount]) => amount), sumOf(moved, ([, amount]) => abs(amount))];
  return [
    `This release would charge ${month} differently: ${signedDollars(net)} in all, and ${dollars(gross)} without signs, over ${plural(moved.length, 'team')}. That is not booked unless you reopen the month.`,
  ];
}
