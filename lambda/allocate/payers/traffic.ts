import { sumOf, type Usd } from '../../../pricing/money.ts';
import type { Day } from '../../model/calendar.ts';
import { compositeKey, getOrAdd, groupBy, sortedBy } from '../../model/collections.ts';
import { amountsByTeam, apportion } from '../../model/payers.ts';
import { type Bridge, usageCharge } from '../../reconcile/bridge.ts';
import { type Charge, groupByDay, type Scope, totalOf } from '../../reconcile/difference.ts';
import { lacksRate } from '../../reconcile/rates/variance.ts';

/** Whether a charge is for logged calls, at table prices. */
export function isLogged({ kind, cause }: Charge): boolean {
  return kind === 'direct' && cause === undefined;
}

/** Whether a charge is for calls that no log holds, and not a fee or an overcharge. */
export function isUnlogged({ kind, cause = 'unlogged_traffic' }: Charge): boolean {
  return kind === 'unlogged' && cause === 'unlogged_traffic';
}

/** The charges for calls, logged or not. Calls that the tables cannot price count at what they were billed. */
export function callsOf({ charges, variances }: Bridge): Charge[] {
  const unpriced = variances.flatMap(({ usage, claims }) => {
    const billed = totalOf(claims.filter(({ cause }) => cause === 'unpriced_model'));
    const parts =
      billed > 0n ? apportion(billed, usage.filter(lacksRate), (each) => BigInt(each.quantity)) : [];
    return parts.map(([priced, amount]) => ({ ...usageCharge(priced), amount }));
  });
  return charges.filter((charge) => isLogged(charge) || isUnlogged(charge)).concat(unpriced);
}

/** The finest thing that a scope names: a key, else a project, else its whole account. */
export function placeOf({ account, project, apiKey }: Scope): string {
  return apiKey === undefined ? compositeKey(account, project) : compositeKey(account, undefined, apiKey);
}

/** A scope's account, its project and its key, as far as it names them. */
function placesAround({ account, project, apiKey }: Scope): string[] {
  const places = [compositeKey(account, undefined)];
  if (project !== undefined) places.push(compositeKey(account, project));
  if (apiKey !== undefined) places.push(compositeKey(account, undefined, apiKey));
  return places;
}

export function isWholeAccount({ project, apiKey }: Scope): boolean {
  return project === undefined && apiKey === undefined;
}

/** Things by each key, project and account that they are in. */
export function byPlace<T extends { scope: Scope }>(items: T[]): Map<string, T[]> {
  const places = new Map<string, T[]>();
  for (const [scope, own] of groupBy(items, (item) => item.scope)) {
    for (const place of placesAround(scope)) getOrAdd(places, place, (): T[] => []).push(...own);
  }
  return places;
}

/** One model on one day at a place, at table prices. */
export interface DayTraffic {
  day: Day;
  /** What each team logged. */
  logged: Map<string, Usd>;
  /** What nobody logged or owns. */
  unlogged: Usd;
}

/** A model's traffic at a place on each of the days, from its first use there to its last. */
export function trafficOn(days: Day[], logged: Charge[], unlogged: Charge[]): DayTraffic[] {
  const [loggedOn, unloggedOn] = [groupByDay(logged), groupByDay(unlogged)];
  const isUsed = (day: Day): boolean => loggedOn.has(day) || unloggedOn.has(day);
  return days.slice(days.findIndex(isUsed), days.findLastIndex(isUsed) + 1).map((day) => ({
    day,
    logged: new Map([...amountsByTeam(loggedOn.get(day) ?? [])].filter(([, amount]) => amount > 0n)),
    unlogged: totalOf(unloggedOn.get(day) ?? []),
  }));
}

export function unloggedIn(traffic: DayTraffic[]): Usd {
  return sumOf(traffic, ({ unlogged }) => unlogged);
}

export function loggedIn(traffic: DayTraffic[]): Usd {
  return sumOf(traffic, ({ logged }) => sumOf(logged.values(), (amount) => amount));
}

/** The teams that logged, each weighted by its spend. */
export function loggedShares(traffic: DayTraffic[]): { payers: string; weight: Usd }[] {
  const spend = traffic.flatMap(({ logged }) => [...logged].map(([payers, amount]) => ({ payers, amount })));
  return sortedBy(amountsByTeam(spend), ([team]) => team).map(([payers, weight]) => ({ payers, weight }));
}
