import { getOrAdd } from '../../model/collections.ts';
import { add, emptyPart, joined, noSize, opposites, type Part, type Size, withinMargins } from './parts.ts';
import { type Owned, placed, type Scoped } from './unlabelled.ts';

/** Our records and the provider's, in the finest scope that both sides tell apart. */
export interface Group<Ours, Theirs> {
  ours: Ours[];
  theirs: Theirs[];
}

/** How the matcher weighs the records of two lists. */
export interface Sides<Ours, Theirs> {
  teamOf(record: Ours): string;
  ourSize(record: Ours): Size;
  theirSize(record: Theirs): Size;
  theirMargin?(record: Theirs): Size;
}

/** A record's value of one label. Undefined where it does not give it. */
export interface Labels<Ours, Theirs> {
  ours(record: Ours): unknown;
  theirs(record: Theirs): unknown;
}

/** One label by which a group is split. */
export interface Dimension<Ours, Theirs> {
  /** It may depend on what the group holds. */
  labelsIn(group: Group<Ours, Theirs>): Labels<Ours, Theirs>;
  /** When labels that only one side has are two names for one thing: `always`, or `if equal` in size. */
  aliases: 'always' | 'if equal' | 'never';
}

/** Splits two lists by one dimension after another. */
export function match<Ours extends Scoped, Theirs extends Owned>(
  whole: Group<Ours, Theirs>,
  sides: Sides<Ours, Theirs>,
  dimensions: Dimension<Ours, Theirs>[],
): Group<Ours, Theirs>[] {
  const groups: Group<Ours, Theirs>[] = [];
  const unplaced = dimensions.map((): Part<Ours, Theirs>[][] => []);
  function narrow(group: Group<Ours, Theirs>, from: number): void {
    const isPair = group.ours.length <= 1 && group.theirs.length <= 1;
    for (let depth = from; depth < dimensions.length; depth++) {
      const dimension = dimensions[depth] as Dimension<Ours, Theirs>;
      const parts = isPair && dimension.aliases === 'always' ? undefined : split(group, dimension, sides);
      if (!parts) continue;
      if (parts.some(({ teams }) => teams.length > 0)) unplaced[depth]?.push(parts);
      else for (const part of parts) narrow(part, depth + 1);
      return;
    }
    // A list that grew by `push` has room for 16 more, and a large month keeps very many short ones.
    const { ours, theirs } = group;
    groups.push(isPair ? { ours, theirs } : { ours: ours.slice(), theirs: theirs.slice() });
  }
  if (whole.ours.length + whole.theirs.length > 0) narrow(whole, 0);
  // Records without a label wait until the whole month has shown where their teams are.
  for (const [depth, waiting] of unplaced.entries())
    for (const part of placed(waiting)) narrow(part, depth + 1);
  return groups;
}

function isSoleLabel<O, T>({ ours, theirs }: Group<O, T>, labels: Labels<O, T>): boolean {
  if (theirs.length === 0) return false;
  const first = labels.theirs(theirs[0] as T);
  for (let at = 1; at < theirs.length; at++) if (labels.theirs(theirs[at] as T) !== first) return false;
  return first === undefined || ours.every((each) => labels.ours(each) === first);
}

function withItem<T>(list: T[], item: T): T[] {
  if (list.length === 0) return [item];
  list.push(item);
  return list;
}

/** A part for each label, and one for each team's records without it. Undefined when it tells nothing apart. */
function split<Ours, Theirs extends Owned>(
  group: Group<Ours, Theirs>,
  { labelsIn, aliases }: Dimension<Ours, Theirs>,
  sides: Sides<Ours, Theirs>,
): Part<Ours, Theirs>[] | undefined {
  const labels = labelsIn(group);
  if (isSoleLabel(group, labels)) return undefined;

  const labelled = new Map<unknown, Part<Ours, Theirs>>();
  const parts: Part<Ours, Theirs>[] = [];
  let unlabelled: Map<string, Part<Ours, Theirs>> | undefined;
  function partFor(label: unknown): Part<Ours, Theirs> {
    const part = emptyPart<Ours, Theirs>([label], []);
    labelled.set(label, part);
    parts.push(part);
    return part;
  }
  for (const record of group.theirs) {
    const label = labels.theirs(record);
    const part = labelled.get(label) ?? partFor(label);
    part.theirs = withItem(part.theirs, record);
  }
  const theirLabels = parts.length;
  for (const record of group.ours) {
    const label = labels.ours(record);
    // Their records without the label, such as a default workspace's, take ours that match no other.
    let part =
      label === undefined ? undefined : (labelled.get(label) ?? labelled.get(undefined) ?? partFor(label));
    if (!part) {
      const team = sides.teamOf(record);
      unlabelled ??= new Map();
      part = getOrAdd(unlabelled, team, () => emptyPart([], [team]));
    }
    part.ours = withItem(part.ours, record);
  }

  if (!unlabelled && parts.length === theirLabels) return parts;
  if (!unlabelled && aliases !== 'if equal') return withAliases(parts, aliases);
  const teams = [...(unlabelled?.values() ?? [])];
  for (const part of parts.concat(teams)) weigh(part, sides);
  return withinMargins(withAliases(parts, aliases).concat(teams));
}

function weigh<O, T>(part: Part<O, T>, { ourSize, theirSize, theirMargin }: Sides<O, T>): void {
  part.surplus = noSize();
  part.margin = noSize();
  for (const record of part.ours) add(part.surplus, ourSize(record), -1);
  for (const record of part.theirs) {
    add(part.surplus, theirSize(record));
    if (theirMargin) add(part.margin, theirMargin(record));
  }
}

function withAliases<O, T>(parts: Part<O, T>[], aliases: Dimension<O, T>['aliases']): Part<O, T>[] {
  const onlyOurs = parts.filter(({ theirs }) => theirs.length === 0);
  if (aliases === 'never' || onlyOurs.length === 0) return parts;
  // The other name may be in our records too, as when one SKU bills two models.
  if (aliases === 'if equal') return joined(parts, opposites(onlyOurs, parts));
  const onlyTheirs = parts.filter(({ ours }) => ours.length === 0);
  return onlyTheirs.length > 0 ? joined(parts, [[...onlyOurs, ...onlyTheirs]]) : parts;
}
