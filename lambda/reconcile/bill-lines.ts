import { rememberedFor } from '../../pricing/remembered.ts';
import type { Bill, Origin } from '../model/bill.ts';
import { groupBy } from '../model/collections.ts';

const byProvider = rememberedFor((lines: Origin[]) => groupBy(lines, ({ provider }) => provider));

/** One provider's part of the whole bill's usage or costs. */
export function linesOf<Line extends Origin>(provider: string, lines: Line[]): Line[] {
  return (byProvider(lines).get(provider) ?? []) as Line[];
}

export function providersOn({ usage, costs }: Bill): Set<string> {
  return new Set([...byProvider(usage).keys(), ...byProvider(costs).keys()]);
}
