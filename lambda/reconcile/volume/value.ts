import { METERS, type Meter } from '../../../pricing/meters.ts';
import { countOf } from '../../model/collections.ts';
import { apportion } from '../../model/payers.ts';
import { type Difference, totalOf } from '../difference.ts';
import type { MatchGroup } from '../match/calls.ts';
import { comparedAs } from '../match/compare.ts';
import { type PricedQuantity, sameMeter } from '../priced-quantity.ts';
import type { ProviderBill } from '../provider-bill.ts';
import { QUANTITIES } from '../topics.ts';
import type { VolumeClaim, VolumeVariance } from './variance.ts';

/** `usage` at table prices equals the logged cost plus `differences`. */
export interface Counted {
  usage: PricedQuantity[];
  differences: Difference[];
}

/** A claim's signed part of one priced quantity. */
interface Portion {
  claim: VolumeClaim;
  priced: PricedQuantity;
  quantity: number;
  /** True when two claims offset each other in tokens that neither side's count shows. */
  isOffset?: true;
}

/** Causes whose excess tokens belong to logged calls. */
const LOGGED_CAUSES = new Set(['timing', 'missing_usage', 'cache_mismatch', 'reasoning_dropped']);

/** Extra calls cannot lower a bill, nor missing ones raise it. If they seem to, more than one thing happened. */
const SIGNS: Partial<Record<VolumeClaim['cause'], bigint>> = {
  unlogged_traffic: 1n,
  missing_usage: 1n,
  unbilled_calls: -1n,
  pending: -1n,
};

const UNEXPLAINED = { cause: 'unexplained', topic: QUANTITIES, proven: false } as const;

/** Values a variance's claims at the table prices of their tokens. What no rule claimed is unexplained. */
export function valued(variance: VolumeVariance, bill: ProviderBill): Counted {
  const claims = [...variance.claims, { ...UNEXPLAINED, quantities: variance.left }];
  const { group, excess, shortfall } = variance.comparison;
  const meters = new Set([...excess, ...shortfall].map(({ meter }) => comparedAs(meter, bill)));
  const portions = METERS.filter(
    (meter) => meters.has(meter) || claims.some((each) => each.quantities[meter]),
  ).flatMap((meter) => portionsOf(meter, claims, variance, bill));
  const usage = portions.flatMap(({ claim: { cause, payers }, priced, quantity, isOffset }) => {
    if (isOffset || quantity > 0 === (cause === 'as_logged')) return [];
    const unlogged = quantity > 0 && !LOGGED_CAUSES.has(cause);
    // Logged tokens that stand in for a rounded count are on that count's line of the bill.
    const line =
      quantity < 0 &&
      group.theirs.find((each) => sameMeter(each, priced) && each.scope.day === priced.scope.day);
    return [
      {
        ...priced,
        scope: line ? line.scope : priced.scope,
        quantity: Math.abs(quantity),
        payers: payers ?? priced.payers,
        unlogged,
      },
    ];
  });
  const differences = claims.flatMap((claim) => {
    const own = differencesOf(
      claim,
      portions.filter((each) => each.claim === claim),
      variance,
      bill,
    );
    return (SIGNS[claim.cause] ?? 0n) * totalOf(own) >= 0n
      ? own
      : own.map((each) => ({ ...each, ...UNEXPLAINED }));
  });
  return { usage, differences };
}

/** Shares a meter's excess among the claims for more, and its shortfall among those for less. */
function portionsOf(
  meter: Meter,
  claims: VolumeClaim[],
  variance: VolumeVariance,
  bill: ProviderBill,
): Portion[] {
  const { excess, shortfall, shared } = variance.comparison;
  const ofMeter = (usage: PricedQuantity[]): PricedQuantity[] =>
    usage.filter((each) => comparedAs(each.meter, bill) === meter);
  const own = claims.filter(({ quantities }) => quantities[meter] !== 0);
  const [typical] = [...ofMeter(excess), ...ofMeter(shortfall), ...ofMeter(shared)];
  const main = own.findLast(({ cause }) => cause !== 'as_logged') ?? claims.at(-1);
  const portions: Portion[] = [];
  for (const [sign, side] of [
    [1, excess],
    [-1, shortfall],
  ] as const) {
    const open = ofMeter(side).map((priced) => ({ priced, quantity: priced.quantity }));
    for (const claim of own.filter(({ quantities }) => sign * quantities[meter] > 0)) {
      const wanted = sign * claim.quantities[meter];
      const given = Math.min(
        wanted,
        countOf(open, ({ quantity }) => quantity),
      );
      for (const [piece, part] of given > 0
        ? apportion(BigInt(given), open, ({ quantity }) => BigInt(quantity))
        : []) {
        piece.quantity -= Number(part);
        portions.push({ claim, priced: piece.priced, quantity: sign * Number(part) });
      }
      const priced = typical ?? standInFor(meter, variance, bill);
      if (priced) portions.push({ claim, priced, quantity: sign * (wanted - given), isOffset: true });
    }
    // An excess in one tier and a shortfall in another may net to nothing in tokens, but not in dollars.
    for (const { priced, quantity } of open)
      if (main) portions.push({ claim: main, priced, quantity: sign * quantity });
  }
  return portions.filter(({ quantity }) => quantity !== 0);
}

function standInFor(
  meter: Meter,
  { comparison }: VolumeVariance,
  bill: ProviderBill,
): PricedQuantity | undefined {
  const other = comparison.excess[0] ?? comparison.shortfall[0];
  return other && { ...other, meter, rate: bill.tables.rate(other.sku, meter, other.scope) };
}

function differencesOf(
  claim: VolumeClaim,
  portions: Portion[],
  variance: VolumeVariance,
  bill: ProviderBill,
): Difference[] {
  const { cause, topic } = claim;
  const { group, slipped } = variance.comparison;
  if (cause === 'as_logged') return [];
  // The split is exact only if every claim on the group is, and no calls were moved in from another day.
  const isExact = slipped.length === 0 && variance.claims.every((each) => each.proven);
  return portions.map(({ priced, quantity }, index) => {
    const meter = comparedAs(priced.meter, bill);
    const isFirst = portions.findIndex((each) => comparedAs(each.priced.meter, bill) === meter) === index;
    const { day } = priced.scope;
    return {
      cause,
      topic,
      scope: day === variance.scope.day ? variance.scope : { ...variance.scope, day },
      amount: (priced.rate ?? 0n) * BigInt(quantity),
      payers: claim.payers ?? priced.payers,
      proven: claim.proven && isExact && variance.margin[meter] === 0,
      sku: priced.sku,
      meter,
      quantity,
      logged: isFirst ? variance.logged[meter] : 0,
      metered: isFirst ? variance.metered[meter] : 0,
      expectedRate: priced.rate,
      calls: index === 0 ? claim.calls : undefined,
      sampleIds: index === 0 ? sampleIdsOf(group, cause === 'unlogged_traffic') : undefined,
    };
  });
}

/** Ids of the calls that only one side holds or, when the export lists none, of some logged calls. */
function sampleIdsOf({ ours, theirs }: MatchGroup, isUnlogged: boolean): string[] {
  const meteredIds = new Set(theirs.flatMap(({ callId }) => callId ?? []));
  const loggedIds = new Set(ours.flatMap(({ line }) => line.callIds));
  const [ids, others] = isUnlogged ? [meteredIds, loggedIds] : [loggedIds, meteredIds];
  const own = [...ids].filter((id) => !others.has(id));
  return own.length > 0 ? own : [...ids];
}
