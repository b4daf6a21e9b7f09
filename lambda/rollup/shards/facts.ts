import type { CopyEvidence } from '../copies.ts';
import type { LoggedScopes } from '../sums.ts';
import type { Link } from './traces.ts';

/** What a shard has to know of the others. Each reports its part, and the parts are added up between two steps. */
export interface Facts {
  layouts: Set<string>;
  hasSpans: boolean;
  /** The conversations of the records that sum a session's calls. Undefined for one that names none. */
  summed: Set<string | undefined>;
  /** For the day and each neighbour. */
  copies: CopyEvidence[];
  links: Set<Link>;
  logged: LoggedScopes;
  /** The day's records, less those that a closed month's files have given up. */
  records: number;
  /** The calls that they make if no twins are one. */
  distinct: number;
  duplicatesOfDayBefore: number;
}

export type SomeFacts = Partial<Omit<Facts, 'copies'> & { copies: Partial<CopyEvidence>[] }>;

export function noFacts(days: number): Facts {
  return {
    layouts: new Set(),
    hasSpans: false,
    summed: new Set(),
    copies: Array.from({ length: days }, () => ({
      records: new Map(),
      shared: new Map(),
      toTheMillisecond: new Map(),
      during: new Map(),
    })),
    links: new Set(),
    logged: { conversations: new Set(), teamModels: new Set() },
    records: 0,
    distinct: 0,
    duplicatesOfDayBefore: 0,
  };
}

export function addFacts(facts: Facts, more: SomeFacts): void {
  added(facts, more);
}

/** Numbers add up, a flag holds if any does, and sets unite. Maps, lists and objects do so key by key, in place. */
function added(total: unknown, more: unknown): unknown {
  if (typeof more === 'number') return Number(total ?? 0) + more;
  if (typeof more === 'boolean') return total || more;
  if (more instanceof Set) for (const item of more) (total as Set<unknown>).add(item);
  else if (more instanceof Map) {
    const counts = total as Map<unknown, unknown>;
    for (const [key, count] of more) counts.set(key, added(counts.get(key), count));
  } else {
    const fields = total as Record<string, unknown>;
    for (const [name, value] of Object.entries(more as object)) fields[name] = added(fields[name], value);
  }
  return total;
}
