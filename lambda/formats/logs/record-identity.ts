import { remembered } from '../../../pricing/remembered.ts';
import { type Fields, isFields } from '../../../pricing/usage/fields.ts';
import { hashText, mix, quickHash } from '../../model/fingerprint.ts';
import type { LabelLayout, RawLabels } from './labels.ts';

/** What a record's format and keys say about the logger that wrote it. */
export interface Writer {
  /** As in `Call`. */
  layout: string;
  stampsStart: boolean;
}

/** A key for a time that says which end of the call it is. */
export const START_KEY = /start|begin|request/i;

/** The writer of records with these keys, by the name of their format. */
export function writersOf(keys: string[], labels: LabelLayout): (format: string) => Writer {
  const stampsStart = START_KEY.test(keys[labels.best.indexOf('time')] ?? '');
  return remembered((format) => ({
    layout: hashText(JSON.stringify([format, keys.toSorted()])).slice(0, 8),
    stampsStart,
  }));
}

/**
 * Tells a record without an id from others of the same time and counts, as by a host or a user. It hashes the
 * values on the record's first two levels, in any order, and is never 0. Chunks store it, so it must not change.
 */
export function recordHashOf(record: Fields, { time, team }: RawLabels): number {
  return (hashValues(record, time, 1) + hashValue(team)) >>> 0 || 1;
}

function hashValues(object: Fields, time: unknown, levelsBelow: number): number {
  let sum = 0;
  for (const key in object) {
    const value = object[key];
    // Saving a table again may respell its times.
    if (value === time) continue;
    if (!isFields(value)) sum = (sum + hashValue(value)) | 0;
    else if (levelsBelow > 0 && !Array.isArray(value))
      sum = (sum + hashValues(value, time, levelsBelow - 1)) | 0;
  }
  return sum;
}

function hashValue(value: unknown): number {
  if (typeof value === 'number') return mix(value ^ (value * 1e6));
  if (typeof value !== 'string') return value === true ? 1 : 0;
  // A table's `1.50` may be saved again as `1.5`.
  return value.length < 16 && Number.isFinite(+value) ? hashValue(+value) : quickHash(value);
}
