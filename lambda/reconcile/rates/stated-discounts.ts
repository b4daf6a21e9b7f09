import { firstDayOf } from '../../model/calendar.ts';
import { compositeKey, getOrAdd, groupBy } from '../../model/collections.ts';
import { type Payers, sharedBy } from '../../model/payers.ts';
import { type Difference, PLACES, totalOf } from '../difference.ts';
import { type PricedQuantity, payersOf } from '../priced-quantity.ts';
import type { ProviderBill } from '../provider-bill.ts';
import { STATED_DISCOUNT } from '../topics.ts';
import { type RateDifference, times } from './variance.ts';

/** A row that the bill itself calls a discount follows its day's usage or, on the first day, the month's. */
export function statedDiscounts({ costs, month }: ProviderBill, usage: PricedQuantity[]): RateDifference[] {
  const known = new Map<string, Payers>();
  return costs
    .filter((cost) => cost.line.isDiscount && cost.month === month)
    .map(({ scope, line, owner }) => {
      const labels = [
        ...PLACES,
        'model' as const,
        ...(scope.day > firstDayOf(month) ? ['day' as const] : []),
      ];
      const payers = getOrAdd(known, compositeKey(...labels.map((label) => scope[label])), () => {
        const own = usage.filter((each) =>
          labels.every((label) => [undefined, each.scope[label]].includes(scope[label])),
        );
        return own.length > 0 ? payersOf(own) : owner;
      });
      return {
        kind: 'rate_difference',
        cause: 'discount',
        topic: STATED_DISCOUNT,
        scope,
        amount: line.amount,
        payers,
        proven: true,
      };
    });
}

/** Usage beside such rows is at list prices, so a discount in `tieout.yaml` seems to be missing. The two are netted. */
export function netOfStated(rates: Difference[], stated: Difference[], bill: ProviderBill): Difference[] {
  const byAccount = groupBy(stated, ({ scope }) => scope.account);
  const isMissing = ({ amount, scope, expectedRate, chargedRate = 0n }: Difference): boolean =>
    amount > 0n &&
    byAccount.has(scope.account) &&
    expectedRate === times(chargedRate, bill.contractRatio(scope.day, scope.account));
  const net = [...byAccount].flatMap(([account, own]) => {
    const missing = rates.filter((each) => isMissing(each) && each.scope.account === account);
    if (missing.length === 0) return own;
    const payers = sharedBy(own.map(({ payers, amount }) => ({ payers, weight: -amount })));
    return own.slice(0, 1).map((first) => ({ ...first, payers, amount: totalOf([...own, ...missing]) }));
  });
  return [...rates.filter((each) => !isMissing(each)), ...net];
}
