import { METERS, noQuantities } from '../../../pricing/meters.ts';
import { addDays, type Day } from '../../model/calendar.ts';
import { groupBy, mayBeEqual } from '../../model/collections.ts';
import { groupByDay } from '../difference.ts';
import { inputSize, isSettled, type Remainder, signsOf, type VolumeVariance } from '../volume/variance.ts';

/** Finds, among one model's variances, sets on neighbouring days that hold the same calls. */
type Slip = (variances: VolumeVariance[]) => VolumeVariance[][];

/** Among more keys than this, an inexact match would be chance. */
const MAX_NEIGHBOURS = 20;

function netOf(variances: Remainder[]): Remainder {
  const [left, margin] = [noQuantities(), noQuantities()];
  for (const variance of variances) {
    for (const meter of METERS) {
      left[meter] += variance.left[meter];
      margin[meter] += variance.margin[meter];
    }
  }
  return { left, margin };
}

/** 1 for extra calls, -1 for missing ones, 0 for anything else. */
function direction(variance: VolumeVariance): number {
  const { input, output } = signsOf(variance);
  return input * output < 0 ? 0 : input;
}

/** Part of the day's calls is missing, though another fault may more than make up for its input or output. */
function hasShortfall(variance: VolumeVariance): boolean {
  const { input, output } = signsOf(variance);
  return input < 0 || (input > 0 && output < 0);
}

function byTeam(slip: Slip): Slip {
  return (variances) => [...groupBy(variances, ({ team }) => team).values()].flatMap(slip);
}

/** The same tokens are short on one day and in excess on the next or the one before. */
const equalAndOpposite: Slip = (variances) => {
  const keyOf = ({ scope, left }: VolumeVariance, offset: number, sign: number): string =>
    `${addDays(scope.day, offset)} ${METERS.map((meter) => sign * left[meter])}`;
  const surplus = groupBy(
    variances.filter((each) => direction(each) > 0),
    (each) => keyOf(each, 0, 1),
  );
  return variances.flatMap((short) => {
    if (direction(short) >= 0) return [];
    const other = surplus.get(keyOf(short, 1, -1))?.pop() ?? surplus.get(keyOf(short, -1, -1))?.pop();
    return other ? [[short, other]] : [];
  });
};

/** Calls cross several midnights in a row, and the days' variances sum to zero. */
const chains = byTeam((variances) => {
  const byDay = groupByDay(variances);
  const found: VolumeVariance[][] = [];
  for (const [start, first] of byDay) {
    let net = netOf(first);
    const days: Day[] = [start];
    for (let day = addDays(start, 1); byDay.has(day); day = addDays(day, 1)) {
      days.push(day);
      net = netOf([net, ...(byDay.get(day) ?? [])]);
      if (!isSettled(net)) continue;
      found.push(days.flatMap((each) => byDay.get(each) ?? []));
      for (const each of days) byDay.delete(each);
      break;
    }
  }
  return found;
});

/**
 * With another cause on the same days, a shortfall and an excess do not cancel exactly. They are still the
 * same calls if their net looks like that cause, and no nearby day is off in the opposite direction.
 */
function cancels(short: VolumeVariance, surplus: VolumeVariance, around: VolumeVariance[]): boolean {
  const net = netOf([short, surplus]);
  const { input, output } = signsOf(net);
  if (input === 0) return output >= 0;
  if (input * output <= 0) return false;
  const agreesByMeter = METERS.every((meter) => net.left[meter] * input >= -net.margin[meter]);
  if (direction(short) === 0) return input > 0 && agreesByMeter && around.some((each) => direction(each) > 0);
  const lacksUsage = input > 0 && short.callsWithoutUsage + surplus.callsWithoutUsage > 0;
  if (short.extraCalls !== undefined && surplus.extraCalls === -short.extraCalls) return lacksUsage;
  if (around.some((each) => direction(each) === -input)) return false;
  const isSlight =
    4 * Math.abs(inputSize(net.left)) < Math.min(inputSize(surplus.left), -inputSize(short.left));
  return lacksUsage || (around.length > 0 ? isSlight || agreesByMeter : isSlight && agreesByMeter);
}

const amidOtherCauses = byTeam((variances) => {
  const byDay = groupByDay(variances);
  const taken = new Set<VolumeVariance>();
  const beside = ({ scope: { day, project } }: VolumeVariance, offset: number): VolumeVariance[] =>
    (byDay.get(addDays(day, offset)) ?? [])
      .slice(0, MAX_NEIGHBOURS)
      .filter((each) => !taken.has(each) && mayBeEqual(each.scope.project, project));
  return variances.flatMap((short) => {
    if (short.mayBePending || taken.has(short) || !hasShortfall(short)) return [];
    for (const offset of [1, -1]) {
      const around = [...beside(short, -offset), ...beside(short, 2 * offset)];
      const surplus = beside(short, offset).find(
        (each) => direction(each) > 0 && cancels(short, each, around),
      );
      if (!surplus) continue;
      taken.add(short).add(surplus);
      return [[short, surplus]];
    }
    return [];
  });
});

export const SLIPS: Record<string, Slip> = { equalAndOpposite, chains, amidOtherCauses };

/** Calls that were logged on one day and metered on another: the variances to compare as one group. */
export function slipsAmong(variances: VolumeVariance[]): VolumeVariance[][] {
  if (!variances.some(hasShortfall)) return [];
  return Object.values(SLIPS).reduce((found: VolumeVariance[][], slip) => {
    const taken = new Set(found.flat());
    return found.concat(slip(variances.filter((each) => !taken.has(each))));
  }, []);
}
