import type { Meter } from '../../../pricing/meters.ts';
import type { Usd } from '../../../pricing/money.ts';
import { firstDayOf, monthOf } from '../../model/calendar.ts';
import type { LoggedLine, Measure } from '../../model/logged-line.ts';
import { type Difference, PLACES, type Scope } from '../../reconcile/difference.ts';
import { baseMeter } from '../../reconcile/priced-quantity.ts';
import type { Sku } from '../../reconcile/skus.ts';
import {
  CAPACITY,
  INVOICE,
  MONTH_EDGE,
  QUANTITIES,
  STATED_DISCOUNT,
  UNCHARGED,
} from '../../reconcile/topics.ts';

/** A part of one team's month: what a logged line's calls pay by one measure, or what no call accounts for. */
export interface Spend {
  team: string;
  scope: Scope;
  sku: Sku | undefined;
  /** The meter that it is billed under. */
  meter: Meter | undefined;
  calls: { line: LoggedLine; measure: Measure } | undefined;
  quantity: number;
  amount: Usd;
  isPending: boolean;
  /** Set when the bill charges nothing for its tokens: what they would have cost. */
  uncharged?: Usd;
}

/** Each kind of difference is shared by the amounts that those before it leave, as it is for teams. */
export const STEPS = ['volume', 'rate', 'capacity', 'credit', 'overhead'] as const;

const STEP_OF: Partial<Record<Difference['cause'], (typeof STEPS)[number]>> = {
  pending: 'volume',
  unlogged_traffic: 'volume',
  missing_usage: 'volume',
  unbilled_calls: 'volume',
  timing: 'volume',
  cache_mismatch: 'volume',
  reasoning_dropped: 'volume',
  non_token_charge: 'volume',
  credit: 'credit',
  tax: 'overhead',
};

export function stepOf({ cause, topic }: Difference): (typeof STEPS)[number] {
  if (topic === CAPACITY) return 'capacity';
  if (topic === QUANTITIES) return 'volume';
  return topic === INVOICE ? 'overhead' : (STEP_OF[cause] ?? 'rate');
}

/** False for what none of the month's logged calls caused. */
export function concernsCalls({ cause, topic, amount }: Difference): boolean {
  if (topic === CAPACITY) return true;
  if (cause === 'unlogged_traffic' || cause === 'non_token_charge') return false;
  return amount < 0n || (topic !== QUANTITIES && topic !== MONTH_EDGE);
}

/** Whether it follows the whole month. Tokens that were billed a day early or late then cancel out. */
export function isMonthWide(difference: Difference): boolean {
  const { cause, topic, scope } = difference;
  if (topic === CAPACITY) return true;
  if (cause === 'timing') return topic !== MONTH_EDGE;
  if (cause === 'credit') return scope.model === undefined;
  return topic === STATED_DISCOUNT
    ? scope.day <= firstDayOf(monthOf(scope.day))
    : stepOf(difference) === 'overhead';
}

/** Those that pass, unless none does. */
function preferring(spends: Spend[], test: (spend: Spend) => boolean): Spend[] {
  const passing = spends.filter(test);
  return passing.length > 0 ? passing : spends;
}

/** The bill charges nothing for its tokens, or they are on a tier that has no price by the token. */
function ranOnCapacity({ uncharged, amount, sku }: Spend): boolean {
  return uncharged !== undefined || (amount === 0n && sku !== undefined && sku.serviceTier !== 'standard');
}

/** Of a team's spend on the difference's day and model, that which it concerns most closely. */
export function followedBy(difference: Difference, candidates: Spend[]): Spend[] {
  const { cause, scope, sku } = difference;
  const step = stepOf(difference);
  let spends = preferring(candidates, ({ isPending }) => !isPending);
  if (step === 'capacity') spends = preferring(spends, ranOnCapacity);
  for (const label of step === 'overhead' ? (['account'] as const) : [...PLACES, 'loggedWith' as const]) {
    if (scope[label] === undefined) continue;
    // Calls that name no project may be in any.
    spends = preferring(spends, (spend) => (spend.scope[label] ?? scope[label]) === scope[label]);
    spends = preferring(spends, (spend) => spend.scope[label] === scope[label]);
  }
  if (cause === 'missing_usage')
    spends = preferring(spends, ({ calls }) => calls?.measure === 'callsWithoutUsage');
  if (cause === 'unpriced_model')
    spends = preferring(spends, ({ calls }) => !calls || calls.line.unpricedReason !== undefined);
  // Cached tokens that a log leaves out are among its fresh ones.
  const meter = cause === 'cache_mismatch' ? 'input' : difference.meter;
  // An export may count reasoning as output, so a meter stands for the finer ones under it too.
  if (meter) {
    spends = preferring(
      spends,
      (spend) => spend.meter !== undefined && baseMeter(spend.meter) === baseMeter(meter),
    );
    if (meter !== baseMeter(meter) && step !== 'volume')
      spends = preferring(spends, (spend) => spend.meter === meter);
  }
  // A difference of tier has the SKU that was billed, and concerns the calls that were logged under another.
  const isTier = (cause === 'service_tier' || cause === 'context_tier') && difference.topic !== UNCHARGED;
  return sku ? preferring(spends, (spend) => (spend.sku === sku) !== isTier) : spends;
}

/** By value or, when nothing has a price, by quantity. Capacity goes by what its calls would have cost. */
export function weigherOf({ topic }: Difference, followed: Spend[]): (spend: Spend) => bigint {
  const priceOf = ({ amount, uncharged }: Spend): Usd =>
    topic === CAPACITY ? (uncharged ?? amount) : amount;
  return followed.some((spend) => priceOf(spend) > 0n) ? priceOf : ({ quantity }) => BigInt(quantity);
}
