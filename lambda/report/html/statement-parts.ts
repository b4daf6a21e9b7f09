import { html } from 'hono/html';
import { type Day, daysOf } from '../../model/calendar.ts';
import { groupBy } from '../../model/collections.ts';
import type { DimensionValue } from '../../model/dimensions.ts';
import type { Saving } from '../../model/insights.ts';
import type { Budget, Forecast, Spike } from '../../model/outlook.ts';
import type { TeamReport } from '../../model/reconciliation.ts';
import type { PreviousTotals, Report, Status } from '../../model/report.ts';
import { CAUSE_NAMES, sourceName } from '../../model/wording.ts';
import { budgetsOf, reachesACent } from '../figures.ts';
import { isAdjusted, plainReason } from './adjustments.ts';
import { comparedText, type Move, movesOf, type Split } from './change.ts';
import { type Content, dates, type Html, label } from './page.ts';

/** A team's part of a finding. The finding's summary and total may reveal other teams, so they are left out. */
export interface Difference {
  cause: string;
  scope: Html;
  amount: string;
}

/** All that a statement's page is given, so that it can show nothing of another team. */
export interface Statement {
  month: string;
  days: Day[];
  status: Status;
  /** The month's data has not reached its end. */
  isRunning: boolean;
  team: TeamReport;
  forecast: Forecast | undefined;
  budget: Budget | undefined;
  lastMonth: { against: Content; move: Move } | undefined;
  change: { compared: Content; split: Split } | undefined;
  spikes: Spike[];
  dimensions: { name: string; values: DimensionValue[] }[];
  differences: Difference[];
  savings: Saving[];
}

function byTeam<Row extends { team?: string | undefined }>(rows: Row[] = []): (team: string) => Row[] {
  const groups = groupBy(rows, ({ team }) => team);
  return (team) => groups.get(team) ?? [];
}

export function statementsOf(report: Report, previous: PreviousTotals): Statement[] {
  const { month, verdict, outlook, change } = report;
  const differences = byTeam(
    report.findings.flatMap((finding) => {
      const cause = CAUSE_NAMES[finding.cause];
      const scope = html`${label(sourceName(finding))} · ${dates(finding.from, finding.to)}`;
      return finding.teams.filter(reachesACent).map(({ team, amount }) => ({ team, amount, cause, scope }));
    }),
  );
  const [prospects, budgets] = [byTeam(outlook?.teams), byTeam(budgetsOf(report))];
  const [splits, spikes, savings] = [byTeam(change?.teams), byTeam(report.spikes), byTeam(report.savings)];
  const [moves, compared, days] = [
    movesOf(report, previous),
    change && comparedText(change, month),
    daysOf(month),
  ];
  const dimensions = byTeam(
    report.dimensions?.flatMap(({ name, teams }) => teams.map((own) => ({ name, ...own }))),
  );
  return report.teams.map((team) => {
    const name = team.team;
    const [move, [split]] = [moves?.teams.get(name), splits(name)];
    return {
      month,
      days,
      status: verdict.status,
      isRunning: outlook !== undefined,
      team: withoutFileNames(team),
      forecast: prospects(name)[0]?.forecast,
      budget: budgets(name)[0],
      lastMonth: moves && move && { against: moves.against, move },
      change: compared && split ? { compared, split } : undefined,
      spikes: spikes(name),
      dimensions: dimensions(name).filter(({ values }) => values.length > 0),
      differences: differences(name),
      savings: savings(name),
    };
  });
}

function withoutFileNames(team: TeamReport): TeamReport {
  if (!isAdjusted(team)) return team;
  const statement = team.statement.map((line) =>
    line.kind === 'adjustment' ? { ...line, note: plainReason(line.newFacts) } : line,
  );
  return { ...team, statement };
}
