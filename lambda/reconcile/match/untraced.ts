import { sumOf } from '../../../pricing/money.ts';
import { countOf, flatMapOf, getOrAdd, groupBy, setOf } from '../../model/collections.ts';
import { groupByDay } from '../difference.ts';
import { type Logged, tokensOf } from '../logs.ts';
import { type PricedQuantity, sizeOf, tableCost } from '../priced-quantity.ts';
import type { ProviderBill } from '../provider-bill.ts';
import type { Comparison } from './compare.ts';

type LabelOf = (item: Logged) => string | undefined;

/** The subsets of more callers than this are too many to try, and one would fit by chance. */
const MAX_CALLERS = 8;
/** Other faults blur a shortfall, so one of this share of some calls' tokens may still be all of them. */
const MOST = 0.8;

function missingFrom({ shortfall, excess }: Comparison): number {
  const tokens = (item: (typeof excess)[number]): number => sizeOf(item).input + sizeOf(item).output;
  return countOf(shortfall, tokens) - countOf(excess, tokens);
}

/** The callers whose tokens add up to exactly some count, if only one choice of them does. */
export function exactlyMaking(count: number, callers: Logged[][]): Logged[][] {
  if (count <= 0) return [];
  if (count === countOf(callers, tokensOf)) return callers;
  const sizes = callers.length > MAX_CALLERS ? [] : callers.map(tokensOf);
  const subsets = Array.from({ length: 2 ** sizes.length }, (_, subset) => subset).filter(
    (subset) => count === sizes.reduce((sum, size, at) => sum + size * ((subset >> at) & 1), 0),
  );
  const [only = 0] = subsets.length === 1 ? subsets : [];
  return callers.filter((_, at) => (only >> at) & 1 && at < sizes.length);
}

/** The lines of each label that no day's counts confirm, and most of whose tokens the provider lacks. */
function absent(comparisons: Comparison[], labelOf: LabelOf, isSuspect: boolean): Logged[] {
  const short = comparisons.filter(({ shortfall }) => shortfall.length > 0);
  const suspects = setOf(
    flatMapOf(short, ({ group }) => group.ours),
    labelOf,
  );
  suspects.delete(undefined);
  if (![...suspects].some(Boolean)) return [];
  const isListed = (item: Logged): boolean => suspects.has(labelOf(item));
  const labels = new Map<string, { lines: Logged[]; lacking: number; isConfirmed: boolean }>();
  for (const comparison of comparisons) {
    if (!comparison.group.ours.some(isListed)) continue;
    const missing = missingFrom(comparison);
    const callers = groupBy(comparison.group.ours, labelOf);
    const exact = exactlyMaking(missing, [...callers.values()]);
    for (const [label, lines] of callers) {
      const tokens = tokensOf(lines);
      if (label === undefined || !suspects.has(label)) continue;
      const own = getOrAdd(labels, label, () => ({ lines: [], lacking: 0, isConfirmed: false }));
      const isLacking =
        exact.includes(lines) || (isSuspect && exact.length === 0 && missing >= MOST * tokens);
      for (const line of lines) own.lines.push(line);
      if (isLacking) own.lacking += tokens;
      else if (tokens > 0 && (missing === 0 || exact.length > 0)) own.isConfirmed = true;
    }
  }
  const share = isSuspect ? MOST : 1 / 2;
  return [...labels.values()].flatMap(({ lines, lacking, isConfirmed }) =>
    !isConfirmed && lacking > share * tokensOf(lines) ? lines : [],
  );
}

/**
 * The calls of a whole model, team, key, project or account of which the exports show no trace all month.
 * They may have gone through another account, or the exports may be filtered.
 */
export function untraced(all: Comparison[], bill: ProviderBill): Set<Logged> {
  if (!all.some(({ shortfall }) => shortfall.length > 0)) return new Set();
  const unread = groupByDay(bill.costs.filter(({ line }) => line.kind === 'unclassified'));
  // A name that could not be classified may be their charge, even at a batch's half price.
  const mayBeUnread = (shortfall: PricedQuantity[]): boolean => {
    const amount = sumOf(unread.get(shortfall[0]?.scope.day ?? '') ?? [], ({ line }) => line.amount);
    return amount > 0n && 2n * amount >= sumOf(shortfall, tableCost);
  };
  const comparisons = all.filter(
    ({ shortfall }) => !shortfall.some(bill.mayBeOnCapacity) && !mayBeUnread(shortfall),
  );
  const [logged, metered] = [new Set<string | undefined>(), new Set<string | undefined>()];
  for (const { group } of comparisons) {
    for (const { scope } of group.ours) logged.add(scope.model);
    for (const { scope } of group.theirs) metered.add(scope.model);
  }
  // Tokens billed under a model that no log names could be those of a model that no bill names.
  const strayDays = new Set(
    flatMapOf(comparisons, ({ excess }) =>
      excess.filter(({ sku }) => !logged.has(sku.model)).map(({ scope }) => scope.day),
    ),
  );
  const unbilledModel: LabelOf = ({ scope, line }) =>
    metered.has(scope.model) || (line.card === undefined && strayDays.has(scope.day))
      ? undefined
      : scope.model;
  return new Set([
    ...absent(comparisons, ({ unknownLabels }) => unknownLabels, true),
    ...absent(comparisons, ({ team }) => team, false),
    ...absent(comparisons, unbilledModel, false),
  ]);
}
