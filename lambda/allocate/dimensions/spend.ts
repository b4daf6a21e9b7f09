import { METERS } from '../../../pricing/meters.ts';
import type { Usd } from '../../../pricing/money.ts';
import { UNALLOCATED } from '../../config/owners.ts';
import { compositeKey, getOrAdd, groupBy } from '../../model/collections.ts';
import type { LoggedLine, Measure } from '../../model/logged-line.ts';
import { amountsByTeam, apportion, type Payers } from '../../model/payers.ts';
import type { Bridge } from '../../reconcile/bridge.ts';
import { type Difference, totalOf } from '../../reconcile/difference.ts';
import type { SplitAt } from '../../reconcile/invoices.ts';
import { rateKey } from '../../reconcile/skus.ts';
import { UNCHARGED } from '../../reconcile/topics.ts';
import { concernsCalls, followedBy, isMonthWide, type Spend, STEPS, stepOf, weigherOf } from './follow.ts';

/**
 * A provider's `billed + pending`, by the logged lines that it falls on. Each line starts at its table price,
 * and each difference follows its payers' calls.
 */
export function spendOf({ bill, logged, differences }: Bridge, splitAt: SplitAt): Spend[] {
  const pending = new Set(differences.flatMap(({ cause, line }) => (cause === 'pending' && line) || []));
  // Calls that the biller dates in another month take their cost with them.
  const crossing = differences.filter(({ cause, line }) => cause === 'timing' && line);
  const leaving = new Set(crossing.map(({ line }) => line));
  let spends = logged
    .filter(({ line }) => !leaving.has(line))
    .flatMap(({ line, team, scope, sku }) =>
      atTablePrice(line, { team, scope, sku, isPending: pending.has(line) }),
    );
  for (const { line, payers, scope, sku, amount } of crossing) {
    if (line && amount > 0n)
      spends.push(...atTablePrice(line, { team: String(payers), scope, sku, isPending: false }));
  }
  spends = spends.flatMap((spend) =>
    spend.team === UNALLOCATED ? sharedAmong(splitAt(bill, spend.scope), spend) : spend,
  );
  const steps = groupBy(
    differences.filter(({ line }) => !line),
    stepOf,
  );
  for (const step of STEPS) spends = withDifferences(spends, steps.get(step) ?? [], step === 'volume');
  return spends;
}

/** A line's cost at table prices, by the measures that it is made of. */
export function tableParts(
  line: LoggedLine,
): (Pick<Spend, 'meter' | 'quantity' | 'amount'> & { measure: Measure })[] {
  const { quantities, calls, callsWithoutUsage } = line;
  const rates = line.cost === 0n ? undefined : line.card?.rates;
  const meters = METERS.filter((meter) => quantities[meter] > 0).map((meter) => {
    const quantity = quantities[meter];
    return { measure: meter, meter, quantity, amount: (rates?.[meter] ?? 0n) * BigInt(quantity) };
  });
  const requestFees = line.cost - totalOf(meters);
  const ofCalls = [
    { measure: 'calls', meter: undefined, quantity: requestFees === 0n ? 0 : calls, amount: requestFees },
    { measure: 'callsWithoutUsage', meter: undefined, quantity: callsWithoutUsage, amount: 0n },
  ] as const;
  return [...meters, ...ofCalls.filter(({ quantity, amount }) => quantity > 0 || amount !== 0n)];
}

function atTablePrice(line: LoggedLine, place: Pick<Spend, 'team' | 'scope' | 'sku' | 'isPending'>): Spend[] {
  const { team, scope, sku, isPending } = place;
  return tableParts(line).map(({ measure, meter, quantity, amount }) => {
    return { team, scope, sku, meter, calls: { line, measure }, quantity, amount, isPending };
  });
}

/** Calls without a team that a split shares are its teams' calls, and take their part of those teams' differences. */
function sharedAmong(payers: Payers | undefined, spend: Spend): Spend[] {
  if (payers === undefined) return [spend];
  const quantities = amountsByTeam([{ payers, amount: BigInt(Math.round(spend.quantity)) }]);
  return Array.from(amountsByTeam([{ payers, amount: spend.amount }]), ([team, amount]) => ({
    ...spend,
    team,
    amount,
    quantity: Number(quantities.get(team)),
  }));
}

/** Differences that follow the same calls, as one for each team. */
function byTeam(differences: Difference[]): (Difference & { team: string })[] {
  const alike = groupBy(differences, (each) => {
    const { day, account, project, apiKey, model, loggedWith } = each.scope;
    const place = [isMonthWide(each) ? undefined : day, account, project, apiKey, model, loggedWith];
    return compositeKey(each.cause, each.topic, concernsCalls(each), rateKey(each.meter, each.sku), ...place);
  });
  return [...alike.values()].flatMap((own) => {
    const first = own[0] as Difference;
    const quantities = amountsByTeam(
      own.map(({ payers, quantity = 0 }) => ({ payers, amount: BigInt(Math.round(quantity)) })),
    );
    return Array.from(amountsByTeam(own), ([team, amount]) => ({
      ...first,
      team,
      amount,
      quantity: Number(quantities.get(team)),
    }));
  });
}

/** Finds a team's spend on a difference's model: that of its day, else of the month. */
function finderIn(spends: Spend[]): (difference: Difference & { team: string }) => Spend[] {
  const teams = groupBy(spends, ({ team }) => team);
  const known = new Map<string, { month: Spend[]; days: Map<string, Spend[]> }>();
  return (difference) => {
    const { team, scope } = difference;
    const { month, days } = getOrAdd(known, compositeKey(team, scope.model), () => {
      const own = (teams.get(team) ?? []).filter(
        (each) => (scope.model ?? each.scope.model) === each.scope.model,
      );
      return { month: own, days: groupBy(own, (each) => each.scope.day) };
    });
    return (isMonthWide(difference) ? undefined : days.get(scope.day)) ?? month;
  };
}

function withDifferences(spends: Spend[], differences: Difference[], isVolume: boolean): Spend[] {
  if (differences.length === 0) return spends;
  const find = finderIn(spends);
  const added: Spend[] = [];
  const changes = new Map<Spend, Usd>();
  for (const difference of byTeam(differences)) {
    const { team, scope, sku, meter, amount, quantity = 0 } = difference;
    const followed = concernsCalls(difference) ? followedBy(difference, find(difference)) : [];
    // What an export may still add is set aside, and changes nobody's total.
    const isPending = difference.cause === 'pending';
    const weightOf = weigherOf(difference, followed);
    const weighty = followed.filter((spend) => weightOf(spend) > 0n);
    if (weighty.length === 0 && !isPending)
      added.push({ team, scope, sku, meter, calls: undefined, quantity, amount, isPending: false });
    for (const [spend, part] of weighty.length > 0 ? apportion(amount, weighty, weightOf) : []) {
      if (isPending) added.push({ ...spend, amount: -part, isPending });
      if (difference.topic === UNCHARGED) spend.uncharged = (spend.uncharged ?? 0n) - part;
      // Tokens that a log lacks are billed under their own meter, whose later differences they share.
      if (isVolume && meter && meter !== spend.meter && part > 0n)
        added.push({ ...spend, meter, amount: part });
      else changes.set(spend, (changes.get(spend) ?? 0n) + part);
    }
  }
  for (const [spend, change] of changes) spend.amount += change;
  return [...spends, ...added];
}
