import { once, remembered } from '../../../pricing/remembered.ts';
import { distinctOf, groupBy } from '../../model/collections.ts';
import { type Difference, groupByDay, type Scope } from '../difference.ts';
import { type ProviderBill, placesOn } from '../provider-bill.ts';
import { INVOICE } from '../topics.ts';

export type KeysOf = (difference: Difference) => string[];

/** A difference's own key or, when it has none, the keys that the exports show on its day, project and model. */
export function keyFinder(bill: ProviderBill): KeysOf {
  const byDay = once(() => groupByDay(placesOn(bill).filter(({ scope }) => scope.apiKey)));
  const keyedOn = remembered((day) => {
    const all = (byDay().get(day) ?? []).map(({ scope }) => scope);
    return { all, byProject: groupBy(all, ({ project }) => project) };
  });
  return ({ scope: { day, account, project, apiKey, model }, topic }) => {
    if (apiKey !== undefined) return [apiKey];
    if (topic === INVOICE) return [];
    const { all, byProject } = keyedOn(day);
    const near = project === undefined ? all : byProject.get(project);
    const isOwn = (each: Scope): boolean => each.account === account && each.model === (model ?? each.model);
    return near?.length ? distinctOf(near.filter(isOwn), (each) => each.apiKey) : [];
  };
}
