import { html } from 'hono/html';
import { compositeKey, groupBy, largestFirst } from '../../model/collections.ts';
import { count, dollars, percent, smallDollars, unitDollars } from '../../model/format.ts';
import type { Saving } from '../../model/insights.ts';
import type { Report } from '../../model/report.ts';
import { SAVING_NAMES, sourceName } from '../../model/wording.ts';
import { sumAmounts } from '../figures.ts';
import {
  type Content,
  capped,
  card,
  dates,
  disclosure,
  type Html,
  itemRow,
  label,
  note,
  sentence,
  tag,
} from './page.ts';
import { type Column, numeric, table, textual } from './table.ts';

const MAX_CARDS = 12;
const MAX_ROWS_PER_CARD = 5;
const MAX_ROWS = 40;
const MAX_CONVERSATION_TABLES = 6;

export function savingsSection({ savings, caching, thresholds, conversations }: Report): Content {
  if ([savings, caching, thresholds, conversations].every((list) => list.length === 0)) return undefined;
  return [
    note(savingsIntro(savings)),
    savingCards(savings, 'report.json'),
    caching.length > 0 &&
      disclosure('How the cache is paying', capped(caching, MAX_ROWS, 'report.json', cachingTable)),
    thresholds.length > 0 &&
      disclosure(
        'Calls near a context threshold',
        capped(thresholds, MAX_ROWS, 'report.json', thresholdTable),
      ),
    conversations.length > 0 &&
      disclosure(
        'How cost grows as a conversation goes on',
        capped(conversations, MAX_CONVERSATION_TABLES, 'report.json', (shown) => shown.map(growthTable)),
      ),
  ];
}

function savingsIntro(savings: Saving[]): string {
  if (savings.length === 0) return 'None of the checks for needless spend found any.';
  const about = savings.some((saving) => saving.estimated) ? 'About ' : '';
  return `${about}${dollars(sumAmounts(savings))} of the logged calls, at table prices, need not have been spent. Savings change no figure above.`;
}

/** A card for each fix, with the teams and models that it would help. */
export function savingCards(savings: Saving[], file?: string): Content {
  const groups = groupBy(savings, ({ kind, fix }) => compositeKey(kind, fix));
  return capped(largestFirst([...groups.values()], sumAmounts), MAX_CARDS, file, (shown) =>
    shown.map(savingCard),
  );
}

function savingCard(group: Saving[]): Content {
  const [first] = group;
  if (!first) return undefined;
  const heading = [SAVING_NAMES[first.kind], group.some((saving) => saving.estimated) && tag('Estimate')];
  const others = group.slice(MAX_ROWS_PER_CARD);
  return card(heading, smallDollars(sumAmounts(group)), [
    html`<p><b>Fix.</b> ${sentence(first.fix)}</p>`,
    group.slice(0, MAX_ROWS_PER_CARD).map(savingRow),
    others.length > 0 && itemRow(`${count(others.length)} more`, undefined, dollars(sumAmounts(others))),
  ]);
}

function savingRow(saving: Saving): Html {
  const scope = html`<b>${label(saving.team)}</b> · ${label(sourceName(saving))} · ${dates(saving.from, saving.to)}`;
  return itemRow(scope, sentence(saving.evidence), smallDollars(saving.amount));
}

export function scopeColumns<Row extends { team: string; provider: string; model: string }>(): Column<Row>[] {
  return [textual('Team', (row) => label(row.team)), textual('Model', (row) => label(sourceName(row)))];
}

function cachingTable(rows: Report['caching']): Html {
  return table(rows, [
    ...scopeColumns(),
    numeric('Prompt tokens', (row) => count(row.promptTokens)),
    numeric('Hit rate', (row) => percent(row.hitRate)),
    numeric('Breaks even at', (row) => row.breakEvenHitRate > 0 && percent(row.breakEvenHitRate)),
    numeric('Net saving', (row) => dollars(row.netSaving)),
  ]);
}

function thresholdTable(rows: Report['thresholds']): Html {
  return table(rows, [
    ...scopeColumns(),
    numeric('Threshold, tokens', (row) => count(row.thresholdTokens)),
    numeric('Calls just under', (row) => count(row.callsJustUnder)),
    numeric('Calls just over', (row) => count(row.callsJustOver)),
  ]);
}

function growthTable(growth: Report['conversations'][number]): Html {
  return html`<h3>${label(growth.team)} · ${label(sourceName(growth))}</h3>${table(growth.turns, [
    textual('Turn', ({ fromTurn, toTurn }) =>
      fromTurn === toTurn ? `${fromTurn}` : `${fromTurn}–${toTurn}`,
    ),
    numeric('Calls', (row) => count(row.calls)),
    numeric('Mean prompt, tokens', (row) => count(row.meanPromptTokens)),
    numeric('Hit rate', (row) => percent(row.hitRate)),
    numeric('Mean cost', (row) => unitDollars(row.meanCost)),
  ])}`;
}
