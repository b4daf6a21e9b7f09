import { html } from 'hono/html';
import { sumOf, usd } from '../../../pricing/money.ts';
import type { Prepaid } from '../../model/books.ts';
import { largestFirst } from '../../model/collections.ts';
import { dollars, plural } from '../../model/format.ts';
import type { Report } from '../../model/report.ts';
import { monthName, prepaidOutlook, sourceName } from '../../model/wording.ts';
import { charged } from '../figures.ts';
import { type Bar, shareBars } from './bars.ts';
import { type Content, capped, label, note } from './page.ts';
import { numeric, table, textual } from './table.ts';

const MAX_ROWS = 20;

/** What the teams are charged, by parent and by cost center. */
export function unitTotals({ parents = [], costCenters = [], teams }: Report): Content {
  const whole = sumOf(teams, charged);
  const chart = (heading: string, file: string, bars: Bar[]): Content =>
    bars.some(({ isRest }) => !isRest) &&
    capped(
      largestFirst(bars, ({ amount }) => amount),
      MAX_ROWS,
      file,
      (shown) => html`<h3>${heading}</h3>${shareBars(shown, whole)}`,
    );
  const byParent = parents.map((row) => {
    const isAbove = usd(row.rolledUp) !== charged(row);
    const remarks = [
      row.under && [', under ', label(row.under)],
      isAbove && `, ${dollars(row.rolledUp)} with the parents under it`,
    ];
    return unitBar(row.parent, 'No parent', row, remarks);
  });
  return [
    chart('By parent', 'parents.csv', byParent),
    chart(
      'By cost center',
      'cost_centers.csv',
      costCenters.map((row) => unitBar(row.costCenter, 'No cost center', row)),
    ),
  ];
}

function unitBar(
  name: string | null,
  none: string,
  sums: { teams: number; total: string; adjustments: string },
  remarks?: Content,
): Bar {
  return {
    name: html`${name === null ? none : label(name)} <small>${plural(sums.teams, 'team')}${remarks}</small>`,
    amount: charged(sums),
    isRest: name === null,
  };
}

function placeCell(row: { provider: string; model?: string; account?: string; project?: string }): Content {
  const place = [row.account, row.project].filter(Boolean).join(' · ');
  return [label(sourceName(row)), place && html` <small>${label(place)}</small>`];
}

export function prepaidSection({ prepaid = [] }: Report): Content {
  return capped(prepaid, MAX_ROWS, 'report.json', (shown) => [
    table(
      shown,
      [
        textual('Provider', placeCell),
        numeric('Opening', ({ opening }) => dollars(opening)),
        numeric('Purchased', ({ purchased }) => dollars(purchased)),
        numeric('Used', ({ used }) => dollars(used)),
        numeric('Expired', ({ expired }) => dollars(expired)),
        numeric('Closing', ({ closing }) => html`<b>${dollars(closing)}</b>`),
      ],
      'stack',
    ),
    shown.map(prepaidNote),
  ]);
}

function prepaidNote(balance: Prepaid): Content {
  const { corrections } = balance;
  const remarks = [
    ...prepaidOutlook(balance),
    corrections.length > 0 &&
      `The movements include corrections to ${corrections.map(({ month }) => monthName(month)).join(', ')}.`,
  ].filter(Boolean);
  return remarks.length > 0 && note([placeCell(balance), `: ${remarks.join(' ')}`]);
}

export function capacitySection({ capacity = [] }: Report): Content {
  return capped(capacity, MAX_ROWS, 'report.json', (shown) => [
    note(
      'Throughput that is paid for whether it is used or not, beside what its logged calls would cost at standard rates.',
    ),
    table(
      shown,
      [
        textual('Where', placeCell),
        numeric('Cost', ({ amount }) => html`<b>${dollars(amount)}</b>`),
        numeric('Same calls on demand', ({ onDemand }) => onDemand && dollars(onDemand)),
        numeric('Idle days', ({ idleDays }) => idleDays?.toString()),
        numeric('Cost of idle days', ({ idle }) => idle && dollars(idle)),
      ],
      'stack',
    ),
  ]);
}
