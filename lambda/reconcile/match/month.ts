import { countOf, groupBy } from '../../model/collections.ts';
import { plural } from '../../model/format.ts';
import type { LoggedLine } from '../../model/logged-line.ts';
import { providerName } from '../../model/wording.ts';
import { commonScope } from '../difference.ts';
import { type Logged, placeLogs } from '../logs.ts';
import { compareWithMetered } from '../metering/index.ts';
import { type InferredSku, withInferredSkus } from '../metering/unclassified.ts';
import type { ProviderBill } from '../provider-bill.ts';
import { joinedById } from './call-ids.ts';
import type { Comparison } from './compare.ts';
import { untraced } from './untraced.ts';

/** One provider's logged lines, each either compared with the bill or pending. */
export interface Matched {
  bill: ProviderBill;
  comparisons: Comparison[];
  covered: Logged[];
  /** No export covers their day. */
  uncovered: Logged[];
  /** No export shows any trace of them. */
  untraced: Logged[];
  inferredSkus: InferredSku[];
}

export function matchMonth(lines: LoggedLine[], opened: ProviderBill): Matched {
  const [logged, aligned] = joinedById(placeLogs(lines, opened), opened);
  const sides = groupBy(logged, ({ coverage }) => coverage !== 'none');
  const [bill, inferredSkus] = withInferredSkus(aligned, sides.get(true) ?? []);
  const first = compareWithMetered(sides.get(true) ?? [], bill);
  const absent = untraced(first, bill);
  // An account's own rates can be applied only once the match has shown whose account the calls are in.
  const atOwnRates = new Map(bill.hasAccountRates ? first.flatMap((each) => inAccount(each, bill)) : []);
  const covered = (sides.get(true) ?? [])
    .filter((item) => !absent.has(item))
    .map((item) => atOwnRates.get(item) ?? item);
  const comparisons = absent.size + atOwnRates.size > 0 ? compareWithMetered(covered, bill) : first;
  return {
    bill,
    comparisons,
    covered,
    uncovered: sides.get(false) ?? [],
    untraced: [...absent],
    inferredSkus,
  };
}

function inAccount({ group: { ours, theirs } }: Comparison, bill: ProviderBill): [Logged, Logged][] {
  const account = theirs.length > 0 ? commonScope(theirs.map(({ scope }) => scope)).account : undefined;
  return ours
    .filter(({ scope }) => scope.account === undefined)
    .map((item) => [item, { ...item, line: bill.tables.inAccount(item.line, account) }]);
}

export function inferencesOf({ bill, covered, inferredSkus }: Matched): string[] {
  const biller = providerName(bill.provider);
  const moved = covered.filter(({ line, inMonth }) => inMonth && line.loggedProvider);
  return [
    ...Array.from(
      groupBy(moved, ({ line }) => line.providerStated),
      ([isStated, own]) => {
        const calls = plural(
          countOf(own, ({ line }) => line.calls),
          'call',
        );
        return isStated
          ? `A router sent ${calls} to ${biller} with your own key, so they are on its bill.`
          : `The logs name no biller for ${calls}. ${biller} is inferred, because it billed the same tokens.`;
      },
    ),
    ...inferredSkus.map(
      ({ description, sku, meter }) =>
        `${biller}'s "${description}" is inferred to be ${meter.replaceAll('_', ' ')} of ${sku.model}, from the logged quantities and the rate.`,
    ),
  ];
}
