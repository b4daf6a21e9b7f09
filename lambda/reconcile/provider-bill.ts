import { type Meter, usedMeters } from '../../pricing/meters.ts';
import { DOLLAR, type Usd, usd } from '../../pricing/money.ts';
import { providerId } from '../../pricing/providers.ts';
import { rememberedFor } from '../../pricing/remembered.ts';
import { isInForce, oldestFirst } from '../../pricing/tables/periods.ts';
import { idResolver, projectsByTeam, type TeamScope, teamResolver } from '../config/owners.ts';
import type { Config } from '../config/schema.ts';
import type { Bill, BilledLine, Coverage, MeteredLine } from '../model/bill.ts';
import { addDays, type Day, firstDayOf, lastDayOf, type Month, noonMs } from '../model/calendar.ts';
import { distinctOf, getOrAdd, groupBy } from '../model/collections.ts';
import { monthOfLine } from '../model/terms.ts';
import { linesOf } from './bill-lines.ts';
import { type CapacityTest, capacityTest } from './capacity.ts';
import { type Covered, coverageOf, type Place } from './coverage.ts';
import type { Scope } from './difference.ts';
import { namesOn, unnamedAccountsOf } from './names.ts';
import { type Periods, periodsOf, startOfLine } from './periods.ts';
import { isTool } from './priced-quantity.ts';
import { type RateCards, rateCardsOf, type Sku } from './skus.ts';
import type { MonthInput } from './types.ts';

/** A line of an export, with its names resolved. */
export interface Entry<Kind> {
  line: Kind;
  scope: Scope;
  sku: Sku;
  owner: string;
  /** The report that the line belongs in. */
  month: Month;
}

type Line = MeteredLine | BilledLine;
export type Usage = Entry<MeteredLine>;
export type Cost = Entry<BilledLine>;

/** One provider's bill and usage for the month and the days around it, with the lookups that read them. */
export interface ProviderBill {
  provider: string;
  month: Month;
  usage: Usage[];
  costs: Cost[];
  coverage: Coverage[];
  periods: Periods;
  tables: RateCards;
  usageCoverage(place: Place): Covered;
  costCoverage(place: Place): Covered;
  /** Every meter that the exports tell apart. */
  meters: Set<Meter>;
  /** Whether a usage export counts a tool on a day. */
  countsTool(meter: Meter, day: Day): boolean;
  /** What is paid for a dollar at list prices, by the discount on all models in `tieout.yaml`. */
  contractRatio(day: Day, account?: string): Usd;
  /** True when `tieout.yaml` has rates or discounts for single accounts. */
  hasAccountRates: boolean;
  /** Whether capacity that is paid for by the hour, and not by the token, may have served some usage. */
  mayBeOnCapacity: CapacityTest;
  /** The bill's name for an account that a folder calls otherwise. */
  accountOf(label: string | undefined): string | undefined;
  /** For each model that shares a SKU with others, the one that the bill's lines name. */
  modelsBilledWith: Map<string | undefined, string | undefined>;
  idOf(label: string | undefined): string | undefined;
  teamOf(scope: Omit<TeamScope, 'provider'>): string;
  /** The projects that `tieout.yaml` gives a team at this provider. */
  projectsOf(team: string): string[];
}

/** Days read on either side of the month, as for the logs. */
const MARGIN_DAYS = 2;

const firstOfEachScope = rememberedFor((entries: Entry<Line>[]) =>
  entries.filter(({ scope }, at) => at === 0 || scope !== entries[at - 1]?.scope),
);

/** One entry for each run of those that share a scope, and so their account, project, key and model. */
export function placesOn({ usage, costs }: ProviderBill): Entry<Line>[] {
  return firstOfEachScope(usage).concat(firstOfEachScope(costs));
}

export function providerBill(provider: string, input: MonthInput, whole: Bill): ProviderBill {
  const { month, config, prices } = input;
  const [first, last] = [addDays(firstDayOf(month), -MARGIN_DAYS), addDays(lastDayOf(month), MARGIN_DAYS)];
  const isNear = (line: Line): boolean =>
    line.invoiceMonth === month || (line.day <= last && (line.lastDay ?? line.day) >= first);
  const [usage, costs] = [
    linesOf(provider, whole.usage).filter(isNear),
    linesOf(provider, whole.costs).filter(isNear),
  ];

  const lines = (usage as Line[]).concat(costs);
  const names = [...namesOn(provider, lines), ...config.names];
  const idOf = idResolver(names, provider);
  const aliases = whole.accountAliases.filter((alias) => alias.provider === provider);
  const accountOf: ProviderBill['accountOf'] = (label) =>
    aliases.find(({ alias }) => alias === label)?.account ?? label;
  const resolveTeam = teamResolver({ ...config, names }, accountOf);
  const teamOf: ProviderBill['teamOf'] = ({ day, team, account, project, apiKey }) =>
    resolveTeam({ day, provider, team, account, project, apiKey });
  const periods = periodsOf(
    lines.filter((line) => line.lastDay !== undefined && (!('kind' in line) || line.kind === 'usage')),
  );
  const contracts = new Map(
    [...config.discounts, ...config.prices].flatMap((rule) =>
      rule.account && providerId(rule.provider) === provider ? [[accountOf(rule.account), rule.account]] : [],
    ),
  );
  const tables = rateCardsOf(prices, provider, (account) => contracts.get(account));

  const unnamedAccounts = unnamedAccountsOf(lines, whole.accounts);

  let previous: Entry<Line> | undefined;
  function entryOf<Own extends Line>(line: Own): Entry<Own> {
    const { serviceTier, region, band } = line;
    const before = previous && isSameCaller(previous.line, line) ? previous : undefined;
    const scope = before && before.line.model === line.model ? before.scope : scopeOf(line);
    const owner = before?.owner ?? teamOf(scope);
    const sku = tables.sku({ model: scope.model, serviceTier, region, band });
    const entry = { line, scope, sku, owner, month: monthOfLine(line) };
    previous = entry;
    return entry;
  }

  function scopeOf(line: Line): Scope {
    const { account } = line;
    const model = line.model && prices.modelId(provider, line.model, contracts.get(account));
    const day = periods.startOf(startOfLine(line));
    return {
      day,
      account,
      project: idOf(line.project),
      apiKey: idOf(line.apiKey),
      model,
      unnamedAccount: unnamedAccounts.get(line.path),
    };
  }

  const coverage = whole.coverage
    .filter((stretch) => stretch.provider === provider)
    .map((stretch) => ({ ...stretch, projects: stretch.projects?.map((name) => idOf(name) ?? name) }));
  const billed = costs.map(entryOf);
  const meterDays = meterDaysOn(usage, periods);
  const ownedProjects = projectsByTeam(provider, config, idOf);
  return {
    provider,
    month,
    usage: usage.map(entryOf),
    costs: billed,
    coverage,
    periods,
    tables,
    usageCoverage: coverageOf(coverage.filter(({ kind }) => kind === 'usage')),
    costCoverage: coverageOf(coverage.filter(({ kind }) => kind === 'cost')),
    meters: new Set([...meterDays.keys(), ...(distinctOf(costs, ({ meter }) => meter) as Meter[])]),
    countsTool: (meter, day) => isTool(meter) && (meterDays.get(meter)?.has(day) ?? false),
    contractRatio: (day, account) => contractRatio(config, provider, day, contracts.get(account)),
    hasAccountRates: contracts.size > 0,
    mayBeOnCapacity: capacityTest(billed),
    accountOf,
    idOf,
    modelsBilledWith: sharedModels(billed, (name) => prices.modelId(provider, name)),
    teamOf,
    projectsOf: (team) => ownedProjects.get(team) ?? [],
  };
}

/** Exports list a scope's meters one after another, so most lines can reuse the scope of the one before. */
function isSameCaller(a: Line, b: Line): boolean {
  const isSameTime = a.day === b.day && a.lastDay === undefined && b.lastDay === undefined;
  return (
    isSameTime &&
    a.path === b.path &&
    a.account === b.account &&
    a.project === b.project &&
    a.apiKey === b.apiKey
  );
}

/** The days on which the usage exports count each meter. */
function meterDaysOn(usage: MeteredLine[], periods: Periods): Map<Meter, Set<Day>> {
  const days = new Map<Meter, Set<Day>>();
  for (const [day, own] of groupBy(usage, (line) => periods.startOf(line.day))) {
    const meters = new Set<Meter>();
    for (const { quantities } of own)
      for (const meter of usedMeters(quantities)) if (quantities[meter] > 0) meters.add(meter);
    for (const meter of meters) getOrAdd(days, meter, () => new Set()).add(day);
  }
  return days;
}

function sharedModels(costs: Cost[], idOf: (name: string) => string): ProviderBill['modelsBilledWith'] {
  return new Map(
    costs
      .filter(({ line }) => line.sharedWith)
      .flatMap(({ line, scope }) => line.sharedWith?.map((name) => [idOf(name), scope.model]) ?? []),
  );
}

function contractRatio({ discounts }: Config, provider: string, day: Day, account: string | undefined): Usd {
  const own = discounts.filter((each) => each.provider === provider && each.model === undefined);
  const current = oldestFirst(own.filter((each) => isInForce(each, noonMs(day))));
  const inForce =
    current.findLast((each) => each.account === account) ?? current.findLast((each) => !each.account);
  return DOLLAR - usd(inForce?.percent ?? 0) / 100n;
}
