import type { PriceBook, RateCard, Unpriced } from '../../pricing/types.ts';
import type { BilledLine } from '../model/bill.ts';
import { DAY_MS, startMs } from '../model/calendar.ts';
import { compositeKey, groupBy } from '../model/collections.ts';
import { type LoggedLine, withCard } from '../model/logged-line.ts';

/**
 * A call may name only a deployment, a provisioned model or an application inference profile, and so have no
 * price. The bill has that name beside the model and region, which the call then takes.
 */
export function withDeployedModels(
  logged: LoggedLine[],
  costs: BilledLine[],
  prices: PriceBook,
): LoggedLine[] {
  const deployed = costs.filter(
    ({ kind, serviceTier, resource, model }) =>
      (kind === 'usage' || serviceTier === 'provisioned') && resource && model,
  );
  if (deployed.length === 0) return logged;
  const byName = groupBy(deployed, ({ provider, resource = '' }) =>
    compositeKey(provider, prices.modelId(provider, resource)),
  );
  const deployments = new Map(Array.from(byName, ([name, lines]) => [name, deploymentOf(lines, prices)]));
  return logged.map((line) => {
    const deployment = line.card ? undefined : deployments.get(compositeKey(line.provider, line.model));
    return deployment ? repriced(line, deployment, prices) : line;
  });
}

interface Deployment {
  model: string;
  region: string | undefined;
  hasLongPrompts: boolean;
}

/** Undefined when the name has stood for several models or regions. */
function deploymentOf(lines: BilledLine[], prices: PriceBook): Deployment | undefined {
  const models = new Set(lines.map(({ provider, model = '' }) => prices.modelId(provider, model)));
  const regions = new Set(lines.map(({ region }) => region));
  const [[model], [region]] = [models, regions];
  if (model === undefined || models.size > 1 || regions.size > 1) return undefined;
  return { model, region, hasLongPrompts: lines.some(({ band }) => band === 'long') };
}

function repriced(line: LoggedLine, deployment: Deployment, prices: PriceBook): LoggedLine {
  const named = { ...line, model: deployment.model, region: deployment.region };
  return withCard(named, soleCard(named, deployment, prices));
}

/** The line is a day's sum, so it has a price only if all of its calls had the same one. */
function soleCard(line: LoggedLine, { hasLongPrompts }: Deployment, prices: PriceBook): RateCard | Unpriced {
  const schedule = prices.schedule(line);
  const card = schedule(startMs(line.day), 0);
  if (!hasLongPrompts && card === schedule(startMs(line.day) + DAY_MS - 1, 0)) return card;
  return { reason: `calls name only a deployment of ${line.model}, which has several prices: log the model` };
}
