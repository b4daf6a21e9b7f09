import type { NewFact } from '../../model/adjustment.ts';
import { compositeKey, sortedGroups } from '../../model/collections.ts';
import { count, signedDollars } from '../../model/format.ts';
import type { TeamReport } from '../../model/reconciliation.ts';
import type { Report } from '../../model/report.ts';
import { monthName } from '../../model/wording.ts';
import { sumAmounts } from '../figures.ts';
import { type Content, note, sentence } from './page.ts';
import { numeric, table, textual } from './table.ts';

const UNSTATED = 'The month was worked out again from new facts.';

const PLAIN_REASONS: Record<NewFact, string> = {
  late_file: 'Logs or bills arrived after the month was closed.',
  changed_file: 'Logs or bills were corrected after the month was closed.',
  settings: 'The settings for prices or for who pays were changed.',
  neighbouring_month: 'Records of the month before or after moved spend across its edge.',
  no_report: 'A month without a report has its share of a longer fee booked in a later one.',
};

/** Adjustments that cancel out are adjustments still. */
export function isAdjusted({ statement }: TeamReport): boolean {
  return statement.some(({ kind }) => kind === 'adjustment');
}

/** An adjustment's note names the late files, which may be another team's. This repeats none of its words. */
export function plainReason(newFacts: NewFact[] = []): string {
  return newFacts.map((fact) => PLAIN_REASONS[fact]).join(' ') || UNSTATED;
}

export function adjustmentsSection({ teams }: Report): Content {
  const lines = teams.flatMap(({ team, statement }) =>
    statement.filter(({ kind }) => kind === 'adjustment').map((line) => ({ ...line, team })),
  );
  const groups = sortedGroups(lines, (line) => compositeKey(line.origin, line.note)).map(([, own]) => own);
  if (groups.length === 0) return undefined;
  return [
    note("A closed month's report never changes, so what has been learnt since is charged in this one."),
    table(
      groups,
      [
        textual('Month', ([line]) => line?.origin && monthName(line.origin)),
        textual('Why', ([line]) => sentence(line?.note || UNSTATED)),
        numeric('Teams', (own) => count(new Set(own.map(({ team }) => team)).size)),
        numeric('Amount', (own) => signedDollars(sumAmounts(own))),
      ],
      'stack',
    ),
  ];
}
