import { abs, sumOf } from '../../../pricing/money.ts';
import { UNALLOCATED } from '../../config/owners.ts';
import { flatMapOf, getOrAdd, groupBy } from '../../model/collections.ts';
import { amountsByTeam, apportion, type Payers, sharedBy } from '../../model/payers.ts';
import type { Bridge } from '../../reconcile/bridge.ts';
import type { Charge, Difference, Scope } from '../../reconcile/difference.ts';
import { QUANTITIES } from '../../reconcile/topics.ts';
import { type Evidence, evidenceOf } from './evidence.ts';
import type { Part } from './losses.ts';
import { creditsAndTax } from './overheads.ts';
import type { Splitter } from './splits.ts';
import { byPlace, callsOf, isUnlogged, placeOf } from './traffic.ts';

/** Whose an amount is, when nothing states it: the unlogged calls', all the calls', or the place's owner's. */
type Follows = 'unlogged' | 'usage' | 'owner';
type PartFinder = (follows: Follows | undefined, scope: Scope) => Part[];

/** A cause that is not listed concerns logged calls, whose team is never inferred. */
const FOLLOWS: Partial<Record<Difference['cause'], Follows>> = {
  unlogged_traffic: 'unlogged',
  service_tier: 'usage',
  context_tier: 'usage',
  price_change: 'usage',
  discount: 'usage',
  unpriced_model: 'usage',
  rounding: 'usage',
  non_token_charge: 'owner',
  unexplained: 'owner',
};

/**
 * Settles who pays. A bridge comes with the payers that calls and `owners` rules state, and only what they
 * leave `unallocated` goes by `splits`, or else to the teams that the logs point to. Credits and tax then follow
 * the spend.
 */
export function withPayers(bridge: Bridge, { partsAt }: Splitter): Bridge {
  const infer = partFinder(bridge, partsAt);
  const find: PartFinder = (follows, scope) => {
    const split = partsAt(scope);
    return split.length > 0 ? split : infer(follows, scope);
  };
  const inferred = (payers: Payers, follows: Follows | undefined, scope: Scope): Payers =>
    replaceUnowned(payers, () => find(follows, scope));
  const charges = flatMapOf(bridge.charges, (charge) => {
    if (charge.kind !== 'unlogged' && isOneTeam(charge.payers)) return [charge];
    const follows = isUnlogged(charge) ? 'unlogged' : charge.cause && FOLLOWS[charge.cause];
    if (charge.kind === 'unlogged') return byEvidence(charge, () => find(follows, charge.scope));
    return [{ ...charge, payers: inferred(charge.payers, follows, charge.scope) }];
  });
  const differences = bridge.differences.map((each) => {
    if (isOneTeam(each.payers)) return each;
    const follows = each.topic === QUANTITIES ? 'unlogged' : FOLLOWS[each.cause];
    return { ...each, payers: inferred(each.payers, follows, each.scope) };
  });
  const overheads = creditsAndTax(bridge, charges, (payers, scope) => inferred(payers, 'usage', scope));
  return {
    ...bridge,
    charges: [...charges, ...overheads],
    differences: [
      ...differences,
      ...overheads.map(({ kind, ...rest }) => ({ ...rest, cause: kind, proven: true })),
    ],
  };
}

function isOneTeam(payers: Payers): boolean {
  return typeof payers === 'string' && payers !== UNALLOCATED;
}

function replaceUnowned(payers: Payers, find: () => Part[]): Payers {
  if (typeof payers !== 'string')
    return payers.map(({ payers: own, weight }) => ({ payers: replaceUnowned(own, find), weight }));
  const parts = payers === UNALLOCATED ? find() : [];
  return parts.length > 0 ? sharedBy(parts) : payers;
}

/** Splits a charge by the evidence for its payers, which their statements give. */
function byEvidence(charge: Charge, find: () => Part[]): Charge[] {
  return [...amountsByTeam([charge])].flatMap(([team, amount]): Charge[] => {
    const parts = team === UNALLOCATED ? find() : [];
    if (parts.length === 0) return [{ ...charge, amount, payers: team }];
    const split = apportion(amount, parts, ({ weight }) => weight);
    return split.map(([{ payers, inferred, note }, part]) => ({
      ...charge,
      amount: part,
      payers,
      inferred,
      note,
    }));
  });
}

/** A line of the bill may span keys and models, so it follows all the unowned calls within its scope. */
function partFinder(bridge: Bridge, splitAt: Splitter['partsAt']): PartFinder {
  let traffic: Charge[] | undefined;
  let evidence: Evidence | undefined;
  let unowned: Map<string, Charge[]> | undefined;
  const days = new Map<string, Map<string, Charge[]>>();
  return (follows, scope) => {
    if (!follows) return [];
    // Most months have nothing unowned, and never get this far.
    traffic ??= callsOf(bridge);
    evidence ??= evidenceOf(bridge.bill, traffic);
    unowned ??= byPlace(unownedCalls(traffic));
    const { ownerOf, lossesOn } = evidence;
    if (follows === 'owner') return ownerOf(scope);
    const inPlace = unowned.get(placeOf(scope)) ?? [];
    const byDay = getOrAdd(days, placeOf(scope), () => groupBy(inPlace, (each) => each.scope.day));
    const calls = (byDay.get(scope.day) ?? []).filter(
      (each) =>
        (scope.model ?? each.scope.model) === each.scope.model && (follows === 'usage' || isUnlogged(each)),
    );
    const parts = calls.flatMap((each) => {
      const stated = splitAt(each.scope);
      const own = stated.length === 0 && isUnlogged(each) ? lossesOn(each.scope) : stated;
      const split = apportion(abs(each.amount), own, ({ weight }) => weight);
      return own.length > 0
        ? split.map(([part, weight]) => ({ ...part, weight }))
        : { payers: UNALLOCATED, weight: abs(each.amount) };
    });
    return parts.length > 0 ? oneForEachInference(parts) : lossesOn(scope);
  };
}

/** The part of each charge for calls that falls to nobody. */
function unownedCalls(charges: Charge[]): Charge[] {
  return charges
    .filter(({ payers }) => !isOneTeam(payers))
    .flatMap((charge) => {
      const amount = amountsByTeam([charge]).get(UNALLOCATED);
      return amount ? { ...charge, amount } : [];
    });
}

function oneForEachInference(parts: Part[]): Part[] {
  return [...groupBy(parts, ({ inferred }) => inferred)].map(([inferred, own]) => ({
    payers: sharedBy(own),
    weight: sumOf(own, ({ weight }) => weight),
    inferred,
  }));
}
