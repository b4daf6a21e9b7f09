import { providerOf } from '../../pricing/provider-records.ts';
import { remembered } from '../../pricing/remembered.ts';
import type { Bill } from '../model/bill.ts';
import { noonMs } from '../model/calendar.ts';
import { countOf, distinct, groupBy } from '../model/collections.ts';
import { type LoggedLine, withCard } from '../model/logged-line.ts';
import { type Logged, placeLogs, tokensOf } from './logs.ts';
import { exactlyMaking } from './match/untraced.ts';
import { withImpliedQuantities } from './metering/implied.ts';
import { meteringOf } from './metering/metered.ts';
import { sizeOf } from './priced-quantity.ts';
import { type ProviderBill, providerBill } from './provider-bill.ts';
import type { MonthInput } from './types.ts';

/** Lost lines and unlogged calls blur a count, but not by more than this factor. */
const BLUR = 2;

const keyOf = ({ scope }: Pick<Logged, 'scope'>): string => `${scope.day} ${scope.model}`;

/** Gives the tokens that a provider counted of a line's model on its day, less those of all the lines given. */
function surplusFinder(logged: Logged[], bill: ProviderBill): (item: Logged) => number {
  const { metered } = withImpliedQuantities(meteringOf(logged, bill), logged, bill);
  const [theirs, ours] = [groupBy(metered, keyOf), groupBy(logged, keyOf)];
  return (item) =>
    countOf(theirs.get(keyOf(item)) ?? [], (each) => sizeOf(each).input + sizeOf(each).output) -
    tokensOf(ours.get(keyOf(item)) ?? []);
}

export function atBiller(line: LoggedLine, provider: string, { prices }: MonthInput): LoggedLine {
  const { serviceTier, region, account, day, card } = line;
  const model = line.model && prices.modelId(provider, line.model, account);
  const schedule = prices.schedule({ provider, model, serviceTier, region, account });
  const price = schedule(noonMs(day), (card?.aboveTokens ?? 0) + 1);
  return withCard({ ...line, provider, model, loggedProvider: line.provider }, price);
}

/** Of one model's calls that their maker lacks, those of the teams that call it through the cloud. */
function throughCloud(
  calls: Logged[],
  surplusOf: (item: Logged) => number,
  mayBeInMakersTotal: boolean,
): Logged[] {
  const covered = calls.filter(({ coverage }) => coverage !== 'none');
  const days = [...groupBy(covered, keyOf).values()].map((own) => ({
    own,
    billed: own[0] ? surplusOf(own[0]) : 0,
  }));
  const exact = days.flatMap(({ own, billed }) =>
    exactlyMaking(billed, [...groupBy(own, ({ team }) => team).values()]),
  );
  const teams = new Set(exact.map(([first]) => first?.team));
  if (teams.size > 0) return calls.filter(({ team }) => teams.has(team));
  const common = countOf(days, ({ own, billed }) => Math.min(Math.max(billed, 0), tokensOf(own)));
  return !mayBeInMakersTotal && BLUR * common > tokensOf(covered) ? calls : [];
}

function movedTo(
  cloud: string,
  maker: string,
  lines: LoggedLine[],
  billOf: (provider: string) => ProviderBill,
  input: MonthInput,
): LoggedLine[] {
  const linesOf = (provider: string): LoggedLine[] => lines.filter((line) => line.provider === provider);
  const made = linesOf(maker);
  if (!made.some(({ providerStated }) => providerStated === false)) return lines;
  const [makers, clouds] = [billOf(maker), billOf(cloud)];
  const logged = placeLogs(made, makers);
  const atMaker = surplusFinder(logged, makers);
  const lacking = made.filter((line, at) => {
    const item = logged[at];
    return line.providerStated === false && item && -BLUR * atMaker(item) > tokensOf([item]);
  });
  const candidates = placeLogs(
    lacking.map((line) => atBiller(line, cloud, input)),
    clouds,
  );
  const surplusOf = surplusFinder(placeLogs(linesOf(cloud), clouds), clouds);
  const hasTotals = makers.costs.some(({ line }) => line.kind === 'usage' && line.model === undefined);
  const byModel = groupBy(candidates, ({ scope }) => scope.model);
  const chosen = new Set([...byModel.values()].flatMap((own) => throughCloud(own, surplusOf, hasTotals)));
  const moved = new Map(
    candidates.flatMap((item, at) => (chosen.has(item) ? [[lacking[at], item.line]] : [])),
  );
  return lines.map((line) => moved.get(line) ?? line);
}

/**
 * Vertex answers as the Gemini API does, and Azure as OpenAI. Where a log names no biller and a cloud
 * billed the same tokens, the lines move to that cloud, at its prices. A stated biller is never changed.
 */
export function withInferredBillers(input: MonthInput, bill: Bill): LoggedLine[] {
  const billOf = remembered((provider: string) => providerBill(provider, input, bill));
  let lines = input.logged;
  for (const cloud of distinct(bill.coverage.map(({ provider }) => provider))) {
    const { resells = {}, routesToHosts } = providerOf(cloud);
    for (const maker of routesToHosts ? [] : Object.keys(resells))
      lines = movedTo(cloud, maker, lines, billOf, input);
  }
  return lines;
}
