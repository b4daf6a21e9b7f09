import { html } from 'hono/html';
import { formatUsd, type Usd, usd } from '../../../pricing/money.ts';
import { dollars, signedDollars } from '../../model/format.ts';
import type { Report } from '../../model/report.ts';
import { type BridgeStep, bridgeSteps } from '../figures.ts';
import { type Html, note } from './page.ts';
import { type WaterfallBar, waterfallChart } from './waterfall.ts';

export function bridgeSection(report: Report): Html {
  const { logged, billed } = report.totals;
  const steps = bridgeSteps(report);
  const moves = movesOf(usd(logged), steps);
  const [start, end] = axisFor([Number(logged), Number(billed), ...moves.map((move) => move.to)]);
  const isCut = start > 0;
  const totalBar = (amount: string): WaterfallBar => ({
    from: Math.max(start, 0),
    to: Number(amount),
    color: 'var(--accent)',
  });
  const chart = waterfallChart([totalBar(logged), ...moves, totalBar(billed)], [start, end]);
  const rows = steps.map(
    (step) =>
      html`<tr><th scope="row">${step.name}</th><td class="n">${signedDollars(step.amount)}</td></tr>`,
  );
  return html`<p class="note">Logged calls at table prices, and each reason why the bill is higher (+) or lower (-).</p>
<table class="bridge">
<tr class="end"><th scope="row">Logged</th><td class="plot ${isCut && 'cut'}" rowspan="${steps.length + 2}">${chart}</td><td class="n">${dollars(logged)}</td></tr>
${rows}
<tr class="end"><th scope="row">Billed</th><td class="n">${dollars(billed)}</td></tr>
</table>
${isCut && note('The Logged and Billed bars are cut short on the left, so that the steps show.')}`;
}

function movesOf(logged: Usd, steps: BridgeStep[]): WaterfallBar[] {
  let level = logged;
  return steps.map((step) => {
    const from = Number(formatUsd(level));
    level += step.amount;
    return { from, to: Number(formatUsd(level)), color: colorOf(step) };
  });
}

function colorOf({ kind, amount }: BridgeStep): string {
  if (kind === 'pending' || kind === 'rounding') return 'var(--pending)';
  if (kind === 'unexplained') return 'var(--bad)';
  return amount > 0n ? 'var(--up)' : 'var(--down)';
}

/** The least that an axis spans, as a share of the bill: a cent of rounding must not look like a cliff. */
const NARROWEST_AXIS = 0.05;
/** Leaves some of the Logged and Billed bars showing to the left of the steps. */
const AXIS_MARGIN = 1.35;

/** Steps are small beside the totals, so the axis starts just below the lowest of them. */
function axisFor(levels: number[]): [number, number] {
  const low = Math.min(...levels);
  const high = Math.max(...levels, 0.01);
  if (low <= 0) return [low, high];
  const span = Math.max((high - low) * AXIS_MARGIN, high * NARROWEST_AXIS);
  const hasSteps = levels.length > 2;
  return [hasSteps ? Math.max(high - span, 0) : 0, high];
}
