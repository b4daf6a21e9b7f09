import { UNALLOCATED } from '../../config/owners.ts';
import { countOf, flatMapOf, getOrAdd } from '../../model/collections.ts';
import type { Scope } from '../difference.ts';
import { covers, hasExcess, isAgreed, joined, joinedBy, opposites, type Part, signature } from './parts.ts';

// Places the records that name a team, but not the account, project or key that the provider gives.

export type Scoped = { scope: Scope };
export type Owned = { owner: string };

/** Where each team's records that lack a label agreed exactly with the provider's, on some day. */
interface Homes {
  teamsAt: Map<unknown, Set<string>>;
  modelsOf: Map<string, Set<string | undefined>>;
}

/** Groups that agree exactly show where each team is at home, and that places the records of the others. */
export function placed<O extends Scoped, T extends Owned>(groups: Part<O, T>[][]): Part<O, T>[] {
  const exact = groups.map((parts) => withExactMatches(parts));
  const homes = homesIn(flatMapOf(exact, (parts) => parts));
  return exact.flatMap((parts, at) =>
    parts.every((part) => part.teams.length === 0 || isAgreed(part))
      ? parts
      : withHomeless(withExactMatches(groups[at] ?? [], homes), homes),
  );
}

/** It holds records that lack the label, and that the provider's do not account for yet. */
function isSought<O, T>(part: Part<O, T>): boolean {
  return (
    part.teams.length > 0 &&
    (part.theirs.length === 0 || !covers([part]) || (part.surplus.unsized > 0 && !hasExcess(part)))
  );
}

/** Places teams' records: where the sizes are equal, where they were at home before, then in what they own. */
function withExactMatches<O, T extends Owned>(parts: Part<O, T>[], homes?: Homes): Part<O, T>[] {
  const teams = new Set(flatMapOf(parts, (part) => part.teams));
  const atHome = ({ labels }: Part<O, T>): string[] =>
    homes ? flatMapOf(labels, (label) => [...(homes.teamsAt.get(label) ?? [])]) : [];
  const owners = ({ theirs }: Part<O, T>): string[] =>
    theirs
      .map(({ owner }) => owner)
      .filter((owner, at, all) => owner !== UNALLOCATED && (at === 0 || owner !== all[at - 1]));
  // Of a team's keys, the one with exactly its logged counts is the one that it logs.
  const equal = joinedBy(parts, (part) => {
    const own = part.teams.concat(atHome(part), owners(part)).filter((team) => teams.has(team));
    const size = own.length > 0 ? signature([part], part.teams.length > 0 ? -1 : 1) : '';
    return own.map((team) => `${size} ${team}`);
  });
  if (!equal.some(isSought)) return equal;
  const housed = [atHome, owners].reduce((sofar, teamsOf) => {
    const sought = new Set(sofar.filter(isSought).flatMap((part) => part.teams));
    return joinedBy(sofar, (part) =>
      part.teams.length > 0 && part.theirs.length > 0 && isAgreed(part)
        ? []
        : [...part.teams, ...teamsOf(part)].filter((team) => sought.has(team)),
    );
  }, equal);
  const paired = joined(housed, opposites(housed.filter(isSought), housed));
  // Several teams may share one key, and one team may use several.
  const [short, over] = [
    paired.filter(isSought),
    paired.filter((part) => !isSought(part) && hasExcess(part)),
  ];
  const choices = short.length > 0 ? [...over.map((part) => [part]), over] : [];
  const choice = choices.find((some) => signature(some) === signature(short, -1));
  return choice ? joined(paired, [[...short, ...choice]]) : paired;
}

function homesIn<O extends Scoped, T>(parts: Part<O, T>[]): Homes {
  const homes: Homes = { teamsAt: new Map(), modelsOf: new Map() };
  for (const part of parts) {
    if (part.theirs.length === 0 || !isAgreed(part) || Math.min(part.teams.length, part.labels.length) !== 1)
      continue;
    for (const team of part.teams) {
      for (const label of part.labels) getOrAdd(homes.teamsAt, label, () => new Set()).add(team);
      getOrAdd(homes.modelsOf, team, () => new Set()).add(part.ours[0]?.scope.model);
    }
  }
  return homes;
}

/** Records with no known home are sought on a key that teams share, else where nobody else is, else anywhere. */
function withHomeless<O extends Scoped, T extends Owned>(parts: Part<O, T>[], homes: Homes): Part<O, T>[] {
  const isHomeless = ({ teams, ours, theirs }: Part<O, T>): boolean =>
    teams.includes(UNALLOCATED) ||
    (theirs.length === 0 && !homes.modelsOf.get(teams[0] ?? '')?.has(ours[0]?.scope.model));
  // A row that rounds to no cents may still hold a few calls.
  const hasRoom = (part: Part<O, T>): boolean =>
    part.theirs.length > 0 && (!isAgreed(part) || (part.ours.length === 0 && part.margin.input > 0));
  const homeless = parts.filter((part) => isSought(part) && isHomeless(part));
  const open = parts.filter((part) => hasRoom(part) && !homeless.includes(part));
  if (homeless.length === 0 || open.length === 0) return parts;
  const residents = ({ labels }: Part<O, T>): number =>
    countOf(labels, (label) => homes.teamsAt.get(label)?.size ?? 0);
  const isUnowned = ({ theirs }: Part<O, T>): boolean => theirs.some(({ owner }) => owner === UNALLOCATED);
  const vacant = open.filter((part) => isUnowned(part) && residents(part) === 0);
  const choices = [
    open.filter((part) => residents(part) > part.labels.length),
    ...vacant.toSorted((a, b) => a.surplus.input - b.surplus.input).map((part) => [part]),
    vacant,
    open.filter((part) => isUnowned(part) || part.ours.length > 0),
  ];
  const fits = (some: Part<O, T>[]): boolean => some.length > 0 && covers([...homeless, ...some]);
  const choice = (homeless.every(({ surplus }) => surplus.input < 0) && choices.find(fits)) || open;
  return joined(parts, [[...homeless, ...choice]]);
}
