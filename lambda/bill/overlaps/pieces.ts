import { flatMapOf, getOrAdd } from '../../model/collections.ts';
import { compareFreshness, type Delivery, deliveryOf } from '../deliveries/delivery.ts';
import { linkedGroups } from '../deliveries/join.ts';
import { addsUp, type RelationOf } from './relations.ts';
import { type Version, versionOf } from './versions.ts';

/** One delivery, or the pieces of one. */
interface Alternative {
  whole: Delivery;
  pieces: Delivery[];
}

/**
 * Sorts the versions of a slice into sets of alternatives. One version of each set counts. Two accounts'
 * downloads are two sets. The pieces of a split file are one alternative to the whole file.
 */
export function alternativesBy(relationOf: RelationOf): (versions: Version[]) => Version[][] {
  const compete = (a: Delivery, b: Delivery): boolean => !addsUp(relationOf(a, b));
  const numbers = new Map<Delivery, number>();
  const keyOf = (deliveries: Delivery[]): string =>
    deliveries
      .map((delivery) => getOrAdd(numbers, delivery, () => numbers.size))
      .sort()
      .join();
  const wholes = new Map<string, Delivery>();
  const known = new Map<string, Alternative[][]>();

  function alternativesAmong(deliveries: Delivery[]): Alternative[] {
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

  let last: { versions: Version[]; alternatives: Alternative[][] } | undefined;
  function alternativesFor(versions: Version[]): Alternative[][] {
    const before = last?.versions;
    if (
      last &&
      before?.length === versions.length &&
      versions.every(({ delivery }, at) => delivery === before[at]?.delivery)
    )
      return last.alternatives;
    const deliveries = versions.map(({ delivery }) => delivery);
    const arrange = (): Alternative[][] => linkedGroups(deliveries, compete).map(alternativesAmong);
    last = { versions, alternatives: getOrAdd(known, keyOf(deliveries), arrange) };
    return last.alternatives;
  }

  return (versions) =>
    versions.length === 1
      ? [versions]
      : alternativesFor(versions).map((alternatives) =>
          alternatives.map((alternative) => versionIn(alternative, versions)),
        );
}

function versionIn({ whole, pieces }: Alternative, versions: Version[]): Version {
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
