import { usedMeters } from '../../pricing/meters.ts';
import { providerOf } from '../../pricing/provider-records.ts';
import { monthOf } from '../model/calendar.ts';
import { compositeKey, countOf, setOf } from '../model/collections.ts';
import type { LoggedLine } from '../model/logged-line.ts';
import type { Covered } from './coverage.ts';
import type { Scope } from './difference.ts';
import { locator } from './locate.ts';
import type { Size } from './match/parts.ts';
import { soleValues } from './names.ts';
import { sizeOf } from './priced-quantity.ts';
import type { ProviderBill } from './provider-bill.ts';
import { placesOn } from './provider-bill.ts';
import type { Sku } from './skus.ts';

/** A logged line, placed where the bill would show it. */
export interface Logged {
  line: LoggedLine;
  /** Holds only labels that the bill knows, and the bill's day. */
  scope: Scope;
  sku: Sku;
  team: string;
  /** The team that owns `scope`. */
  owner: string;
  size: Size;
  /** By UTC day, whatever the bill's zone. */
  inMonth: boolean;
  coverage: Covered;
  /** Its account, project and key that no export knows. They may be the app's own words. */
  unknownLabels: string | undefined;
}

/** The bill may name a model by what its moving name meant that day, or by another that shares its SKUs. */
function billedModel(
  { provider, model, card }: LoggedLine,
  billed: Set<string | undefined>,
  bill: ProviderBill,
): string | undefined {
  if (model === undefined || billed.has(model)) return model;
  const { modelsSharingSkus = [] } = providerOf(provider);
  const meant = card?.pricedAs ?? model;
  const names = [meant, ...(modelsSharingSkus.find((set) => set.includes(meant)) ?? [])];
  return names.find((each) => billed.has(each)) ?? bill.modelsBilledWith.get(meant) ?? model;
}

function sizeOfLine({ quantities, status, callsWithoutUsage }: LoggedLine): Size {
  // Providers neither count nor charge a request that failed before any token.
  const size = { input: 0, output: 0, unsized: status === 'failed' ? 0 : callsWithoutUsage };
  for (const meter of usedMeters(quantities)) {
    const { input, output } = sizeOf({ meter, quantity: quantities[meter] });
    size.input += input;
    size.output += output;
  }
  return size;
}

function known(label: string | undefined, among: Set<unknown>): string | undefined {
  return label !== undefined && among.has(label) ? label : undefined;
}

export function placeLogs(lines: LoggedLine[], bill: ProviderBill): Logged[] {
  const scopes = placesOn(bill).map((entry) => entry.scope);
  const projects = setOf(scopes, ({ project }) => project);
  const keys = setOf(scopes, ({ apiKey }) => apiKey);
  const models = setOf(scopes, ({ model }) => model);
  const accounts = new Set([
    ...setOf(scopes, ({ account }) => account),
    ...bill.coverage.map(({ account }) => account),
  ]);
  const projectOfKey = soleValues(
    scopes,
    ({ apiKey }) => apiKey,
    ({ project }) => project,
  );
  const accountOfProject = soleValues(
    scopes,
    ({ project }) => project,
    ({ account }) => account,
  );
  const soleAccount = accounts.size === 1 ? [...accounts][0] : undefined;
  const locate = locator(bill, accountOfProject);

  return lines.map((line) => {
    const apiKey = bill.idOf(line.apiKey);
    const project = bill.idOf(line.project) ?? projectOfKey.get(apiKey);
    const labelled = bill.accountOf(line.account);
    const account = known(labelled, accounts) ?? accountOfProject.get(project) ?? soleAccount;
    const team = bill.teamOf({
      day: line.day,
      team: line.team,
      account: account ?? labelled,
      project,
      apiKey,
    });
    const model = billedModel(line, models, bill);
    // A call with a team and no project is taken to be in a project that its team owns.
    const { day, coverage } = locate(
      line,
      account,
      project === undefined ? bill.projectsOf(team) : [project],
    );
    const scope = {
      day: bill.periods.startOf(day),
      account,
      project: known(project, projects) ?? projectOfKey.get(apiKey),
      apiKey: known(apiKey, keys),
      model,
      unnamedAccount: undefined,
    };
    const unknown = [
      accounts.has(labelled) ? undefined : labelled,
      scope.project ? undefined : project,
      scope.apiKey ? undefined : apiKey,
    ];
    const band = line.card?.aboveTokens ? 'long' : 'short';
    return {
      line: bill.tables.inAccount(line, account),
      scope,
      sku: bill.tables.sku({ model, serviceTier: line.serviceTier, region: line.region, band }),
      team,
      owner: bill.teamOf(scope),
      size: sizeOfLine(line),
      inMonth: monthOf(line.day) === bill.month,
      coverage,
      unknownLabels: unknown.some(Boolean) ? compositeKey(...unknown) : undefined,
    };
  });
}

export function countWithUsage(logged: Logged[]): number {
  return countOf(logged, ({ line }) => line.calls - line.callsWithoutUsage);
}

export function tokensOf(logged: Logged[]): number {
  return countOf(logged, ({ size }) => size.input + size.output);
}
