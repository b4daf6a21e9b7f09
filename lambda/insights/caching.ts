import { METERS, type Meter, promptTokens, type Quantities, TOKEN_CLASS } from '../../pricing/meters.ts';
import { formatUsd, sumOf, type Usd } from '../../pricing/money.ts';
import type { RateCard } from '../../pricing/types.ts';
import { countOf } from '../model/collections.ts';
import type { Insights } from '../model/insights.ts';
import { rateGap, ratio, readTokens, writtenTokens } from './figures.ts';
import type { ModelUse } from './types.ts';

const WRITE_METERS = METERS.filter((meter) => TOKEN_CLASS[meter] === 'cache_write');

interface Priced {
  quantities: Quantities;
  card: RateCard;
}

function atGap(tokens: number, card: RateCard, dearer: Meter, cheaper: Meter): Usd {
  return tokens === 0 ? 0n : BigInt(tokens) * rateGap(card, dearer, cheaper);
}

/** What the writes cost on top of the same tokens as fresh input. */
export function writePremium({ quantities, card }: Priced): Usd {
  return sumOf(WRITE_METERS, (meter) => atGap(quantities[meter], card, meter, 'input'));
}

/** What the reads would have cost more as fresh input. */
export function readDiscount({ quantities, card }: Priced): Usd {
  return (
    atGap(quantities.cache_read, card, 'input', 'cache_read') +
    atGap(quantities.cache_read_audio, card, 'input_audio', 'cache_read_audio') +
    atGap(quantities.cache_read_image, card, 'input_image', 'cache_read_image')
  );
}

export function cachingOf({ scope, lines }: ModelUse): Insights['caching'] {
  const read = countOf(lines, (line) => readTokens(line.quantities));
  const written = countOf(lines, (line) => writtenTokens(line.quantities));
  if (read + written === 0) return [];
  const prompt = countOf(lines, (line) => promptTokens(line.quantities));
  return [
    {
      ...scope,
      promptTokens: prompt,
      readTokens: read,
      writtenTokens: written,
      hitRate: ratio(read, prompt),
      netSaving: formatUsd(sumOf(lines, readDiscount) - sumOf(lines, writePremium)),
      breakEvenHitRate: breakEvenHitRate(lines, (read + written) / prompt),
    },
  ];
}

/**
 * A token sent to the cache is either read, at a discount, or written, at a premium. The two cancel
 * when premium ÷ (premium + discount) of them are read: 21.7% for writes at 1.25× and reads at 0.1×.
 */
function breakEvenHitRate(lines: Priced[], cachedShare: number): number {
  const premium = sumOf(lines, writePremium);
  if (premium <= 0n) return 0;
  const discount = sumOf(lines, ({ quantities, card }) =>
    atGap(writtenTokens(quantities), card, 'input', 'cache_read'),
  );
  return ratio(cachedShare * Number(premium), Number(premium) + Math.max(0, Number(discount)));
}
