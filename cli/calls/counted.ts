import { addDays, DAY_MS, type Day, type Month, monthOf, startMs } from '../../lambda/model/calendar.ts';
import { distinct, getOrAdd } from '../../lambda/model/collections.ts';
import type { Reading } from '../../lambda/model/doubts.ts';
import type { DayCalls } from '../../lambda/rollup/day-calls.ts';
import type { Origins, Selection } from '../../lambda/rollup/selection.ts';
import type { RowHash } from '../../lambda/rollup/shards/hashes.ts';
import type { Pipeline } from '../../lambda/stages/pipeline.ts';
import { storedJudge } from '../../lambda/stages/reconcile/summaries.ts';
import { DayReader } from '../../lambda/stages/rollup/day-reader.ts';
import { planOf } from '../../lambda/stages/rollup/shards/plan.ts';
import type { Pile } from '../../lambda/stages/rollup/shards/rounds.ts';
import { allDays } from '../../lambda/stages/store/manifests.ts';
import type { PriceBook } from '../../pricing/types.ts';
import { LocalShards } from './in-shards.ts';

type Counted = Pick<DayCalls, 'selections' | 'origins'> & { day: Day };

/** What one day's records give. */
interface WorkedDay {
  day: Day;
  origins: Origins;
  /** The calls that count in the day: in memory or, for a large one, in piles by their time. */
  selections: Selection[];
  piles: Pile[];
  periods: number;
  /** The readings in which a call began on the day before. */
  early: Reading<Selection>[];
}

/** A day's busiest hours have several times its mean. */
const PERIODS_PER_SHARD = 3;

/**
 * Each wanted day's calls as its month counts them, with those that began on it and were stamped the day after.
 * A large day comes in several periods, in order of time.
 */
export async function* countedCalls(
  pipeline: Pipeline,
  prices: PriceBook,
  isWanted: (day: Day) => boolean,
): AsyncGenerator<Counted> {
  const { store } = pipeline;
  const judges = new Map<Month, ReturnType<typeof storedJudge>>();
  const shards = new LocalShards(store);
  let reader = new DayReader(store);

  async function heldOn(day: Day, readings: Reading<Selection>[]): Promise<Selection[]> {
    const own = readings.filter((reading) => reading.day === day);
    if (own.length === 0) return [];
    const holds = await getOrAdd(judges, monthOf(day), () => storedJudge(store, monthOf(day), prices));
    return own.filter(holds).map(({ calls }) => calls);
  }

  async function work(day: Day): Promise<WorkedDay> {
    const plan = await planOf(pipeline, day);
    const isLarge = plan.shards > 1;
    const periods = isLarge ? PERIODS_PER_SHARD * plan.shards : 1;
    const worked: WorkedDay = { day, origins: new Map(), selections: [], piles: [], periods, early: [] };
    if (isLarge) reader = new DayReader(store);
    for await (const { origins, selections, readings } of isLarge
      ? shards.calls(plan)
      : [await reader.calls(day)]) {
      for (const [source, origin] of origins) worked.origins.set(source, origin);
      worked.early.push(...readings.filter((reading) => reading.day !== day));
      const counted = isWanted(day) ? [...selections, ...(await heldOn(day, readings))] : [];
      if (isLarge) worked.piles.push(...(await shards.put(counted, periodOf(worked), periods)));
      else worked.selections = counted;
    }
    return worked;
  }

  const days = distinct((await allDays(store)).flatMap((day) => [addDays(day, -1), day])).filter(isWanted);
  let next: WorkedDay | undefined;
  try {
    for (const day of days) {
      if (next?.day !== day) reader = new DayReader(store);
      const own: WorkedDay = next?.day === day ? next : await work(day);
      next = await work(addDays(day, 1));
      const late = await heldOn(day, next.early);
      const origins = new Map([...own.origins, ...next.origins]);
      if (own.periods === 1) {
        yield { day, origins, selections: [...own.selections, ...late] };
        continue;
      }
      const piles = [...own.piles, ...(await shards.put(late, periodOf(own), own.periods))];
      for (let period = 0; period < own.periods; period++)
        yield { day, origins, selections: await shards.get(piles, period) };
      await shards.drop(piles);
    }
  } finally {
    shards.close();
  }
}

/** A twin may be counted with the day before its own, at the end. */
function periodOf({ day, periods }: WorkedDay): RowHash {
  const fromMs = startMs(day);
  return ({ timeMs }) =>
    (row) =>
      Math.max(0, Math.min(periods - 1, Math.floor((((timeMs[row] as number) - fromMs) * periods) / DAY_MS)));
}
