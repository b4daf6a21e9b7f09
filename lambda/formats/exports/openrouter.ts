import { noQuantities } from '../../../pricing/meters.ts';
import { DOLLAR, type Usd } from '../../../pricing/money.ts';
import { dayAround, type Period } from '../../model/periods.ts';
import type { CostLine, UsageLine } from '../../model/provider-export.ts';
import { BadFile } from '../errors.ts';
import { type Cells, hasColumns } from './cells.ts';
import type { Draft, Undated } from './draft.ts';
import { firstBucket, pageReader, rowReader } from './readers.ts';
import type { ExportFormat } from './types.ts';

const OPENROUTER = { provider: 'openrouter' };
const CSV = 'OpenRouter activity CSV';
const API = 'OpenRouter activity API';
const REQUIRED_COLUMNS = ['created_at', 'cost_total'];
/** Costs are cut off after the sixth place, not rounded. */
const SIXTH_PLACE = DOLLAR / 1_000_000n;

/** OpenRouter's fee on a call with your own key is 5% of its cost at most (openrouter.ai/docs/faq). */
const MOST_FEE_PERCENT = 6n;

/** `byok_usage_inference` is on the upstream provider's bill. If the amount is only the fee on it, so are the tokens. */
function addCalls(
  cells: Cells,
  draft: Draft,
  period: Period,
  { requests, quantities, ...scope }: Undated<UsageLine>,
  amount: Usd,
  tools = 0n,
): void {
  const upstream = cells.money('byok_usage_inference') ?? 0n;
  const isOwnKey = upstream > 0n && 100n * amount <= MOST_FEE_PERCENT * upstream;
  draft.addUsage(OPENROUTER, period, { ...scope, requests, quantities, ...(isOwnKey && { isOwnKey }) });
  const add = (charge: Omit<Undated<CostLine>, 'line'>): void =>
    draft.addCost(OPENROUTER, period, { ...scope, ...charge });
  // Two downloads' lines are matched by call and kind, so a call has one line of each.
  if (isOwnKey)
    add({ kind: 'non_token', description: 'BYOK fee', amount: amount + tools, precision: SIXTH_PLACE });
  else add({ kind: 'usage', amount, precision: SIXTH_PLACE });
  if (tools !== 0n && !isOwnKey)
    add({ kind: 'non_token', description: 'Web search and file processing', amount: tools, precision: 0n });
}

/** One row for each call, with the id that the call's response had. */
export const openRouterCsv: ExportFormat = {
  name: CSV,
  recognizes: (row) =>
    hasColumns(row, 'generation_id', 'created_at', 'cost_total') ||
    hasColumns(row, 'generation_id', 'model_permaslug'),
  open: (context) => rowReader(context, { format: CSV, zone: 'UTC', combines: 'extracts' }, readCall),
};

function readCall(cells: Cells, draft: Draft): void {
  const missing = REQUIRED_COLUMNS.find((column) => !(column in cells.row));
  if (missing) throw new BadFile(`this ${CSV} has no ${missing} column: use the file as it was exported`);
  const fromMs = cells.time('created_at');
  const period = { fromMs, toMs: fromMs + 1 };
  const model = cells.text(cells.column('model_permaslug', 'model'));
  const scope = {
    line: cells.line,
    callId: cells.text('generation_id') ?? cells.invalid('generation_id', 'is missing'),
    apiKey: cells.key('api_key_name'),
    model: model && cells.word('variant') === 'free' ? `${model}:free` : model,
    region: cells.word('provider_name'),
  };
  const quantities = noQuantities();
  const prompt = cells.count('tokens_prompt') ?? 0;
  quantities.cache_read = Math.min(prompt, cells.count('tokens_cached') ?? 0);
  quantities.input = prompt - quantities.cache_read;
  quantities.output = cells.count('tokens_completion') ?? 0;
  // The total already holds the negative `cost_cache`, and the charges for searches and files.
  const total = cells.money('cost_total') ?? 0n;
  const tools = (cells.money('cost_web_search') ?? 0n) + (cells.money('cost_file_processing') ?? 0n);

  draft.noteData(period);
  addCalls(cells, draft, period, { ...scope, requests: 1, quantities }, total - tools, tools);
}

/** One row for each day, model and host. It does not tell cached input from fresh. */
export const openRouterApi: ExportFormat = {
  name: API,
  recognizes(record) {
    const row = firstBucket(record);
    // In a log, `usage` is an object of token counts.
    const isInPage = row !== record && typeof row.usage === 'number';
    return hasColumns(row, 'date', 'usage', 'requests') && (isInPage || 'model_permaslug' in row);
  },
  open: (context) =>
    pageReader(context, {
      ...OPENROUTER,
      traits: { format: API, zone: 'UTC' },
      periodOf: (row) => dayAround(row.time('date')),
      resultsOf: (row) => [row],
      readResult: readDay,
    }),
};

function readDay(row: Cells, period: Period, draft: Draft): void {
  const scope = {
    line: row.line,
    project: row.text('workspace_id'),
    model: row.text('model') ?? row.text('model_permaslug'),
    region: row.word('provider_name'),
  };
  const requests = row.count('requests');
  const amount = row.requiredMoney('usage');
  const quantities = noQuantities();
  quantities.input = row.count('prompt_tokens') ?? 0;
  quantities.output = row.count('completion_tokens') ?? 0;
  addCalls(row, draft, period, { ...scope, requests, quantities }, amount);
}
