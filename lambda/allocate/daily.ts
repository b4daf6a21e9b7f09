import { type Usd, usd } from '../../pricing/money.ts';
import { UNALLOCATED } from '../config/owners.ts';
import type { Config } from '../config/schema.ts';
import { teamNamer } from '../config/teams.ts';
import type { DailyRow } from '../model/allocation.ts';
import type { Day } from '../model/calendar.ts';
import { compositeKey, flatMapOf, getOrAdd, groupBy, sortedBy, sortedGroups } from '../model/collections.ts';
import { dollars } from '../model/format.ts';
import { amountsByTeam, type Payers, type Share } from '../model/payers.ts';
import type { StatementKind } from '../model/reconciliation.ts';
import type { Bridge } from '../reconcile/bridge.ts';
import { type Charge, totalOf } from '../reconcile/difference.ts';
import { withinMonth } from '../reconcile/periods.ts';
import type { MonthInput } from '../reconcile/types.ts';
import { listPricer } from './list-prices.ts';
import type { Organization } from './organization.ts';
import { inferenceNote } from './payers/inferred.ts';

/** What a line of a statement is for. Equal headings are one object, so that they can key a map. */
export interface Heading {
  kind: StatementKind;
  provider: string;
  account: string | undefined;
  model: string | undefined;
  note: string | undefined;
}

/** One team's part of one day's charges under one heading, unrounded. */
export interface Posting {
  heading: Heading;
  day: Day;
  team: string;
  amount: Usd;
  /** What list prices would add to the amount. */
  belowList: Usd;
}

interface Owed {
  payers: Payers;
  amount: Usd;
}

function post(postings: Posting[], heading: Heading, day: Day, amounts: Owed[], belowList: Owed[]): void {
  const savings = amountsByTeam(belowList);
  for (const [team, amount] of amountsByTeam(amounts))
    postings.push({ heading, day, team, amount, belowList: savings.get(team) ?? 0n });
}

/** The allocated month: every charge, split among its teams. The postings sum to `billed + pending`. */
export function postingsOf(bridges: Bridge[], input: MonthInput): { postings: Posting[]; notes: string[] } {
  const postings: Posting[] = [];
  const dayInMonth = withinMonth(input.month);
  for (const bridge of bridges) {
    const listOf = listPricer(bridge, input.config);
    const belowList = (charges: Charge[]): Owed[] =>
      charges
        .filter((charge) => listOf(charge) !== charge.amount)
        .map((charge) => ({ payers: charge.payers, amount: listOf(charge) - charge.amount }));
    for (const [heading, charges] of byHeading(bridge)) {
      for (const [day, own] of groupBy(charges, ({ scope }) => dayInMonth(scope.day)))
        post(postings, heading, day, own, belowList(own));
    }
  }
  return { postings, notes: shareOutUnallocated(postings, input.config) };
}

function* byHeading({ bill: { provider }, charges }: Bridge): Generator<[Heading, Charge[]]> {
  for (const [kind, ofKind] of groupBy(charges, (charge) => charge.kind)) {
    for (const [account, ofAccount] of groupBy(ofKind, ({ scope }) => scope.account)) {
      for (const [model, ofModel] of groupBy(ofAccount, ({ scope }) => scope.model)) {
        for (const [note, alike] of groupBy(ofModel, (charge) => inferenceNote(charge) ?? charge.note))
          yield [{ kind, provider, account, model, note }, alike];
      }
    }
  }
}

/** Each team's spend before credits and tax. */
function proRata(postings: Posting[]): Share[] {
  const spend = new Map<string, Usd>();
  for (const { heading, team, amount } of postings) {
    if (heading.kind !== 'credit' && heading.kind !== 'tax')
      spend.set(team, (spend.get(team) ?? 0n) + amount);
  }
  return sortedBy(spend, ([team]) => team)
    .map(([payers, weight]) => ({ payers, weight }))
    .filter(({ payers, weight }) => payers !== UNALLOCATED && weight > 0n);
}

/** Moves what nobody owns to the teams. The `unallocated` statement shows where it came from, and comes to 0. */
function shareOutUnallocated(postings: Posting[], { unallocated, teams }: Config): string[] {
  const unowned = unallocated === 'keep' ? [] : postings.filter(({ team }) => team === UNALLOCATED);
  if (unowned.length === 0) return [];
  const [nameOf, bySpend] = [teamNamer(teams), unallocated === 'pro_rata' ? proRata(postings) : []];
  const sharesOn = (day: Day): Share[] =>
    typeof unallocated === 'string'
      ? bySpend
      : unallocated.map(({ team, share }) => ({ payers: nameOf(team, day), weight: usd(share) }));
  if (unallocated === 'pro_rata' && bySpend.length === 0)
    return [`No team has any spend to share by, so ${dollars(totalOf(unowned))} stays unallocated.`];

  const headings = new Map<string, [Heading, Heading]>();
  const days = groupBy(unowned, ({ heading, day }) => compositeKey(heading.provider, heading.account, day));
  for (const own of days.values()) {
    const { heading, day } = own[0] as Posting;
    const shared = { ...heading, kind: 'shared', model: undefined } as const;
    const [out, into] = getOrAdd(headings, compositeKey(heading.provider, heading.account), () => [
      { ...shared, note: 'Shared out among the teams' },
      { ...shared, note: 'Share of spend that no team owns' },
    ]);
    const amount = totalOf(own);
    post(postings, out, day, [{ payers: UNALLOCATED, amount: -amount }], []);
    post(postings, into, day, [{ payers: sharesOn(day), amount }], []);
  }
  return [];
}

/** In order of day. */
export function dailyRows(postings: Posting[], { unitOf }: Organization): DailyRow[] {
  const byDay = sortedGroups(
    postings.filter(({ amount }) => amount !== 0n),
    ({ day }) => day,
  );
  return flatMapOf(byDay, ([day, own]) =>
    own.map(({ heading: { provider, account, model, kind }, team, amount }) => {
      const { costCenter } = unitOf(team, day);
      return { day, team, costCenter, provider, account, model, kind, amount };
    }),
  );
}
