import pMap from 'p-map';
import { bookedTotals } from '../../allocate/adjustments.ts';
import { driftOf, type WorkedMonth } from '../../allocate/drift.ts';
import { movementsIn } from '../../allocate/prepaid/index.ts';
import { settlementChanges } from '../../allocate/settlements.ts';
import { bookedFiles } from '../../ledger/booking.ts';
import type { ClosedMonth, MonthInputs } from '../../ledger/closed.ts';
import { keys } from '../../ledger/keys.ts';
import { type Contribution, countedIn } from '../../ledger/manifest.ts';
import { decodeReport } from '../../ledger/months.ts';
import type { Day } from '../../model/calendar.ts';
import { distinct } from '../../model/collections.ts';
import { fingerprint } from '../../model/fingerprint.ts';
import { type ConfigInForce, configAt } from '../config-in-force.ts';
import type { Pipeline } from '../pipeline.ts';
import { ownView, type View } from '../rollup/day-reader.ts';
import { advancePass, summarizeOrShard } from '../rollup/shards/pass.ts';
import { ratesOf, staleOf, withNeighbours } from '../rollup/summarize.ts';
import { frozenFiles, getBooking, latestBooking } from '../store/closed.ts';
import type { MonthBasis } from './basis.ts';
import { bookedWholeIn } from './carried.ts';
import { type MonthResult, monthReport } from './month-report.ts';
import type { Publication } from './publish.ts';
import { dayFiles, daysAround, inputsAmong, type ListedExport } from './sources.ts';
import { readSummaries } from './summaries.ts';

type Choice = <File extends Contribution>(files: File[]) => File[];

/** One way to see a closed month: as it was booked, or with every fact known now. */
interface Side {
  name: 'booked' | 'now';
  choose: Choice;
  terms: ConfigInForce;
}

/** What a side is worked out from. */
interface Plan extends Pick<Side, 'terms'> {
  /** For the shards of a large day, which wake the month when they are done. */
  isWaiting: boolean;
  summaries: Map<Day, string>;
  files: ListedExport[];
  inputs: MonthInputs;
  /** The same for two sides that must come out the same. */
  facts: string;
}

/**
 * A closed month publishes what was frozen. It is worked out again only to measure its drift.
 * Gives the days that lack a summary instead, if any do.
 */
export async function closedPublication(
  pipeline: Pipeline,
  basis: MonthBasis,
  closed: ClosedMonth,
): Promise<Publication | Day[]> {
  const { store } = pipeline;
  const { month, inForce, allClosed, exports, earlier } = basis;
  const files = await frozenFiles(store, closed);
  const report = decodeReport(files.get('report.json'), closed.filesKey);
  const bookedWhole = await bookedWholeIn(store, report, closed, allClosed, exports);
  const record = latestBooking(closed, allClosed);
  const booking = await getBooking(store, record);
  const bookedTerms = await configAt(store, record.configKey);
  const near = daysAround(month);
  const days = await dayFiles(store, distinct(near.flatMap(withNeighbours)));

  async function plan({ name, choose, terms }: Side): Promise<Plan> {
    const view: View = (day, files) => (near.includes(day) ? choose(files) : ownView(day, files));
    const basisOf = (day: Day, seen: View, { config }: ConfigInForce): string =>
      fingerprint(
        ratesOf(config),
        withNeighbours(day).map((each) => seen(each, days.get(each) ?? [])),
      );
    // Most days look the same as they do to their own month, whose summary then serves.
    const due = near
      .filter((day) => days.has(day))
      .map((day) => ({ day, basis: basisOf(day, view, terms), key: keys.closedSummary(month, name, day) }));
    const own = due.filter((each) => each.basis !== basisOf(each.day, ownView, inForce));
    const isInShards = await pMap(own, ({ key }) => advancePass(pipeline, key), { concurrency: 1 });
    const stale = await staleOf(
      store,
      own.filter((_, index) => !isInShards[index]),
    );
    const plans = await summarizeOrShard(pipeline, stale, { terms, closed: { month, view } });
    const summaries = new Map(
      due.map((each) => [each.day, own.includes(each) ? each.key : keys.summary(each.day)]),
    );
    const files = choose(exports);
    return {
      terms,
      isWaiting: isInShards.includes(true) || plans.some(({ shards }) => shards > 1),
      summaries,
      files,
      inputs: inputsAmong(month, days, exports, choose),
      facts: fingerprint(
        terms.key,
        files,
        due.map((each) => each.basis),
      ),
    };
  }

  async function work({
    terms,
    summaries,
    files,
    inputs,
  }: Plan): Promise<(WorkedMonth & Partial<Pick<MonthResult, 'history' | 'carried'>>) | Day[]> {
    const read = await readSummaries(store, summaries);
    if (read.missing.length > 0) return read.missing;
    const worked = await monthReport(
      store,
      { month, ...terms, files, drifts: new Map(), earlier, bookedWhole },
      read.days,
    );
    return {
      report: worked?.report,
      history: worked?.history,
      carried: worked?.carried,
      inputs,
      configKey: terms.key,
      config: terms.config,
    };
  }

  // Deleting tieout.yaml, like any deletion, takes nothing back from a closed month.
  const nowPlan = await plan({
    name: 'now',
    choose: (files) => countedIn(month, files),
    terms: inForce.key ? inForce : bookedTerms,
  });
  const bookedPlan = await plan({
    name: 'booked',
    choose: (files) => bookedFiles(booking, files),
    terms: bookedTerms,
  });
  if (nowPlan.isWaiting || bookedPlan.isWaiting) return [];
  const now = await work(nowPlan);
  const booked = bookedPlan.facts === nowPlan.facts ? now : await work(bookedPlan);
  if (Array.isArray(now)) return now;
  if (Array.isArray(booked)) return booked;

  const lostDays = booking.inputs.days.filter((day) => !days.has(day));
  const drift = driftOf(booking, bookedTotals(report, allClosed), booked, now, lostDays);
  const settlements = settlementChanges(report, booked.report?.settlements, now.report?.settlements);
  return {
    report,
    files,
    history: booked.history,
    drift: { ...drift, settlements, booking: fingerprint(record) },
    carried: {
      draws: [],
      archived: [],
      ...now.carried,
      prepaid: movementsIn(month, report.prepaid),
      bookedWhole,
      unreported: report.unreported,
    },
  };
}
