import { abs, DOLLAR, sumOf } from '../../../pricing/money.ts';
import { groupBy } from '../../model/collections.ts';
import { type PricedQuantity, tableCost } from '../priced-quantity.ts';
import type { ProviderBill } from '../provider-bill.ts';
import { agrees, type Sku } from '../skus.ts';
import { isLumpSum } from './lump-sums.ts';
import { isRoundAmount } from './solve-lump-sums.ts';
import {
  isWithinPrecision,
  type RateClaims,
  type RateRule,
  type RateVariance,
  type Repricing,
  tiesOut,
  times,
} from './variance.ts';

function tierName({ serviceTier = 'standard', region = 'global' }: Sku): string {
  return region === 'global' ? serviceTier : `${serviceTier} (${region})`;
}

function movedTo(priced: PricedQuantity, change: Partial<Sku>, { tables }: ProviderBill): Repricing {
  const sku = tables.sku({ ...priced.sku, ...change });
  return { priced, sku, rate: tables.rate(sku, priced.meter, priced.scope) };
}

function claimOf(of: RateVariance, move: Repricing, isBand: boolean, proven: boolean): RateClaims[number] {
  const topic = isBand
    ? move.sku.band
    : `logged as ${tierName(move.priced.sku)} but billed as ${tierName(move.sku)}`;
  return { of, cause: isBand ? 'context_tier' : 'service_tier', topic, proven, repriced: [move] };
}

/** Where the bill gives no band, tokens that moved may as well be the short calls of the same caller. */
function mayBeShort({ sku, scope }: PricedQuantity, billed: Sku, { usage }: RateVariance): boolean {
  const isBeside = (other: PricedQuantity): boolean =>
    other.sku.band === 'short' && other.sku.model === sku.model && other.scope.apiKey === scope.apiKey;
  return sku.band === 'long' && !billed.band && usage.some((other) => !other.billedAs && isBeside(other));
}

/** The usage export, or else the line of the bill, states another value of these than the logs. */
function statedOtherwise(dimensions: (keyof Sku)[]): RateRule {
  return (variances, { bill }) => {
    const claims: RateClaims = [];
    for (const of of variances) {
      const charged = of.costs.every(({ sku }) => sku === of.costs[0]?.sku) ? of.costs[0]?.sku : undefined;
      for (const priced of of.usage) {
        const billed = priced.billedAs ?? charged;
        if (!billed || agrees(billed, priced.sku)) continue;
        const change = Object.fromEntries(dimensions.map((name) => [name, billed[name] ?? priced.sku[name]]));
        if (agrees({ ...priced.sku, ...change }, priced.sku)) continue;
        const proven = priced.basis === 'metered' && !mayBeShort(priced, billed, of);
        claims.push(claimOf(of, movedTo(priced, change, bill), 'band' in change, proven));
      }
    }
    return claims;
  };
}

export const serviceTier = statedOtherwise(['serviceTier', 'region']);
export const contextTier = statedOtherwise(['band']);

const CHANGES: Partial<Sku>[] = [
  { band: 'long' },
  { band: 'short' },
  ...['standard', 'flex', 'batch', 'priority'].map((serviceTier) => ({ serviceTier })),
];

/** A caller is one key, one project or everyone. */
const CALLERS: ((priced: PricedQuantity) => string | undefined)[] = [
  ({ scope }) => scope.apiKey,
  ({ scope }) => scope.project,
  () => undefined,
];

/** Amounts in whole cents would fit some change by chance. */
const MAX_PRECISION = DOLLAR / 10n ** 6n;

/**
 * Where no export gives the tier or the band, the amount can: it is off by exactly what one caller's use of
 * one model costs in another, or by that and a round sum that tokens do not make.
 */
export const tierInAmount: RateRule = (variances, { bill }) => {
  const open = variances.filter(
    (each) => isLumpSum(each) && each.precision <= MAX_PRECISION && !tiesOut(each),
  );
  const isUnstated = (name: string): boolean =>
    [...bill.usage, ...bill.costs].every(({ sku }) => sku[name as keyof Sku] === undefined);
  const changes = open.length > 0 ? CHANGES.filter((change) => Object.keys(change).every(isUnstated)) : [];
  return open.flatMap((of) => {
    const counted = of.usage.filter(({ basis, rate }) => basis === 'metered' && rate !== undefined);
    const explains = (moves: Repricing[]): boolean => {
      const more = sumOf(moves, ({ priced, rate }) => tableCost({ ...priced, rate }) - tableCost(priced));
      const rest = of.left - times(more, of.discount);
      const isBesideRoundSum = isRoundAmount(of, rest) && !isRoundAmount(of, abs(of.left));
      return moves.every(({ rate }) => rate) && (isWithinPrecision(of, rest) || isBesideRoundSum);
    };
    const claimsFor = (own: PricedQuantity[]): RateClaims[] => {
      const movesOf = (change: Partial<Sku>): Repricing[] =>
        own.map((priced) => movedTo(priced, change, bill));
      // Flex and batch cost the same, so the first will do.
      const change = changes.find((each) => explains(movesOf(each)));
      return change ? [movesOf(change).map((move) => claimOf(of, move, 'band' in change, false))] : [];
    };
    for (const callerOf of CALLERS) {
      const fitting = [...groupBy(counted, (each) => `${each.sku.model} ${callerOf(each)}`).values()].flatMap(
        claimsFor,
      );
      // Two callers that fit equally show nothing.
      if (fitting.length > 0) return fitting.length === 1 ? fitting.flat() : [];
    }
    return [];
  });
};
