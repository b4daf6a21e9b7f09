import type { LoggedLine } from '../model/logged-line.ts';
import { type Bridge, buildBridge } from '../reconcile/bridge.ts';
import { isCapacity } from '../reconcile/capacity.ts';
import type { Charge, Difference } from '../reconcile/difference.ts';
import type { Logged } from '../reconcile/logs.ts';
import type { Cost, ProviderBill } from '../reconcile/provider-bill.ts';
import { CAPACITY, UNCHARGED } from '../reconcile/topics.ts';
import { isOnCommittedTier, mayServe, type Pool, poolsOf } from './capacity.ts';

/** Capacity, seats and commitments cost the same whatever is used, so there are no tokens to match them with. */
function isFee(cost: Cost): boolean {
  const { kind, meter, team, isFixed = false } = cost.line;
  return kind === 'non_token' && !meter && (isCapacity(cost) || team !== undefined || isFixed);
}

/** A provider's bridge, with its fixed fees beside what was matched. A line's own `team` is its owner. */
export function bridgeWithFees(
  logged: LoggedLine[],
  opened: ProviderBill,
): { bridge: Bridge; pools: Pool[] } {
  const costs = opened.costs.map((cost) =>
    cost.line.team ? { ...cost, owner: opened.teamOf({ ...cost.scope, team: cost.line.team }) } : cost,
  );
  const bridge = buildBridge(logged, { ...opened, costs: costs.filter((cost) => !isFee(cost)) });
  const fixed = costs.filter((cost) => isFee(cost) && cost.month === opened.month);
  if (fixed.length === 0) return { bridge, pools: [] };

  const pools = poolsOf(fixed.filter(isCapacity), bridge);
  const served = new Map(pools.flatMap(({ lines, payers }) => lines.map((line) => [line, payers] as const)));
  const fees = fixed.map((cost): Charge & Difference => {
    const { line, scope, owner } = cost;
    const fee = {
      cause: 'non_token_charge',
      scope,
      amount: line.amount,
      proven: true,
      isFixed: true,
      isSpread: line.isSpread ?? false,
    } as const;
    const payers = line.team ? undefined : served.get(cost);
    if (payers) {
      const note = 'Provisioned capacity, by the calls that it served';
      return { ...fee, kind: 'shared', topic: CAPACITY, payers, note, isExpected: true };
    }
    const topic = line.description && `"${line.description}"`;
    // A line that several teams share may name them, so only a team's own is described to it.
    const note = line.team && line.description;
    return { ...fee, kind: 'unlogged', topic, payers: owner, note, isExpected: line.team !== undefined };
  });

  const bought = pools.flatMap(({ lines }) => lines[0]?.scope ?? []);
  const isPaidFor = ({ cause, topic, scope, sku }: Difference): boolean =>
    cause === 'service_tier' &&
    topic === UNCHARGED &&
    bought.some((each) => mayServe(each, { ...scope, model: sku?.model ?? scope.model }));
  // Calls on a tier that has no price by the token lack none, once the capacity itself is on the bill.
  const priced = (item: Logged): Logged =>
    isOnCommittedTier(item) && bought.some((each) => mayServe(each, item.scope))
      ? { ...item, line: { ...item.line, unpricedReason: undefined } }
      : item;
  return {
    pools,
    bridge: {
      ...bridge,
      bill: { ...bridge.bill, costs: [...bridge.bill.costs, ...fixed] },
      logged: bridge.logged.map(priced),
      differences: [
        ...bridge.differences.map((each) => (isPaidFor(each) ? { ...each, isExpected: true } : each)),
        ...fees,
      ],
      charges: [...bridge.charges, ...fees],
    },
  };
}
