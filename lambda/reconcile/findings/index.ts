import { abs, DOLLAR, formatUsd, sumOf, type Usd, usd } from '../../../pricing/money.ts';
import { rememberedFor } from '../../../pricing/remembered.ts';
import type { Config } from '../../config/schema.ts';
import { countOf, distinct, flatMapOf, groupBy, largestFirst, sortedBy } from '../../model/collections.ts';
import { plural } from '../../model/format.ts';
import { amountsByTeam } from '../../model/payers.ts';
import { CAUSES, type Finding } from '../../model/reconciliation.ts';
import { providerName, withName } from '../../model/wording.ts';
import type { Bridge } from '../bridge.ts';
import { totalOf } from '../difference.ts';
import { displayNames } from '../display-names.ts';
import { INVOICE } from '../topics.ts';
import { acceptanceOf, type Candidate } from './acceptance.ts';
import { CAUSE_TERMS } from './causes.ts';
import { evidenceOf } from './evidence.ts';
import { type KeysOf, keyFinder } from './keys.ts';
import { grossOf, knownIds, labelsOf, type Place, placesOf } from './places.ts';
import type { Found, Problem } from './types.ts';
import { dateRange, listed, money } from './words.ts';

/** A finding is proven when this much of its money is. */
const PROVEN_PERCENT = 90n;

/** One provider's differences, as findings. */
export function findingsOf(bridge: Bridge, billed: Usd, config: Config): Found[] {
  const { bill } = bridge;
  const nonZero = bridge.differences.filter((each) => each.amount !== 0n);
  const byCause = groupBy(nonZero, ({ cause }) => cause);
  const exportedKeys = keyFinder(bill);
  const names = displayNames(bill, config);
  return CAUSES.flatMap((cause) => {
    const entries = config.accepted.filter(({ finding }) => finding?.startsWith(cause));
    const entriesFor = (place: Place): Config['accepted'] => {
      const ids = new Set<string | undefined>(entries.length > 0 ? knownIds(place) : []);
      return entries.filter(({ finding }) => ids.has(finding));
    };
    const keysOf: KeysOf = CAUSE_TERMS[cause].anyKey ? () => [] : exportedKeys;
    const places = placesOf(cause, bill.provider, byCause.get(cause) ?? [], (each) => !!entriesFor(each)[0]);
    const candidates = [...places].map(([id, place]): Candidate => {
      const finding = findingOf(id, place, distinct(flatMapOf(place.differences, keysOf)), names, bridge);
      return { finding, differences: place.differences, entries: entriesFor(place), keysOf };
    });
    const judged = candidates.map((own): Found => {
      if (!own.finding.needsAction) return own;
      const acceptance = acceptanceOf(own, candidates, bill);
      return { ...own, finding: { ...own.finding, ...acceptance, needsAction: !acceptance.accepted } };
    });
    return withTolerance(judged, billed, config.tolerance);
  });
}

/** The tolerance is for all of a cause's findings together, so that many small ones cannot add up unseen. */
function withTolerance(found: Found[], billed: Usd, { amount, percent }: Config['tolerance']): Found[] {
  const limits = [usd(amount), (abs(billed) * usd(percent)) / (100n * DOLLAR)];
  const size = ({ finding }: Found): Usd => (finding.needsAction ? usd(finding.gross) : 0n);
  const ranked = largestFirst(found, size);
  return ranked.map((each, index) => {
    const withSmaller = sumOf(ranked.slice(index), size);
    const isMaterial = limits.every((limit) => withSmaller > limit);
    return isMaterial ? each : { ...each, finding: { ...each.finding, needsAction: false } };
  });
}

const byAccount = rememberedFor((variances: Bridge['variances']) =>
  groupBy(variances, ({ scope }) => scope.account),
);

function problemOf(
  { differences, account, topic }: Place,
  keys: string[],
  names: Map<string, string>,
  { bill, variances }: Bridge,
): Problem {
  const days = labelsOf(differences, 'day');
  const [from = '', to] = [days[0], bill.periods.endOf(days.at(-1) ?? '')];
  const amount = totalOf(differences);
  const named = (id: string): string => withName(id, names.get(id));
  const [projects, onKeys] = [
    listed(labelsOf(differences, 'project').map(named), 'project'),
    listed(keys.map(named), 'key'),
  ];
  const place = `${projects && ` in ${projects}`}${onKeys && ` (${keys.length === 1 ? 'key' : 'among'} ${onKeys})`}`;
  const calls = countOf(differences, (difference) => difference.calls ?? 0);
  return {
    bill,
    variances: byAccount(variances).get(account) ?? [],
    account,
    topic,
    differences,
    from,
    to,
    amount,
    raisesBill: amount > 0n,
    money: money(amount),
    gross: money(grossOf(differences)),
    biller: providerName(bill.provider),
    subject: `${listed(labelsOf(differences, 'model'), 'model') || 'its models'}${place}`,
    place,
    dates: dateRange(from, to),
    calls: calls > 0 ? plural(calls, 'call') : 'calls',
  };
}

/** Calls that seem unbilled may be on a line whose name could not be read. */
function isProven({ cause, account, differences }: Place, { bill }: Bridge): boolean {
  const doubtful = new Set(
    (cause === 'unbilled_calls' ? bill.costs : [])
      .filter(({ line, scope }) => line.kind === 'unclassified' && scope.account === account)
      .map(({ scope }) => scope.day),
  );
  const proven = differences.filter((each) => each.proven && !doubtful.has(each.scope.day));
  return 100n * grossOf(proven) >= PROVEN_PERCENT * grossOf(differences);
}

function findingOf(
  id: string,
  place: Place,
  keys: string[],
  names: Map<string, string>,
  bridge: Bridge,
): Finding {
  const { cause, provider, account, topic, differences } = place;
  const problem = problemOf(place, keys, names, bridge);
  const { routine, ...wording } = CAUSE_TERMS[cause].describe(problem);
  const model = differences[0]?.scope.model;
  const byName = sortedBy(amountsByTeam(differences), ([team]) => team);
  const teams = largestFirst(byName, ([, share]) => share);
  const hasCalls = cause !== 'tax' && cause !== 'credit' && cause !== 'rounding' && topic !== INVOICE;
  return {
    id,
    cause,
    provider,
    account,
    projects: labelsOf(differences, 'project'),
    keys: keys.length > 0 ? keys : undefined,
    model: differences.every(({ scope }) => scope.model === model) ? model : undefined,
    from: problem.from,
    to: problem.to,
    amount: formatUsd(problem.amount),
    gross: formatUsd(grossOf(differences)),
    confidence: isProven(place, bridge) ? 'proven' : 'likely',
    needsAction: !routine,
    ...wording,
    command: hasCalls ? `tieout calls --finding ${id} --month ${bridge.bill.month} --out PLACE` : undefined,
    teams: teams.map(([team, share]) => ({ team, amount: formatUsd(share) })),
    evidence: evidenceOf(differences),
  };
}
