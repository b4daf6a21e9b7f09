import { hashText } from '../../model/fingerprint.ts';
import type { CallLabels, Label } from '../../model/labels.ts';
import { holdsSecret, mayBeSecretKey } from '../../model/secrets.ts';
import { BadFile, BadRecord } from '../errors.ts';
import { LIMITS, PAST_LIMIT } from '../limits.ts';

const SUCCESS = /^(success|successful|succeeded|ok|completed?|done|pass(ed)?|resolved|true|1)$/i;
const FAILURE = /^(failure|fail(ed)?|error(ed)?|aborted|abandoned|cancell?ed|time(d_)?out|false|0)$/i;

export type Cleaner = (value: unknown, fallback: unknown, groups: GroupLabels) => string | undefined;

/** The kinds of cleaning that the label table chooses from. */
export const CLEANERS: Record<Exclude<Label['clean'], 'response'>, Cleaner> = {
  name: (value, fallback, groups) => groups.textOf(value ?? fallback),
  // A team that is blank or a secret gives way to the folder's, so that the call still has a payer.
  team: (value, fallback, groups) => groups.textOf(value) ?? groups.textOf(fallback),
  key: (value, fallback, groups) => groups.keyOf(value ?? fallback),
  id: (value, fallback) => idText(value ?? fallback),
  outcome: (value, fallback) => outcomeOf(value ?? fallback),
};

function outcomeOf(value: unknown): CallLabels['taskStatus'] {
  const text = typeof value === 'boolean' ? String(value) : (labelText(value) ?? '');
  if (SUCCESS.test(text)) return 'success';
  return FAILURE.test(text) ? 'failure' : undefined;
}

/** A label as the ledger keeps it. One that is too long is cut, and ends in a hash so that it stays distinct. */
export function labelText(value: unknown): string | undefined {
  if (typeof value === 'number' || typeof value === 'bigint') return String(value);
  if (typeof value !== 'string') return undefined;
  const text = value.trim();
  if (text.length <= LIMITS.labelLength) return text === '' ? undefined : text;
  const hash = hashText(text).slice(0, 12);
  return `${text.slice(0, LIMITS.labelLength - hash.length - 1).replace(/[\ud800-\udbff]$/, '')}…${hash}`;
}

/** A label with too many values to cache. A session's id is sometimes its secret token, and is then dropped. */
export function idText(value: unknown): string | undefined {
  const text = labelText(value);
  return text !== undefined && holdsSecret(text) ? undefined : text;
}

/** A flag as JSON, Python or a database writes it. */
export function isTrue(value: unknown): boolean {
  return value === true || (typeof value === 'string' && /^(true|t)$/i.test(value));
}

/** The labels that calls are grouped by. A file has few, so each is checked once. */
export class GroupLabels {
  readonly #texts = new Map<unknown, string>();

  textOf(value: unknown): string | undefined {
    if (value === undefined || typeof value === 'object') return undefined;
    return (this.#texts.get(value) ?? this.#check(value)) || undefined;
  }

  keyOf(value: unknown): string | undefined {
    const text = this.textOf(value);
    return text !== undefined && mayBeSecretKey(text) ? undefined : text;
  }

  get size(): number {
    return this.#texts.size;
  }

  all(): string[] {
    return [...this.#texts.values()];
  }

  #check(value: unknown): string {
    // macOS writes an accent as a character of its own, and that must not make a second team.
    const text = labelText(typeof value === 'string' ? value.normalize() : value) ?? '';
    if (text.includes('\ufffd')) throw new BadRecord('a label is not UTF-8 text: save the file as UTF-8');
    const kept = holdsSecret(text) ? '' : text;
    if (typeof value === 'string' && value.length > LIMITS.labelLength) this.#texts.set(kept, kept);
    else this.#texts.set(value, kept);
    if (this.#texts.size > LIMITS.distinctLabels) throw new BadFile(PAST_LIMIT.labels, 1);
    return kept;
  }
}
