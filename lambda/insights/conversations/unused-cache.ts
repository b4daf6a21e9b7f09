import { sumOf, type Usd } from '../../../pricing/money.ts';
import type { RateCard } from '../../../pricing/types.ts';
import { MINUTE_MS } from '../../model/calendar.ts';
import { countOf } from '../../model/collections.ts';
import { rateGap } from '../figures.ts';
import type { CacheRules, Lifetime } from './cache-rules.ts';

export interface Turn {
  timeMs: number;
  promptTokens: number;
  readTokens: number;
  /** Without reasoning, which is not sent again. */
  replyTokens: number;
  card: RateCard;
  /** Another saving already has this call's cost. */
  isInOtherSaving: boolean;
}

export interface UnusedCache {
  tokens: number;
  saving: Usd;
  isSliding: boolean;
}

const LONG_CONVERSATION_TURNS = 3;
/** A prompt that falls below this share of the last one has been compacted or started afresh. */
const RESTART_SHARE = 0.8;

/** What caching would have saved one conversation, under the lifetime that suits it best. */
export function unusedCache(turns: Turn[], rules: CacheRules): UnusedCache | undefined {
  if (turns.length < LONG_CONVERSATION_TURNS) return undefined;
  let best: UnusedCache | undefined;
  for (const lifetime of rules.lifetimes) {
    const unused = replay(turns, rules.minimumTokens, lifetime);
    if (unused && unused.saving > (best?.saving ?? 0n)) best = unused;
  }
  return best;
}

/**
 * Replays a conversation with caching on. A prompt that grows resends the last one, all of which could be
 * read from the cache. One that stays level is a sliding window: dropping old turns in bulk would keep half
 * cached.
 */
function replay(turns: Turn[], minimumTokens: number, lifetime: Lifetime): UnusedCache | undefined {
  const misses: Miss[] = [];
  let reusableTokens = 0;
  let readTokens = 0;
  let slides = 0;
  let cachedTokens = 0;
  let longestPrompt = 0;
  let last: Turn | undefined;
  for (const turn of turns) {
    let prefix = 0;
    if (!last || turn.promptTokens < last.promptTokens * RESTART_SHARE) longestPrompt = 0;
    else if (turn.timeMs - last.timeMs <= lifetime.minutes * MINUTE_MS) {
      const hasGrown = turn.promptTokens > longestPrompt + last.replyTokens / 2;
      prefix = hasGrown ? last.promptTokens : Math.floor(Math.min(last.promptTokens, turn.promptTokens) / 2);
      if (prefix < minimumTokens) prefix = 0;
      else if (!hasGrown) slides++;
    }
    const tokens = prefix - turn.readTokens;
    if (tokens > 0 && !turn.isInOtherSaving) {
      if (misses.at(-1)?.card !== turn.card) misses.push({ card: turn.card, tokens: 0, writes: 0 });
      const miss = misses.at(-1) as Miss;
      miss.tokens += tokens;
      miss.writes += Math.min(tokens, Math.max(0, prefix - cachedTokens));
    }
    reusableTokens += prefix;
    readTokens += Math.min(turn.readTokens, prefix);
    longestPrompt = Math.max(longestPrompt, turn.promptTokens);
    cachedTokens = prefix;
    last = turn;
  }
  // Even a healthy cache misses now and then, and rounds prefixes down.
  if (readTokens >= reusableTokens / 2) return undefined;
  return {
    tokens: countOf(misses, (miss) => miss.tokens),
    saving: sumOf(misses, (miss) => worth(miss, lifetime)),
    isSliding: slides > 1,
  };
}

/** Tokens that turns at one card could have read, and how many of them would first have had to be written. */
interface Miss {
  card: RateCard;
  tokens: number;
  writes: number;
}

function worth({ card, tokens, writes }: Miss, { writeMeter }: Lifetime): Usd {
  return (
    BigInt(tokens) * rateGap(card, 'input', 'cache_read') -
    BigInt(writes) * rateGap(card, writeMeter, 'input')
  );
}
