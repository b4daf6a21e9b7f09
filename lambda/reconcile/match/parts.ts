import { append, groupBy } from '../../model/collections.ts';

/** Tokens in and out, which a wrong cache split does not change. For money, `input` is the amount. */
export interface Size {
  input: number;
  output: number;
  /** Records whose size is unknown: calls without usage, or usage without a price. */
  unsized: number;
}

/** Some of a group's records, while the matcher splits it by one label. */
export interface Part<Ours, Theirs> {
  ours: Ours[];
  theirs: Theirs[];
  labels: unknown[];
  /** The teams of our records that lack the label. */
  teams: string[];
  /** Theirs less ours. */
  surplus: Size;
  /** How far off theirs may be. */
  margin: Size;
}

type Sized = { surplus: Size };

export function noSize(): Size {
  return { input: 0, output: 0, unsized: 0 };
}

/** Most parts are told apart by their labels, and never need a size. Nothing is added to this one. */
const UNWEIGHED = noSize();

export function emptyPart<O, T>(labels: unknown[], teams: string[]): Part<O, T> {
  return { ours: [], theirs: [], labels, teams, surplus: UNWEIGHED, margin: UNWEIGHED };
}

export function add(total: Size, { input, output, unsized }: Size, sign = 1): Size {
  total.input += sign * input;
  total.output += sign * output;
  total.unsized += unsized;
  return total;
}

function sumOf(sizes: Size[]): Size {
  return sizes.reduce((total, size) => add(total, size), noSize());
}

function surplusOf(parts: Sized[]): Size {
  const total = noSize();
  for (const { surplus } of parts) add(total, surplus);
  return total;
}

/** Equal for an excess and, with `sign` -1, the shortfall that it makes up exactly. */
export function signature(parts: Sized[], sign = 1): string {
  const { input, output, unsized } = surplusOf(parts);
  return `${sign * input} ${sign * output} ${sign * unsized}`;
}

export function isAgreed({ surplus }: Sized): boolean {
  return surplus.input === 0 && surplus.output === 0 && surplus.unsized === 0;
}

/** Whether the provider may have at least as much as we do. */
export function covers<O, T>(parts: Part<O, T>[]): boolean {
  const most = noSize();
  for (const { surplus, margin } of parts) add(add(most, surplus), margin);
  return most.input >= 0 && most.output >= 0;
}

/** The parts, with those that share a key merged, directly or through others (a union-find). */
export function joinedBy<O, T>(parts: Part<O, T>[], keysOf: (part: Part<O, T>) => unknown[]): Part<O, T>[] {
  const parents = parts.map((_, at) => at);
  const firstWith = new Map<unknown, number>();
  let hasJoined = false;
  function rootOf(at: number): number {
    let root = at;
    while (parents[root] !== root) root = parents[root] as number;
    parents[at] = root;
    return root;
  }
  parts.forEach((part, at) => {
    for (const key of keysOf(part)) {
      const other = firstWith.get(key);
      if (other === undefined) firstWith.set(key, at);
      else parents[rootOf(at)] = rootOf(other);
      hasJoined ||= other !== undefined;
    }
  });
  if (!hasJoined) return parts;
  const roots = parts.map((part, at) => ({ part, root: rootOf(at) }));
  return Array.from(groupBy(roots, ({ root }) => root).values(), (own) =>
    merged(own.map(({ part }) => part)),
  );
}

function merged<O, T>(parts: Part<O, T>[]): Part<O, T> {
  if (parts.length === 1) return parts[0] as Part<O, T>;
  const whole: Part<O, T> = {
    ours: [],
    theirs: [],
    labels: [],
    teams: [],
    surplus: noSize(),
    margin: noSize(),
  };
  for (const { ours, theirs, labels, teams, surplus, margin } of parts) {
    append(whole.ours, ours);
    append(whole.theirs, theirs);
    append(whole.labels, labels);
    append(whole.teams, teams);
    add(whole.surplus, surplus);
    add(whole.margin, margin);
  }
  return whole;
}

/** The parts, with each of some sets of them merged. */
export function joined<O, T>(parts: Part<O, T>[], sets: Part<O, T>[][]): Part<O, T>[] {
  if (sets.length === 0) return parts;
  const setOf = new Map(sets.flatMap((set) => set.map((part) => [part, [set]])));
  return joinedBy(parts, (part) => setOf.get(part) ?? []);
}

export function hasExcess<O, T>({ surplus }: Part<O, T>): boolean {
  return surplus.input > 0 || surplus.output > 0;
}

/** Pairs each short part with one whose excess equals its shortfall. */
export function opposites<O, T>(short: Part<O, T>[], others: Part<O, T>[]): Part<O, T>[][] {
  const bySurplus = groupBy(others.filter(hasExcess), (part) => signature([part]));
  return short.flatMap((part) => {
    const other = bySurplus.get(signature([part], -1))?.pop();
    return other ? [[part, other]] : [];
  });
}

/** A margin this much smaller than a count makes it unlikely that another count falls within it by chance. */
const TELLING = 4;

/** Quantities derived from amounts are approximate, so prefer the logged count within that error. */
export function withinMargins<O, T>(parts: Part<O, T>[]): Part<O, T>[] {
  if (parts.every(({ margin }) => margin.input + margin.output === 0)) return parts;
  const [teams, places] = [
    parts.filter((part) => part.teams.length > 0),
    parts.filter((part) => part.teams.length === 0),
  ];
  const sides = ['input', 'output'] as const;
  const adjusted = new Map<Part<O, T>, Size>();
  function adjust(ours: Part<O, T>[], choices: Part<O, T>[][]): void {
    const fitting = choices.filter((theirs) => {
      const [size, net, margin] = [
        surplusOf(ours),
        surplusOf([...ours, ...theirs]),
        sumOf(theirs.map((each) => each.margin)),
      ];
      const isTelling = sides.some((side) => -size[side] > TELLING * margin[side]);
      return (
        isTelling &&
        !theirs.some((each) => adjusted.has(each)) &&
        sides.every((side) => Math.abs(net[side]) <= margin[side])
      );
    });
    const [[first, ...others] = []] = fitting.length === 1 ? fitting : [];
    const { input, output } = surplusOf([...ours, ...others]);
    if (first) adjusted.set(first, { ...first.surplus, input: -input, output: -output });
  }
  const singly = (some: Part<O, T>[]): Part<O, T>[][] => some.map((place) => [place]);
  for (const team of teams) {
    // Every team is tried at every place, so the plainly wrong ones are ruled out first.
    const near = places.filter(
      ({ surplus, margin }) => Math.abs(surplus.input + team.surplus.input) <= margin.input,
    );
    adjust([team], singly(near));
  }
  adjust(teams, singly(places));
  adjust(teams, [places]);
  return parts.map((part) => ({ ...part, surplus: adjusted.get(part) ?? part.surplus }));
}
