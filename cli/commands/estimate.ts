import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { dayOf } from '../../lambda/model/calendar.ts';
import { priceBook } from '../../pricing/book.ts';
import { serviceTierOf } from '../../pricing/providers.ts';
import { type Estimate, estimateCall } from '../estimate/estimate.ts';
import { countLocally } from '../estimate/local-count.ts';
import { countAtProvider } from '../estimate/provider-count.ts';
import { readRequest } from '../estimate/request.ts';
import { billerOf, loadConfig, type PricingOptions, timeOn } from '../pricing/options.ts';
import { count, exactDollars, style, table, visibleText } from '../terminal.ts';

interface EstimateOptions extends PricingOptions {
  model?: string;
  askProvider?: boolean;
  json?: boolean;
}

interface Result extends Estimate {
  estimate: true;
  provider: string;
  model: string;
  serviceTier: string;
  pricedOn: string;
  promptTokens: number;
  maxOutputTokens: number | undefined;
  countedBy: string;
  caveats: string[];
}

/** `tieout estimate REQUEST.json`: what a request will cost, before it is sent. */
export async function estimate(path: string, options: EstimateOptions): Promise<number> {
  const request = readRequest(await text(path === '-' ? process.stdin : createReadStream(path)));
  const name = options.model ?? request.model;
  if (!name) throw new Error('the request names no model; add --model');
  const provider = billerOf(name, options);

  const prices = priceBook(await loadConfig(options.config));
  const model = prices.modelId(provider, name);
  const { tokens: promptTokens, ...counting } = options.askProvider
    ? await countAtProvider({ provider, model: name, body: request.body }, process.env)
    : await countLocally(request, model);
  const { maxOutputTokens, serviceTier = 'standard', region } = request;
  const timeMs = timeOn(options.on);
  const schedule = prices.schedule({ provider, model: name, serviceTier, region });

  const result: Result = {
    estimate: true,
    provider,
    model,
    serviceTier: serviceTierOf(serviceTier),
    pricedOn: dayOf(timeMs),
    promptTokens,
    maxOutputTokens,
    ...counting,
    ...estimateCall({ model, timeMs, promptTokens, maxOutputTokens }, schedule),
  };
  console.log(options.json ? JSON.stringify(result) : describe(result).join('\n'));
  return 0;
}

function describe(result: Result): string[] {
  const { provider, model, serviceTier, pricedOn, promptTokens, maxOutputTokens, reason } = result;
  const costs: [string, string | null][] = [
    ['Prompt, uncached', result.promptCost],
    ['  if written to the cache', result.promptCostIfWritten],
    ['  if read from the cache', result.promptCostIfRead],
    [`Uncached, with ${count(maxOutputTokens ?? 0)} output tokens`, result.costAtOutputLimit],
  ];
  const rows = costs.flatMap(([label, cost]) => (cost === null ? [] : [[label, exactDollars(cost)]]));
  const remarks = [...result.caveats];
  if (!reason && maxOutputTokens === undefined)
    remarks.push('Any reply costs extra: the request sets no output limit.');
  return [
    `${style.bold('Estimate')} for ${visibleText(`${provider} ${model}, at ${serviceTier}`)} prices on ${pricedOn}`,
    `${count(promptTokens)} prompt tokens, counted with ${result.countedBy}`,
    '',
    ...(reason ? [`No price: ${visibleText(reason)}`] : table(rows)),
    ...result.warnings.flatMap((warning) => ['', style.yellow(`Warning: ${warning}`)]),
    ...(remarks.length > 0 ? [''] : []),
    ...remarks.map((remark) => style.dim(visibleText(remark))),
  ];
}
