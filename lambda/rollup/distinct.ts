import type { Call } from '../model/call.ts';
import { groupBy } from '../model/collections.ts';
import { inheritLabels } from '../model/labels.ts';
import { withResponseIds } from '../model/requests.ts';
import { fillFromRepeat, mergeRepeats } from './merge.ts';
import { callsSharingId } from './shared-ids.ts';

/**
 * Merges the records that share a response id or a span. Of two that say the same, the earlier in the
 * list is kept, so pass them in path and line order. The calls come back in that order too.
 */
export function distinctCalls<T extends Call>(
  records: T[],
  hasSpans = records.some(({ span }) => span !== undefined),
): T[] {
  const innermost = hasSpans
    ? withoutParentSpans(groupsBy(withResponseIds(records), ({ span }) => span).map(mergeRepeats))
    : records;
  return groupsBy(innermost, ({ id }) => id)
    .flatMap(callsSharingId)
    .map(mergeRepeats);
}

function groupsBy<T extends Call>(records: T[], keyOf: (record: T) => string | undefined): T[][] {
  // A record without a key is a group of its own.
  return [...groupBy(records, (record) => keyOf(record) || record).values()];
}

/** A span repeats the usage of the spans under it, so only the deepest are kept, with their parents' labels. */
function withoutParentSpans<T extends Call>(records: T[]): T[] {
  const childrenOf = groupBy(
    records.filter(({ span, parentSpan }) => parentSpan !== undefined && parentSpan !== span),
    ({ parentSpan }) => parentSpan,
  );
  const wrappers = new Map<string | undefined, T>();
  for (const record of records) {
    const children = childrenOf.get(record.span);
    if (children && !isOwnCall(record, children)) wrappers.set(record.span, record);
  }
  return records
    .filter(({ span }) => !wrappers.has(span))
    .map((record) => {
      const call = { ...record };
      const seen = new Set<T>();
      let isOnlyChild = true;
      for (let parent = wrappers.get(call.parentSpan); parent && !seen.has(parent); ) {
        seen.add(parent);
        isOnlyChild &&= childrenOf.get(parent.span)?.length === 1;
        if (isOnlyChild) fillFromWrapper(call, parent);
        else inheritLabels(call, parent);
        parent = wrappers.get(parent.parentSpan);
      }
      return call;
    });
}

/** A parent with a response id that none of its children has made a call of its own. */
function isOwnCall({ id }: Call, children: Call[]): boolean {
  return id !== undefined && children.every((child) => child.id !== undefined && child.id !== id);
}

/** A span with one child describes the same call, so it may fill in anything that the child lacks. */
function fillFromWrapper(call: Call, parent: Call): void {
  fillFromRepeat(call, parent);
  call.quantities ??= parent.quantities;
}
