import { teamResolver } from '../../lambda/config/owners.ts';
import { teamNamer } from '../../lambda/config/teams.ts';
import { dimensionsAt } from '../../lambda/ledger/chunk.ts';
import { keys } from '../../lambda/ledger/keys.ts';
import { type Day, type Month, monthOf } from '../../lambda/model/calendar.ts';
import { compareText } from '../../lambda/model/collections.ts';
import { FILTER_LABELS, type Label, type LabelName } from '../../lambda/model/labels.ts';
import type { PricedCall } from '../../lambda/model/logged-line.ts';
import type { Finding } from '../../lambda/model/reconciliation.ts';
import type { Store } from '../../lambda/model/store.ts';
import { type Visitor, visitPricedCalls } from '../../lambda/rollup/priced-calls.ts';
import { PricedRows } from '../../lambda/rollup/priced-rows.ts';
import { configInForce } from '../../lambda/stages/config-in-force.ts';
import type { Pipeline } from '../../lambda/stages/pipeline.ts';
import { getReport, monthsIn } from '../../lambda/stages/store/months.ts';
import { providerOf } from '../../pricing/provider-records.ts';
import { providerId } from '../../pricing/providers.ts';
import { type ChargedCall, listedLabel } from './columns.ts';
import { countedCalls } from './counted.ts';

export interface CallQuery extends Partial<Record<LabelName, string>> {
  month?: Month;
  day?: Day;
  /** Both days are included. */
  from?: Day;
  to?: Day;
  /** Dimensions and their values. An empty value stands for none. */
  where?: [name: string, value: string][];
  finding?: string;
}

async function findFinding(store: Store, id: string, month: Month | undefined): Promise<Finding> {
  const months = (await monthsIn(store, keys.allMonths)).filter((each) => !month || each === month);
  for (const each of months.reverse()) {
    const finding = (await getReport(store, each)).findings.find((candidate) => candidate.id === id);
    if (finding) return finding;
  }
  throw new Error(`no report has a finding with the id ${id}`);
}

/** Logs often lack the project, and the finding's teams then stand in for its projects. */
function isInScope({ provider, account, model, projects, teams }: Finding, call: ChargedCall): boolean {
  const isItsTeam = teams.some(({ team }) => team === call.team);
  // Where a log names no biller, the report may have found its calls on a cloud's bill.
  const { resells = {}, routesToHosts } = providerOf(provider);
  const mayBeResold = !call.providerStated && !routesToHosts && call.provider in resells && isItsTeam;
  return (
    (call.provider === provider || mayBeResold) &&
    (!account || !call.account || call.account === account) &&
    (!model || call.modelId === model) &&
    (projects.length === 0 || (call.project ? projects.includes(call.project) : isItsTeam))
  );
}

/** The matching calls at today's tables and owners, a day or less at a time, in order of time. */
export async function* matchingCalls(pipeline: Pipeline, query: CallQuery): AsyncGenerator<ChargedCall[]> {
  const { store } = pipeline;
  const { config, prices } = await configInForce(pipeline);
  const teamOf = teamResolver(config);
  const nameOf = teamNamer(config.teams);
  const wanted = {
    ...query,
    provider: query.provider && providerId(query.provider),
  };
  const finding = query.finding ? await findFinding(store, query.finding, query.month) : undefined;
  const isWantedDay = (day: Day): boolean => {
    if (query.day && day !== query.day) return false;
    if (day < (query.from ?? day) || day > (query.to ?? day)) return false;
    if (finding) return finding.from <= day && day <= finding.to;
    return !query.month || monthOf(day) === query.month;
  };
  const where = (query.where ?? []).map(([name, value]) => [name, value.trim().normalize()] as const);
  const filters = FILTER_LABELS.filter(({ name }) => wanted[name]);
  const matches = (call: ChargedCall, storage: Label['storage']): boolean =>
    filters.every(({ name, storage: own }) => {
      const value =
        name === 'model' ? prices.modelId(call.provider, query.model ?? '', call.account) : wanted[name];
      return own !== storage || listedLabel(call, name) === value;
    });

  for await (const { day, selections, origins } of countedCalls(pipeline, prices, isWantedDay)) {
    const calls: ChargedCall[] = [];
    wanted.team = query.team && nameOf(query.team, day);
    const visitorFor = (labelled: PricedCall): Visitor | undefined => {
      const team = teamOf({ ...labelled, day });
      const shared = { ...labelled, team };
      if (!matches(shared, 'set') || (finding && !isInScope(finding, shared))) return undefined;
      return (call, chunk, row) => {
        const dimensions = dimensionsAt(chunk, row);
        if (where.some(([name, value]) => (dimensions?.[name] ?? '') !== value)) return;
        const quantities = call.quantities && { ...call.quantities };
        const charged = { ...call, team, quantities, dimensions, id: chunk.text.id?.at(row) };
        if (matches(charged, 'column')) calls.push(charged);
      };
    };
    for (const selection of selections)
      visitPricedCalls(new PricedRows(selection, day, prices), origins, visitorFor);
    yield calls.sort((a, b) => a.timeMs - b.timeMs || compareText(a.path, b.path) || a.line - b.line);
  }
}
