import { formatUsd } from '../../../pricing/money.ts';
import { byAmount, compositeKey, distinct, sortedGroups } from '../../model/collections.ts';
import { amountsByTeam, type Inference } from '../../model/payers.ts';
import type { Reconciliation } from '../../model/reconciliation.ts';
import type { Bridge } from '../../reconcile/bridge.ts';
import { type Charge, type Scope, totalOf } from '../../reconcile/difference.ts';
import { ownersSnippet } from '../../reconcile/findings/yaml.ts';
import { placeOf } from './traffic.ts';

/** These go on a team's own statement, so they name no other team. */
const REASONS: Record<Inference, (place: string) => string> = {
  equal_counts: (place) => `the counts of ${place} equal this team's logs on other days`,
  sole_user: () => "all the calls on that line of the bill are this team's",
  silent_team: (place) => `this team's logs stop while its models' traffic on ${place} goes on`,
  lost_lines: (place) => `lines are lost on ${place}, and its logged spend shares the loss`,
  steady_loss: () => 'lines are lost steadily across models, and logged spend shares the loss',
};

function placeName({ project, apiKey }: Scope): string {
  if (apiKey !== undefined) return `key ${apiKey}`;
  return project === undefined ? 'the account' : `project ${project}`;
}

/** What a statement says of a charge whose payer nothing states. */
export function inferenceNote({ inferred, scope }: Charge): string | undefined {
  return inferred && `Owner inferred: ${REASONS[inferred](placeName(scope))}`;
}

/** The keys and projects that were taken to be one team's, each with the rule that would state it. Largest first. */
export function inferredOwnersOf(bridges: Bridge[]): Reconciliation['inferredOwners'] {
  const owners = bridges.flatMap(({ bill: { provider, periods }, charges }) => {
    const owned = charges.filter(({ inferred }) => inferred === 'equal_counts' || inferred === 'silent_team');
    const places = sortedGroups(owned, ({ scope, inferred }) => compositeKey(placeOf(scope), inferred));
    return places.flatMap(([, own]) => {
      const [[first], [team, ...others]] = [own, [...amountsByTeam(own).keys()]];
      // A rule has one team, so there is none to offer where several were silent.
      if (!first.inferred || team === undefined || others.length > 0) return [];
      const { account, project, apiKey } = first.scope;
      const days = first.inferred === 'silent_team' ? distinct(own.map(({ scope }) => scope.day)) : [];
      const [from, last] = [days[0], days.at(-1)];
      const place = apiKey === undefined ? { account, project } : { account, api_key: apiKey };
      const snippet = ownersSnippet([{ provider, ...place, team, from, to: last && periods.endOf(last) }]);
      const reason = REASONS[first.inferred](placeName(first.scope));
      return { provider, account, project, apiKey, team, reason, amount: formatUsd(totalOf(own)), snippet };
    });
  });
  return byAmount(owners);
}
