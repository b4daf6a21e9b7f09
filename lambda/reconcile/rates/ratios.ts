import { DOLLAR, divide, type Usd, usd } from '../../../pricing/money.ts';
import { addDays, type Day, NO_END } from '../../model/calendar.ts';
import { groupBy } from '../../model/collections.ts';
import { asFloat, DUST, hasUnpriced, isCounted, type RateVariance, type Ratio, times } from './variance.ts';

/** The range of ratios, billed over expected, that a line's rounded amount allows. */
export interface RatioRange {
  variance: RateVariance;
  low: number;
  high: number;
}

/** A ratio that holds from one day through another. */
export interface Run {
  ratio: Ratio;
  from: Day;
  to: Day;
  /** How many different amounts bear it out. */
  support: number;
}

export const FIRM_SUPPORT = 8;
const MAX_RUNS = 8;
const MAX_SAMPLE = 1000;
const MAX_DIGITS = 12;

/** True when the line's amount says something about rates. */
export function showsRate(variance: RateVariance): boolean {
  const { isForUsage, table, billed, precision } = variance;
  return isForUsage && table > 0n && (billed > 0n || billed + precision > 0n) && !hasUnpriced(variance);
}

/** By default, what is still to explain over what the claims so far expect. */
export function rangeOf(
  variance: RateVariance,
  expected = times(variance.table, variance.discount),
  paid = expected + variance.left,
): RatioRange {
  const billed = Number(paid);
  const margin = Number(variance.precision + DUST);
  const whole = Number(expected);
  return { variance, low: (billed - margin) / whole, high: (billed + margin) / whole };
}

const CHANCE = 1e-3;

/** Without the provider's own count, a few amounts in whole cents can share a ratio by chance. */
export function mayBeChance(ranges: RatioRange[], ratio: Ratio): boolean {
  const change = Math.min(Math.abs(asFloat(ratio) - 1), asFloat(ratio));
  const odds = ranges.map(({ low, high }) => Math.min((high - low) / change, 1)).sort((a, b) => a - b);
  return odds.slice(1).reduce((all, each) => all * each, 1) > CHANCE;
}

export function fitting(ratio: Ratio): (range: RatioRange) => boolean {
  const value = asFloat(ratio);
  return ({ low, high }) => low <= value && value <= high;
}

/** The ratio at which most ranges overlap, and how many do. */
function densest(ranges: RatioRange[]): { value: number; count: number } {
  const lows = new Float64Array(ranges.map(({ low }) => low)).sort();
  const highs = new Float64Array(ranges.map(({ high }) => high)).sort();
  const best = { value: 0, count: 0 };
  let closed = 0;
  for (let index = 0; index < lows.length; index++) {
    const low = lows[index] as number;
    while ((highs[closed] ?? low) < low) closed++;
    if (index + 1 - closed <= best.count) continue;
    best.count = index + 1 - closed;
    best.value = (low + (highs[closed] ?? low)) / 2;
  }
  return best;
}

/**
 * The ratio with the fewest digits that fits most ranges. Given the table's `rate`, the digits of the new
 * rate count too: $3 to $3.50 is simple, though its ratio is 1.1666...
 */
export function simplestRatio(all: RatioRange[], rate?: Usd): Ratio | undefined {
  const step = Math.ceil(all.length / MAX_SAMPLE);
  const ranges = step > 1 ? all.filter((_, at) => at % step === 0) : all;
  const { value, count } = densest(ranges);
  if (!(value > 1e-9 && value < 1e15)) return undefined;
  for (let digits = 1; digits <= MAX_DIGITS; digits++) {
    const ratios = [usd(value.toPrecision(digits))];
    if (rate)
      ratios.push(divide(usd(((value * Number(rate)) / Number(DOLLAR)).toPrecision(digits)) * DOLLAR, rate));
    const simple = ratios.find((ratio) => ranges.filter(fitting(ratio)).length >= count);
    if (simple) return simple;
  }
  return undefined;
}

/** The evidence for and against a ratio on the days of its run. */
export interface RatioEvidence {
  /** They fit the ratio, and not the table. */
  inFavour: RatioRange[];
  /** They fit the table or another run, and not the ratio. */
  against: RatioRange[];
  /** All on those days that do not fit the ratio. */
  misfits: RatioRange[];
  ratio: Ratio;
}
type Test = (evidence: RatioEvidence) => boolean;

/**
 * The ratios other than 1 that pass `convinces`, given ranges in order of day. Each run extends over the
 * adjoining days that do not contradict it.
 */
export function findRuns(ranges: RatioRange[], convinces: Test, rate?: Usd): Run[] {
  const runs: Run[] = [];
  const atTable = fitting(DOLLAR);
  const explained = new Set<RatioRange>();
  const isExplained = (range: RatioRange): boolean =>
    atTable(range) || (explained.size > 0 && explained.has(range));
  // An amount that rounds to zero can contradict a ratio, but not support one.
  let open = ranges.filter((range) => !atTable(range) && range.variance.billed > 0n);
  for (let tries = 0; tries < MAX_RUNS && open.length > 0; tries++) {
    const ratio = simplestRatio(open, rate);
    if (ratio === undefined) break;
    const fits = fitting(ratio);
    const against = ranges.filter((range) => !fits(range) && isExplained(range));
    const stretch = stretchOf(open.filter(fits), against);
    const isInside = ({ variance }: RatioRange): boolean => isOn(stretch, variance);
    const inFavour = open.filter((range) => fits(range) && isInside(range));
    open = open.filter((range) => !fits(range));
    const misfits = stretch.to === '' ? [] : ranges.filter((range) => !fits(range) && isInside(range));
    if (!convinces({ inFavour, against: against.filter(isInside), misfits, ratio })) continue;
    runs.push({ ratio, ...stretch, support: supportOf(inFavour) });
    for (const range of inFavour) explained.add(range);
  }
  return runs.map((run) => widened(run, ranges, isExplained));
}

/** A count worked back from an amount fits any ratio, so only lines with no more than the logged tokens count. */
export function supportOf(ranges: RatioRange[]): number {
  const asLogged = ranges
    .slice(0, MAX_SAMPLE)
    .filter(({ variance }) => !variance.usage.some(({ unlogged }) => unlogged));
  return new Set(asLogged.map(({ variance }) => variance.table)).size;
}

/** The first and last days on which a ratio has at least as much support as contradiction. */
function stretchOf(inFavour: RatioRange[], against: RatioRange[]): Pick<Run, 'from' | 'to'> {
  const dayOf = ({ variance }: RatioRange): Day => variance.scope.day;
  const opposing = groupBy(against, dayOf);
  const days = [...groupBy(inFavour, dayOf)].filter(
    ([day, own]) => own.length >= (opposing.get(day)?.length ?? 0),
  );
  return { from: days[0]?.[0] ?? '', to: days.at(-1)?.[0] ?? '' };
}

function widened(run: Run, ranges: RatioRange[], isExplained: (range: RatioRange) => boolean): Run {
  const fits = fitting(run.ratio);
  const days = ranges
    .filter((range) => !fits(range) && isExplained(range))
    .map(({ variance }) => variance.scope.day);
  const before = days.findLast((day) => day <= run.from);
  const after = days.find((day) => day >= run.to);
  return {
    ...run,
    from: before === undefined ? '' : before === run.from ? before : addDays(before, 1),
    to: after === undefined ? NO_END : after === run.to ? after : addDays(after, -1),
  };
}

function isOn({ from, to }: Pick<Run, 'from' | 'to'>, { scope }: RateVariance): boolean {
  return from <= scope.day && scope.day <= to;
}

/** The ratios of the runs that a line's day is in. */
export function ratiosOn(variance: RateVariance, runs: Run[]): Ratio[] {
  return runs.filter((run) => isOn(run, variance)).map(({ ratio }) => ratio);
}

/** Without the provider's count, only one ratio on many different amounts rules out more or fewer calls. */
export function isProven(variance: RateVariance, ratio: Ratio, runs: Run[]): boolean {
  const isFirm = runs.some((run) => run.ratio === ratio && run.support >= FIRM_SUPPORT);
  // A steady loss of log lines also raises every amount, by a ratio that rounding can make look like one.
  const isBlurred = ratio > DOLLAR && 100n * variance.precision > times(variance.table, ratio - DOLLAR);
  return isCounted(variance) || (isFirm && !isBlurred && !variance.usage.every(({ unlogged }) => unlogged));
}

/** Of some ratios, the first that gives the line's bill, else the first. */
export function ratioFor(variance: RateVariance, ratios: Ratio[]): Ratio {
  const range = ratios.length > 1 && showsRate(variance) ? rangeOf(variance) : undefined;
  if (!range) return ratios[0] ?? DOLLAR;
  return ratios.find((ratio) => fitting(ratio)(range)) ?? ratios[0] ?? DOLLAR;
}
