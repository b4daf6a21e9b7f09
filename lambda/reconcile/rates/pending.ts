import { DOLLAR, divide, sumOf } from '../../../pricing/money.ts';
import { commonScope } from '../difference.ts';
import { type PricedQuantity, payersOf, tableCost } from '../priced-quantity.ts';
import { UNSETTLED } from '../topics.ts';
import { rateDifferences } from './value.ts';
import { type RateClaims, type RateRule, type RateVariance, times } from './variance.ts';

/** Counts derived from an amount are rounded to whole tokens, which can leave less than one token's price. */
function leavesPartOfToken({ usage, left }: RateVariance): boolean {
  return (
    left > 0n &&
    usage.every(({ basis, unlogged, rate = 0n }) => basis === 'implied' && !unlogged && left < rate)
  );
}

/** The cost export stops within this day. Rate differences apply to what it has, and the rest is to come. */
export const stillFillingIn: RateRule = (variances, { bill }) =>
  variances.flatMap((of): RateClaims => {
    const { left, table, billed, scope, usage } = of;
    if (!(left < 0n || leavesPartOfToken(of)) || table <= 0n || billed < 0n) return [];
    if (bill.costCoverage({ ...scope, day: bill.periods.endOf(scope.day) }) !== 'partial') return [];
    const toCome = divide(-left * DOLLAR, billed - left);
    const undone = rateDifferences(of)
      .filter(({ cause }) => cause === 'discount' || cause === 'price_change')
      .map((each) => {
        const quantity = -Math.round(((each.quantity ?? 0) * Number(toCome)) / Number(DOLLAR));
        return { ...each, of, quantity, metered: quantity, amount: -times(each.amount, toCome) };
      });
    const rest = left - sumOf(undone, ({ amount }) => amount);
    const [unlogged, logged] = [
      usage.filter((each) => each.unlogged),
      usage.filter((each) => !each.unlogged),
    ];
    const unloggedPart = divide(rest * sumOf(unlogged, tableCost), table);
    const claim = (own: PricedQuantity[], terms: RateClaims[number]): RateClaims =>
      own.length > 0
        ? [{ ...terms, scope: commonScope(own.map((each) => each.scope)), payers: payersOf(own) }]
        : [];
    return [
      ...undone,
      ...claim(unlogged, {
        of,
        cause: 'unlogged_traffic',
        kind: 'unlogged',
        proven: false,
        amount: unloggedPart,
      }),
      ...claim(logged, {
        of,
        cause: 'pending',
        topic: UNSETTLED,
        kind: 'direct',
        proven: false,
        amount: rest - unloggedPart,
      }),
    ];
  });
