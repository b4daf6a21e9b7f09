import { CENT, DOLLAR, formatUsd, sumOf, type Usd, usd } from '../../../pricing/money.ts';
import type { Config } from '../../config/schema.ts';
import { addMonths, lastDayOf } from '../../model/calendar.ts';
import { distinct } from '../../model/collections.ts';
import type { Finding } from '../../model/reconciliation.ts';
import type { Difference } from '../difference.ts';
import type { ProviderBill } from '../provider-bill.ts';
import type { KeysOf } from './keys.ts';
import type { Found } from './types.ts';
import { listed, money } from './words.ts';
import { acceptedSnippet } from './yaml.ts';

type Entry = Config['accepted'][number];

/** A finding, and the entries of `accepted` that list it. */
export interface Candidate extends Found {
  entries: Entry[];
  keysOf: KeysOf;
}

const MONTHS_OFFERED = 3;

/** The finest names of where a difference fell. */
function namesOf(difference: Difference, keysOf: KeysOf): string[] {
  const keys = keysOf(difference);
  const { project, account } = difference.scope;
  return keys.length > 0 ? keys : [project ?? account ?? []].flat();
}

/** The keys or projects of a finding that an entry's `keys` leave out. */
function outside({ keys }: Entry, { differences, keysOf }: Candidate, bill: ProviderBill): string[] {
  if (keys === undefined) return [];
  const covered = new Set(keys.flatMap((key) => [key, bill.idOf(key), bill.accountOf(key)]));
  const open = differences.filter(({ scope }) => !covered.has(scope.project) && !covered.has(scope.account));
  return distinct(open.flatMap((each) => namesOf(each, keysOf))).filter((name) => !covered.has(name));
}

/** Why an entry does not accept a finding; undefined when it does. Its cap is for all that it covers. */
function refusal(entry: Entry, own: Candidate, all: Candidate[], bill: ProviderBill): string | undefined {
  if (entry.up_to === undefined) return 'Its entry under `accepted` has no `up_to`, so it accepts nothing.';
  if (own.finding.to > entry.until) return `Its acceptance ended on ${entry.until}.`;
  const uncovered = outside(entry, own, bill);
  if (uncovered.length > 0) return `Its acceptance does not cover ${listed(uncovered, 'key')}.`;
  const covered = all.filter((each) => each.entries.includes(entry) && !outside(entry, each, bill).length);
  const [gross, cap] = [sumOf(covered, ({ finding }) => usd(finding.gross)), usd(entry.up_to)];
  return gross > cap ? `It has reached ${money(gross)}, and is accepted up to ${money(cap)}.` : undefined;
}

/** A quarter above the amount, rounded up to two digits, as no two months are alike. */
function withHeadroom(gross: Usd): Usd {
  const cap = gross + gross / 4n;
  const step = cap < DOLLAR ? CENT : 10n ** BigInt(String(cap).length - 2);
  return ((cap + step - 1n) / step) * step;
}

/** The entry that would accept a finding as it stands. It keeps the reason and date of one that it replaces. */
function offered({ finding, differences, entries, keysOf }: Candidate, { month }: ProviderBill): string {
  const earlier = entries.at(-1);
  return acceptedSnippet({
    finding: finding.id,
    reason: earlier?.reason ?? 'Expected',
    until:
      earlier && earlier.until >= finding.to ? earlier.until : lastDayOf(addMonths(month, MONTHS_OFFERED)),
    up_to: formatUsd(withHeadroom(usd(finding.gross))),
    keys: distinct(differences.flatMap((each) => namesOf(each, keysOf))),
  });
}

/** That a finding is accepted, or else the entry that would accept it. */
export function acceptanceOf(
  own: Candidate,
  all: Candidate[],
  bill: ProviderBill,
): Pick<Finding, 'accepted' | 'acceptance'> {
  const refusals = own.entries.map((entry) => refusal(entry, own, all, bill));
  const entry = own.entries[refusals.indexOf(undefined)];
  if (entry)
    return { accepted: { reason: entry.reason, until: entry.until, upTo: formatUsd(usd(entry.up_to ?? 0)) } };
  const [replaces, problem] = [own.entries.at(-1)?.finding, refusals.at(-1)];
  return { acceptance: { snippet: offered(own, bill), replaces, problem } };
}
