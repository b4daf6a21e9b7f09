import { html } from 'hono/html';
import { roundToCents, sumOf, type Usd, usd } from '../../../pricing/money.ts';
import { dollars, percentOf, plural, signedDollars } from '../../model/format.ts';
import type { TeamReport } from '../../model/reconciliation.ts';
import type { PreviousTotals, Report } from '../../model/report.ts';
import { charged, rankedTeams, totalOf } from '../figures.ts';
import { statementPath } from '../file-names.ts';
import { isAdjusted } from './adjustments.ts';
import { unitTotals } from './books.ts';
import { type Moves, movesOf, moveText } from './change.ts';
import { inferredOwners, unownedSpend } from './owners.ts';
import { type Content, fileLink, type Html, label, note } from './page.ts';
import { statementTable } from './statement.ts';

const TEAMS_IN_VIEW = 20;
const MAX_TEAMS = 600;
/** A limit for all teams together, which keeps the page under 2 MB; each statement's own file has every line. */
const STATEMENT_BYTES = 900_000;

interface TeamList {
  total: Usd;
  largest: Usd;
  moves: Moves | undefined;
  bytesPerStatement: number;
}

export function teamsSection(report: Report, previous: PreviousTotals): Content {
  if (report.teams.length === 0) return undefined;
  const ranked = rankedTeams(report);
  const moves = movesOf(report, previous);
  const list = {
    total: sumOf(ranked, charged),
    largest: sumOf(ranked.slice(0, 1), charged),
    moves,
    bytesPerStatement: STATEMENT_BYTES / Math.min(ranked.length, MAX_TEAMS),
  };
  const sinceHeading = moves && html`<span>Against ${moves.against}</span>`;
  const sinceTotal = moves && html`<span>${moveText([...moves.teams.values()])}</span>`;
  return html`<p class="note">${basis(report)} Open a team for its statement. The entry to book is ${fileLink('journal.csv')}.</p>
<div class="teams ${moves && 'compared'}">
<div class="row head"><span>Team</span><span>Share</span>${sinceHeading}<span>Charged</span></div>
${ranked.slice(0, TEAMS_IN_VIEW).map((team) => teamRow(team, list))}
${ranked.length > TEAMS_IN_VIEW && smallerTeams(ranked, list)}
<div class="row sum"><span>Total</span><span></span>${sinceTotal}<span>${dollars(list.total)}</span></div>
</div>
${footnotes(report, previous)}${unitTotals(report)}${unownedSpend(report)}${inferredOwners(report)}`;
}

function smallerTeams(ranked: TeamReport[], list: TeamList): Html {
  const smaller = ranked.slice(TEAMS_IN_VIEW);
  const unlisted = ranked.slice(MAX_TEAMS);
  const unlistedName = html`${plural(unlisted.length, 'more team')}, in ${fileLink('teams.csv')}`;
  return html`<details class="rest">
<summary class="row">${cells(plural(smaller.length, 'smaller team'), smaller, list)}</summary>
${ranked.slice(TEAMS_IN_VIEW, MAX_TEAMS).map((team) => teamRow(team, list))}
${unlisted.length > 0 && html`<div class="row">${cells(unlistedName, unlisted, list)}</div>`}
</details>`;
}

function basis({ totals, teams }: Report): string {
  const [billed, pending] = [roundToCents(usd(totals.billed)), roundToCents(usd(totals.pending))];
  const adjusted = teams.some(isAdjusted)
    ? `, with ${signedDollars(totals.adjustments)} of adjustments to closed months`
    : '';
  if (usd(totals.pending) === 0n) return `Each team's share of the ${dollars(billed)} billed${adjusted}.`;
  const rounding = billed + pending === totalOf(teams) ? '' : ', added before rounding';
  return `Each team's share of the ${dollars(billed)} billed and the ${dollars(pending)} not yet billed${rounding}${adjusted}.`;
}

function teamRow(team: TeamReport, list: TeamList): Html {
  const name = [
    label(team.team),
    team.costCenter && html` <small>${label(team.costCenter)}</small>`,
    isAdjusted(team) && html` <small>with adjustments of ${signedDollars(team.adjustments)}</small>`,
  ];
  const summary = cells(name, [team], list);
  const statement = statementTable(team, 'lines');
  const fits = Buffer.byteLength(String(statement)) <= list.bytesPerStatement;
  const link = fileLink(statementPath(team.team), 'Statement to forward');
  return html`<details><summary class="row">${summary}</summary>${fits ? statement : statementTable(team, 'subtotals')}<p class="note">${plural(team.calls, 'logged call')} · ${link}</p></details>`;
}

function cells(name: Content, teams: TeamReport[], list: TeamList): Html {
  const total = sumOf(teams, charged);
  const share = percentOf(total, list.total);
  const bar =
    total > 0n && total <= list.largest && html`<svg><rect width="${percentOf(total, list.largest)}"/></svg>`;
  const since =
    list.moves &&
    html`<span>${moveText(teams.flatMap(({ team }) => list.moves?.teams.get(team) ?? []))}</span>`;
  return html`<span>${name}</span><span>${bar}${share}</span>${since}<span>${dollars(total)}</span>`;
}

function footnotes({ teams }: Report, previous: PreviousTotals): Content {
  const present = new Set(teams.map((team) => team.team));
  const gone = previous?.filter(({ team, total }) => !present.has(team) && usd(total) !== 0n) ?? [];
  const notes = [
    previous && teams.some(isAdjusted) && 'The comparison with last month leaves adjustments out.',
    gone.length > 0 &&
      `Nothing is recorded this month for ${plural(gone.length, 'team')} that spent ${dollars(totalOf(gone))} last month.`,
  ];
  return notes.map((text) => text && note(text));
}
