import { formatUsd, sumOf, type Usd } from '../../pricing/money.ts';
import { daysOf } from '../model/calendar.ts';
import { flatMapOf, groupBy, setOf } from '../model/collections.ts';
import type { Reconciliation } from '../model/reconciliation.ts';
import type { Bridge } from './bridge.ts';
import type { Charge } from './difference.ts';
import type { Logged } from './logs.ts';
import { withinMonth } from './periods.ts';
import { tableCost } from './priced-quantity.ts';
import type { RateVariance } from './rates/variance.ts';

type Provider = Reconciliation['providers'][number];

type Figures = Record<'logged' | 'pending' | 'billed', Usd>;

function figuresOf(logged: Logged[], charges: Charge[]): Figures {
  const figures = { logged: sumOf(logged, ({ line }) => line.cost), pending: 0n, billed: 0n };
  for (const { kind, amount } of charges) {
    if (kind === 'pending') figures.pending += amount;
    else figures.billed += amount;
  }
  return figures;
}

function formatted({ logged, pending, billed }: Figures): Pick<Provider, keyof Figures> {
  return { logged: formatUsd(logged), pending: formatUsd(pending), billed: formatUsd(billed) };
}

/** A provider's totals, and what we have for each of its days. */
export function providerTotals(bridge: Bridge): Provider {
  const { bill, logged, variances, charges } = bridge;
  const dayInMonth = withinMonth(bill.month);
  const loggedByDay = groupBy(logged, ({ line }) => line.day);
  const chargesByDay = groupBy(charges, ({ scope }) => dayInMonth(scope.day));
  const counted = flatMapOf(variances, ({ usage }) => usage).filter(
    ({ basis, scope }) => basis === 'metered' || bill.usageCoverage(scope) !== 'none',
  );
  const countedDays = setOf(counted, ({ scope }) => scope.day);
  const days = daysOf(bill.month).map((day) => {
    const anywhere = { day, account: undefined, project: undefined };
    return {
      day,
      ...formatted(figuresOf(loggedByDay.get(day) ?? [], chargesByDay.get(day) ?? [])),
      hasLogs: loggedByDay.has(day),
      hasUsage: bill.usageCoverage(anywhere) !== 'none' || countedDays.has(bill.periods.startOf(day)),
      hasCost: bill.costCoverage(anywhere) !== 'none',
    };
  });
  return {
    provider: bill.provider,
    ...formatted(figuresOf(logged, charges)),
    metered: formatUsd(sumOf(counted, tableCost)),
    estimated: formatUsd(sumOf(estimatedVariances(bridge), ({ billed }) => billed)),
    days,
  };
}

export function isInvoiced(invoiced: Bridge['invoiced'], account: string | undefined): boolean {
  return invoiced.includes(undefined) || invoiced.includes(account);
}

export function estimatedVariances({ variances, invoiced }: Bridge): RateVariance[] {
  return variances.filter(({ estimated, scope }) => estimated && !isInvoiced(invoiced, scope.account));
}
