import { providerOf } from '../../pricing/provider-records.ts';
import type { Prepaid } from './books.ts';
import { type Day, type Month, monthOf } from './calendar.ts';
import { dollars, plural, roughDollars, smallDollars } from './format.ts';
import type { Saving } from './insights.ts';
import type { Budget, Forecast } from './outlook.ts';
import type { Cause, Finding, Reconciliation, Unmatched } from './reconciliation.ts';
import type { StatementLine, Status } from './report.ts';

export const STATUS_NAMES: Record<Status, string> = {
  ties_out: 'Ties out',
  needs_attention: 'Needs attention',
  incomplete: 'Incomplete',
};

export const CAUSE_NAMES: Record<Cause, string> = {
  unlogged_traffic: 'Calls not logged',
  missing_usage: 'Logged without usage',
  unbilled_calls: 'Calls not billed',
  timing: 'Timing',
  cache_mismatch: 'Cache use misreported',
  reasoning_dropped: 'Reasoning not logged',
  service_tier: 'Different service tier',
  context_tier: 'Different context tier',
  price_change: 'Price change',
  discount: 'Discount',
  unpriced_model: 'Model with no price',
  non_token_charge: 'Non-token charges',
  credit: 'Credits',
  tax: 'Tax',
  rounding: 'Rounding',
  unexplained: 'Unexplained',
};

const LINE_NAMES: Record<StatementLine['kind'], string> = {
  direct: 'Logged calls',
  unlogged: 'Usage beyond the logs',
  rate_difference: 'Rate difference',
  shared: 'Shared costs',
  credit: 'Credit',
  tax: 'Tax',
  pending: 'Not yet billed',
  adjustment: 'Adjustment',
};

export const SAVING_NAMES: Record<Saving['kind'], string> = {
  cache_never_read: 'Cache written but never read',
  cache_unused: 'History resent without the cache',
  tier_cliff: 'Just over a context threshold',
  incomplete_responses: 'Responses cut off or failed',
};

export const BUDGET_NAMES: Record<Budget['status'], string> = {
  on_track: 'On track',
  at_risk: 'At risk',
  over: 'Over budget',
};

/** `$4,100 to $4,900`. */
export function forecastRange({ low, high }: Forecast): string {
  return `${roughDollars(low)} to ${roughDollars(high)}`;
}

export function providerName(provider: string): string {
  return providerOf(provider).name ?? provider;
}

/** `OpenAI · gpt-5`, from whichever of the two is known. */
export function sourceName({ provider, model }: { provider?: string; model?: string }): string {
  if (!provider) return model ?? '';
  return model ? `${providerName(provider)} · ${model}` : providerName(provider);
}

/** `proj_abc "Search"`, or the id alone. */
export function withName(id: string, name: string | undefined): string {
  return name === undefined ? id : `${id} "${name}"`;
}

/** `OpenAI · gpt-5 · 4–9 Sep`. */
export function findingScope(finding: Finding): string {
  return `${sourceName(finding)} · ${dayRange(finding.from, finding.to)}`;
}

/** A sentence on a name in `tieout.yaml` that matches nothing. */
export function unmatchedText({ key, provider, field, name, nearest }: Unmatched): string {
  const where = field === 'provider' ? '' : ` at ${providerName(provider)}`;
  const guess = nearest === undefined ? '' : ` Did you mean ${nearest}?`;
  const outcome =
    key === 'invoices' ? ` The invoice is left out: if the name is right, list it under \`accounts\`.` : '';
  return `Under \`${key}\`, the ${field.replace('api_', '')} ${name} matches nothing${where} this month.${guess}${outcome}`;
}

/** Where a month's table prices may be out of date. */
export function priceNotes({
  checkedOn,
  unchecked = '0',
  promotions = [],
}: Reconciliation['prices']): string[] {
  const age = `${smallDollars(unchecked)} at table prices falls after ${checkedOn}, when the price tables were last checked. If a price has changed since, \`tieout update-prices\` takes newer ones.`;
  return [
    ...(unchecked === '0' ? [] : [age]),
    ...promotions.map(
      ({ provider, model, promisedUntil, amount }) =>
        `${smallDollars(amount)} of calls to ${model} has a promotional price that ${providerName(provider)} promised only until ${promisedUntil}.`,
    ),
  ];
}

export function lineName(line: StatementLine): string {
  return line.origin ? `${LINE_NAMES[line.kind]} to ${monthName(line.origin)}` : LINE_NAMES[line.kind];
}

const MONTH_NAMES = [
  'January',
  'February',
  'March',
  'April',
  'May',
  'June',
  'July',
  'August',
  'September',
  'October',
  'November',
  'December',
];

/** `September`. */
export function bareMonthName(date: Month | Day): string {
  return MONTH_NAMES[Number(date.slice(5, 7)) - 1] ?? date;
}

/** `September 2026`. */
export function monthName(month: Month): string {
  return `${bareMonthName(month)} ${month.slice(0, 4)}`;
}

/** `4 September`. */
export function longDayName(day: Day): string {
  return `${dayOfMonth(day)} ${bareMonthName(day)}`;
}

/** `4 Sep`. */
export function dayName(day: Day): string {
  return `${dayOfMonth(day)} ${bareMonthName(day).slice(0, 3)}`;
}

export function dayOfMonth(day: Day): number {
  return Number(day.slice(8));
}

/** `4 Sep`, `4–9 Sep` or `31 Aug–1 Sep`. */
export function dayRange(from: Day, to: Day, dash = '–'): string {
  if (from === to) return dayName(from);
  return `${monthOf(from) === monthOf(to) ? dayOfMonth(from) : dayName(from)}${dash}${dayName(to)}`;
}

export function needingAction(findings: number): string {
  return `${plural(findings, 'finding')} ${findings === 1 ? 'needs' : 'need'} action.`;
}

/** What will become of a prepaid balance. */
export function prepaidOutlook({ runsOut, lapses }: Prepaid): string[] {
  const date = (day: Day): string => `${longDayName(day)} ${day.slice(0, 4)}`;
  return [
    runsOut && `At this month's use, the balance runs out about ${date(runsOut)}.`,
    lapses && `At this month's use, ${dollars(lapses.amount)} will expire unused on ${date(lapses.day)}.`,
  ].flatMap((sentence) => sentence || []);
}
