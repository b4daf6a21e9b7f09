import { flatMapOf, getOrAdd } from '../model/collections.ts';
import { compareFreshness, type Delivery, deliveryOf } from './delivery.ts';
import { linkedGroups } from './join.ts';
import { addsUp, type RelationOf } from './relations.ts';
import { type Version, versionOf } from './versions.ts';

/** One delivery, or the pieces of one. */
interface Entrant {
  whole: Delivery;
  pieces: Delivery[];
}

/**
 * Sorts the versions of a slice into contests, each of which adds one winner to the bill. Two accounts'
 * downloads are two contests. The pieces of a split file enter one together, against the whole.
 */
export function contestsBy(relationOf: RelationOf): (versions: Version[]) => Version[][] {
  const compete = (a: Delivery, b: Delivery): boolean => !addsUp(relationOf(a, b));
  const numbers = new Map<Delivery, number>();
  const keyOf = (deliveries: Delivery[]): string =>
    deliveries
      .map((delivery) => getOrAdd(numbers, delivery, () => numbers.size))
      .sort()
      .join();
  const wholes = new Map<string, Delivery>();
  const contests = new Map<string, Entrant[][]>();

  function entrantsAmong(deliveries: Delivery[]): Entrant[] {
    const sets: Delivery[][] = [];
    // Pieces are smaller than the whole, so they find each other first.
    const inOrder = deliveries.toSorted((a, b) => compareFreshness(b, a) || a.rows.length - b.rows.length);
    for (const delivery of inOrder) {
      const set = sets.find((pieces) => !pieces.some((piece) => compete(piece, delivery)));
      if (set) set.push(delivery);
      else sets.push([delivery]);
    }
    return sets.map((pieces) => ({ pieces, whole: getOrAdd(wholes, keyOf(pieces), () => joined(pieces)) }));
  }

  let last: { versions: Version[]; entrants: Entrant[][] } | undefined;
  function entrantsFor(versions: Version[]): Entrant[][] {
    const before = last?.versions;
    if (
      last &&
      before?.length === versions.length &&
      versions.every(({ delivery }, at) => delivery === before[at]?.delivery)
    )
      return last.entrants;
    const deliveries = versions.map(({ delivery }) => delivery);
    const arrange = (): Entrant[][] => linkedGroups(deliveries, compete).map(entrantsAmong);
    last = { versions, entrants: getOrAdd(contests, keyOf(deliveries), arrange) };
    return last.entrants;
  }

  return (versions) =>
    versions.length === 1
      ? [versions]
      : entrantsFor(versions).map((entrants) => entrants.map((entrant) => entered(entrant, versions)));
}

function entered({ whole, pieces }: Entrant, versions: Version[]): Version {
  const own = pieces.map((piece) => versions.find(({ delivery }) => delivery === piece) as Version);
  if (own.length === 1 && own[0]) return own[0];
  return versionOf(
    whole,
    flatMapOf(own, ({ rows }) => rows),
    own.some(({ isWhole }) => isWhole),
  );
}

function joined(pieces: Delivery[]): Delivery {
  const [first, second] = pieces;
  return first && !second ? first : deliveryOf(pieces.flatMap(({ parts }) => parts));
}
