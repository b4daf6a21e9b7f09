import { usd } from '../../../pricing/money.ts';
import type { Split } from '../../config/books.ts';
import { coversProvider, ruleFinder, UNALLOCATED } from '../../config/owners.ts';
import type { Config } from '../../config/schema.ts';
import { getOrAdd, mayBeEqual } from '../../model/collections.ts';
import { amountsByTeam, type Payers, sharedBy } from '../../model/payers.ts';
import { providerName } from '../../model/wording.ts';
import type { Bridge } from '../../reconcile/bridge.ts';
import type { Charge, Scope } from '../../reconcile/difference.ts';
import { namesOn } from '../../reconcile/names.ts';
import type { Part } from './losses.ts';
import { isLogged } from './traffic.ts';

export interface Splitter {
  /** Who shares a scope's spend by a `splits` rule; none if no rule covers it, or all its weights are zero. */
  partsAt(scope: Scope): Part[];
  /** On the rules that had nothing to go by, once their spend has been asked for. */
  notes: Set<string>;
}

const NOTES = {
  usage: 'Split by logged calls',
  spend: 'Split by spend',
  shares: 'Split by fixed shares',
};

function placeName({ provider, account, project, api_key }: Split): string {
  const place = api_key ? `key ${api_key}` : project ? `project ${project}` : account && `account ${account}`;
  return [providerName(provider), place].filter(Boolean).join(' ');
}

/** Weights are the teams' own in the month: in the split's place if any team has some there, else around it. */
export function splitterOf({ bill, charges }: Bridge, config: Config): Splitter {
  const notes = new Set<string>();
  if (!config.splits.some(({ provider }) => coversProvider(provider, bill.provider)))
    return { partsAt: () => [], notes };
  const lines = [...bill.usage, ...bill.costs].map(({ line }) => line);
  const names = [...namesOn(bill.provider, lines), ...config.names];
  const ruleAt = ruleFinder({ ...config, names }, bill.provider, bill.accountOf);

  function byWeight(split: Split, account: string | undefined): Payers | undefined {
    const [project, apiKey] = [bill.idOf(split.project), bill.idOf(split.api_key)];
    const isCall = (charge: Charge): boolean => isLogged(charge) || charge.kind === 'pending';
    const counted = split.by === 'usage' ? charges.filter(isCall) : charges;
    const inAccount = counted.filter(({ scope }) => mayBeEqual(scope.account, account));
    const inProject = inAccount.filter(({ scope }) => (project ?? scope.project) === scope.project);
    const onKey = inProject.filter(({ scope }) => (apiKey ?? scope.apiKey) === scope.apiKey);
    for (const some of [onKey, inProject, inAccount, counted]) {
      const weights = [...amountsByTeam(some)].filter(
        ([team, weight]) => team !== UNALLOCATED && weight > 0n,
      );
      if (weights.length === 0) continue;
      if (some !== onKey)
        notes.add(
          `No team has ${split.by} on ${placeName(split)}, so its split goes by their ${split.by} around it.`,
        );
      return sharedBy(weights.map(([payers, weight]) => ({ payers, weight })));
    }
    notes.add(
      `No team has ${split.by} at ${providerName(bill.provider)}, so the split of ${placeName(split)} leaves its costs unallocated.`,
    );
    return undefined;
  }

  function partsOf(split: Split, { day }: Scope): Part[] {
    const shares = split.shares?.map(({ team, share }) => ({
      payers: bill.teamOf({ day, team }),
      weight: usd(share),
    }));
    const payers = shares ? sharedBy(shares) : byWeight(split, bill.accountOf(split.account));
    return payers ? [{ payers, weight: 1n, note: NOTES[split.by ?? 'shares'] }] : [];
  }

  const known = new Map<Split, Part[]>();
  return {
    notes,
    partsAt(scope) {
      const rule = ruleAt(scope);
      if (!rule || 'team' in rule) return [];
      // A team's name may change within the month, so fixed shares go by the day.
      return rule.shares ? partsOf(rule, scope) : getOrAdd(known, rule, () => partsOf(rule, scope));
    },
  };
}
