import { DOLLAR, type Usd } from '../../../pricing/money.ts';
import { UNALLOCATED } from '../../config/owners.ts';
import { PLACE_READERS, type Scope } from '../difference.ts';
import { baseMeter, isTool, type PricedQuantity, tableCost } from '../priced-quantity.ts';
import type { Cost } from '../provider-bill.ts';
import { agrees, completed, type Sku } from '../skus.ts';
import { type Dimension, type Group, match, type Sides } from './matcher.ts';
import type { Size } from './parts.ts';

/** Usage at table prices, and the lines of the bill that charge for it. */
export type CostGroup = Group<PricedQuantity, Cost>;
type By = Dimension<PricedQuantity, Cost>['labelsIn'];

const SIZE_UNIT = DOLLAR / 10n ** 12n;

function sizeOf(amount: Usd, unsized = 0): Size {
  return { input: Number(amount / SIZE_UNIT), output: 0, unsized };
}

const SIDES: Sides<PricedQuantity, Cost> = {
  teamOf: ({ payers }) => (typeof payers === 'string' ? payers : UNALLOCATED),
  ourSize: (priced) => sizeOf(tableCost(priced), Number(priced.rate === undefined)),
  theirSize: ({ line }) => sizeOf(line.amount),
};

export function isToolCharge({ line }: Cost): boolean {
  return line.kind === 'non_token' || isTool(line.meter);
}

const byDay: By = () => ({ ours: ({ scope }) => scope.day, theirs: ({ scope }) => scope.day });

/** Tools are charged beside the calls, unless the day has one figure for everything. */
const byToolsAndCalls: By = ({ theirs }) => {
  const areLumped = !theirs.some(isToolCharge) && theirs.some(({ line }) => line.meter === undefined);
  return {
    ours: ({ meter, scope }) => (isTool(meter) && !areLumped) || (scope.loggedWith ?? ''),
    theirs: (cost) => isToolCharge(cost) || (cost.scope.loggedWith ?? ''),
  };
};

const byPlaces = [...PLACE_READERS, ({ unnamedAccount }: Scope) => unnamedAccount].map(
  (placeOf): By =>
    ({ theirs }) => {
      const unnamed = theirs.some(({ scope }) => placeOf(scope) === undefined) ? '' : undefined;
      return {
        // The provider's count without a label is the default workspace's, but a log's may be any one's.
        ours: ({ scope, basis }) => placeOf(scope) ?? (basis === 'assumed' ? undefined : unnamed),
        theirs: ({ scope }) => placeOf(scope),
      };
    },
);

const byModel: By = () => ({
  ours: ({ billedAs, sku, meter }) => (isTool(meter) ? '' : ((billedAs ?? sku).model ?? '')),
  theirs: (cost) => (isToolCharge(cost) ? undefined : cost.scope.model),
});

/** A meter that only one side tells apart, such as audio input, goes with its class. */
const byMeter: By = ({ ours, theirs }) => {
  const meterOf = ({ meter }: PricedQuantity): string =>
    theirs.some(({ line }) => line.meter === meter) ? meter : baseMeter(meter);
  const isMetered = (meter: string): boolean => ours.some((each) => meterOf(each) === meter);
  return {
    ours: meterOf,
    theirs: ({ line: { meter } }) =>
      meter && meter !== baseMeter(meter) && !meter.startsWith('cache_write') && !isMetered(meter)
        ? baseMeter(meter)
        : meter,
  };
};

const bySku: By = ({ theirs }) => {
  const stated = (sku: Sku): number => Object.values(sku).filter(Boolean).length;
  let charged: Sku[] | undefined;
  return {
    ours: ({ billedAs, sku }) => {
      charged ??= [...new Set(theirs.map((cost) => cost.sku))].sort((a, b) => stated(b) - stated(a));
      return charged.find((each) => agrees(each, billedAs ? completed(billedAs, sku) : sku)) ?? sku;
    },
    theirs: ({ sku }) => sku,
  };
};

const DIMENSIONS: Dimension<PricedQuantity, Cost>[] = [
  ...[byDay, byToolsAndCalls].map((labelsIn) => ({ labelsIn, aliases: 'never' as const })),
  ...[...byPlaces, byModel, byMeter, bySku].map((labelsIn) => ({ labelsIn, aliases: 'always' as const })),
];

export function matchCosts(usage: PricedQuantity[], costs: Cost[]): CostGroup[] {
  return match({ ours: usage, theirs: costs }, SIDES, DIMENSIONS);
}
