import { METERS } from '../../pricing/meters.ts';
import { formatUsd, sumOf, type Usd } from '../../pricing/money.ts';
import type { BilledLine } from '../model/bill.ts';
import type { Capacity } from '../model/books.ts';
import type { Day } from '../model/calendar.ts';
import {
  compositeKey,
  distinct,
  groupBy,
  largestFirst,
  mayBeEqual,
  sortedGroups,
} from '../model/collections.ts';
import { dollars, plural } from '../model/format.ts';
import { apportion, bySpend, type Payers } from '../model/payers.ts';
import { sourceName } from '../model/wording.ts';
import type { Bridge } from '../reconcile/bridge.ts';
import { COMMITTED_TIERS } from '../reconcile/capacity.ts';
import { groupByDay, type Scope } from '../reconcile/difference.ts';
import type { Logged } from '../reconcile/logs.ts';
import { isTool, type PricedQuantity } from '../reconcile/priced-quantity.ts';
import type { Cost } from '../reconcile/provider-bill.ts';
import { UNCHARGED } from '../reconcile/topics.ts';

/** The clouds' readers know their capacity by its SKU. Elsewhere only the line's words say so. */
const CAPACITY_WORDS = /provisioned|\bptus?\b|(scale|priority) tier|reserved (capacity|throughput)/i;

export function asCapacityIfNamed(line: BilledLine): BilledLine {
  const isNamed = line.kind === 'non_token' && !line.meter && CAPACITY_WORDS.test(line.description ?? '');
  return isNamed ? { ...line, serviceTier: 'provisioned' } : line;
}

/** Calls on a tier that is bought in advance, and has no price by the token, show by themselves what served them. */
export function isOnCommittedTier({ line }: Logged): boolean {
  return line.unpricedReason !== undefined && COMMITTED_TIERS.test(line.serviceTier);
}

type Tokens = Pick<PricedQuantity, 'scope' | 'sku' | 'meter' | 'quantity' | 'payers'>;

/** Tokens that capacity served, and their cost at standard rates if the tables have those. */
interface Served extends Tokens {
  onDemand: Usd | undefined;
}

/** Fine enough for a token to be shared among several payers. */
const TOKEN_WEIGHT = 10n ** 12n;

/** Capacity of one account, project and model. */
export interface Pool {
  lines: Cost[];
  served: Served[];
  /** Undefined when it served no call. */
  payers: Payers | undefined;
}

/** Tokens that no line charges for are matched to no project, so they take those that their logs name. */
function byLoggedProject({ bill, logged }: Bridge): (tokens: Tokens) => Tokens[] {
  const alike = groupBy(logged, ({ scope, team }) => compositeKey(scope.day, scope.model, team));
  return (tokens) => {
    const { scope, sku, meter, quantity, payers } = tokens;
    if (scope.project !== undefined || typeof payers !== 'string') return [tokens];
    const weightOf = ({ line }: Logged): bigint => BigInt(Math.round(line.quantities[meter]));
    const own = alike.get(compositeKey(scope.day, sku.model, payers))?.filter(weightOf) ?? [];
    if (own.length === 0) return [tokens];
    return apportion(BigInt(quantity), own, weightOf).map(([{ line }, part]) => ({
      ...tokens,
      scope: { ...scope, project: bill.idOf(line.project) },
      quantity: Number(part),
    }));
  };
}

/** The tokens that were logged or metered, and that no line charges for. Spillover has lines of its own. */
function servedIn(bridge: Bridge): Served[] {
  const { bill, logged, differences, variances } = bridge;
  const unmetered = differences.flatMap(({ cause, topic, scope, sku, meter, quantity = 0, payers }) =>
    cause === 'service_tier' && topic === UNCHARGED && sku && meter && quantity < 0
      ? { scope, sku, meter, quantity: -quantity, payers }
      : [],
  );
  const uncharged = variances
    .filter(({ costs, usage }) => costs.length === 0 && usage.every(bill.mayBeOnCapacity))
    .flatMap(({ usage, estimated }) => (estimated ? usage.filter(({ rate }) => rate === undefined) : usage));
  const uncovered = logged
    .filter((item) => item.coverage === 'none' && isOnCommittedTier(item))
    .flatMap(({ line, scope, sku, team }) =>
      METERS.map((meter) => ({ scope, sku, meter, quantity: line.quantities[meter], payers: team })),
    );
  return [...unmetered, ...uncharged, ...uncovered]
    .flatMap(byLoggedProject(bridge))
    .filter(({ meter, quantity }) => quantity > 0 && !isTool(meter))
    .map(({ scope, sku, meter, quantity, payers }) => {
      const standard = bill.tables.sku({ ...sku, serviceTier: 'standard' });
      const rate = bill.tables.rate(standard, meter, scope);
      return { scope, sku, meter, quantity, payers, onDemand: rate && rate * BigInt(quantity) };
    });
}

export function mayServe(capacity: Scope, { account, model }: Pick<Scope, 'account' | 'model'>): boolean {
  return (capacity.model ?? model) === model && mayBeEqual(capacity.account, account);
}

/**
 * Capacity is shared by the month's calls on it, idle days included: by their cost on demand or, where one has
 * no price, by tokens. Those are its account's calls, but for those of another project that has capacity.
 */
export function poolsOf(lines: Cost[], bridge: Bridge): Pool[] {
  const all = lines.length > 0 ? servedIn(bridge) : [];
  const projects = new Set<string | undefined>(lines.flatMap(({ scope }) => scope.project ?? []));
  const groups = sortedGroups(lines, ({ scope }) => compositeKey(scope.account, scope.project, scope.model));
  return groups.map(([, own]) => {
    const [{ scope }] = own;
    const inAccount = all.filter((each) => mayServe(scope, { ...each.scope, model: each.sku.model }));
    // A project that has no capacity may be the app's own word.
    const inProject = inAccount.filter(
      ({ scope: { project } }) => project === scope.project || !projects.has(project),
    );
    const served = scope.project !== undefined && inProject.length > 0 ? inProject : inAccount;
    const isPriced = served.every(({ onDemand }) => onDemand);
    const weights = served.map(({ payers, onDemand = 0n, quantity }) => ({
      payers,
      amount: isPriced ? onDemand : BigInt(quantity) * TOKEN_WEIGHT,
    }));
    return { lines: own, served, payers: bySpend(weights, undefined) };
  });
}

/**
 * A bill counts capacity in units and hours, never in tokens, so only whole days are known to be idle. That takes
 * a bill by the day: a reservation's price, on the day that it was bought, is not that day's cost.
 */
function idleOf({ lines, served }: Pool, loggedDays: Day[]): Pick<Capacity, 'idle' | 'idleDays'> {
  const byDay = groupByDay(lines);
  const costOn = (day: Day): Usd => sumOf(byDay.get(day) ?? [], ({ line }) => line.amount);
  const busy = distinct(served.map(({ scope }) => scope.day));
  const [most = 0n] = largestFirst(busy.map(costOn), (cost) => cost);
  const idle = loggedDays.filter((day) => byDay.has(day) && !busy.includes(day));
  const isDaily = byDay.size > 1 && idle.every((day) => costOn(day) <= 2n * most);
  return isDaily && most > 0n ? { idle: formatUsd(sumOf(idle, costOn)), idleDays: idle.length } : {};
}

export function capacityOf(pool: Pool, loggedDays: Day[]): Capacity {
  const { lines, served, payers } = pool;
  const { line, scope } = lines[0] as Cost;
  const isPriced = served.length > 0 && served.every(({ onDemand }) => onDemand !== undefined);
  return {
    provider: line.provider,
    account: scope.account,
    project: scope.project,
    model: scope.model,
    amount: formatUsd(sumOf(lines, (each) => each.line.amount)),
    isShared: payers !== undefined,
    onDemand: isPriced ? formatUsd(sumOf(served, ({ onDemand = 0n }) => onDemand)) : undefined,
    ...idleOf(pool, loggedDays),
  };
}

export function capacityNote({
  amount,
  isShared,
  onDemand,
  idle = '0',
  idleDays,
  ...place
}: Capacity): string {
  const what = `${dollars(amount)} of provisioned capacity (${sourceName(place)})`;
  if (!isShared) return `No call is known to have run on ${what}, so it is not shared by calls.`;
  const compared = onDemand === undefined ? 'have no price' : `would have cost ${dollars(onDemand)}`;
  const unused = idleDays ? ` It stood idle on ${plural(idleDays, 'day')}, which cost ${dollars(idle)}.` : '';
  return `The calls that ran on ${what} ${compared} on demand.${unused}`;
}
