import { providerOf } from '../../pricing/provider-records.ts';
import type { StoredCall } from '../ledger/chunk.ts';
import type { Numbers } from '../ledger/columns.ts';
import { DAY_MS, type Day, dayOf, firstDayOf, monthOf, startMs } from '../model/calendar.ts';
import { getOrAdd, sortedBy } from '../model/collections.ts';
import { type Answer, type Doubt, type LoggerCount, type Reading, readingKey } from '../model/doubts.ts';
import { periodOfDays } from '../model/periods.ts';
import { teamKey } from './lookalikes.ts';
import { mergeRepeats } from './merge.ts';
import { rowsByLabels, type Selection, selectionOf, takeRows } from './selection.ts';

/** A doubt about twins, with where its calls go if they are one and if they are not. */
interface TwinsDoubt {
  doubt: Doubt;
  once: Reading<StoredCall[]>;
  apart: Reading<StoredCall[]>;
}

/** Sets aside the calls that a day can't settle by itself, once for each way to read them. */
export class DayDoubts {
  private readonly day: Day;
  private readonly dayNumber: number;
  private readonly twins = new Map<string, TwinsDoubt>();
  private readonly readings = new Map<string, Reading<StoredCall[]>>();
  private readonly loggers = new Map<string, LoggerCount>();
  private readonly midnights = new Map<string, number[]>();

  constructor(day: Day) {
    this.day = day;
    this.dayNumber = startMs(day) / DAY_MS;
  }

  /** The records may lie on both sides of midnight. Each day sets aside only its own. */
  addTwins(records: StoredCall[], isByChance: boolean): void {
    const call = mergeRepeats(records);
    const { timeMs, layout, team, model } = call;
    const firstDay = Math.floor(timeMs / DAY_MS);
    const { doubt, once, apart } = getOrAdd(this.twins, `${firstDay}${layout}${teamKey(team)}${model}`, () =>
      this.twinsDoubt(call),
    );
    if (firstDay === this.dayNumber) {
      this.add(call, once);
      once.duplicates += records.length - 1;
    }
    for (const record of records) {
      const day = Math.floor(record.timeMs / DAY_MS);
      // Two months could answer differently, so the earlier one has all the records.
      const isNextMonth = day !== firstDay && monthOf(dayOf(record.timeMs)) !== monthOf(doubt.day);
      if ((isNextMonth ? firstDay : day) !== this.dayNumber) continue;
      this.add(record, apart);
      const count = this.countFor(record, layout);
      count.calls++;
      count.byChance = (count.byChance ?? 0) + Number(isByChance);
    }
  }

  /** Counts the day's other calls, and takes out those that may have begun before a midnight. */
  addRest(selections: Selection[]): void {
    for (const { labels, rows } of selections.flatMap(rowsByLabels))
      if (labels.layout) this.countFor(labels, undefined).calls += rows;
    for (const call of takeRows(selections, (selection) => this.rowsAfterMidnight(selection)))
      this.add(call, this.readingFor([], this.day));
  }

  finish(): { readings: Reading<Selection>[]; loggers: LoggerCount[] } {
    const readings = sortedBy(this.readings.values(), readingKey)
      .filter(({ calls, duplicates }) => calls.length + duplicates > 0)
      .map((reading) => ({
        ...reading,
        calls: selectionOf(reading.calls),
      }));
    return { readings, loggers: [...this.loggers.values()] };
  }

  private twinsDoubt(call: StoredCall): TwinsDoubt {
    const doubt = doubtOf('twins', dayOf(call.timeMs), call);
    const readingIf = (isYes: boolean): Reading<StoredCall[]> =>
      this.readingFor([{ doubt, isYes }], this.day);
    return { doubt, once: readingIf(true), apart: readingIf(false) };
  }

  /** Adds a call to a reading or, if its day depends on what its stamp means, to two narrower ones. */
  private add(call: StoredCall, { calls, answers }: Reading<StoredCall[]>): void {
    const { timeMs, latencyMs = 0 } = call;
    if (call.stamp !== 'either' || !spansAny(timeMs, latencyMs, this.midnightsOf(call.provider))) {
      calls.push(call);
      return;
    }
    const doubt = doubtOf('stamps', this.day, call);
    const begun = { ...call, timeMs: timeMs - latencyMs };
    this.readingFor([...answers, { doubt, isYes: true }], dayOf(begun.timeMs)).calls.push(begun);
    this.readingFor([...answers, { doubt, isYes: false }], this.day).calls.push(call);
  }

  private readingFor(answers: Answer[], day: Day): Reading<StoredCall[]> {
    return getOrAdd(this.readings, readingKey({ day, answers }), () => ({
      answers,
      day,
      calls: [],
      duplicates: 0,
    }));
  }

  private countFor({ layout = '', team, stamp }: StoredCall, twinLayout: string | undefined): LoggerCount {
    const key = `${layout} ${stamp} ${twinLayout}${teamKey(team)}`;
    return getOrAdd(this.loggers, key, () => ({ layout, team, stamp, twinLayout, calls: 0 }));
  }

  private rowsAfterMidnight(selection: Selection): number[] {
    const { labelSets, labels, timeMs, latencyMs } = selection.chunk;
    const midnights = labelSets.map(({ stamp, provider }) =>
      stamp === 'either' ? this.midnightsOf(provider) : undefined,
    );
    if (!latencyMs || !midnights.some(Boolean)) return [];
    const mayCross = [...new Set(midnights.flatMap((own) => own ?? []))].flatMap((midnightMs) =>
      rowsAcross(midnightMs, timeMs, latencyMs, selection.counts),
    );
    return [...new Set(mayCross)].filter((row) =>
      spansAny(timeMs[row] as number, latencyMs[row] as number, midnights[labels[row] as number] ?? []),
    );
  }

  /**
   * When the day starts in UTC, and for the biller. A latency moves a call into another month only where that
   * changes its invoice, so on the 1st the biller's midnight alone counts.
   */
  private midnightsOf(provider: string): number[] {
    const { day } = this;
    return getOrAdd(this.midnights, provider, () => [
      ...(day === firstDayOf(monthOf(day)) ? [] : [startMs(day)]),
      periodOfDays(day, day, providerOf(provider).zone ?? 'UTC').fromMs,
    ]);
  }
}

/** A time of exactly midnight is a date without a clock. */
function spansAny(timeMs: number, latencyMs: number, midnightsMs: number[]): boolean {
  for (const midnightMs of midnightsMs) {
    if (timeMs > midnightMs && timeMs - latencyMs < midnightMs) return latencyMs < DAY_MS;
  }
  return false;
}

function rowsAcross(
  midnightMs: number,
  timesMs: Numbers,
  latenciesMs: Numbers,
  counts: Uint8Array,
): number[] {
  const rows: number[] = [];
  for (let row = 0; row < counts.length; row++) {
    const sinceMs = (timesMs[row] as number) - midnightMs;
    if (sinceMs < (latenciesMs[row] as number) && sinceMs > 0 && counts[row] !== 0) rows.push(row);
  }
  return rows;
}

function doubtOf(about: Doubt['about'], day: Day, { layout = '', team, model }: StoredCall): Doubt {
  return { about, day, layout, team, model };
}
