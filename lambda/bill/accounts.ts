import { once, rememberedFor } from '../../pricing/remembered.ts';
import type { AccountAlias } from '../model/bill.ts';
import { distinct, distinctOf, flatMapOf, getOrAdd, groupBy } from '../model/collections.ts';
import type { LineScope, ProviderExport } from '../model/provider-export.ts';
import { linkedGroups } from './deliveries/join.ts';
import { areSameSpend } from './same-spend.ts';

export interface Accounts {
  accountOf: Map<ProviderExport, string | undefined>;
  aliases: AccountAlias[];
  /** Exports that name no account at a provider that has several. */
  ambiguous: Set<ProviderExport>;
}

/**
 * The account comes from the file, else from its `account=NAME/` folder, else it is the provider's only
 * one. OpenAI names the account in costs but not in usage, so a folder or a file without one is tied to
 * a stated account by the files beside it, or by its project ids.
 */
export function resolveAccounts(exports: ProviderExport[]): Accounts {
  const accounts: Accounts = { accountOf: new Map(), aliases: [], ambiguous: new Set() };
  for (const [provider, own] of groupBy(exports, (source) => source.provider)) {
    const aliases = folderAliases(own);
    for (const [alias, account] of aliases) accounts.aliases.push({ provider, alias, account });
    const named = (source: ProviderExport): string | undefined =>
      source.account ?? aliases.get(source.folderAccount ?? '') ?? source.folderAccount;
    const names = distinct(own.flatMap((source) => named(source) ?? []));
    const accountsOfProjects = projectIndex(own, named);

    for (const source of own) {
      const account = named(source) ?? only(names) ?? only(accountsOfProjects([source]));
      accounts.accountOf.set(source, account);
      if (account === undefined && names.length > 1) accounts.ambiguous.add(source);
    }
  }
  return accounts;
}

interface Folder {
  /** Those that its exports state. */
  accounts: string[];
  inside: ProviderExport[];
  ids: Set<string>;
}

/** An id belongs to one account, so two folders that share one are two names for it. Without ids, their spend tells. */
function areOneAccount(a: Folder, b: Folder): boolean {
  const hasIds = ({ accounts, ids }: Folder): boolean => accounts.length + ids.size > 0;
  if (hasIds(a) && hasIds(b)) return [...a.ids].some((id) => b.ids.has(id));
  return areSameSpend(a.inside, b.inside) || areSameSpend(b.inside, a.inside);
}

function folderAliases(exports: ProviderExport[]): Map<string, string> {
  const aliases = new Map<string, string>();
  const accountsOfProjects = projectIndex(exports, (source) => source.account);
  const folders = [...groupBy(exports, (source) => source.folderAccount)].flatMap(([name, inside]) => {
    if (name === undefined) return [];
    const stated = distinctOf(inside, (source) => source.account);
    const accounts = stated.length > 0 ? stated : accountsOfProjects(inside);
    return { name, accounts, inside, ids: new Set(inside.flatMap(unclaimedIds)) };
  });
  for (const linked of linkedGroups(folders, areOneAccount)) {
    const stated = distinct(linked.flatMap(({ accounts }) => accounts));
    const shared = stated.length > 0 ? only(stated) : distinct(linked.map(({ name }) => name))[0];
    for (const { name, accounts } of linked) {
      const account = only(accounts) ?? shared;
      if (account !== undefined && account !== name) aliases.set(name, account);
    }
  }
  return aliases;
}

/** Finds the accounts that hold the project ids of some exports. A name such as `Default` could be in any. */
function projectIndex(
  exports: ProviderExport[],
  accountOf: (source: ProviderExport) => string | undefined,
): (sources: ProviderExport[]) => string[] {
  const index = once(() => accountsByProject(exports, accountOf));
  return (sources) =>
    distinct(flatMapOf(flatMapOf(sources, projectIds), (id) => [...(index().get(id) ?? [])]));
}

function accountsByProject(
  exports: ProviderExport[],
  accountOf: (source: ProviderExport) => string | undefined,
): Map<string, Set<string>> {
  const index = new Map<string, Set<string>>();
  for (const source of exports) {
    const account = accountOf(source);
    if (account === undefined) continue;
    for (const project of projectIds(source)) getOrAdd(index, project, () => new Set()).add(account);
  }
  return index;
}

const projectIds = rememberedFor(({ projectsByName, usage, costs }: ProviderExport): string[] =>
  projectsByName ? [] : distinctOf((usage as LineScope[]).concat(costs), (line) => line.project),
);

/** The project and key ids of an export that states no account. Invoice lines and single calls give names. */
function unclaimedIds(source: ProviderExport): string[] {
  if (source.account !== undefined || (source.combines && !source.combines.endsWith('pages'))) return [];
  const lines = [...source.usage, ...source.costs].filter(
    (line) => !source.projectsByName || line.apiKeyName,
  );
  return [...projectIds(source), ...distinctOf(lines, (line) => line.apiKey)];
}

function only(names: string[]): string | undefined {
  return names.length === 1 ? names[0] : undefined;
}
