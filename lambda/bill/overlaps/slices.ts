import { getOrAdd } from '../../model/collections.ts';
import { fills, overlaps, type Period } from '../../model/periods.ts';
import type { Delivery } from '../deliveries/delivery.ts';
import type { Row } from '../deliveries/parts.ts';
import type { Section } from './sections.ts';
import { type Version, versionOf } from './versions.ts';

/** For each row's period, the bucket over which it can be compared with other exports' rows. */
export type Buckets = Map<Period, Period>;

/** The periods that each delivery covers. */
type Covered = Map<Delivery, Period[]>;

/** The deliveries that cover some of a bucket, each with whether it has all of it. */
type Reaching = Map<Delivery, boolean>;

type Held = { delivery: Delivery; rows: Row[] };

/** Visits every delivery's version of each project's bucket, in the order in which the rows first name them. */
export function eachSlice(
  sections: Section[],
  buckets: Buckets,
  visit: (bucket: Period, versions: Version[]) => void,
): void {
  const scopes = sections.flatMap(({ delivery, scopes }) => scopes.map((scope) => ({ delivery, ...scope })));
  const scopesOf = new Map<string | undefined, number[]>();
  scopes.forEach(({ projects }, at) => {
    for (const project of projects) getOrAdd(scopesOf, project, (): number[] => []).push(at);
  });
  // Thousands of projects are in the same few deliveries.
  const known = new Map<string, { covered: Covered; reaching: Map<Period, Reaching> }>();
  for (const [project, own] of heldByProject(sections)) {
    const covering = scopesOf.get(project) ?? [];
    const { covered, reaching } = getOrAdd(known, covering.join(), () => {
      const covered: Covered = new Map();
      for (const { delivery, period } of covering.flatMap((at) => scopes[at] ?? []))
        getOrAdd(covered, delivery, (): Period[] => []).push(period);
      return { covered, reaching: new Map() };
    });
    for (const [bucket, held] of heldByBucket(own, buckets))
      visit(
        bucket,
        versionsOf(
          held,
          getOrAdd(reaching, bucket, () => reachingOver(bucket, covered)),
        ),
      );
  }
}

function heldByProject(sections: Section[]): Map<string | undefined, Held[]> {
  const projects = new Map<string | undefined, Held[]>();
  for (const { delivery, rows } of sections) {
    for (const row of rows) hold(projects, row.line.project, delivery, row);
  }
  return projects;
}

function heldByBucket(held: Held[], buckets: Buckets): Map<Period, Held[]> {
  const slices = new Map<Period, Held[]>();
  for (const { delivery, rows } of held) {
    for (const row of rows) hold(slices, buckets.get(row.period) ?? row.period, delivery, row);
  }
  return slices;
}

/** The rows come delivery by delivery. */
function hold<Key>(slices: Map<Key, Held[]>, key: Key, delivery: Delivery, row: Row): void {
  const held = slices.get(key);
  const last = held?.[held.length - 1];
  if (last?.delivery === delivery) last.rows.push(row);
  else if (held) held.push({ delivery, rows: [row] });
  else slices.set(key, [{ delivery, rows: [row] }]);
}

export function reachingOver(bucket: Period, covered: Covered): Reaching {
  const reaching: Reaching = new Map();
  for (const [delivery, periods] of covered) {
    const hasHole = delivery.gap !== undefined && delivery.gapFromMs === undefined;
    if (periods.some((period) => overlaps(period, bucket)))
      reaching.set(delivery, fills(periods, bucket) && !hasHole);
  }
  return reaching;
}

/** A delivery that reaches over a slice and has no rows in it says that nothing was spent. */
export function versionsOf(held: Held[], reaching: Reaching): Version[] {
  // A list that grew by `push` has room for 16 more.
  const versions = held.map(({ delivery, rows }) =>
    versionOf(delivery, rows.slice(), reaching.get(delivery) ?? false),
  );
  reaching.forEach((isWhole, delivery) => {
    if (!held.some((each) => each.delivery === delivery)) versions.push(versionOf(delivery, [], isWhole));
  });
  return versions;
}
