import { UNALLOCATED } from '../../config/owners.ts';
import type { Day } from '../../model/calendar.ts';
import { distinct, getOrAdd, groupBy } from '../../model/collections.ts';
import { amountsByTeam, sharedBy } from '../../model/payers.ts';
import { type Charge, groupByDay, type Scope } from '../../reconcile/difference.ts';
import type { ProviderBill } from '../../reconcile/provider-bill.ts';
import { lostLines, type Part, partsByDay, steadyLoss, stretchesOf } from './losses.ts';
import { byPlace, isLogged, isUnlogged, isWholeAccount, placeOf, trafficOn } from './traffic.ts';

/** One day on which counts agree may be chance. */
const MIN_EQUAL_DAYS = 2;

/** What the logs show of who uses a key, a project or a whole account. */
interface Place {
  /** The one team whose logs equal its counts. */
  owner?: Part[];
  /** Otherwise, who pays for its unlogged calls, by model and day. */
  losses?: Map<string | undefined, Map<Day, Part[]>>;
}

/** Both give no part where the logs show nothing. */
export interface Evidence {
  /** Who pays for a fee or an overcharge: its key's or project's evident owner, else the one team on its line. */
  ownerOf(scope: Scope): Part[];
  /** Who pays for the unlogged calls in a scope. */
  lossesOn(scope: Scope): Part[];
}

export function evidenceOf(bill: ProviderBill, charges: Charge[]): Evidence {
  const direct = charges.filter((charge) => isLogged(charge) && charge.amount > 0n);
  const unlogged = charges.filter(isUnlogged);
  const [loggedAt, unloggedAt] = [byPlace(direct), byPlace(unlogged)];
  const days = distinct([...direct, ...unlogged].map(({ scope }) => scope.day));

  function placeAt(scope: Scope): Place {
    const place = placeOf(scope);
    const [logged = [], beyondLogs = []] = [loggedAt.get(place), unloggedAt.get(place)];
    const teams = [...amountsByTeam(logged).keys()];
    const [team = UNALLOCATED] = teams;
    const isOneTeams = teams.length === 1 && team !== UNALLOCATED && !isWholeAccount(scope);
    // A rule that gives the team this place on some days says that it is not the team's on the others.
    if (isOneTeams && days.some((day) => bill.teamOf({ ...scope, day }) === team)) return {};
    if (isOneTeams && equalDays(logged, beyondLogs) >= MIN_EQUAL_DAYS)
      return { owner: [{ payers: team, weight: 1n, inferred: 'equal_counts' }] };

    const unowned = beyondLogs.filter((each) => each.payers === UNALLOCATED && placeOf(each.scope) === place);
    const unownedByModel = groupBy(unowned, (each) => each.scope.model);
    const loggedByModel = groupBy(logged, (each) => each.scope.model);
    // One figure a day names no model, so all of the logs stand against it.
    if (logged.length > 0 && unownedByModel.has(undefined)) loggedByModel.set(undefined, logged);
    const models = [...loggedByModel].map(([model, own]) => {
      const traffic = trafficOn(days, own, unownedByModel.get(model) ?? []);
      return { model, stretches: stretchesOf(traffic) };
    });
    const rule = isWholeAccount(scope)
      ? steadyLoss(models.map(({ stretches }) => stretches))
      : lostLines(teams.length);
    return { losses: new Map(models.map(({ model, stretches }) => [model, partsByDay(stretches, rule)])) };
  }

  const places = new Map<string, Place>();
  const known = (scope: Scope): Place => getOrAdd(places, placeOf(scope), () => placeAt(scope));

  const lossesOn = (scope: Scope): Part[] =>
    known(scope).losses?.get(scope.model)?.get(scope.day) ?? known(scope).owner ?? [];

  function soleUserOf(scope: Scope): Part[] {
    const calls = [loggedAt, unloggedAt].flatMap((charged) => charged.get(placeOf(scope)) ?? []);
    const onLine = calls.filter((each) => each.scope.day === scope.day && each.scope.model === scope.model);
    // Lost lines are their teams' calls too.
    const withLost = onLine.flatMap((each) => {
      const parts = isUnlogged(each) && each.payers === UNALLOCATED ? lossesOn(each.scope) : [];
      return parts.length > 0 ? { ...each, payers: sharedBy(parts) } : each;
    });
    const [team = UNALLOCATED, ...others] = amountsByTeam(withLost).keys();
    return team === UNALLOCATED || others.length > 0
      ? []
      : [{ payers: team, weight: 1n, inferred: 'sole_user' }];
  }

  return {
    ownerOf: (scope) => known(scope).owner ?? (scope.model === undefined ? [] : soleUserOf(scope)),
    lossesOn,
  };
}

/** The days on which a place has logged calls and no others. */
function equalDays(logged: Charge[], unlogged: Charge[]): number {
  const unequal = groupByDay(unlogged);
  return [...groupByDay(logged).keys()].filter((day) => !unequal.has(day)).length;
}
