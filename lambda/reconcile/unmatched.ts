import { providerId } from '../../pricing/providers.ts';
import { coversProvider } from '../config/owners.ts';
import { firstDayOf, lastDayOf, NO_END } from '../model/calendar.ts';
import { compositeKey, distinct, getOrAdd } from '../model/collections.ts';
import { nearestName } from '../model/nearest.ts';
import type { Unmatched } from '../model/reconciliation.ts';
import type { Bridge } from './bridge.ts';
import type { Invoice } from './invoices.ts';
import { placesOn } from './provider-bill.ts';
import type { MonthInput } from './types.ts';

const FIELDS = ['account', 'project', 'api_key', 'model'] as const;
type Field = (typeof FIELDS)[number];
type Rule = { provider: string; from?: string | undefined; to?: string | undefined } & {
  [field in Field]?: string | undefined;
};
type Names = Record<Field, Set<string | undefined>>;

/** Every name that a provider's logs and exports use. */
function namesAt({ bill, logged }: Bridge): Names {
  const names: Names = { account: new Set(), project: new Set(), api_key: new Set(), model: new Set() };
  for (const { line, scope } of [...logged, ...placesOn(bill)]) {
    names.account.add(line.account).add(scope.account);
    names.project.add(line.project).add(scope.project);
    names.api_key.add(line.apiKey).add(scope.apiKey);
    names.model.add(scope.model);
  }
  return names;
}

/** The rules and invoices in force in the month that name something which the month lacks. */
export function unmatchedOf(bridges: Bridge[], invoices: Invoice[], input: MonthInput): Unmatched[] {
  const { month, config, prices } = input;
  const [firstDay, lastDay] = [firstDayOf(month), lastDayOf(month)];
  const isInForce = ({ from = '', to = NO_END }: Pick<Rule, 'from' | 'to'>): boolean =>
    from.slice(0, 10) <= lastDay && to >= firstDay;
  const [owners, discounts] = [config.owners.filter(isInForce), config.discounts.filter(isInForce)];
  const splits = config.splits.filter(isInForce);
  const known = (
    owners.length + discounts.length + splits.length + config.prepaid.length > 0 ? bridges : []
  ).map((bridge) => ({
    bill: bridge.bill,
    names: namesAt(bridge),
  }));
  const providers = bridges.map(({ bill }) => bill.provider);
  const candidates = new Map<string, string[]>();

  /** A project or key that has a rule of its own is not the one that was meant. */
  function namesMeant(key: Unmatched['key'], field: Field, own: typeof known): string[] {
    const taken = new Set(
      key === 'owners' && field !== 'account' ? owners.map((each: Rule) => each[field]) : [],
    );
    const all = own.flatMap(({ names }) => [...names[field]].flatMap((each) => each ?? []));
    return distinct(all.filter((each) => !taken.has(each)));
  }

  function check(key: Exclude<Unmatched['key'], 'invoices'>, rule: Rule): Unmatched[] {
    const provider = providerId(rule.provider);
    const own = known.filter(({ bill }) =>
      key === 'discounts' ? provider === bill.provider : coversProvider(provider, bill.provider),
    );
    if (own.length === 0)
      return [
        { key, provider, field: 'provider', name: provider, nearest: nearestName(provider, providers) },
      ];
    return FIELDS.flatMap((field) => {
      const name = rule[field];
      if (name === undefined) return [];
      const isKnown = own.some(({ bill, names }) =>
        [
          name,
          bill.idOf(name),
          bill.accountOf(name),
          field === 'model' ? prices.modelId(provider, name) : name,
        ].some((each) => names[field].has(each)),
      );
      if (isKnown) return [];
      const others = getOrAdd(candidates, compositeKey(key, provider, field), () =>
        namesMeant(key, field, own),
      );
      return [{ key, provider, field, name, nearest: nearestName(name, others) }];
    });
  }

  const found: Unmatched[] = [
    ...owners.flatMap((rule) => check('owners', rule)),
    ...discounts.flatMap((rule) => check('discounts', rule)),
    ...splits.flatMap((rule) => check('splits', rule)),
    ...config.prepaid
      .filter(({ date, expires }) => isInForce({ from: date, to: expires }))
      .flatMap((rule) => check('prepaid', rule)),
    ...invoices.flatMap(({ provider, account = '', unknown }): Unmatched[] =>
      unknown
        ? [{ key: 'invoices', provider, name: unknown.field === 'account' ? account : provider, ...unknown }]
        : [],
    ),
  ];
  return [...new Map(found.map((each) => [compositeKey(...Object.values(each)), each])).values()];
}
