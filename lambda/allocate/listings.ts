import { formatUsd } from '../../pricing/money.ts';
import type { Bill } from '../model/bill.ts';
import { compositeKey, countOf, sortedBy, sortedGroups } from '../model/collections.ts';
import type { Reconciliation } from '../model/reconciliation.ts';
import type { Bridge } from '../reconcile/bridge.ts';
import { totalOf } from '../reconcile/difference.ts';
import { displayNames } from '../reconcile/display-names.ts';
import type { MonthInput } from '../reconcile/types.ts';

const MAX_REJECTS = 1000;

export function unpricedOf(bridges: Bridge[]): Reconciliation['unpriced'] {
  return bridges.flatMap(({ bill: { provider }, logged }) => {
    const lines = logged
      .map(({ line }) => line)
      .filter((line) => line.unpricedReason && (line.calls === 0 || line.calls > line.callsWithoutUsage));
    const byReason = sortedGroups(lines, ({ model, unpricedReason }) => compositeKey(model, unpricedReason));
    return byReason.map(([, own]) => ({
      provider,
      model: own[0].model,
      calls: countOf(own, (line) => line.calls - line.callsWithoutUsage),
      reason: own[0].unpricedReason ?? '',
    }));
  });
}

export function unclassifiedOf(bridges: Bridge[]): NonNullable<Reconciliation['unclassified']> {
  return bridges.flatMap(({ bill: { provider, costs, month } }) => {
    const lines = costs.filter((cost) => cost.month === month && cost.line.kind === 'unclassified');
    const byName = sortedGroups(
      lines.map(({ line }) => line).filter(({ amount }) => amount !== 0n),
      ({ description }) => description ?? 'no name',
    );
    return byName.map(([name, own]) => ({
      provider,
      name,
      amount: formatUsd(totalOf(own)),
    }));
  });
}

export function namesOf(
  bridges: Bridge[],
  findings: Reconciliation['findings'],
  unowned: Reconciliation['unowned'],
  { config }: MonthInput,
): Reconciliation['names'] {
  const shown = new Set([
    ...findings.flatMap(({ projects, keys = [] }) => [...projects, ...keys]),
    ...unowned.flatMap(({ project, apiKey }) => [project, apiKey]),
  ]);
  return bridges.flatMap(({ bill }) =>
    sortedBy(
      [...displayNames(bill, config)].filter(([id]) => shown.has(id)),
      ([id]) => id,
    ).map(([id, name]) => ({ provider: bill.provider, id, name })),
  );
}

export function inputsOf(
  { calls, duplicates, rejectedFiles }: MonthInput,
  bill: Bill,
): Reconciliation['inputs'] {
  return {
    calls,
    duplicates,
    rejected: countOf(rejectedFiles, ({ rejected }) => rejected),
    rejects: rejectedFiles
      .flatMap(({ path, rejects }) => rejects.map(({ line, reason }) => ({ path, line, reason })))
      .slice(0, MAX_REJECTS),
    superseded: bill.superseded,
    conflicts: bill.conflicts.map(({ path, total, otherPath, otherTotal }) => ({
      path,
      total: formatUsd(total),
      otherPath,
      otherTotal: formatUsd(otherTotal),
    })),
  };
}
