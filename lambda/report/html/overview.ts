import { html } from 'hono/html';
import { abs, roundToCents, sumOf, usd } from '../../../pricing/money.ts';
import { addMonths } from '../../model/calendar.ts';
import { byAmount } from '../../model/collections.ts';
import { dollars, plural, signedDollars } from '../../model/format.ts';
import type { Finding } from '../../model/reconciliation.ts';
import type { PreviousTotals, Report } from '../../model/report.ts';
import { CAUSE_NAMES, dayName, findingScope, monthName, needingAction } from '../../model/wording.ts';
import { budgetTrouble, sumAmounts, unexplained } from '../figures.ts';
import { anchorOf } from './findings.ts';
import { forecastFigure } from './outlook.ts';
import {
  bullets,
  type Content,
  capped,
  disclosure,
  figure,
  fileLink,
  type Html,
  itemRow,
  label,
  sentence,
  statusPill,
} from './page.ts';
import { excessOf } from './spikes.ts';

const MAX_ACTIONS = 4;
const REASONS_IN_VIEW = 3;
const MAX_FOLDED_REASONS = 25;

/** The first screen: what was billed or is to come, whether it can be trusted, and what needs action. */
export function overview(report: Report, previous: PreviousTotals, isFollowed: boolean): Html {
  return html`<div class="top"><p class="eyebrow">LLM spend${report.outlook && ', month to date'}</p>${monthLinks(report, previous !== undefined, isFollowed)}</div>
<h1>${monthName(report.month)} ${statusPill(report.verdict.status)}</h1>
<p class="lead">${headline(report)}</p>
<dl class="figures">${figures(report)}</dl>
${actions(report)}`;
}

function monthLinks({ month }: Report, isPreceded: boolean, isFollowed: boolean): Html {
  const [before, after] = [addMonths(month, -1), addMonths(month, 1)];
  const links = [
    isPreceded && fileLink(`../${before}/report.html`, `← ${monthName(before)}`),
    fileLink(`../index.html#month-${month}`, 'All months'),
    isFollowed && fileLink(`../${after}/report.html`, `${monthName(after)} →`),
  ];
  return html`<p class="months">${links}</p>`;
}

function hasExports({ providers, findings }: Report): boolean {
  return findings.length > 0 || providers.some(({ days }) => days.some((day) => day.hasCost || day.hasUsage));
}

function headline(report: Report): string {
  if (!hasExports(report))
    return 'No bill has been read for this month yet, so there is nothing to check the logs against.';
  const { totals, findings, verdict } = report;
  const billed = roundToCents(usd(totals.billed));
  const pending = roundToCents(usd(totals.pending));
  const gap = billed - (roundToCents(usd(totals.logged)) - pending);
  const calls = pending === 0n ? 'the logged calls' : 'the logged calls that it covers';
  const isIncomplete = verdict.status === 'incomplete';
  const bill = `The ${usd(totals.estimated) === 0n ? '' : 'partly estimated '}bill${isIncomplete ? ' so far' : ''}`;
  const comparison =
    gap === 0n
      ? `${bill} equals ${calls}.`
      : `${bill} is ${dollars(abs(gap))} ${gap > 0n ? 'higher' : 'lower'} than ${calls}.`;
  const open = roundToCents(unexplained(findings));
  if (open !== 0n) return `${comparison} Differences of ${dollars(open)} have no known cause.`;
  if (isIncomplete) return comparison;
  if (gap === 0n) {
    const cancels = findings.some(({ needsAction }) => needsAction);
    return cancels ? `${comparison} Differences within it cancel out.` : comparison;
  }
  const isProven = findings.every(({ confidence }) => confidence === 'proven');
  const causes = `Each difference has a ${isProven ? 'cause' : 'proven or likely cause'}`;
  const toActOn = findings.some(({ needsAction }) => needsAction);
  return `${comparison} ${causes}${toActOn ? ', but not all are settled' : ''}.`;
}

function figures(report: Report): Content {
  const { totals, inputs, findings, savings, outlook, verdict } = report;
  const billedNote =
    usd(totals.estimated) === 0n ? 'In exports and invoices' : `${dollars(totals.estimated)} of it estimated`;
  const unexplainedNote =
    findings.length > 0 ? `of ${dollars(totals.gross)} in differences` : 'No differences found';
  const savingsNote = savings.some((saving) => saving.estimated) ? 'Includes estimates' : 'Avoidable spend';
  const isBilled = hasExports(report);
  return [
    outlook?.forecast && forecastFigure(outlook.forecast),
    figure(
      verdict.status === 'incomplete' && isBilled ? 'Billed so far' : 'Billed',
      isBilled ? dollars(totals.billed) : 'Nothing yet',
      billedNote,
    ),
    !outlook?.forecast &&
      figure('Logged', dollars(totals.logged), `${plural(inputs.calls, 'call')} at table prices`),
    usd(totals.pending) !== 0n &&
      figure('Not yet billed', dollars(totals.pending), 'Logged, in no export yet'),
    isBilled && figure('Unexplained', dollars(unexplained(findings)), unexplainedNote),
    !outlook && savings.length > 0 && figure('Possible savings', dollars(sumAmounts(savings)), savingsNote),
  ];
}

function actions(report: Report): Content {
  const { verdict, findings } = report;
  const alerts = alertRows(report);
  const open = byAmount(findings.filter((finding) => finding.needsAction));
  if (open.length + verdict.reasons.length + alerts.length === 0)
    return verdict.status === 'ties_out' && html`<p class="actions ties_out">Nothing needs action.</p>`;
  // The findings are listed right under the reasons, so need no count among them.
  const reasons = verdict.reasons.filter((reason) => reason !== needingAction(open.length));
  const others = open.length - MAX_ACTIONS;
  return html`<div class="actions ${verdict.status}"><h2>What needs action</h2>
${reasonList(reasons)}
${open.slice(0, MAX_ACTIONS).map(action)}
${others > 0 && html`<p class="note">And <a href="#findings">${plural(others, 'smaller finding')}</a>.</p>`}${alerts}</div>`;
}

function reasonList(reasons: string[]): Content {
  const list = (shown: string[]): Html => bullets(shown.map(sentence));
  const folded = reasons.slice(REASONS_IN_VIEW);
  return [
    reasons.length > 0 && list(reasons.slice(0, REASONS_IN_VIEW)),
    folded.length > 0 &&
      disclosure(
        plural(folded.length, 'more reason'),
        capped(folded, MAX_FOLDED_REASONS, 'verdict.csv', list),
      ),
  ];
}

/** A line for all budgets and one for all spikes, however many. A spike calls for action only while its month runs. */
function alertRows(report: Report): Html[] {
  const { outlook, spikes = [] } = report;
  const [trouble, [latest]] = [budgetTrouble(report), spikes];
  return [
    trouble && itemRow(fileLink('#budgets', 'Budgets'), trouble, ''),
    outlook &&
      latest &&
      itemRow(
        fileLink('#spikes', plural(spikes.length, 'spike')),
        ['Latest: ', label(latest.team), ` on ${dayName(latest.day)}`],
        signedDollars(sumOf(spikes, excessOf)),
      ),
  ].flatMap((row) => row || []);
}

function action(finding: Finding): Html {
  const link = html`<a href="#${anchorOf(finding)}">${CAUSE_NAMES[finding.cause]}</a>`;
  return itemRow(link, label(findingScope(finding)), signedDollars(finding.amount));
}
