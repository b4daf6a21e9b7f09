const SPACE = 0x20;
const PLUS = 0x2b;
const DASH = 0x2d;
const DOT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const T = 0x54;
const Z = 0x5a;
/** What a character that is no digit counts as. It puts any field out of range, and keeps the sums whole. */
const NO_DIGIT = 10_000;

let lastDate = 0;
let lastMidnightMs = Number.NaN;

/**
 * Reads `2026-09-14T10:30:00.123Z` and similar forms; NaN for any other text. Nearly every log line
 * has this form, and `Date.parse` or a regular expression costs a sixth of parsing the whole line.
 */
export function isoMs(text: string, isUtcByDefault: boolean): number {
  const { length } = text;
  if (length < 19) return Number.NaN;
  const separator = text.charCodeAt(10);
  const isDated = text.charCodeAt(4) === DASH && text.charCodeAt(7) === DASH;
  if (!isDated || (separator !== T && separator !== SPACE) || text.charCodeAt(16) !== COLON)
    return Number.NaN;
  let end = 19;
  let ms = 0;
  if (length > 20 && text.charCodeAt(19) === DOT) {
    for (end = 20; end < length; end++) {
      const value = digit(text, end);
      if (value === NO_DIGIT) break;
      if (end < 23) ms += value * (end === 20 ? 100 : end === 21 ? 10 : 1);
    }
  }
  const isUtc = end === length ? isUtcByDefault : end + 1 === length && text.charCodeAt(end) === Z;
  const offset = isUtc ? 0 : offsetMinutes(text, end);
  const year = pair(text, 0) * 100 + pair(text, 2);
  const month = pair(text, 5);
  const day = pair(text, 8);
  const minutes = clockMinutes(text, 11);
  const second = pair(text, 17);
  if (year >= NO_DIGIT || month > 12 || day > 31 || minutes < 0 || second > 59) return Number.NaN;
  const date = year * 10_000 + month * 100 + day;
  if (date !== lastDate) {
    lastDate = date;
    lastMidnightMs = midnightMs(year, month, day);
  }
  return lastMidnightMs + (minutes - offset) * 60_000 + second * 1000 + ms;
}

/** NaN for a day that the calendar lacks, which `Date` would roll into the next month. */
export function midnightMs(year: number, month: number, day: number): number {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : Number.NaN;
}

function offsetMinutes(text: string, at: number): number {
  const sign = at + 6 === text.length ? text.charCodeAt(at) : 0;
  const minutes = sign === PLUS || sign === DASH ? clockMinutes(text, at + 1) : -1;
  if (minutes < 0) return Number.NaN;
  return sign === PLUS ? minutes : 0 - minutes;
}

/** -1 for what is no `HH:MM`. */
function clockMinutes(text: string, at: number): number {
  const hour = pair(text, at);
  const minute = pair(text, at + 3);
  return hour < 24 && minute < 60 && text.charCodeAt(at + 2) === COLON ? hour * 60 + minute : -1;
}

function pair(text: string, at: number): number {
  return digit(text, at) * 10 + digit(text, at + 1);
}

function digit(text: string, at: number): number {
  const value = text.charCodeAt(at) - ZERO;
  return value >= 0 && value <= 9 ? value : NO_DIGIT;
}
