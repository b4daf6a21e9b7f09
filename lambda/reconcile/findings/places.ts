import { abs, sumOf, type Usd } from '../../../pricing/money.ts';
import {
  compositeKey,
  distinctOf,
  groupBy,
  largestFirst,
  pairKey,
  sortedBy,
  sortedGroups,
} from '../../model/collections.ts';
import { hashText } from '../../model/fingerprint.ts';
import type { Cause } from '../../model/reconciliation.ts';
import type { Difference } from '../difference.ts';
import { CAUSE_TERMS } from './causes.ts';

/** The differences of one cause and topic, in one account and, for some causes, one project or model. */
export interface Place {
  cause: Cause;
  provider: string;
  account: string | undefined;
  topic: string | undefined;
  /** The project or model; empty for none, and `*` for many small ones together. */
  name: string;
  differences: Difference[];
}

const MAX_PLACES = 12;
/** Earlier releases numbered a problem again after a quiet week, which a month has room for four times. */
const ORDINALS = [1, 2, 3, 4];

export function grossOf(differences: Difference[]): Usd {
  return sumOf(differences, ({ amount }) => abs(amount));
}

export function labelsOf(differences: Difference[], label: 'day' | 'project' | 'model'): string[] {
  return distinctOf(differences, ({ scope }) => scope[label] || undefined);
}

function idOf({ cause, provider, account, topic, name }: Place, ordinal = 1): string {
  return `${cause}-${hashText(compositeKey(provider, account, topic, name, ordinal)).slice(0, 8)}`;
}

/** Every id under which `accepted` may list a place: with its account or without, and by each of its models. */
export function knownIds(place: Place): string[] {
  const models = CAUSE_TERMS[place.cause].per === 'account' ? labelsOf(place.differences, 'model') : [];
  return [undefined, place.account].flatMap((account) =>
    [place.name, ...models].flatMap((name) =>
      ORDINALS.map((each) => idOf({ ...place, account, name }, each)),
    ),
  );
}

/**
 * One cause's places, by id. An id holds nothing that a later file can change: no day, and no account, which
 * usage exports often leave unnamed. Where two accounts have the same problem, the later one's id names it.
 */
export function placesOf(
  cause: Cause,
  provider: string,
  differences: Difference[],
  isListed: (place: Place) => boolean,
): Map<string, Place> {
  const { per } = CAUSE_TERMS[cause];
  const alike = groupBy(differences, ({ scope, topic }) => pairKey(scope.account, topic));
  const places = [...alike.values()].flatMap((own) => {
    const common = { cause, provider, account: own[0]?.scope.account, topic: own[0]?.topic };
    const byName = sortedGroups(own, ({ scope }) => (per === 'account' ? '' : (scope[per] ?? '')));
    const named = byName.map(([name, differences]) => ({ name, differences }));
    return fewest(
      named.map((place) => ({ ...common, ...place })),
      isListed,
    );
  });
  const onset = ({ account, differences }: Place): string =>
    account === undefined ? '' : `${labelsOf(differences, 'day')[0]} ${account}`;
  const byId = new Map<string, Place>();
  for (const place of sortedBy(places, onset)) {
    const id = idOf({ ...place, account: undefined });
    byId.set(byId.has(id) ? idOf(place) : id, place);
  }
  return byId;
}

/** Past `MAX_PLACES` the smallest are merged, but for those that `accepted` lists or that have rates to offer. */
function fewest(places: Place[], isListed: (place: Place) => boolean): Place[] {
  const [first] = places;
  if (!first || places.length <= MAX_PLACES) return places;
  const largest = largestFirst(places, ({ differences }) => grossOf(differences)).slice(0, MAX_PLACES - 1);
  const staysApart = groupBy(
    places,
    (place) =>
      place.name !== '*' &&
      (largest.includes(place) || isListed(place) || place.differences.some((each) => each.impliedRates)),
  );
  const differences = (staysApart.get(false) ?? []).flatMap((place) => place.differences);
  const rest = differences.length > 0 ? [{ ...first, name: '*', differences }] : [];
  return [...(staysApart.get(true) ?? []), ...rest];
}
