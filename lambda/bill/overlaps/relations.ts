import { rememberedFor } from '../../../pricing/remembered.ts';
import { DAY_MS, type Day } from '../../model/calendar.ts';
import { compositeKey, getOrAdd, groupBy } from '../../model/collections.ts';
import { HOUR_MS } from '../../model/periods.ts';
import { type Delivery, hasProjects, statedAccount } from '../deliveries/delivery.ts';
import { bucketMs } from '../deliveries/join.ts';
import { disjointLabel, LABELS, sharesLabel } from '../deliveries/labels.ts';
import type { Row } from '../deliveries/parts.ts';
import { sharingRows } from './shared-rows.ts';

/**
 * What two deliveries of one dataset are to each other. Their rows decide, and never their paths.
 * - `versions` share rows, so one counts in place of the other.
 * - `unlike` are in different formats or bucket widths. They are versions too, compared by their totals.
 * - `pieces` share no row, and add up: a split file, two filters, or a delivery of new days and corrections.
 * - `accounts` share only rows that name no project or key, as two default workspaces do. They add up.
 * - `unclear` have the same totals under other names. They count once, and the user is asked.
 */
export type Relation = 'versions' | 'unlike' | 'pieces' | 'accounts' | 'unclear';
export type RelationOf = (a: Delivery, b: Delivery) => Relation;

export function addsUp(relation: Relation): boolean {
  return relation === 'pieces' || relation === 'accounts';
}

export function relationsAmong(deliveries: Delivery[]): RelationOf {
  const layouts = groupBy(deliveries, layoutOf);
  const sharing = new Map<string, ReturnType<typeof sharingRows>>();
  const relation: RelationOf = (a, b) => {
    const layout = layoutOf(a);
    if (layout !== layoutOf(b)) return 'unlike';
    if (isDefaultBeside(a, b) || isDefaultBeside(b, a)) return 'pieces';
    const sharesRows = getOrAdd(sharing, layout, () =>
      sharingRows(layouts.get(layout) ?? [], a.parts[0]?.source.combines),
    );
    if (!sharesRows(a.rows, b.rows)) return byTotals(a, b);
    return areTwoAccounts(a, b) ? 'accounts' : 'versions';
  };
  // Keyed by rows, which a delivery keeps when its scopes are widened.
  const known = new Map(deliveries.map(({ rows }) => [rows, new Map<Row[], Relation>()]));
  return (a, b) => {
    const ofA = known.get(a.rows);
    return ofA && known.has(b.rows) ? getOrAdd(ofA, b.rows, () => relation(a, b)) : 'unlike';
  };
}

const layoutOf = rememberedFor(({ parts, rows }: Delivery): string => {
  const part = parts.find((each) => each.rows.length > 0);
  const widthMs = part ? bucketMs(part) : 0;
  // A day on which the clocks change has 23 or 25 hours.
  const width = Math.abs(widthMs - DAY_MS) <= HOUR_MS ? DAY_MS : widthMs;
  const hasSpans = rows.some(({ line }) => line.lastDay !== undefined);
  return compositeKey(part?.source.format, part?.source.layout, hasSpans || width);
});

/** The default project's own file, and one that has only other projects. */
function isDefaultBeside(own: Delivery, other: Delivery): boolean {
  const isDefault = own.naming === 'id' && !hasProjects(own.rows);
  return isDefault && other.rows.every(({ line }) => line.project !== undefined);
}

function isByName({ parts }: Delivery): boolean {
  return parts[0]?.source.projectsByName === true;
}

function totalsByDay(counts: (row: Row) => boolean): (rows: Row[]) => Map<Day, bigint> {
  return rememberedFor((rows: Row[]) => {
    const totals = new Map<Day, bigint>();
    for (const { line, size } of rows.filter(counts))
      totals.set(line.day, (totals.get(line.day) ?? 0n) + size);
    return totals;
  });
}

export const dailyTotals = totalsByDay(({ size }) => size !== 0n);
const TOTALS_WITHOUT = {
  project: totalsByDay(({ line }) => line.project === undefined),
  apiKey: totalsByDay(({ line }) => line.apiKey === undefined),
};

/** How many days both have, and the totals of those on which they agree. */
function compareDays(a: Map<Day, bigint>, b: Map<Day, bigint>): { days: number; agreed: bigint[] } {
  let days = 0;
  const agreed: bigint[] = [];
  for (const [day, total] of a) {
    const other = b.get(day);
    if (other !== undefined) days++;
    if (other === total) agreed.push(total);
  }
  return { days, agreed };
}

/** Two filters of one account would repeat the amounts that they share. One day in common may be partial. */
function areTwoAccounts(a: Delivery, b: Delivery): boolean {
  const [ours, theirs] = [a, b].map(statedAccount);
  const label = disjointLabel(a, b);
  if ((ours !== undefined && ours === theirs) || label === undefined) return false;
  const { days, agreed } = compareDays(TOTALS_WITHOUT[label](a.rows), TOTALS_WITHOUT[label](b.rows));
  return days > 1 && agreed.length * 2 < days;
}

/** A name or a spelling may change between two downloads, which then share no row. An id never changes. */
function byTotals(a: Delivery, b: Delivery): Relation {
  if (!isByName(a) && disjointLabel(a, b)) return 'pieces';
  const { days, agreed } = compareDays(dailyTotals(a.rows), dailyTotals(b.rows));
  if (agreed.length === 0 || agreed.length * 2 < days) return 'pieces';
  // Totals that rise and fall together are the same spend. Flat ones may be equal by chance.
  if (new Set(agreed).size > 1) {
    const isRespelt = !isByName(a) || LABELS.some((label) => sharesLabel(a, b, label));
    // Rows with other ids may be other hours or resources.
    return isRespelt && a.rows[0]?.line.rowId === undefined ? 'versions' : 'unclear';
  }
  return isByName(a) && sharesLabel(a, b, 'project') && !sharesLabel(a, b, 'apiKey') ? 'unclear' : 'pieces';
}
