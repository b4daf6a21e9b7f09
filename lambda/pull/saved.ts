import * as z from 'zod';
import { parseJson } from '../formats/json.ts';
import { addDays, type Day, lastDayOf, type Month } from '../model/calendar.ts';
import { sortedBy } from '../model/collections.ts';
import { holdsSecret } from '../model/secrets.ts';
import { daysIn, parsePage } from './pages.ts';
import type { Named } from './source.ts';

/** Two blank lines part a file's pages. No provider prints them within one. */
const BETWEEN_PAGES = '\n\n\n';

/** Anthropic says that a month's figures are final about a week after it ends. */
const DAYS_TO_SETTLE = 7;

export function joinPages(pages: string[]): string {
  return `${pages.map((page) => page.trim()).join(BETWEEN_PAGES)}\n`;
}

/** A page with neither a row nor a date answers for no day, and a file that began with it could not be read. */
export function fromFirstAnswer(pages: string[], path: string): string[] {
  const first = pages.findIndex((text) => parsePage(text, path).data.length > 0 || isDated(text));
  return first < 0 ? [] : pages.slice(first);
}

/** Anthropic's date is null while it has no data. */
function isDated(page: string): boolean {
  return /"data_refreshed_at"\s*:\s*"/.test(page);
}

/**
 * An idle bucket at the end of an export may have lain in the future, unless its page says when it was
 * made. Such a page is given yesterday's date, since a provider may still be filling that day in.
 */
export function dated(text: string, path: string, today: Day): string {
  const isIdleAtEnd = parsePage(text, path).data.at(-1)?.results?.length === 0;
  if (!isIdleAtEnd || isDated(text)) return text;
  return text.replace('{', `{"data_refreshed_at":"${addDays(today, -1)}T00:00:00Z",`);
}

/** A saved file that is no longer what a pull wrote holds no days, and is simply replaced. */
export function savedDays(text: string | undefined): ReturnType<typeof daysIn> {
  try {
    return daysIn(text?.split(BETWEEN_PAGES).map((page) => parsePage(page, '')) ?? []);
  } catch {
    return daysIn([]);
  }
}

/** Every provider serves this many days. */
const ALWAYS_SERVED_DAYS = 28;

/** An answer that lacks a saved file's first days has aged out of the provider's history, and restates nothing. */
export function hasAgedOut(saved: string, served: Day[], today: Day): boolean {
  const [first] = savedDays(saved).withData;
  return (
    first !== undefined && first < addDays(today, -ALWAYS_SERVED_DAYS) && !served.some((day) => day <= first)
  );
}

/** Whether two answers differ in more than their cursors, and the hour at which they were refreshed. */
export function differ(saved: string, fresh: string, month: Month): boolean {
  const settled = addDays(lastDayOf(month), DAYS_TO_SETTLE);
  const essence = (text: string): string =>
    text
      .replace(/"next_page"\s*:\s*"[^"]*"/g, '')
      .replace(/"data_refreshed_at"\s*:\s*"([\d-]+)[^"]*"/g, (_, day: Day) =>
        day < settled ? day : settled,
      );
  return essence(saved) !== essence(fresh);
}

const savedNames = z.object({ names: z.array(z.object({ id: z.string(), name: z.string() })) });

export const NAMES_FILE = 'names.json';

export function namesIn(saved: string | undefined): Named[] {
  return savedNames.safeParse(parseJson(saved ?? '')).data?.names ?? [];
}

/** A key that has been deleted is no longer listed, but its spend still needs its name. */
export function namesFile(provider: string, fresh: Named[], saved: string | undefined): string {
  const named = new Map(
    [...namesIn(saved), ...fresh]
      .filter(({ name }) => name && !holdsSecret(name))
      .map((each) => [each.id, each]),
  );
  return `${JSON.stringify({ object: 'names', provider, names: sortedBy(named.values(), ({ id }) => id) }, null, 2)}\n`;
}
