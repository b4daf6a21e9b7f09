import { sumOf, usd } from '../../../pricing/money.ts';
import { countOf, distinct } from '../../model/collections.ts';
import { plural } from '../../model/format.ts';
import type { Unmatched } from '../../model/reconciliation.ts';
import { needingAction, priceNotes, providerName, unmatchedText } from '../../model/wording.ts';
import { listed, money } from '../findings/words.ts';
import { isInvoiced } from '../totals.ts';
import type { MonthInput } from '../types.ts';
import type { Facts } from './facts.ts';
import { silentTeams } from './silence.ts';

/** What calls for action in a month, whether or not it is complete. */
export function needingAttention(facts: Facts, input: MonthInput): string[] {
  const { bridges, unmatched = [] } = facts;
  const open = facts.found.map(({ finding }) => finding).filter(({ needsAction }) => needsAction);
  // Unlogged traffic that is accepted or within tolerance says nothing of missing files.
  const unlogged = new Set(open.map(({ cause, provider }) => cause === 'unlogged_traffic' && provider));
  return [
    ...(open[0] ? [needingAction(open.length)] : []),
    ...open.flatMap(({ id, acceptance }) =>
      acceptance?.problem ? `Finding ${id} is not accepted. ${acceptance.problem}` : [],
    ),
    ...unpricedCalls(facts),
    ...unclassifiedNames(facts),
    ...unmatched.filter((each) => leavesUnowned(each, facts)).map(unmatchedText),
    ...bridges.filter(({ bill }) => unlogged.has(bill.provider)).flatMap(silentTeams),
    ...(input.lateProblems ?? []),
  ];
}

/** What is worth knowing, and no mark against the month. */
export function notesOf(facts: Facts, { config }: MonthInput): string[] {
  const replaced = new Set(facts.found.map(({ finding }) => finding.acceptance?.replaces));
  const uncapped = config.accepted.filter(
    ({ finding, up_to }) => finding !== undefined && up_to === undefined && !replaced.has(finding),
  );
  return [
    ...uncheckedInvoices(facts),
    ...facts.bill.notes,
    ...priceNotes(facts.prices),
    ...facts.bridges.flatMap(({ inferences }) => inferences),
    ...uncapped.map(
      ({ finding }) => `The entry for ${finding} under \`accepted\` has no \`up_to\`, so it accepts nothing.`,
    ),
    ...anomalies(facts),
  ];
}

/** An owner of an idle project is harmless. A misspelt one is not, and shows in a like name that has no owner. */
function leavesUnowned({ key, field, nearest }: Unmatched, { unowned }: Facts): boolean {
  if (key !== 'owners' || nearest === undefined) return false;
  return unowned.some(
    ({ provider, account, project, apiKey }) =>
      [provider, account, project, apiKey].includes(nearest) || (field === 'api_key' && apiKey === undefined),
  );
}

/** Nothing can be checked on a line that was not understood, until its finding is accepted. */
function unclassifiedNames({ unclassified = [], found }: Facts): string[] {
  const isAccepted = (provider: string): boolean => {
    const own = found.filter(
      ({ finding, differences }) => finding.provider === provider && differences[0]?.topic === 'unclassified',
    );
    return own.length > 0 && own.every(({ finding }) => finding.accepted);
  };
  const open = unclassified.filter(({ provider }) => !isAccepted(provider));
  if (open.length === 0) return [];
  const names = listed(distinct(open.map(({ name }) => `"${name}"`)), 'name');
  return [
    `${money(sumOf(open, ({ amount }) => usd(amount)))} was billed under ${names}, which tieout could not classify, so it proves nothing. Say what it is under \`skus\` in tieout.yaml.`,
  ];
}

function unpricedCalls({ unpriced }: Facts): string[] {
  if (unpriced.length === 0) return [];
  const calls = countOf(unpriced, (each) => each.calls);
  const models = listed(distinct(unpriced.map(({ model = 'an unnamed model' }) => model)), 'model');
  return [
    `The price tables cannot price ${plural(calls, 'call')} to ${models}, which the logged total leaves out.`,
  ];
}

function uncheckedInvoices({ bridges }: Facts): string[] {
  const unchecked = bridges.flatMap(({ bill, charges, invoiced }) => {
    const accounts = [...new Set(charges.map(({ scope }) => scope.account))].filter(
      (each) => !isInvoiced(invoiced, each),
    );
    const biller = providerName(bill.provider);
    if (invoiced.length === 0) return accounts.length > 0 ? [biller] : [];
    return accounts.flatMap((account) => (account === undefined ? [] : [`${biller} account ${account}`]));
  });
  if (unchecked.length === 0) return [];
  return [
    `The invoice was not checked for ${listed(unchecked, 'account')}: add each invoice's total under \`invoices\` in tieout.yaml.`,
  ];
}

function anomalies({ bridges }: Facts): string[] {
  const lines = bridges.flatMap(({ logged }) => logged.filter(({ line }) => line.anomaly !== undefined));
  return distinct(lines.map(({ line }) => line.anomaly ?? '')).map((anomaly) => {
    const calls = countOf(lines, ({ line }) => (line.anomaly === anomaly ? line.calls : 0));
    return `The logged counts of ${plural(calls, 'call')} are impossible: ${anomaly}.`;
  });
}
