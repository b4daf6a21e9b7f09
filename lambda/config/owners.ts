import { providerOf } from '../../pricing/provider-records.ts';
import { providerId } from '../../pricing/providers.ts';
import { remembered } from '../../pricing/remembered.ts';
import { type Day, NO_END } from '../model/calendar.ts';
import { distinct, getOrAdd, sortedBy } from '../model/collections.ts';
import type { Split } from './books.ts';
import { isOn } from './fields.ts';
import type { Config } from './schema.ts';
import { teamNamer } from './teams.ts';

export const UNALLOCATED = 'unallocated';

export interface TeamScope {
  day: Day;
  provider: string;
  team?: string | undefined;
  account?: string | undefined;
  project?: string | undefined;
  apiKey?: string | undefined;
}

type Ownership = Pick<Config, 'owners' | 'splits' | 'names' | 'teams'>;
type Rule = Config['owners'][number] | Split;

/** The bill's name for an account that a folder calls otherwise. */
type AccountOf = (label: string | undefined) => string | undefined;

/** Whether an owner or an invoice for `named` is for this provider: Google's are for Vertex too. */
export function coversProvider(named: string, provider: string): boolean {
  const id = providerId(named);
  return id === provider || id === providerOf(provider).invoicedBy;
}

/** A project's or key's id at one provider, given its id or its name. */
export function idResolver(
  names: Config['names'],
  provider: string,
): (label: string | undefined) => string | undefined {
  const ids = new Map<string | undefined, string>();
  for (const tie of names) if (providerId(tie.provider) === provider) ids.set(tie.name, tie.id);
  return (label) => (label === undefined ? label : (ids.get(label) ?? label));
}

/** A call's own label, else the owner of its key, its project or its provider on that day. A split has no one owner. */
export function teamResolver(
  config: Ownership,
  accountOf: AccountOf = (label) => label,
): (scope: TeamScope) => string {
  const nameOf = teamNamer(config.teams);
  const finderAt = remembered((provider) => ruleFinder(config, provider, accountOf));
  return (scope) => {
    if (scope.team !== undefined) return nameOf(scope.team, scope.day);
    const rule = finderAt(scope.provider)(scope);
    return rule && 'team' in rule ? nameOf(rule.team, scope.day) : UNALLOCATED;
  };
}

/** Finds the most specific `owners` or `splits` rule for a scope. */
export function ruleFinder(
  config: Ownership,
  provider: string,
  accountOf: AccountOf,
): (scope: Omit<TeamScope, 'provider'>) => Rule | undefined {
  const idOf = idResolver(config.names, provider);
  const rules = new Map<string | undefined, Map<string | undefined, Rule[]>>();
  // A principal or a tag is on a bill's lines, and never on a call.
  const byPlace = config.owners.filter(({ principal, tag }) => !principal && !tag);
  const owners = [...config.splits, ...byPlace].filter((owner) => coversProvider(owner.provider, provider));
  // Where rules overlap, one for the account wins, then one for the provider itself, then the one that starts
  // last, then the one that ends first, and then a split.
  const rank = ({ account, provider: named, from = '' }: Rule): string =>
    `${Number(account !== undefined)}${Number(providerId(named) === provider)}${from}`;
  for (const owner of owners) {
    const byProject = getOrAdd(rules, idOf(owner.api_key), () => new Map());
    const alike: Rule[] = getOrAdd(byProject, idOf(owner.project), () => []);
    alike.push(owner);
  }
  for (const byProject of rules.values()) {
    for (const [project, alike] of byProject) {
      if (alike.length > 1)
        byProject.set(project, sortedBy(sortedBy(alike, ({ to = NO_END }) => to).reverse(), rank));
    }
  }

  function find(
    { day, account }: Omit<TeamScope, 'provider'>,
    apiKey?: string,
    project?: string,
  ): Rule | undefined {
    const candidates = rules.get(apiKey)?.get(project);
    if (candidates === undefined) return undefined;
    // Where the account is not known, a key or project shows it, unless two accounts have one of that name.
    const isOwn = (named: string): boolean =>
      account === undefined
        ? (apiKey ?? project) !== undefined && !candidates.some((each) => (each.account ?? named) !== named)
        : accountOf(named) === accountOf(account);
    return candidates.findLast(
      (rule) => isOn(rule, day) && (rule.account === undefined || isOwn(rule.account)),
    );
  }

  return (scope) => {
    const projectId = idOf(scope.project);
    const keyId = idOf(scope.apiKey);
    const keyOwner = keyId === undefined ? undefined : (find(scope, keyId, projectId) ?? find(scope, keyId));
    return keyOwner ?? find(scope, undefined, projectId) ?? find(scope);
  };
}

/** The projects that each team owns at a provider, on any day. */
export function projectsByTeam(
  provider: string,
  { owners, teams }: Ownership,
  idOf: ReturnType<typeof idResolver>,
): Map<string, string[]> {
  const nameOf = teamNamer(teams);
  const changes = distinct(['', ...teams.flatMap(({ from }) => from ?? [])]);
  const projects = new Map<string, string[]>();
  for (const owner of owners) {
    const project = idOf(owner.project);
    if (project === undefined || !coversProvider(owner.provider, provider)) continue;
    // The owner's name may stand for another team after a reorganization.
    const names = new Set(changes.map((day) => nameOf(owner.team, day)));
    for (const name of names) getOrAdd(projects, name, (): string[] => []).push(project);
  }
  return projects;
}
