import { once, remembered } from '../../../pricing/remembered.ts';
import { compositeKey, getOrAdd, groupBy, pairKey } from '../../model/collections.ts';
import { bySpend, type Payers, sharedBy } from '../../model/payers.ts';
import type { Bridge } from '../../reconcile/bridge.ts';
import type { Charge, Scope } from '../../reconcile/difference.ts';
import type { Cost } from '../../reconcile/provider-bill.ts';
import { type RateVariance, usagePayers } from '../../reconcile/rates/variance.ts';
import { isLogged, isUnlogged } from './traffic.ts';

type Overhead = Charge & { kind: 'credit' | 'tax' };

/**
 * Finds the teams behind a line that covers no calls of its own: those of its project, else of its account.
 * Where no calls there are billed yet, those that are pending count.
 */
function spendFollower(charges: Charge[]): (cost: Cost) => Payers | undefined {
  const byAccount = once(() => groupBy(charges, ({ scope }) => scope.account));
  const byProject = once(() => groupBy(charges, ({ scope }) => scope.project));
  const known = new Map<string, Payers | null>();
  return ({ scope: { account, project }, line }) => {
    const ownProject = line.kind === 'tax' ? undefined : project;
    const payers = getOrAdd(known, compositeKey(account, ownProject), () => {
      const inAccount = ({ scope }: Charge): boolean => (scope.account ?? account) === account;
      const spend = ownProject
        ? (byProject().get(ownProject)?.filter(inAccount) ?? [])
        : (byAccount().get(account) ?? charges);
      const hasBilledCalls = spend.some((charge) => isLogged(charge) || isUnlogged(charge));
      return bySpend(hasBilledCalls ? spend.filter(({ kind }) => kind !== 'pending') : spend, null);
    });
    return payers ?? undefined;
  };
}

/** Finds the teams whose calls a credit was granted on. */
function lineFollower(variances: RateVariance[]): (credit: Cost) => Payers | undefined {
  const byProject = once(() => groupBy(variances, ({ scope }) => scope.project));
  const keyOf = ({ day, account, model }: Scope): string => pairKey(pairKey(day, account), model);
  const inProject = remembered((project: string | undefined) =>
    groupBy(byProject().get(project) ?? [], ({ scope }) => keyOf(scope)),
  );
  return ({ scope, line, sku }) => {
    const near = scope.model === undefined ? undefined : inProject(scope.project).get(keyOf(scope));
    if (!near) return undefined;
    const isOwn = (cost: Cost): boolean =>
      cost.line.meter === line.meter && cost.sku === sku && cost.scope.apiKey === scope.apiKey;
    const own = near.find(({ costs }) => costs.some(isOwn));
    return own
      ? usagePayers(own)
      : sharedBy(near.map((each) => ({ payers: usagePayers(each), weight: each.billed })));
  };
}

/**
 * A credit follows its own line, and one with no line the month's spend before credits. Tax is levied on what
 * credits leave, and follows that if there is any. With no spend to follow, a line is its owner's.
 */
export function creditsAndTax(
  { bill, variances }: Bridge,
  spend: Charge[],
  withInferred: (stated: Payers, scope: Scope) => Payers,
): Overhead[] {
  const of = (kind: string): Cost[] =>
    bill.costs.filter(({ line, month }) => line.kind === kind && !line.isDiscount && month === bill.month);
  const [credits, taxes] = [of('credit'), of('tax')];
  if (credits.length + taxes.length === 0) return [];
  const charge = (
    kind: Overhead['kind'],
    cost: Cost,
    follow: (cost: Cost) => Payers | undefined,
  ): Overhead => {
    const { scope, line, owner } = cost;
    const payers = line.team ? owner : (follow(cost) ?? withInferred(owner, scope));
    return { kind, scope, amount: line.amount, payers };
  };
  const [followLine, followSpend] = [lineFollower(variances), spendFollower(spend)];
  const credited = credits.map((credit) =>
    charge('credit', credit, (cost) => {
      const payers = followLine(cost);
      return payers ? withInferred(payers, cost.scope) : followSpend(cost);
    }),
  );
  // Seats whose tax names their team have been taxed, and bear none of the other tax.
  const taxed = new Set<Payers>(taxes.flatMap(({ line, owner }) => (line.team ? [owner] : [])));
  const followNet = spendFollower([
    ...spend.filter(({ kind, isFixed, payers }) => !(kind === 'unlogged' && isFixed && taxed.has(payers))),
    ...credited,
  ]);
  return [
    ...credited,
    ...taxes.map((tax) => charge('tax', tax, (cost) => followNet(cost) ?? followSpend(cost))),
  ];
}
