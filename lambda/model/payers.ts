import { CENT, sumOf, type Usd } from '../../pricing/money.ts';

/** Who pays an amount: one team, or several payers by weight. */
export type Payers = string | Share[];

export interface Share {
  payers: Payers;
  weight: bigint;
}

/** The evidence on which a payer is inferred. */
export type Inference = 'equal_counts' | 'sole_user' | 'silent_team' | 'lost_lines' | 'steady_loss';

/** Weights below zero count as zero, and shares that are all zero as equal. `shares` is not empty. */
export function sharedBy(shares: Share[]): Payers {
  const [first] = shares;
  if (first && shares.every((share) => share.payers === first.payers)) return first.payers;
  const weighty = shares.filter((share) => share.weight > 0n);
  return weighty.length > 0 ? weighty : shares.map(({ payers }) => ({ payers, weight: 1n }));
}

/** Splits a whole number by weights that are not all zero. The parts sum to it exactly. */
export function apportion<T>(total: bigint, items: T[], weightOf: (item: T) => bigint): [T, bigint][] {
  const whole = sumOf(items, weightOf);
  let weightSoFar = 0n;
  let givenSoFar = 0n;
  return items.map((item) => {
    weightSoFar += weightOf(item);
    const part = (total * weightSoFar) / whole - givenSoFar;
    givenSoFar += part;
    return [item, part];
  });
}

/** Each team's exact part of some amounts. A list of payers is split once, however often it recurs. */
export function amountsByTeam(amounts: Iterable<{ payers: Payers; amount: Usd }>): Map<string, Usd> {
  const byTeam = new Map<string, Usd>();
  const unsplit = new Map<Share[], Usd>();
  function add(payers: Payers, amount: Usd): void {
    const sums: Map<Payers, Usd> = typeof payers === 'string' ? byTeam : unsplit;
    const before = sums.get(payers);
    sums.set(payers, before === undefined ? amount : before + amount);
  }
  for (const { payers, amount } of amounts) add(payers, amount);
  for (const [shares, amount] of unsplit) {
    unsplit.delete(shares);
    for (const [share, part] of apportion(amount, shares, ({ weight }) => weight)) add(share.payers, part);
  }
  return byTeam;
}

/** The teams by their spend among some amounts; `otherwise` when there is none. */
export function bySpend<Otherwise>(
  amounts: { payers: Payers; amount: Usd }[],
  otherwise: Otherwise,
): Payers | Otherwise {
  const spend = [...amountsByTeam(amounts)].filter(([, amount]) => amount > 0n);
  return spend.length > 0 ? sharedBy(spend.map(([payers, weight]) => ({ payers, weight }))) : otherwise;
}

/**
 * Rounds amounts to cents that sum to `total`, which is their sum rounded up or down. Each is rounded
 * down, and the cents left over go to the largest remainders, the earlier item first.
 */
export function inCents<T extends { amount: Usd }>(items: T[], total: Usd): T[] {
  const parts = items.map((item) => {
    const remainder = ((item.amount % CENT) + CENT) % CENT;
    return { item, remainder, amount: item.amount - remainder };
  });
  const spareCents = Number((total - sumOf(parts, (part) => part.amount)) / CENT);
  const largestFirst = parts.toSorted((a, b) => Number(b.remainder - a.remainder));
  for (const part of largestFirst.slice(0, spareCents)) part.amount += CENT;
  return parts.map(({ item, amount }) => ({ ...item, amount }));
}
