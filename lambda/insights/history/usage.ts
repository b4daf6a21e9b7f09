import { type Meter, TOKEN_CLASS, usedMeters } from '../../../pricing/meters.ts';
import { remembered, rememberedFor } from '../../../pricing/remembered.ts';
import { UNALLOCATED } from '../../config/owners.ts';
import { countOf, flatMapOf, getOrAdd, groupBy } from '../../model/collections.ts';
import { amountsByTeam } from '../../model/payers.ts';
import type { Bridge } from '../../reconcile/bridge.ts';
import type { Charge, Difference } from '../../reconcile/difference.ts';
import type { Logged } from '../../reconcile/logs.ts';
import { withinMonth } from '../../reconcile/periods.ts';
import type { PricedQuantity } from '../../reconcile/priced-quantity.ts';
import type { Sku } from '../../reconcile/skus.ts';
import { addAt, indexOf, nanosOf, zeros } from './daily.ts';

/** A team's use of a model on a day, in nanodollars. */
export interface DayUsage {
  team: string;
  model: string | undefined;
  at: number;
  spend: number;
  logged: number;
  /** `value` is at list prices, and shares `spend` among them. What is not counted in tokens has no name. */
  quantities: { name: string | undefined; tokens: number; value: number }[];
}

/** A discount row for the whole bill, or tax, grows with usage whichever day it is dated. */
export function isSurcharge({ kind, cause, scope }: Charge): boolean {
  return kind === 'tax' || (cause === 'discount' && scope.model === undefined);
}

/** Capacity, storage or seats, as billed for one day. */
export function isDayFee({ cause, meter, isSpread }: Charge): boolean {
  return cause === 'non_token_charge' && meter === undefined && !isSpread;
}

/** Each team's part of some of a provider's charges, by day. */
export function dailyByTeam(
  { bill, charges }: Bridge,
  test: (charge: Charge) => boolean,
  days: number,
): Map<string, number[]> {
  const dayInMonth = withinMonth(bill.month);
  const teams = new Map<string, number[]>();
  for (const [day, own] of groupBy(charges.filter(test), ({ scope }) => dayInMonth(scope.day))) {
    for (const [team, amount] of amountsByTeam(own)) {
      const series = getOrAdd(teams, team, () => zeros(days));
      addAt(series, indexOf(day), nanosOf(amount));
    }
  }
  return teams;
}

/** False for credits, and for fees that no meter counts: seats, storage, capacity, a row billed twice. */
export function isUsage(charge: Charge & Pick<Difference, 'meter' | 'topic'>): boolean {
  const { kind, cause, meter, topic = '' } = charge;
  if (kind === 'credit' || kind === 'shared' || isSurcharge(charge)) return false;
  if (cause === 'non_token_charge') return meter !== undefined;
  return cause !== 'unexplained' || !['unclassified', 'billed twice'].includes(topic);
}

/** Reasoning is output at the same rate, and only some sources tell it apart. */
const meterNames = rememberedFor(({ serviceTier = 'standard', region = 'global', band = 'short' }: Sku) =>
  remembered((meter: Meter) =>
    TOKEN_CLASS[meter]
      ? [serviceTier, region, band, meter === 'reasoning' ? 'output' : meter].join(' ')
      : null,
  ),
);

/** What a provider's charges for usage come to, with the tokens behind them. */
export function usageOf({ bill, charges, variances, logged }: Bridge): DayUsage[] {
  const dayInMonth = withinMonth(bill.month);
  const keysOn = remembered((day) => remembered((model) => dayInMonth(day) + model));
  const keyOf = (day: string, model = ''): string => keysOn(day)(model);
  const charged = groupBy(charges.filter(isUsage), ({ scope }) => keyOf(scope.day, scope.model));
  const counted = groupBy(
    flatMapOf(variances, ({ usage }) => usage),
    ({ scope, sku }) => keyOf(scope.day, sku.model),
  );
  const lines = groupBy(logged, ({ line, scope }) => keyOf(line.day, scope.model));
  return flatMapOf(new Set([...charged.keys(), ...lines.keys()]), (key) => {
    const place = { at: indexOf(key.slice(0, 10)), model: key.slice(10) || undefined };
    return teamsUsage(place, charged.get(key) ?? [], counted.get(key) ?? [], lines.get(key) ?? []);
  });
}

/** One model's day, for each team. */
function teamsUsage(
  { at, model }: Pick<DayUsage, 'at' | 'model'>,
  charges: Charge[],
  counted: PricedQuantity[],
  lines: Logged[],
): DayUsage[] {
  const teams = new Map<string, DayUsage>();
  const of = (team: string): DayUsage =>
    teams.get(team) ??
    getOrAdd(teams, team, () => ({ team, model, at, spend: 0, logged: 0, quantities: [] }));
  function add(team: string, sku: Sku, meter: Meter, tokens: number, rate = 0n): void {
    of(team).quantities.push({
      name: meterNames(sku)(meter) ?? undefined,
      tokens,
      value: tokens * Number(rate),
    });
  }
  for (const [team, amount] of amountsByTeam(charges)) of(team).spend = nanosOf(amount);

  // Tokens that no rule gives an owner follow their charges, whose owner may have been inferred.
  const unowned = amountsByTeam(
    charges.filter(
      ({ kind, inferred, payers }) => kind === 'unlogged' && (inferred || payers === UNALLOCATED),
    ),
  );
  const inferred = [...unowned].flatMap(([payers, weight]) => (weight > 0n ? { payers, weight } : []));
  for (const { sku, meter, quantity, rate, payers, unlogged } of counted) {
    const owners = unlogged && payers === UNALLOCATED && inferred.length > 0 ? inferred : payers;
    if (typeof owners === 'string') add(owners, sku, meter, quantity, rate);
    else {
      for (const [team, part] of amountsByTeam([{ payers: owners, amount: BigInt(Math.round(quantity)) }]))
        add(team, sku, meter, Number(part), rate);
    }
  }

  // What no export counts yet has the tokens of the team's logs.
  const pending = amountsByTeam(
    charges.filter(({ kind, cause }) => kind === 'pending' || cause === 'pending'),
  );
  for (const [team, own] of groupBy(lines, (line) => line.team)) {
    const usage = of(team);
    usage.logged = countOf(own, ({ line }) => nanosOf(line.cost));
    const uncounted = usage.quantities.length > 0 ? nanosOf(pending.get(team) ?? 0n) : usage.spend;
    if (uncounted <= 0 || usage.logged <= 0) continue;
    const part = Math.min(1, uncounted / usage.logged);
    for (const { line, sku } of own.filter((each) => each.line.cost > 0n)) {
      for (const meter of usedMeters(line.quantities)) {
        const quantity = line.quantities[meter];
        if (quantity > 0) add(team, sku, meter, quantity * part, line.card?.rates[meter]);
      }
    }
  }
  return [...teams.values()];
}
