import { costOf, isUnpriced } from '../../pricing/cost.ts';
import { METERS } from '../../pricing/meters.ts';
import type { RateCard } from '../../pricing/types.ts';
import { compositeKey, sortedBy } from '../model/collections.ts';
import type { LoggedLine } from '../model/logged-line.ts';
import { keyOfLine, ratesOf } from './logged-lines.ts';
import type { CardChange } from './tariffs.ts';

/** Gives the lines that summing their calls at the new cards would, or undefined if only that can tell. */
export type Repricer = (lines: LoggedLine[]) => LoggedLine[] | undefined;

function placeOf(
  { provider, account, model, serviceTier, region }: CardChange['labels'],
  card: RateCard,
): string {
  return compositeKey(provider, account, model, serviceTier, region, ratesOf(card));
}

/** Undefined where the new cards would part a line's calls, or join two lines. */
export function repricerOf(changes: CardChange[]): Repricer | undefined {
  const places = changes.map(({ labels, before, after }) => [
    placeOf(labels, before),
    placeOf(labels, after),
  ]);
  const sizes = [places.map(([before]) => before), places.map(([, after]) => after), places.map(String)];
  if (new Set(sizes.map((each) => new Set(each).size)).size > 1) return undefined;
  const cards = new Map(changes.map(({ labels, before, after }) => [placeOf(labels, before), after]));

  const reprice = (line: LoggedLine): LoggedLine | undefined => {
    const { card: old, quantities, calls, callsWithoutUsage } = line;
    const card = old && cards.get(placeOf(line, old));
    if (!old || !card) return old ? undefined : line;
    // Calls that use a meter with no rate are summed apart.
    const hasOtherMeters = METERS.some(
      (meter) =>
        quantities[meter] !== 0 && (card.rates[meter] === undefined) !== (old.rates[meter] === undefined),
    );
    const cost = costOf(quantities, card, calls - callsWithoutUsage);
    return hasOtherMeters ? undefined : { ...line, card, cost: isUnpriced(cost) ? 0n : cost };
  };
  return (lines) => {
    const repriced = lines.map(reprice);
    return repriced.every((line) => line !== undefined) ? sortedBy(repriced, keyOfLine) : undefined;
  };
}
