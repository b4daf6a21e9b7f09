import type { Meter } from '../../pricing/meters.ts';
import { sumOf, type Usd } from '../../pricing/money.ts';
import type { Day } from '../model/calendar.ts';
import { groupBy } from '../model/collections.ts';
import type { LoggedLine } from '../model/logged-line.ts';
import type { Inference, Payers } from '../model/payers.ts';
import type { Cause, StatementKind } from '../model/reconciliation.ts';
import type { Sku } from './skus.ts';

/** The labels that say where spend falls, widest first. */
export const PLACES = ['account', 'project', 'apiKey'] as const;

/** The same as functions, which read a label several times as fast as its name does. */
export const PLACE_READERS: ((scope: Scope) => string | undefined)[] = [
  ({ account }) => account,
  ({ project }) => project,
  ({ apiKey }) => apiKey,
];

/** Where spend falls at one provider. A dimension is undefined when it is not known. */
export interface Scope {
  /** The bill's day, or the first of several that the bill does not tell apart. */
  day: Day;
  account: string | undefined;
  project: string | undefined;
  apiKey: string | undefined;
  model: string | undefined;
  /** Tells apart several accounts that no file names: the first of the account's project ids. */
  unnamedAccount?: string | undefined;
  /** Where an export lists single calls: the first call of the logged line that holds them, or empty for none. */
  loggedWith?: string;
}

/** One step on the way from the logs to the bill. Findings are made of these. */
export interface Difference {
  cause: Cause | 'pending';
  scope: Scope;
  /** Positive when the bill is higher than the logs. */
  amount: Usd;
  payers: Payers;
  proven: boolean;
  /** Tells apart problems of one cause, in words that its summary uses. */
  topic?: string | undefined;
  /** Set when it is the whole cost of one logged line. */
  line?: LoggedLine;
  sku?: Sku | undefined;
  meter?: Meter | undefined;
  /** `amount` is this many units at `expectedRate` or, with a `chargedRate`, at the difference of the two. */
  quantity?: number | undefined;
  logged?: number | undefined;
  metered?: number | undefined;
  billed?: number | undefined;
  expectedRate?: Usd | undefined;
  chargedRate?: Usd | undefined;
  /** How many calls it concerns, where that is known. */
  calls?: number | undefined;
  sampleIds?: string[] | undefined;
  /** The rates that the bill implies, before any discount. */
  impliedRates?: ImpliedRate[] | undefined;
  /** True when the bill itself accounts for it: capacity and the calls on it, or a fee that names its team. */
  isExpected?: boolean;
}

export interface ImpliedRate {
  sku: Sku;
  meter: Meter;
  rate: Usd;
}

/** A line on its way to the teams' statements. A month's charges sum to `billed + pending`. */
export interface Charge {
  kind: StatementKind;
  scope: Scope;
  amount: Usd;
  payers: Payers;
  /** Set when it is a difference in rates, and not usage at table prices. */
  cause?: Difference['cause'];
  /** The evidence for its payers, when nothing states them. */
  inferred?: Inference | undefined;
  /** What their statements say of it. */
  note?: string | undefined;
  /** Set when it is for one meter of one SKU. */
  sku?: Sku | undefined;
  meter?: Meter | undefined;
  /** True for capacity, seats and commitments, which cost the same whatever is used. */
  isFixed?: boolean;
  /** True for a day's part of a fee that was billed at once. */
  isSpread?: boolean;
}

export function chargeFor({ scope, amount, payers }: Difference, kind: StatementKind): Charge {
  return { kind, scope, amount, payers };
}

/** The labels that some scopes of one day have in common. */
export function commonScope(scopes: Scope[]): Scope {
  const both = (a: string | undefined, b: string | undefined): string | undefined =>
    a === b ? a : undefined;
  return scopes.reduce((common, scope) =>
    scope === common
      ? common
      : {
          day: common.day,
          account: both(common.account, scope.account),
          project: both(common.project, scope.project),
          apiKey: both(common.apiKey, scope.apiKey),
          model: both(common.model, scope.model),
          unnamedAccount: both(common.unnamedAccount, scope.unnamedAccount),
        },
  );
}

/** The account whose contract a scope is under, whether or not it has a name. */
export function contractOf({ account, unnamedAccount }: Scope): string | undefined {
  return account ?? unnamedAccount;
}

export function totalOf(items: Iterable<{ amount: Usd }>): Usd {
  return sumOf(items, ({ amount }) => amount);
}

export function groupByDay<T extends { scope: Scope }>(items: Iterable<T>): Map<Day, T[]> {
  return groupBy(items, ({ scope }) => scope.day);
}
