import pMap from 'p-map';
import { textOf } from '../ledger/stored.ts';
import {
  addDays,
  addMonths,
  type Day,
  daysBetween,
  firstDayOf,
  type Month,
  monthOf,
} from '../model/calendar.ts';
import { distinct, groupBy } from '../model/collections.ts';
import type { Store } from '../model/store.ts';
import type { Account } from './accounts.ts';
import { folderOf } from './folder.ts';
import { orOn, PullFailure } from './http.ts';
import { daysIn, parsePage } from './pages.ts';
import {
  dated,
  differ,
  fromFirstAnswer,
  hasAgedOut,
  joinPages,
  NAMES_FILE,
  namesFile,
  savedDays,
} from './saved.ts';
import type { Days, Named } from './source.ts';

export interface PullOptions extends Partial<Days> {
  today: Day;
  /** Leaves out the days of any other month. */
  months?: Month[];
}

export interface Outcome {
  /** The variable that holds the account's key. */
  account: string;
  written: string[];
  unchanged: number;
  /** Days that the provider no longer serves, and that no pull has saved. */
  missed?: Day[];
  /** Why nothing of the account was saved. */
  failure?: string;
}

/** By default last month, which may be open or still be restated, and this one up to its last whole day. */
export function daysToPull({ from, to, today }: PullOptions): Days {
  const yesterday = addDays(today, -1);
  const last = to && to < yesterday ? to : yesterday;
  const first = from ?? firstDayOf(addMonths(monthOf(to ? last : today), -1));
  if (first > last) throw new Error(`there is no whole day from ${first} to ${to ?? today}`);
  return { from: first, to: last };
}

/** Saves each account's reports in the inbox. One that fails keeps its last good files, and stops no other. */
export function pull(accounts: Account[], inbox: Store, options: PullOptions): Promise<Outcome[]> {
  const { from, to } = daysToPull(options);
  const days = daysBetween(from, to).filter((day) => options.months?.includes(monthOf(day)) ?? true);
  const owners = new Map<string, string>();

  async function pullAccount(account: Account): Promise<Outcome> {
    try {
      const names = await orOn([403, 404], account.source.names(account.get), () => []);
      const twin = names.map(({ id }) => owners.get(id)).find(Boolean);
      if (twin) throw new PullFailure(`it is a key to the same account as ${twin}`);
      for (const { id } of names) owners.set(id, account.variable);
      return await fetchAndSave(account, names, inbox, days, options.today);
    } catch (error) {
      if (!(error instanceof PullFailure)) throw error;
      return { account: account.variable, written: [], unchanged: 0, failure: error.message };
    }
  }

  const byProvider = [...groupBy(accounts, ({ source }) => source).values()];
  return pMap(byProvider, (own) => pMap(own, pullAccount, { concurrency: 1 })).then((outcomes) =>
    outcomes.flat(),
  );
}

/** Nothing is written until every report has come. */
async function fetchAndSave(
  account: Account,
  names: Named[],
  inbox: Store,
  days: Day[],
  today: Day,
): Promise<Outcome> {
  const { source, get, variable } = account;
  const folder = await folderOf(account, names, inbox);
  const savedAt = async (path: string): Promise<string | undefined> => {
    const bytes = await inbox.get(folder + path);
    return bytes && textOf(bytes);
  };
  const changes = new Map<string, string>();
  let unchanged = 0;

  for (const [month, wanted] of groupBy(days, monthOf)) {
    // A file is replaced whole, so the days that the month's costs already hold are asked for again.
    const asked = distinct([
      ...wanted,
      ...savedDays(await savedAt(`${month}/costs.json`)).served.filter((day) => day < today),
    ]);
    const reports = await source.reports(get, { from: asked[0] as Day, to: asked.at(-1) as Day }, today);
    for (const { path, pages: answers, isOptional } of reports) {
      const pages = fromFirstAnswer(answers, path);
      const saved = await savedAt(`${month}/${path}`);
      const fresh = daysIn(pages.map((page) => parsePage(page, path)));
      if (pages.length === 0 || (isOptional && saved === undefined && fresh.withData.length === 0)) continue;
      const text = joinPages(pages.map((page) => dated(page, path, today)));
      if (saved !== undefined && (hasAgedOut(saved, fresh.served, today) || !differ(saved, text, month)))
        unchanged++;
      else changes.set(`${month}/${path}`, text);
    }
  }
  const savedNames = await savedAt(NAMES_FILE);
  const freshNames = namesFile(source.provider, names, savedNames);
  if (names.length > 0 && freshNames !== savedNames) changes.set(NAMES_FILE, freshNames);

  for (const [path, text] of changes) await inbox.put(folder + path, text);
  const written = [...changes.keys()].map((path) => folder + path);
  if (source.daysServed === undefined) return { account: variable, written, unchanged };
  const oldest = addDays(today, -source.daysServed);
  const present = await inbox.list(folder);
  const missed = days.filter((day) => day < oldest && !present.some(({ key }) => key.includes(day)));
  return { account: variable, written, unchanged, missed };
}
