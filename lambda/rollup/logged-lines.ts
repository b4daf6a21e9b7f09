import { regionOf } from '../../pricing/book.ts';
import { costOf, isUnpriced } from '../../pricing/cost.ts';
import { METERS, noQuantities } from '../../pricing/meters.ts';
import { providerOf } from '../../pricing/provider-records.ts';
import { rememberedFor } from '../../pricing/remembered.ts';
import type { RateCard } from '../../pricing/types.ts';
import type { Chunk } from '../ledger/chunk.ts';
import { addDays } from '../model/calendar.ts';
import { compositeKey, countOf, getOrAdd, sortedBy } from '../model/collections.ts';
import type { DimensionSums, LoggedLine } from '../model/logged-line.ts';
import type { PriceGroup } from './price-groups.ts';
import type { PricedRows } from './priced-rows.ts';

/** A logged line while it is being summed. */
export interface LineSum {
  /** From 1, in the order of arrival. */
  code: number;
  line: LoggedLine;
  /** The sample of ids is the one with the lowest hash, which does not depend on the order of the calls. */
  sampleHash: number;
}

export const ratesOf = rememberedFor((card: RateCard) =>
  [
    card.effectiveFrom,
    card.promisedUntil,
    card.aboveTokens,
    card.requestFee,
    ...Object.values(card.rates),
  ].join(),
);

export type LineLabels = Omit<
  LoggedLine,
  'calls' | 'callsWithoutUsage' | 'quantities' | 'cost' | 'callIds' | 'byDimensions'
>;

/** Tells a day's lines apart, and orders them. */
function lineKey({ card, ...rest }: LineLabels, unpricedMeters: number): string {
  return compositeKey(...Object.values(rest), unpricedMeters, card && ratesOf(card));
}

/** The key that the line was summed under, before a meter without a rate gave it a reason. */
export function keyOfLine({
  calls,
  callsWithoutUsage,
  quantities,
  cost,
  callIds,
  byDimensions,
  ...labels
}: LoggedLine): string {
  const { card } = labels;
  if (!card) return lineKey(labels, 0);
  const unpricedMeters = countOf(METERS.entries(), ([bit, meter]) =>
    quantities[meter] !== 0 && card.rates[meter] === undefined ? 2 ** bit : 0,
  );
  return lineKey({ ...labels, unpricedReason: undefined }, unpricedMeters);
}

/** A day's lines. Groups that differ only in what a line omits, such as a model's spelling, add to one. */
export class LoggedLines {
  readonly #sums = new Map<string, LineSum>();

  sumOf(group: PriceGroup, { day, prices, chunk }: PricedRows): LineSum {
    const { labels, price, card } = group;
    const { provider, account, project, apiKey, team, model, serviceTier, status, anomaly } = labels;
    const own = {
      day,
      billingDay: group.isBilledDayBefore ? addDays(day, -1) : day,
      provider,
      providerStated: labels.providerStated || !providerOf(provider).hasCopiedApi,
      account,
      project,
      apiKey,
      team,
      model: model && prices.modelId(provider, model, account),
      serviceTier: card?.serviceTier ?? serviceTier ?? 'standard',
      region: regionOf(labels),
      status,
      anomaly,
      nearThreshold: group.nearThreshold,
      card,
      unpricedReason: isUnpriced(price) ? price.reason : undefined,
    };
    const key = lineKey(own, unpricedBits(group, chunk));
    return getOrAdd(this.#sums, key, () => ({
      code: this.#sums.size + 1,
      line: {
        ...own,
        calls: 0,
        callsWithoutUsage: 0,
        quantities: noQuantities(),
        cost: 0n,
        callIds: [],
        byDimensions: undefined,
      },
      sampleHash: Number.POSITIVE_INFINITY,
    }));
  }

  /** Quantities are added first and multiplied once. */
  finish(byDimensions: Map<number, DimensionSums>): LoggedLine[] {
    return sortedBy(this.#sums, ([key]) => key).map(([, { code, line }]) => {
      const cost = line.card ? costOf(line.quantities, line.card, line.calls - line.callsWithoutUsage) : 0n;
      if (isUnpriced(cost)) line.unpricedReason = cost.reason;
      else line.cost = cost;
      line.callIds.sort();
      line.byDimensions = byDimensions.get(code);
      return line;
    });
  }
}

/** As bits in the order of `METERS`, which is the same in every chunk. */
function unpricedBits({ unpricedMeters }: PriceGroup, { meters }: Chunk): number {
  if (unpricedMeters === 0) return 0;
  return countOf(
    meters.entries(),
    ([index, { meter }]) => ((unpricedMeters >> index) & 1) << METERS.indexOf(meter),
  );
}
