import { type Meter, noQuantities } from '../../../pricing/meters.ts';
import type { Month } from '../../model/calendar.ts';
import { dayAround, HOUR_MS, type Period } from '../../model/periods.ts';
import { parseTime } from '../time.ts';
import { type Cells, hasColumns } from './cells.ts';
import { conversion } from './currency.ts';
import type { BillingAccount, Draft } from './draft.ts';
import { rowReader } from './readers.ts';
import { idOf } from './row-id.ts';
import type { ExportFormat, Row } from './types.ts';

const AMOUNTS = 'DeepSeek usage CSV';
const COSTS = 'DeepSeek cost CSV';
const METER_OF_TYPE = new Map<unknown, Meter>([
  ['input_cache_miss_tokens', 'input'],
  ['input_cache_hit_tokens', 'cache_read'],
  ['output_tokens', 'output'],
]);

/** `amount-*.csv` in the platform's zip: a row for each bucket, model, key and type. `amount` is no money. */
export const deepSeekAmounts: ExportFormat = {
  name: AMOUNTS,
  recognizes: (row) => isDated(row) && hasColumns(row, 'api_key_name', 'type', 'price', 'amount'),
  open: (context) => rowReader(context, { format: AMOUNTS, zone: 'UTC' }, readAmount),
};

/** `cost-*.csv` beside it: a row for each bucket, model and wallet. */
export const deepSeekCosts: ExportFormat = {
  name: COSTS,
  recognizes: (row) => isDated(row) && hasColumns(row, 'wallet_type', 'cost'),
  open: (context) => rowReader(context, { format: COSTS, zone: 'UTC' }, readCost),
};

function isDated(row: Row): boolean {
  return hasColumns(row, 'model') && (hasColumns(row, 'start_time_iso') || hasColumns(row, 'utc_date'));
}

/** Newer exports have hours or days in the viewer's zone, and older ones UTC days, some as `20260701`. */
function periodOf(cells: Cells): Period {
  if (!('utc_date' in cells.row)) return cells.period('start_time_iso', 'end_time_iso');
  const day = cells.text('utc_date')?.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3');
  return dayAround(parseTime(day, 'utc_date', cells.context));
}

/** A day in the export's own zone stays in its own month, though the 1st may begin in the UTC month before. */
function invoiceMonthOf(cells: Cells, { fromMs, toMs }: Period): Month | undefined {
  if (toMs - fromMs <= HOUR_MS) return undefined;
  return /^\d{4}-\d\d(?=-.*[+-]\d\d:?\d\d$)/.exec(cells.text('start_time_iso') ?? '')?.[0];
}

/** The account is a person's login, so only a hash of its id is kept, to tell two accounts apart. */
function accountOf(cells: Cells): BillingAccount {
  const user = cells.text('user_id');
  return { provider: 'deepseek', account: user && idOf(user) };
}

function readAmount(cells: Cells, draft: Draft): void {
  const period = periodOf(cells);
  draft.noteData(period);
  const type = cells.word('type');
  // A web search or fetch has no tokens, and the cost file has its charge.
  if (type === 'function_call') return;
  const meter = METER_OF_TYPE.get(type);
  if (!meter && type !== 'request_count')
    cells.invalid('type', 'is not a known kind of token, or request_count');
  const amount = cells.requiredCount('amount');
  const quantities = noQuantities();
  if (meter) quantities[meter] = amount;
  draft.addUsage(accountOf(cells), period, {
    line: cells.line,
    invoiceMonth: invoiceMonthOf(cells, period),
    apiKey: cells.key('api_key_name'),
    model: cells.text('model'),
    // Peak and off-peak tokens of one day differ only in their price.
    rowId: idOf(`${type} ${cells.number('price')}`),
    requests: meter ? undefined : amount,
    quantities,
  });
}

function readCost(cells: Cells, draft: Draft): void {
  const period = periodOf(cells);
  const { toUsd, currency } = conversion({ code: cells.text('currency') }, cells.context);
  const amount = toUsd(cells.requiredMoney('cost'));
  const wallet = cells.word('wallet_type');
  const model = cells.text('model');
  // A tool's row has a name, such as `tool-search`, and no model.
  const tool = model === undefined ? cells.text('name') : undefined;
  const scope = {
    line: cells.line,
    invoiceMonth: invoiceMonthOf(cells, period),
    model,
    rowId: idOf(`${wallet} ${tool}`),
    currency,
    precision: 0n,
  };
  draft.noteData(period);
  draft.addCost(accountOf(cells), period, {
    ...scope,
    kind: tool ? 'non_token' : 'usage',
    description: tool,
    amount,
  });
  // The granted balance is DeepSeek's gift, and only the topped-up one was paid for.
  if (!wallet?.startsWith('grant')) return;
  const credit = { description: 'Granted balance', amount: -amount };
  draft.addCost(accountOf(cells), period, { ...scope, kind: 'credit', ...credit });
}
