import { later } from '../../model/periods.ts';
import {
  compareFreshness,
  type Delivery,
  finalUntilMs,
  isCloudBill,
  projectsOf,
} from '../deliveries/delivery.ts';
import { sharesLabel } from '../deliveries/labels.ts';
import { arrivedAfter, type Row, totalSize } from '../deliveries/parts.ts';
import { dailyTotals, type RelationOf } from './relations.ts';

/** The other pieces of a delivery that, with it, may be a split version of `whole`. */
export function otherPieces(
  piece: Delivery,
  whole: Delivery,
  all: Delivery[],
  relationOf: RelationOf,
): Delivery[] {
  if (relationOf(piece, whole) !== 'versions') return [];
  return all.filter(
    (other) =>
      other !== piece && relationOf(other, piece) === 'pieces' && relationOf(other, whole) === 'versions',
  );
}

/** A booked file that was deleted may have come back in pieces. Each reaches as far as they all do. */
export function withReachOfPieces(deliveries: Delivery[], relationOf: RelationOf): Delivery[] {
  return deliveries.map((piece) => {
    const buckets = deliveries
      .filter((booked) => arrivedAfter(piece, booked))
      .flatMap((booked) =>
        otherPieces(piece, booked, deliveries, relationOf).filter((other) => arrivedAfter(other, booked)),
      )
      .flatMap(({ lastBucket }) => lastBucket ?? []);
    return buckets.length > 0 ? { ...piece, reach: buckets.reduce(later, piece.reach) } : piece;
  });
}

/**
 * A delivery counts only for its own projects, as it may be filtered. But one that restates another
 * replaces it whole, so it also covers the projects that it no longer has.
 */
export function withRestatedProjects(deliveries: Delivery[], relationOf: RelationOf): Delivery[] {
  const projects = new Map(deliveries.map((delivery) => [delivery, projectsOf(delivery.rows)]));
  return deliveries.map((own) => {
    const moved = new Set<string | undefined>();
    const dropped = new Set<string | undefined>();
    for (const [other, theirs] of projects) {
      const missing = [...theirs].filter((project) => !projects.get(own)?.has(project));
      const fate =
        missing.length > 0 && own.naming === other.naming && fateOfProjects(own, other, relationOf);
      if (fate) for (const project of missing) (fate === 'moved' ? moved : dropped).add(project);
    }
    if (moved.size + dropped.size === 0) return own;
    const scopes = own.scopes.map(({ period, projects }) => ({
      period,
      projects: new Set([...projects, ...moved, ...dropped]),
    }));
    return {
      ...own,
      scopes,
      droppedProjects: new Set([...dropped].filter((project) => !moved.has(project))),
    };
  });
}

/** What became of the projects that only `other` has. Undefined if `own` may just be filtered. */
function fateOfProjects(
  own: Delivery,
  other: Delivery,
  relationOf: RelationOf,
): 'moved' | 'dropped' | undefined {
  const relation = relationOf(own, other);
  const isVersion = relation === 'versions' || relation === 'unclear';
  if (!isVersion && !(relation === 'unlike' && sharesLabel(own, other, 'project'))) return undefined;
  const [ours, theirs] = [finalRows(own, other), finalRows(other, own)];

  // A workspace was renamed, or spend was moved to another project.
  const gone = totalSize(theirs.unshared);
  const gained = totalSize(ours.unshared);
  const isMoved = gone === gained || gone + totalSize(theirs.shared) === gained + totalSize(ours.shared);
  if (gone > 0n && isMoved && (own.naming === 'name' || totalSize(ours.shared) > 0n)) return 'moved';

  // A filter repeats the amounts that it keeps.
  if (relation !== 'versions' || compareFreshness(own, other) <= 0) return undefined;
  if (isCloudBill(own)) return 'dropped';
  const before = dailyTotals(theirs.shared);
  const changed = [...dailyTotals(ours.shared)].filter(
    ([day, amount]) => (before.get(day) ?? amount) !== amount,
  );
  if (arrivedAfter(own, other)) return changed.length > 0 ? 'dropped' : undefined;
  return own.naming === 'id' && changed.length * 2 > before.size ? 'dropped' : undefined;
}

/** Its rows in the time that is final in both, by whether the other has their project. */
function finalRows(own: Delivery, other: Delivery): { shared: Row[]; unshared: Row[] } {
  const fromMs = Math.max(...[own, other].map(({ scopes }) => scopes[0]?.period.fromMs ?? 0));
  const toMs = Math.min(finalUntilMs(own), finalUntilMs(other));
  const rows = own.rows.filter(({ period }) => fromMs <= period.fromMs && period.toMs <= toMs);
  const projects = projectsOf(other.rows);
  return {
    shared: rows.filter(({ line }) => projects.has(line.project)),
    unshared: rows.filter(({ line }) => !projects.has(line.project)),
  };
}
