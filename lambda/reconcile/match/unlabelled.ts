import { UNALLOCATED } from '../../config/owners.ts';
import { countOf, flatMapOf, getOrAdd } from '../../model/collections.ts';
import type { Scope } from '../difference.ts';
import { covers, hasExcess, isAgreed, joined, joinedBy, opposites, type Part, signature } from './parts.ts';

// Places the records that name a team, but not the account, project or key that the provider gives.

export type Scoped = { scope: Scope };
export type Owned = { owner: string };

/** Where each team's records that lack a label agreed exactly with the provider's, on some day. */
interface UsualPlaces {
  teamsAt: Map<unknown, Set<string>>;
  modelsOf: Map<string, Set<string | undefined>>;
}

/** Groups that agree exactly show which place each team uses, and that places the records of the other groups. */
export function placed<O extends Scoped, T extends Owned>(groups: Part<O, T>[][]): Part<O, T>[] {
  const exact = groups.map((parts) => withExactMatches(parts));
  const usual = usualPlacesIn(flatMapOf(exact, (parts) => parts));
  return exact.flatMap((parts, at) =>
    parts.every((part) => part.teams.length === 0 || isAgreed(part))
      ? parts
      : withUnplaced(withExactMatches(groups[at] ?? [], usual), usual),
  );
}

/** It holds records that lack the label, and that the provider's do not account for yet. */
function isUnmatched<O, T>(part: Part<O, T>): boolean {
  return (
    part.teams.length > 0 &&
    (part.theirs.length === 0 || !covers([part]) || (part.surplus.unsized > 0 && !hasExcess(part)))
  );
}

/** Places teams' records: where the sizes are equal, where they agreed on another day, then in what they own. */
function withExactMatches<O, T extends Owned>(parts: Part<O, T>[], usual?: UsualPlaces): Part<O, T>[] {
  const teams = new Set(flatMapOf(parts, (part) => part.teams));
  const usualTeams = ({ labels }: Part<O, T>): string[] =>
    usual ? flatMapOf(labels, (label) => [...(usual.teamsAt.get(label) ?? [])]) : [];
  const owners = ({ theirs }: Part<O, T>): string[] =>
    theirs
      .map(({ owner }) => owner)
      .filter((owner, at, all) => owner !== UNALLOCATED && (at === 0 || owner !== all[at - 1]));
  // Of a team's keys, the one with exactly its logged counts is the one that it logs.
  const equal = joinedBy(parts, (part) => {
    const own = part.teams.concat(usualTeams(part), owners(part)).filter((team) => teams.has(team));
    const size = own.length > 0 ? signature([part], part.teams.length > 0 ? -1 : 1) : '';
    return own.map((team) => `${size} ${team}`);
  });
  if (!equal.some(isUnmatched)) return equal;
  const byTeam = [usualTeams, owners].reduce((sofar, teamsOf) => {
    const unmatched = new Set(sofar.filter(isUnmatched).flatMap((part) => part.teams));
    return joinedBy(sofar, (part) =>
      part.teams.length > 0 && part.theirs.length > 0 && isAgreed(part)
        ? []
        : [...part.teams, ...teamsOf(part)].filter((team) => unmatched.has(team)),
    );
  }, equal);
  const paired = joined(byTeam, opposites(byTeam.filter(isUnmatched), byTeam));
  // Several teams may share one key, and one team may use several.
  const [short, over] = [
    paired.filter(isUnmatched),
    paired.filter((part) => !isUnmatched(part) && hasExcess(part)),
  ];
  const choices = short.length > 0 ? [...over.map((part) => [part]), over] : [];
  const choice = choices.find((some) => signature(some) === signature(short, -1));
  return choice ? joined(paired, [[...short, ...choice]]) : paired;
}

function usualPlacesIn<O extends Scoped, T>(parts: Part<O, T>[]): UsualPlaces {
  const usual: UsualPlaces = { teamsAt: new Map(), modelsOf: new Map() };
  for (const part of parts) {
    if (part.theirs.length === 0 || !isAgreed(part) || Math.min(part.teams.length, part.labels.length) !== 1)
      continue;
    for (const team of part.teams) {
      for (const label of part.labels) getOrAdd(usual.teamsAt, label, () => new Set()).add(team);
      getOrAdd(usual.modelsOf, team, () => new Set()).add(part.ours[0]?.scope.model);
    }
  }
  return usual;
}

/** Records with no usual place go to a key that teams share, else to one that no team uses, else to any. */
function withUnplaced<O extends Scoped, T extends Owned>(
  parts: Part<O, T>[],
  usual: UsualPlaces,
): Part<O, T>[] {
  const isUnplaced = ({ teams, ours, theirs }: Part<O, T>): boolean =>
    teams.includes(UNALLOCATED) ||
    (theirs.length === 0 && !usual.modelsOf.get(teams[0] ?? '')?.has(ours[0]?.scope.model));
  // A row that rounds to no cents may still hold a few calls.
  const hasRoom = (part: Part<O, T>): boolean =>
    part.theirs.length > 0 && (!isAgreed(part) || (part.ours.length === 0 && part.margin.input > 0));
  const unplaced = parts.filter((part) => isUnmatched(part) && isUnplaced(part));
  const open = parts.filter((part) => hasRoom(part) && !unplaced.includes(part));
  if (unplaced.length === 0 || open.length === 0) return parts;
  const teamCount = ({ labels }: Part<O, T>): number =>
    countOf(labels, (label) => usual.teamsAt.get(label)?.size ?? 0);
  const isUnowned = ({ theirs }: Part<O, T>): boolean => theirs.some(({ owner }) => owner === UNALLOCATED);
  const unused = open.filter((part) => isUnowned(part) && teamCount(part) === 0);
  const choices = [
    open.filter((part) => teamCount(part) > part.labels.length),
    ...unused.toSorted((a, b) => a.surplus.input - b.surplus.input).map((part) => [part]),
    unused,
    open.filter((part) => isUnowned(part) || part.ours.length > 0),
  ];
  const fits = (some: Part<O, T>[]): boolean => some.length > 0 && covers([...unplaced, ...some]);
  const choice = (unplaced.every(({ surplus }) => surplus.input < 0) && choices.find(fits)) || open;
  return joined(parts, [[...unplaced, ...choice]]);
}
