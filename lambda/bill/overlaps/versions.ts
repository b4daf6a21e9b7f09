import { abs, sumOf } from '../../../pricing/money.ts';
import { rememberedFor } from '../../../pricing/remembered.ts';
import { compareText } from '../../model/collections.ts';
import { compareFreshness, type Delivery, detailOf, finalUntilMs } from '../deliveries/delivery.ts';
import { type Row, totalSize } from '../deliveries/parts.ts';
import { dailyTotals } from './relations.ts';

/** One delivery's rows for a slice of the bill, such as one project's day. No rows means no spend. */
export interface Version {
  delivery: Delivery;
  rows: Row[];
  size: bigint;
  tolerance: bigint;
  /** False when it may hold only some of the slice, such as a few hours of a day. */
  isWhole: boolean;
}

export function versionOf(delivery: Delivery, rows: Row[], isWhole: boolean): Version {
  const size = totalSize(rows);
  return { delivery, rows, size, tolerance: sumOf(rows, (row) => row.tolerance), isWhole };
}

export function restricted(version: Version, keeps: (row: Row) => boolean): Version {
  return versionOf(version.delivery, version.rows.filter(keeps), version.isWhole);
}

/** Versions of different parts of a slice as one, which is as fresh as the freshest. */
export function mergedVersion(versions: Version[]): Version {
  const { delivery, isWhole } = bestVersion(versions);
  const rows = versions.flatMap((version) => version.rows);
  return versionOf(delivery, rows, isWhole);
}

export function agree(a: Version, b: Version): boolean {
  return a.size === b.size || abs(a.size - b.size) <= a.tolerance + b.tolerance;
}

export function isStaler(version: Version, than: Version): boolean {
  return compareFreshness(version.delivery, than.delivery) < 0;
}

export function fallsShort(version: Version, of: Version): boolean {
  return version.size < of.size && !agree(version, of);
}

/**
 * The freshest version that covers the whole slice counts. A partial one counts instead if it is as fresh and
 * has a larger total, or the same total in more detail. `versions` is never empty.
 */
export function bestVersion(versions: Version[]): Version {
  if (versions.length === 1) return versions[0] as Version;
  const inPathOrder = versions.toSorted((a, b) => compareText(a.delivery.path, b.delivery.path));
  const whole = inPathOrder.filter((version) => version.isWhole);
  let best = (whole.length > 0 ? whole : inPathOrder).reduce(preferred);
  for (const version of inPathOrder) {
    if (version.isWhole || version.rows.length === 0 || isStaler(version, best)) continue;
    if (isFiner(version, best) || fallsShort(best, version)) best = version;
  }
  // Single calls that come to the same total can be joined to the logs, however old their export is.
  return inPathOrder.find((version) => listsCalls(version) && agree(version, best)) ?? best;
}

/** The same spend, in more detail. */
function isFiner(version: Version, than: Version): boolean {
  return agree(version, than) && detailOf(version.delivery) > detailOf(than.delivery);
}

function listsCalls({ rows }: Version): boolean {
  return rows[0]?.line.callId !== undefined;
}

function preferred(earlierPath: Version, laterPath: Version): Version {
  if (isStaler(laterPath, earlierPath)) return earlierPath;
  if (isStaler(earlierPath, laterPath)) return laterPath;
  if (isFiner(earlierPath, laterPath)) return earlierPath;
  if (isFiner(laterPath, earlierPath)) return laterPath;
  return isFuller(earlierPath, laterPath) ? earlierPath : laterPath;
}

const totalOf = rememberedFor(({ rows }: Delivery) => totalSize(rows));

/** From the larger delivery or, on a last day that both may have in part, from the one with more of that day. */
function isFuller(version: Version, than: Version): boolean {
  const lastDay = [version, than]
    .flatMap(({ rows, delivery }) => rows.filter(({ period }) => period.toMs > finalUntilMs(delivery)))
    .at(0)?.line.day;
  const measures = [
    ({ delivery }: Version) => dailyTotals(delivery.rows).get(lastDay ?? '') ?? 0n,
    ({ delivery }: Version) => totalOf(delivery),
    ({ size }: Version) => size,
  ];
  const leads = measures.map((measure) => measure(version) - measure(than));
  return (leads.find((lead) => lead !== 0n) ?? 0n) > 0n;
}
