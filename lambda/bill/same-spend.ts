import { abs, sumOf } from '../../pricing/money.ts';
import { rememberedFor } from '../../pricing/remembered.ts';
import { compositeKey, groupBy } from '../model/collections.ts';
import type { ProviderExport } from '../model/provider-export.ts';
import { disjointLabel } from './deliveries/labels.ts';
import { isCost, type Row, rowsOfExport, totalSize } from './deliveries/parts.ts';

/** Fewer different totals than this may agree by chance. */
const MIN_AGREED_TOTALS = 3;
/** A total shows nothing unless it is this many times its rounding. */
const MIN_PRECISION = 10n;

const rowsIn = rememberedFor(rowsOfExport);

/** Each day's cost, and each day's usage. */
const totalsIn = rememberedFor((source: ProviderExport) =>
  Array.from(
    groupBy(rowsIn(source), ({ line }) => compositeKey(line.day, isCost(line))),
    ([day, rows]) => ({ day, size: totalSize(rows), tolerance: sumOf(rows, (row) => row.tolerance) }),
  ),
);

/** Whether most days that both have agree, and rise and fall together. Two accounts' days do not. */
export function areSameSpend(ours: ProviderExport[], theirs: ProviderExport[]): boolean {
  const theirTotals = groupBy(theirs.flatMap(totalsIn), ({ day }) => day);
  const shared = ours
    .flatMap(totalsIn)
    .filter(({ day, size, tolerance }) => theirTotals.has(day) && size > MIN_PRECISION * tolerance);
  const agreed = shared.filter(({ day, size, tolerance }) =>
    theirTotals.get(day)?.some((other) => abs(size - other.size) <= tolerance + other.tolerance),
  );
  const isAlike =
    2 * agreed.length > shared.length && new Set(agreed.map(({ size }) => size)).size >= MIN_AGREED_TOTALS;
  // Folders are how a user says that like amounts under other names are two accounts.
  return isAlike && !disjointLabel({ rows: namedRows(ours) }, { rows: namedRows(theirs) });
}

function namedRows(exports: ProviderExport[]): Row[] {
  return exports.filter(({ projectsByName }) => projectsByName).flatMap(rowsIn);
}
