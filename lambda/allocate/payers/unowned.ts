import { formatUsd, usd } from '../../../pricing/money.ts';
import { TEAM_PLACEHOLDER } from '../../config/mistakes.ts';
import { UNALLOCATED } from '../../config/owners.ts';
import { compositeKey, sortedGroups } from '../../model/collections.ts';
import type { Reconciliation } from '../../model/reconciliation.ts';
import type { Bridge } from '../../reconcile/bridge.ts';
import { totalOf } from '../../reconcile/difference.ts';
import { ownersSnippet } from '../../reconcile/findings/yaml.ts';

/** The projects, and the keys outside any, whose spend fell to `unallocated`. Largest first. */
export function unownedOf(bridges: Bridge[]): Reconciliation['unowned'] {
  return bridges
    .flatMap(({ bill: { provider }, charges }) => {
      const unowned = charges.filter(({ payers }) => payers === UNALLOCATED);
      const byPlace = sortedGroups(unowned, ({ scope }) =>
        compositeKey(scope.account, scope.project, scope.project ?? scope.apiKey),
      );
      return byPlace.map(([, own]) => {
        const keys = new Set(own.flatMap(({ scope }) => scope.apiKey ?? []));
        const { account, project } = own[0].scope;
        const apiKey = keys.size === 1 ? [...keys][0] : undefined;
        const place = project === undefined ? { api_key: apiKey } : { project };
        const rule = { provider, account, ...place, team: TEAM_PLACEHOLDER };
        const amount = formatUsd(totalOf(own));
        return { provider, account, project, apiKey, amount, snippet: ownersSnippet([rule]) };
      });
    })
    .filter(({ amount }) => amount !== '0')
    .sort((a, b) => Number(usd(b.amount) - usd(a.amount)));
}
