import type { Usd } from '../../../pricing/money.ts';
import { monthOf } from '../../model/calendar.ts';
import { flatMapOf, groupBy, sortedBy } from '../../model/collections.ts';
import { subtractClaims } from '../claims.ts';
import type { Difference } from '../difference.ts';
import type { Logged } from '../logs.ts';
import { type Comparison, compare, pricedQuantity } from '../match/compare.ts';
import { slipsAmong } from '../match/midnight.ts';
import { type PricedQuantity, tableCost } from '../priced-quantity.ts';
import type { ProviderBill } from '../provider-bill.ts';
import { MONTH_EDGE, QUANTITIES } from '../topics.ts';
import { VOLUME_RULES } from './rules.ts';
import { inFlight } from './timing.ts';
import { type Counted, valued } from './value.ts';
import { lessClaim, type VolumeVariance, volumeVariance } from './variance.ts';

const differs = ({ excess, shortfall }: Comparison): boolean => excess.length + shortfall.length > 0;

/** The first half of the bridge: from what was logged to what the provider metered. */
export function explainVolumes(byDay: Comparison[], bill: ProviderBill): Counted {
  const logged = flatMapOf(byDay, ({ group }) => group.ours);
  const loggedByModel = groupBy(logged, ({ scope }) => scope.model);
  const open = byDay.filter(differs).map((each) => volumeVariance(each, bill));
  const variances = [...groupBy(inOrder(open), ({ scope }) => scope.model)].flatMap(([model, own]) => {
    const facts = { logged: loggedByModel.get(model) ?? [], bill };
    return subtractClaims(acrossMidnight(own, bill), VOLUME_RULES, facts, lessClaim);
  });
  const comparisons = [
    ...byDay.filter((each) => !differs(each)),
    ...variances.map((each) => each.comparison),
  ];
  const counted = variances.map((each) => valued(each, bill));
  return {
    usage: [
      ...flatMapOf(comparisons, ({ shared }) => shared),
      ...flatMapOf(counted, ({ usage }) => usage),
      ...logged.filter(feesOf).map(feeQuantity),
    ],
    differences: [
      ...flatMapOf(counted, ({ differences }) => differences),
      ...flatMapOf(variances, timingOf),
      ...flatMapOf(
        comparisons.filter(({ repriced }) => repriced.length > 0),
        repricedByMeter,
      ),
    ],
  };
}

function inOrder(variances: VolumeVariance[]): VolumeVariance[] {
  return sortedBy(variances, ({ scope }) => scope.day);
}

/** Days between which calls slipped are compared again, as one group. */
function acrossMidnight(variances: VolumeVariance[], bill: ProviderBill): VolumeVariance[] {
  const drifting = new Set(inFlight(variances, bill.month));
  const slips = slipsAmong(variances.filter((each) => !drifting.has(each)));
  const merged = slips.map((slip) => {
    const groups = inOrder(slip).map(({ comparison }) => comparison.group);
    const group = {
      ours: groups.flatMap(({ ours }) => ours),
      theirs: groups.flatMap(({ theirs }) => theirs),
    };
    return volumeVariance(compare(group, bill), bill);
  });
  const slipped = new Set(slips.flat());
  return inOrder([...variances.filter((each) => !slipped.has(each)), ...merged]);
}

/** Calls that slipped lower the day on which they were logged, and raise the other by as much. */
function timingOf({ comparison, scope }: VolumeVariance): Difference[] {
  return comparison.slipped.flatMap(({ priced, from }) => {
    const { sku, meter, quantity, rate, payers, basis } = priced;
    const topic = monthOf(from.scope.day) === monthOf(priced.scope.day) ? undefined : MONTH_EDGE;
    const proven = basis === 'metered' && !differs(comparison);
    const on = (day: string, sign: number): Difference => ({
      cause: 'timing',
      topic,
      scope: { ...scope, day },
      payers,
      proven,
      sku,
      meter,
      quantity: sign * quantity,
      expectedRate: rate,
      amount: BigInt(sign) * tableCost(priced),
      logged: sign < 0 ? quantity : 0,
      metered: sign > 0 ? quantity : 0,
    });
    return [on(from.scope.day, -1), on(priced.scope.day, 1)];
  });
}

/** The change in price where the provider used another meter, such as audio for what was logged as text. */
function repricedByMeter({ repriced }: Comparison): Difference[] {
  return repriced.map(({ priced, from }) => {
    const { sku, meter, quantity, rate = 0n, payers } = priced;
    const { scope, rate: expectedRate = 0n } = from;
    return {
      cause: 'unexplained',
      topic: QUANTITIES,
      scope,
      payers,
      proven: false,
      sku,
      meter,
      quantity,
      expectedRate,
      chargedRate: rate,
      amount: (rate - expectedRate) * BigInt(quantity),
    };
  });
}

function feesOf({ line }: Logged): Usd {
  const fee = line.unpricedReason === undefined ? line.card?.requestFee : undefined;
  return fee ? fee * BigInt(line.calls - line.callsWithoutUsage) : 0n;
}

/** A fee per request pays for the search behind it, and no usage export counts it. */
function feeQuantity(item: Logged): PricedQuantity {
  const { scope, sku, owner, team: payers } = item;
  const terms = {
    sku,
    meter: 'web_search',
    quantity: 1,
    rate: feesOf(item),
    payers,
    unlogged: false,
  } as const;
  return pricedQuantity({ scope, owner, basis: 'assumed' }, terms);
}
