import { rememberedFor } from '../../../pricing/remembered.ts';
import { compareText, flatMapOf, setOf } from '../../model/collections.ts';
import { dayAround, later, type Period, periodOfDays, widened, type Zone } from '../../model/periods.ts';
import { type Arrival, arrivedAfter, isCost, type Part, type Row } from './parts.ts';

/** The time and the projects that an export covers. Where it has no line there, nothing was spent. */
export interface Scope {
  period: Period;
  /** Holds `undefined` if some lines have no project. */
  projects: Set<string | undefined>;
}

/** One download of a bill: a file, or the pages, chunks or extracts that belong together. */
export interface Delivery extends Arrival {
  parts: Part[];
  /** The last of its paths. */
  path: string;
  zone: Zone;
  rows: Row[];
  refreshedMs: number | undefined;
  lastBucket: Period | undefined;
  /** Its last bucket, or that of the download that it is a piece of. */
  reach: Period | undefined;
  /** Where it can supersede other deliveries. */
  scopes: Scope[];
  /** Where it can be compared with the logs. */
  covers: Scope[];
  /** Projects can be compared only between deliveries that name them the same way. */
  naming: 'id' | 'name' | 'none';
  /** Projects that it lacks, and has taken off the bill by restating a delivery that had them. */
  droppedProjects?: Scope['projects'];
  /** A sentence on the page or chunk that it lacks. */
  gap?: string;
  /** Set when only the data from this time on is missing. Otherwise any day may lack rows. */
  gapFromMs?: number;
}

/** `parts` is never empty. */
export function deliveryOf(parts: Part[], rows = rowsIn(parts)): Delivery {
  const buckets = parts.flatMap((part) => part.lastBucket ?? []);
  const withLines = parts.filter((part) => part.rows.length > 0);
  const lead = (withLines.length > 0 ? withLines : parts).reduce((a, b) =>
    compareText(a.path, b.path) > 0 ? a : b,
  );
  const lastBucket = buckets.length > 0 ? buckets.reduce(later) : undefined;
  const scopes = lastBucket ? [{ period: coveredPeriod(parts), projects: projectsOf(rows) }] : [];
  const naming = lead.source.projectsByName ? 'name' : 'id';
  return {
    parts,
    path: lead.path,
    zone: lead.source.zone,
    rows,
    scopes,
    covers: scopes,
    naming: hasProjects(rows) ? naming : 'none',
    refreshedMs: highest(parts.map((part) => part.source.refreshedMs)),
    lastBucket,
    reach: lastBucket,
    arrival: highest(parts.map((part) => part.arrival)),
    bookedThrough: highest(parts.map((part) => part.bookedThrough)),
  };
}

/** A sole part keeps its list, and so what is remembered of it. */
function rowsIn(parts: Part[]): Row[] {
  return parts.length === 1 && parts[0] ? parts[0].rows : flatMapOf(parts, (part) => part.rows);
}

function highest(numbers: (number | undefined)[]): number | undefined {
  return numbers.reduce((a, b) => (a === undefined || (b ?? a) > a ? b : a), undefined);
}

/** AWS, Azure and FOCUS bills have no filter, and are delivered whole. */
export function isCloudBill({ parts }: Delivery): boolean {
  return parts[0]?.source.combines === 'chunks';
}

/** As its file or its folder names it. */
export function statedAccount({ parts }: Delivery): string | undefined {
  return parts[0]?.source.account ?? parts[0]?.source.folderAccount;
}

export function hasProjects(rows: Row[]): boolean {
  return rows.some(({ line }) => line.project !== undefined);
}

export const projectsOf = rememberedFor((rows: Row[]): Scope['projects'] =>
  setOf(rows, ({ line }) => line.project),
);

/** Idle buckets after the last day of data may have lain in the future, unless a refresh stamp is past them. */
function coveredPeriod(parts: Part[]): Period {
  let toMs = 0;
  for (const { source, span, lastBucket } of parts) {
    const lastDay = periodOfDays(source.lastDay, source.lastDay, source.zone);
    const pastMs = Math.max(lastBucket ? lastDay.toMs : 0, dayAround(source.refreshedMs ?? 0).fromMs);
    toMs = Math.max(toMs, Math.min(span.toMs, pastMs));
  }
  return { fromMs: parts.map((part) => part.span).reduce(widened).fromMs, toMs };
}

/** Its last bucket may be partial, so its figures are final only up to the start of that. */
export function finalUntilMs({ lastBucket }: Delivery): number {
  return lastBucket?.fromMs ?? 0;
}

/** It was taken no earlier than this. */
export function asOfMs(delivery: Delivery): number {
  return Math.max(finalUntilMs(delivery), delivery.refreshedMs ?? 0);
}

/**
 * Positive when `a` is fresher: by refresh time where both state one, else by their latest data, else by
 * coming after the other was booked and deleted. An hour of 14 September is as late as that whole day.
 */
export function compareFreshness(a: Delivery, b: Delivery): number {
  const byStamp = a.refreshedMs !== undefined && b.refreshedMs !== undefined && a.refreshedMs - b.refreshedMs;
  if (byStamp) return byStamp;
  const byReach =
    a.reach && b.reach && Number(a.reach.fromMs >= b.reach.toMs) - Number(b.reach.fromMs >= a.reach.toMs);
  return byReach || Number(arrivedAfter(a, b)) - Number(arrivedAfter(b, a));
}

/** Of two exports with the same total, the more detailed counts. Each test outweighs all those below it. */
const DETAILS: ((rows: Row[], delivery: Delivery) => boolean)[] = [
  (_, delivery) => delivery.naming !== 'none',
  (rows) => rows.some(({ line }) => line.model !== undefined),
  (_, delivery) => delivery.naming === 'id',
  (rows) => rows.every(({ tolerance }) => tolerance === 0n),
  (rows) => rows.every(({ line }) => line.lastDay === undefined),
  (rows) => rows.some(({ line }) => isCost(line) && line.meter !== undefined),
  (rows) => rows.some(({ line }) => line.apiKey !== undefined),
  (rows) => rows.some(({ line }) => line.serviceTier !== undefined),
  (_, delivery) => delivery.zone === 'UTC',
];

export const detailOf = rememberedFor((delivery: Delivery) =>
  DETAILS.reduce((sum, has) => sum * 2 + Number(has(delivery.rows, delivery)), 0),
);
