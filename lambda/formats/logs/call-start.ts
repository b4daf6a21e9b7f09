import { DAY_MS } from '../../model/calendar.ts';
import type { Call } from '../../model/call.ts';

/** A response's own time is in whole seconds, so a shorter call can't show which of its ends was stamped. */
const TELLING_LATENCY_MS = 4000;
/** Less may be the part of a second that the response's time lacks. */
export const LEAST_LAG_MS = 1000;
/** No cache keeps a response longer. An older `created` is a mock's or a recording's. */
const OLDEST_REPLAY_MS = 92 * DAY_MS;

/**
 * A call is billed when it began, which is its response's `created`. A line is often written when the call has
 * ended or, for a replay from a cache, days later. Dated by `created`, the replay meets the record that it repeats.
 * This is how long after `created` the line was stamped, or NaN where that tells nothing.
 */
export function lagOf(stampedMs: number, createdMs: number | undefined, id: string | undefined): number {
  const lagMs = stampedMs - (createdMs ?? Number.NaN);
  return lagMs < (id === undefined ? DAY_MS : OLDEST_REPLAY_MS) ? lagMs : Number.NaN;
}

export function stampOf(lagMs: number, latencyMs = 0, stampsStart = false): Call['stamp'] {
  if (latencyMs === 0) return undefined;
  if (Number.isNaN(lagMs)) return stampsStart ? 'start' : 'either';
  if (latencyMs < TELLING_LATENCY_MS) return undefined;
  return 2 * lagMs > latencyMs ? 'end' : 'start';
}
