import * as z from 'zod';
import { type Day, firstDayOf, lastDayOf, type Month, NO_END } from '../model/calendar.ts';
import { getOrAdd, groupBy, sortedBy } from '../model/collections.ts';
import { dates, IN_ORDER, isInOrder, isOn, label } from './fields.ts';

const team = z
  .strictObject({
    name: label,
    aliases: z.array(label).default([]).describe('Other labels that mean this team.'),
    parent: label.optional().describe('What it rolls up to, which may be a team with a parent of its own.'),
    cost_center: label.optional(),
    email: z.email().optional().describe("Where the team's statement is sent."),
    ...dates,
  })
  .refine(isInOrder, IN_ORDER)
  .describe('A team between two days. A name may repeat with other dates.');

export type Team = z.output<typeof team>;

export const teams = z.array(team).superRefine(checkLabels).superRefine(checkParents);

function overlap(a: Team, b: Team): boolean {
  return (a.from ?? '') <= (b.to ?? NO_END) && (b.from ?? '') <= (a.to ?? NO_END);
}

function byLabel(entries: Team[]): Map<string, Team[]> {
  const meant = new Map<string, Team[]>();
  for (const entry of entries) {
    for (const text of [entry.name, ...entry.aliases])
      getOrAdd(meant, text.toLowerCase(), (): Team[] => []).push(entry);
  }
  return meant;
}

function checkLabels(entries: Team[], context: z.RefinementCtx): void {
  const meant = byLabel(entries);
  for (const [index, entry] of entries.entries()) {
    for (const text of [entry.name, ...entry.aliases]) {
      const all = meant.get(text.toLowerCase()) ?? [];
      const other = all.slice(0, all.indexOf(entry)).find((each) => overlap(each, entry));
      if (!other) continue;
      const message =
        other.name === entry.name
          ? `${text} stands for two teams on the same days: end one with \`to\``
          : `${text} stands for two teams`;
      context.addIssue({ code: 'custom', path: [index], message });
    }
  }
}

/** A circle of parents begins on the first day of one of its entries. */
function checkParents(entries: Team[], context: z.RefinementCtx): void {
  const entryOf = teamFinder(entries);
  for (const [index, { name, parent, from = '' }] of entries.entries()) {
    const seen = new Set<string>();
    for (let above = parent; above !== undefined && !seen.has(above); above = entryOf(above, from)?.parent)
      seen.add(above);
    if (seen.has(name))
      context.addIssue({ code: 'custom', path: [index, 'parent'], message: `${name} rolls up to itself` });
  }
}

/** A label's team on a day: aliases and letter case are folded into the names that `tieout.yaml` lists. */
export function teamNamer(entries: Team[]): (label: string, day: Day) => string {
  if (entries.length === 0) return (text) => text;
  const meant = byLabel(entries);
  return (text, day) => meant.get(text.toLowerCase())?.find((entry) => isOn(entry, day))?.name ?? text;
}

/** A team's entry on a day. A team that has ended keeps its last one, for what is charged to it later. */
export function teamFinder(entries: Team[]): (name: string, day: Day) => Team | undefined {
  const byName = groupBy(
    sortedBy(entries, ({ from = '' }) => from),
    ({ name }) => name,
  );
  return (name, day) => byName.get(name)?.findLast(({ from = '' }) => from <= day);
}

/**
 * The organization as one month sees it. The days around the month, which it also reads, go by its own
 * first and last, so that a reorganization on the 1st changes nothing in the month before.
 */
export function teamsIn(month: Month, entries: Team[]): Team[] {
  const [first, last] = [firstDayOf(month), lastDayOf(month)];
  return entries.flatMap(({ from = first, to = last, ...entry }) =>
    from > last || to < first
      ? []
      : { ...entry, from: from > first ? from : undefined, to: to < last ? to : undefined },
  );
}
