import { html } from 'hono/html';
import { byAmount } from '../../model/collections.ts';
import { dollars, signedDollars } from '../../model/format.ts';
import type { Finding } from '../../model/reconciliation.ts';
import type { Report } from '../../model/report.ts';
import { CAUSE_NAMES, findingScope } from '../../model/wording.ts';
import { amountsByKey, listedFindings, namer, reachesACent } from '../figures.ts';
import { safeName } from '../file-names.ts';
import { evidence, shortList } from './evidence.ts';
import {
  type Content,
  capped,
  card,
  code,
  disclosure,
  type Html,
  label,
  note,
  sentence,
  snippet,
  tag,
} from './page.ts';

const MAX_FINDINGS = 40;

export function findingsSection(report: Report): Content {
  const [ranked, named] = [listedFindings(report.findings), namer(report)];
  const withNames = (finding: Finding): Finding => {
    const name = (id: string): string => named(finding.provider, id);
    const rows = finding.evidence.map((row) => ({ ...row, apiKey: row.apiKey && name(row.apiKey) }));
    return {
      ...finding,
      projects: finding.projects.map(name),
      keys: finding.keys?.map(name),
      evidence: rows,
    };
  };
  return capped(ranked, MAX_FINDINGS, 'findings.csv', (shown) => {
    const open = shown.filter((finding) => finding.needsAction);
    const settled = shown.filter((finding) => !finding.needsAction);
    return [
      open.length > 0 &&
        html`<h3>To act on</h3><div class="open">${open.map(withNames).map(findingCard)}</div>`,
      settled.length > 0 &&
        html`<h3>No action needed</h3><div class="settled">${settled.map(withNames).map(findingRow)}</div>`,
    ];
  });
}

export function anchorOf(finding: Finding): string {
  return `finding-${safeName(finding.id)}`;
}

function findingCard(finding: Finding): Html {
  const body = [note(label(findingScope(finding))), explanation(finding)];
  return html`<div id="${anchorOf(finding)}">${card(titleOf(finding), signedDollars(finding.amount), body)}</div>`;
}

/** A finding as one line, which expands to the same details as its card. */
function findingRow(finding: Finding): Html {
  const name = html`${titleOf(finding)} <small>${label(findingScope(finding))}</small>`;
  return html`<details><summary class="row"><span>${name}</span><span>${signedDollars(finding.amount)}</span></summary><div>${explanation(finding)}</div></details>`;
}

function titleOf({ cause, accepted, confidence }: Finding): Content {
  const isLikely = confidence === 'likely' && cause !== 'unexplained';
  return [CAUSE_NAMES[cause], accepted && tag('Accepted'), isLikely && tag('Likely cause')];
}

function explanation(finding: Finding): Content {
  const { accepted, acceptance } = finding;
  const teams = byAmount(finding.teams.filter(reachesACent)).map(
    ({ team, amount }) => html`${label(team)} <span class="n">(${signedDollars(amount)})</span>`,
  );
  const keys = amountsByKey(finding).map(
    ({ key, amount }) => html`${label(key)} <span class="n">(${signedDollars(amount)})</span>`,
  );
  return [
    html`<p>${sentence(finding.summary)}</p>`,
    keys.length > 0 && html`<p class="note">By key: ${shortList(keys)}</p>`,
    accepted &&
      html`<p><b>Accepted until ${accepted.until}${accepted.upTo && `, up to ${dollars(accepted.upTo)} a month`}.</b> ${sentence(accepted.reason)}</p>`,
    acceptance?.problem && html`<p><b>Not accepted.</b> ${sentence(acceptance.problem)}</p>`,
    html`<p><b>Next step.</b> ${sentence(finding.nextStep)}</p>`,
    finding.snippet && snippet(finding.snippet),
    teams.length > 0 && html`<p class="note">Effect on teams: ${shortList(teams)}</p>`,
    disclosure('Evidence', evidence(finding)),
    finding.command !== undefined || acceptance ? disclosure('Act on it', commands(finding)) : undefined,
  ];
}

function commands({ id, command, snippet: lines, acceptance }: Finding): Content {
  const apply = (options: string): Html => code(`tieout apply ${id}${options} --out PLACE`);
  return [
    command && html`<p>List the calls that were logged there: ${code(command)}</p>`,
    lines && html`<p>Add the lines above to tieout.yaml: ${apply('')}</p>`,
    acceptance && [
      html`<p>Accept it with ${apply(' --accept --reason WHY')}, which ${acceptance.replaces ? 'replaces its entry with' : 'adds'}:</p>`,
      snippet(acceptance.snippet),
    ],
    html`<p class="note">PLACE is the folder that you gave as <code>--out</code>.</p>`,
  ];
}
