import { providerOf } from '../../../pricing/provider-records.ts';
import { DAY_MS } from '../../model/calendar.ts';
import { distinctOf, flatMapOf } from '../../model/collections.ts';
import { dayIn } from '../../model/periods.ts';
import {
  compareFreshness,
  type Delivery,
  finalUntilMs,
  isCloudBill,
  statedAccount,
} from '../deliveries/delivery.ts';
import { arrivedAfter } from '../deliveries/parts.ts';
import { dailyTotals, type RelationOf } from './relations.ts';
import type { Replacement } from './replacements.ts';
import { otherPieces } from './restatements.ts';
import { agree, fallsShort, type Version } from './versions.ts';

/** Every slice in which one delivery was counted in place of one other. Never empty. */
type Pair = [Replacement, ...Replacement[]];

export interface Dispute {
  pair: Pair;
  /** Those of its slices that are in the month. */
  inMonth: Replacement[];
  deliveries: Delivery[];
  relationOf: RelationOf;
}

/** Whether money may have been dropped that the files do not show to be a repeat. The user must then decide. */
export function isDisputed(dispute: Dispute): boolean {
  const { pair, inMonth, relationOf } = dispute;
  const [{ counted, superseded }] = pair;
  if (emptiesMostDays(pair)) return true;
  // Deleting the booked file and adding this one was the user's decision.
  if (arrivedAfter(counted.delivery, superseded.delivery)) return false;
  const ties = inMonth.filter(({ isDoubtful }) => isDoubtful);
  return (
    (ties.length > 0 && !(ties.every(isFilledIn) && isOneAccount(pair))) ||
    relationOf(counted.delivery, superseded.delivery) === 'unclear' ||
    inMonth.some(dropsProject) ||
    neverAgree(pair) ||
    mayBeSecondAccount(pair) ||
    mayBeFresherPiece(dispute)
  );
}

function daysOf(versions: Version[]): string[] {
  return distinctOf(
    flatMapOf(versions, ({ rows }) => rows),
    ({ line }) => line.day,
  );
}

function hasSpend({ size, tolerance }: Version): boolean {
  return size > tolerance;
}

/** The superseded download was taken while this day was being filled in, and the counted one has more of it. */
function isFilledIn({ counted, superseded }: Replacement): boolean {
  const { delivery } = superseded;
  const { settleDays = 0 } = providerOf(delivery.parts[0]?.source.provider ?? '');
  const lastDay = dayIn(delivery.zone, finalUntilMs(delivery) - settleDays * DAY_MS);
  const isLastDay = [...counted.rows, ...superseded.rows].every(
    ({ line }) => (line.lastDay ?? line.day) >= lastDay,
  );
  return isLastDay && fallsShort(superseded, counted);
}

/** Ids are unique across accounts. */
function isInOneProject({ counted, superseded }: Pick<Replacement, 'counted' | 'superseded'>): boolean {
  return [counted, superseded].every(
    ({ delivery, rows }) => delivery.naming === 'id' && rows[0]?.line.project !== undefined,
  );
}

/** They name their account, share a project's id, or agree on some spend. */
function isOneAccount(pair: Pair): boolean {
  return pair.some(({ counted, superseded }) => {
    const both = [counted, superseded];
    return (
      both.every(({ delivery }) => statedAccount(delivery) !== undefined) ||
      isInOneProject({ counted, superseded }) ||
      (hasSpend(superseded) && agree(counted, superseded))
    );
  });
}

/** Nothing shows the two to be one account, and the passing of time does not explain how they differ. */
function mayBeSecondAccount(pair: Pair): boolean {
  // Two refresh stamps say that the provider has restated its figures.
  const isStamped = [pair[0].counted, pair[0].superseded].every(
    ({ delivery }) => delivery.refreshedMs !== undefined,
  );
  if (isStamped || isOneAccount(pair)) return false;
  return pair.some((each) => each.superseded.isWhole && hasSpend(each.superseded) && !isFilledIn(each));
}

/** A restatement has rows for most of the days that it replaces. This may be corrections, to be added. */
function emptiesMostDays(pair: Pair): boolean {
  const emptied = pair.filter(({ counted }) => counted.rows.length === 0).map(({ superseded }) => superseded);
  const count = daysOf(emptied.filter(hasSpend)).filter(
    (day) => !dailyTotals(pair[0].counted.delivery.rows).has(day),
  ).length;
  return count > 1 && count * 2 > daysOf(pair.map(({ superseded }) => superseded).filter(hasSpend)).length;
}

function dropsProject({ counted, superseded }: Replacement): boolean {
  return superseded.rows.some(({ line }) => counted.delivery.droppedProjects?.has(line.project));
}

function isFinal({ delivery, rows, isWhole }: Version): boolean {
  return isWhole && rows.every(({ period }) => period.toMs <= finalUntilMs(delivery));
}

const MIN_DISAGREEING_DAYS = 3;

/**
 * A later download repeats most of an earlier one. Two that differ on every complete day may instead be two
 * accounts, if the counted one names none, or it may be filtered, if it is always the smaller.
 */
function neverAgree(pair: Pair): boolean {
  const complete = pair.filter(({ superseded }) => isFinal(superseded) && hasSpend(superseded));
  if (daysOf(complete.map(({ superseded }) => superseded)).length < MIN_DISAGREEING_DAYS) return false;
  const sharesId = pair.some(isInOneProject);
  return complete.every(({ counted, superseded }) => {
    // A cloud bill is redelivered whole, and a discount can restate every row of it.
    if (isCloudBill(counted.delivery) || agree(counted, superseded)) return false;
    // What seems a total over all projects may be the default project's own.
    if (superseded.delivery.naming === 'none' && counted.delivery.naming !== 'none') return true;
    return !(statedAccount(counted.delivery) !== undefined || sharesId) || fallsShort(counted, superseded);
  });
}

/** The first days of a split restatement look like an older download, except that their last is not partial. */
function mayBeFresherPiece({ pair, inMonth, deliveries, relationOf }: Dispute): boolean {
  const [whole, piece] = [pair[0].counted.delivery, pair[0].superseded.delivery];
  const startOf = ({ scopes }: Delivery): number => scopes[0]?.period.fromMs ?? 0;
  const differs = inMonth.some(
    ({ counted, superseded }) => isFinal(superseded) && !agree(counted, superseded),
  );
  if (!differs || startOf(whole) > startOf(piece) || pair.some(isFilledIn)) return false;
  return otherPieces(piece, whole, deliveries, relationOf).some(
    (other) => compareFreshness(other, whole) >= 0,
  );
}
