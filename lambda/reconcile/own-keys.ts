import { providerOf } from '../../pricing/provider-records.ts';
import { providerId } from '../../pricing/providers.ts';
import type { Bill, MeteredLine } from '../model/bill.ts';
import { compositeKey, groupBy } from '../model/collections.ts';
import type { LoggedLine } from '../model/logged-line.ts';
import { atBiller } from './billers.ts';
import type { MonthInput } from './types.ts';

/**
 * A router sends some calls on with the caller's own key (BYOK). It bills only a fee for those, and the host bills
 * the tokens. So they leave the router's usage, and their logged lines move to the host, at its prices.
 */
export function withOwnKeysAtHosts(input: MonthInput, bill: Bill): { logged: LoggedLine[]; bill: Bill } {
  const routers = new Set(bill.usage.flatMap(({ isOwnKey, provider }) => (isOwnKey ? provider : [])));
  if (routers.size === 0) return { logged: input.logged, bill };
  const routed = bill.usage.filter(({ provider }) => routers.has(provider));
  const keyOf = ({ provider, day, model = '' }: LoggedLine | MeteredLine): string =>
    compositeKey(provider, day, input.prices.modelId(provider, model));
  const [byId, byModel] = [groupBy(routed, ({ callId }) => callId), groupBy(routed, keyOf)];

  function rowsOf(line: LoggedLine): MeteredLine[] {
    const listed = line.callIds.flatMap((id) => byId.get(id) ?? []);
    const host = line.region?.toLowerCase();
    if (listed.length > 0) return listed;
    return (byModel.get(keyOf(line)) ?? []).filter(({ region }) => !host || region === host);
  }
  const logged = input.logged.map((line) => {
    const rows = routers.has(line.provider) ? rowsOf(line) : [];
    const host = rows[0]?.region;
    if (!host || !rows.every(({ isOwnKey, region }) => isOwnKey && region === host)) return line;
    const biller = providerOf(line.provider).hostBillers?.[host] ?? providerId(host);
    return atBiller({ ...line, region: undefined, providerStated: true }, biller, input);
  });
  return { logged, bill: { ...bill, usage: bill.usage.filter(({ isOwnKey }) => !isOwnKey) } };
}
