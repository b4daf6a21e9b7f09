import { sumOf, type Usd, usd } from '../../pricing/money.ts';
import type { Config } from '../config/schema.ts';
import type { JournalLine } from '../model/allocation.ts';
import type { Settlement } from '../model/books.ts';
import type { Month } from '../model/calendar.ts';
import { compositeKey, distinct, groupBy } from '../model/collections.ts';
import type { Reconciliation, TeamReport } from '../model/reconciliation.ts';
import { invoicerOf } from '../reconcile/accounts.ts';
import { totalOf } from '../reconcile/difference.ts';
import type { MonthInput } from '../reconcile/types.ts';
import { movementsIn } from './prepaid/index.ts';

type Accounts = Config['journal'];

function expensesOf(
  { team, costCenter, statement }: TeamReport,
  month: Month,
  ledgerAccount: string,
): JournalLine[] {
  const groups = groupBy(statement, ({ provider, origin, unit }) =>
    compositeKey(provider, origin, unit ? unit.costCenter : costCenter),
  );
  return Array.from(groups.values(), (lines) => {
    const { provider, origin, unit, note } = lines[0] as TeamReport['statement'][number];
    return {
      ledgerAccount,
      costCenter: unit ? unit.costCenter : costCenter,
      team,
      provider,
      amount: sumOf(lines, ({ amount }) => usd(amount)),
      memo: origin ? `Adjustment to ${origin}${note ? `: ${note}` : ''}` : `LLM spend for ${month}`,
    };
  });
}

/** The other side of one month's expenses, or of this month's adjustments to it. */
function creditsFor(
  month: Month,
  settlements: Settlement[],
  used: Map<string, Usd>,
  isAdjustment: boolean,
  accounts: Accounts,
): JournalLine[] {
  const memo = (text: string): string =>
    isAdjustment ? `Adjustment to ${month}: ${text}` : `${month}: ${text}`;
  return distinct([...settlements.map(({ provider }) => provider), ...used.keys()]).flatMap((provider) => {
    const own = settlements.find((each) => each.provider === provider);
    const [billed, accrued, drawn] = [
      usd(own?.billed ?? 0),
      usd(own?.accrued ?? 0),
      used.get(provider) ?? 0n,
    ];
    const accrual = isAdjustment && accrued < 0n ? 'accrual reversed' : 'accrued, not yet billed';
    return [
      { ledgerAccount: accounts.accrued, provider, amount: -accrued, memo: memo(accrual) },
      { ledgerAccount: accounts.prepaid, provider, amount: -drawn, memo: memo('prepaid credits used') },
      { ledgerAccount: accounts.payable, provider, amount: drawn - billed, memo: memo('billed') },
    ];
  });
}

/** The month's entry: each team's expense, against what is payable, accrued and prepaid. It sums to zero. */
export function journalOf(
  { month, teams, settlements = [], prepaid }: Reconciliation,
  { config: { journal: accounts }, adjustments, lateSettlements = new Map() }: MonthInput,
): JournalLine[] {
  const movements = movementsIn(month, prepaid);
  const corrected = [...adjustments.map(({ origin }) => origin), ...movements.map((each) => each.month)];
  const credits = distinct([month, ...corrected, ...lateSettlements.keys()])
    .reverse()
    .flatMap((some) => {
      const byProvider = groupBy(
        movements.filter((each) => each.month === some),
        ({ provider }) => invoicerOf(provider),
      );
      const used = new Map(
        Array.from(byProvider, ([provider, own]) => [provider, sumOf(own, (each) => usd(each.used))]),
      );
      if (some === month) return creditsFor(month, settlements, used, false, accounts);
      const lines = creditsFor(some, lateSettlements.get(some) ?? [], used, true, accounts);
      // Where an earlier release kept no copy of an overwritten file, the change has no known provider.
      const rest = totalOf(adjustments.filter(({ origin }) => origin === some)) + totalOf(lines);
      return [
        ...lines,
        { ledgerAccount: accounts.payable, amount: -rest, memo: `Adjustment to ${some}: billed` },
      ];
    });

  const transfers = movements.flatMap(({ provider, purchased, expired, month: some }) => {
    const entry = (debit: string, credit: string, amount: Usd, what: string): JournalLine[] => {
      const memo = `${some === month ? '' : 'Adjustment to '}${some}: prepaid credits ${what}`;
      const line = { provider: invoicerOf(provider), memo };
      return [
        { ...line, ledgerAccount: debit, amount },
        { ...line, ledgerAccount: credit, amount: -amount },
      ];
    };
    return [
      ...entry(accounts.prepaid, accounts.payable, usd(purchased), 'bought'),
      ...entry(accounts.expense, accounts.prepaid, usd(expired), 'expired'),
    ];
  });
  const expenses = teams.flatMap((team) => expensesOf(team, month, accounts.expense));
  return [...expenses, ...credits, ...transfers].filter(({ amount }) => amount !== 0n);
}
