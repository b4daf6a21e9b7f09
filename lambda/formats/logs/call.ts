import type { Usage } from '../../../pricing/types.ts';
import { dollarsOf, textOf } from '../../../pricing/usage/fields.ts';
import { type Dimension, dimensionsIn, marksOf } from '../../config/dimensions.ts';
import { DAY_MS } from '../../model/calendar.ts';
import { type CallRow, COLUMN_NAMES } from '../../model/call.ts';
import { DEFAULT_DIMENSIONS, labelsWith } from '../../model/labels.ts';
import { valuesOf } from '../../model/shapes.ts';
import { BadRecord } from '../errors.ts';
import type { TableNotation } from '../framing/table.ts';
import { parseDecimal } from '../numbers.ts';
import { folderLabels } from '../paths.ts';
import { isPlausibleTime, parseTime, type TimeNotation } from '../time.ts';
import type { ReadSettings } from '../types.ts';
import { LEAST_LAG_MS, lagOf, stampOf } from './call-start.ts';
import { cleanDimensions, lookFor, setDimension } from './dimensions.ts';
import { CLEANERS, type Cleaner, type GroupLabels, labelText } from './label-text.ts';
import { labelsOf, type RawLabels, readDimensions } from './labels.ts';
import { START_KEY, type Writer } from './record-identity.ts';
import { responseId } from './response-id.ts';
import { SharedFieldsOf } from './shared-fields.ts';

const NO_TIME =
  'the call has no time: add a timestamp field, put the file in a folder such as date=2026-09-14/, ' +
  'or map the time in tieout.yaml';

const COLUMN_LABELS = labelsWith('storage', 'column');
const columnValues = valuesOf(COLUMN_NAMES);

interface Cleaning {
  clean: Cleaner;
  fallback: unknown;
}

/** Turns what a record says into a call. The record comes first, then its path, then the mapping's defaults. */
export class CallBuilder {
  notation: TableNotation & TimeNotation;
  readonly groups: GroupLabels;
  readonly defaults: RawLabels;
  readonly dimensions: Dimension[];
  readonly #shared: SharedFieldsOf;
  readonly #defaultTimeMs: number | undefined;
  /** Set when a mapping names the time's key. */
  readonly #stampsStart: boolean | undefined;
  readonly #columns: Cleaning[];

  constructor(path: string, { mapping, dimensions, defaultTimeMs }: ReadSettings) {
    const folders = folderLabels(path);
    const { year, month, day } = folders;
    this.dimensions = dimensionsIn(dimensions);
    lookFor(this.dimensions);
    this.defaults = labelsOf(folders);
    for (const { name } of DEFAULT_DIMENSIONS) setDimension(this.defaults, name, mapping?.defaults[name]);
    readDimensions(this.defaults, folders);
    for (const { name } of this.dimensions) setDimension(this.defaults, name, folders[name]);
    this.defaults.date =
      folders.date ?? folders.dt ?? (year && month && day ? `${year}-${month}-${day}` : day);
    for (const { name, field } of mapping ? labelsWith('fallback', 'mapping') : [])
      this.defaults[name] ??= mapping?.defaults[field];
    this.#shared = new SharedFieldsOf(this.defaults, marksOf(this.dimensions));
    this.groups = this.#shared.groups;
    this.#columns = COLUMN_LABELS.map(({ name, clean, fallback }) => ({
      clean: CLEANERS[clean],
      fallback: fallback && this.defaults[name],
    }));
    this.notation = {
      decimalMark: '.',
      dateOrder: mapping?.defaults.date_order,
      zone: mapping?.defaults.time_zone,
    };
    this.#defaultTimeMs = defaultTimeMs;
    this.#stampsStart = mapping?.fields.time ? START_KEY.test(mapping.fields.time) : undefined;
  }

  build(usage: Usage, labels: RawLabels, line: number, writer: Writer): CallRow {
    const id = responseId(usage.id ?? textOf(labels.id));
    const stampedMs = this.#timeOf(usage, labels);
    const latencyMs = this.#latencyOf(labels.latency_ms);
    const lagMs = lagOf(stampedMs, usage.timeMs, id);
    const stamp = stampOf(lagMs, latencyMs, this.#stampsStart ?? writer.stampsStart);
    const isLate = lagMs >= LEAST_LAG_MS;
    if (usage.legs) for (const leg of usage.legs) leg.model = this.groups.textOf(leg.model);
    return {
      shared: this.#shared.of(usage, labels, id, writer.layout, stamp),
      names: this.#namesOf(labels),
      id,
      line,
      timeMs: isLate ? stampedMs - lagMs : stampedMs,
      lagMs: isLate ? lagMs : undefined,
      latencyMs,
      recordHash: undefined,
      quantities: usage.quantities,
      legs: usage.legs,
      statedCost:
        usage.statedCost ?? (labels.cost === undefined ? undefined : dollarsOf(this.#decimal(labels.cost))),
      span: undefined,
      parentSpan: undefined,
      dimensions: cleanDimensions(this.dimensions, labels, this.defaults),
    };
  }

  #namesOf(labels: RawLabels): CallRow['names'] {
    const names = columnValues(labels);
    for (let at = 0; at < names.length; at++) {
      const { clean, fallback } = this.#columns[at] as Cleaning;
      if ((names[at] ?? fallback) !== undefined) names[at] = clean(names[at], fallback, this.groups);
    }
    return names as CallRow['names'];
  }

  #timeOf({ timeMs }: Usage, { time, date }: RawLabels): number {
    if (time === undefined) return isPlausibleTime(timeMs) ? timeMs : this.#timeOfDay(date, undefined);
    const isClock = typeof date === 'string' && typeof time === 'string' && /^\d\d?:/.test(time);
    try {
      return parseTime(isClock ? `${date} ${time}` : time, 'the time', this.notation);
    } catch (error) {
      if (isPlausibleTime(timeMs)) return timeMs;
      // Some logs call a duration `time`, and some services send 0 for none.
      if (typeof time === 'number') return this.#timeOfDay(date, error);
      throw error;
    }
  }

  /** Noon UTC is the same day in UTC and in the Pacific days that Google bills by. */
  #timeOfDay(ownDate: unknown, timeError: unknown): number {
    const date = ownDate ?? this.defaults.date;
    if (date === undefined) {
      if (this.#defaultTimeMs === undefined) throw timeError ?? new BadRecord(NO_TIME);
      return this.#defaultTimeMs;
    }
    if (typeof date !== 'string' || date.includes(':')) return parseTime(date, 'the date', this.notation);
    return parseTime(date, 'the date', { dateOrder: this.notation.dateOrder }) + DAY_MS / 2;
  }

  #latencyOf(value: unknown): number | undefined {
    if (value === undefined) return undefined;
    const latencyMs =
      typeof value === 'number' ? value : Number(this.#decimal(labelText(value)?.replace(/ ?ms$/, '')));
    return latencyMs >= 0 && latencyMs < 7 * DAY_MS ? Math.round(latencyMs) : undefined;
  }

  /** For figures that never decide a price, and so are not worth losing the call over. */
  #decimal(value: unknown): string | undefined {
    try {
      return parseDecimal(value, '', this.notation);
    } catch {
      return undefined;
    }
  }
}
