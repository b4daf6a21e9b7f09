import { distinct } from '../lambda/model/collections.ts';
import type { Report } from '../lambda/model/report.ts';
import { STATUS_NAMES } from '../lambda/model/wording.ts';
import { charged } from '../lambda/report/figures.ts';
import type { Usd } from '../pricing/money.ts';
import { dollars, signedDollars, table, visibleText } from './terminal.ts';

/** How a month's teams, findings and verdict differ between two reports. */
export function describeChanges(before: Report | undefined, after: Report | undefined): string[] {
  const [was, willBe] = [charges(before), charges(after)];
  const rows = distinct([...was.keys(), ...willBe.keys()]).flatMap((team) => {
    const [from, to] = [was.get(team) ?? 0n, willBe.get(team) ?? 0n];
    const amounts = [dollars(from), dollars(to), signedDollars(to - from)];
    return from === to ? [] : [[visibleText(team), ...amounts]];
  });
  const teams = table([['Team', 'Now', 'Would be', 'Change'], ...rows], ['left', 'right', 'right', 'right']);
  const findings = [...onlyIn(before, after, 'Goes away'), ...onlyIn(after, before, 'New')];
  const lines = [
    ...(rows.length > 0 ? teams : ["No team's charge changes."]),
    ...findings,
    ...acceptances(before, after),
    ...verdictChange(before, after),
  ];
  return lines.map((line) => `  ${line}`);
}

function charges(report: Report | undefined): Map<string, Usd> {
  return new Map(report?.teams.map((team) => [team.team, charged(team)]));
}

function acceptances(before: Report | undefined, after: Report | undefined): string[] {
  const known = new Set(before?.findings.map(({ id, accepted }) => accepted && id));
  const fresh = after?.findings.filter(({ id, accepted }) => accepted && !known.has(id)) ?? [];
  return fresh.map(({ id, amount }) => `Accepted: ${id}, ${signedDollars(amount)}`);
}

function verdictChange(before: Report | undefined, after: Report | undefined): string[] {
  const [was, willBe] = [before?.verdict.status, after?.verdict.status];
  return was && willBe && was !== willBe
    ? [`Verdict: ${STATUS_NAMES[willBe]} (now: ${STATUS_NAMES[was]})`]
    : [];
}

function onlyIn(report: Report | undefined, other: Report | undefined, label: string): string[] {
  const others = new Set(other?.findings.map(({ id }) => id));
  const own = report?.findings.filter(({ id }) => !others.has(id)) ?? [];
  return own.map(
    ({ cause, provider, amount }) =>
      `${label}: ${cause} at ${visibleText(provider)}, ${signedDollars(amount)}`,
  );
}
