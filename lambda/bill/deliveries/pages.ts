import { compositeKey } from '../../model/collections.ts';
import { overlaps } from '../../model/periods.ts';
import { type Delivery, deliveryOf, hasProjects, projectsOf, type Scope } from './delivery.ts';
import { bucketMs, type Group, joinParts, withoutCopies } from './join.ts';
import { isCost, type Part } from './parts.ts';

// A page does not hold the cursor that led to it, so pages are chained by their content.

/** Pages that follow each other in time. One may end inside a day, or inside a bucket. */
export function joinPages(parts: Part[]): Delivery[] {
  const inOrder = lastPagesLast(parts).sort((a, b) => a.span.fromMs - b.span.fromMs);
  return joinParts(inOrder, continues).map((pages) => {
    // Each page covers only its own projects, in case pages of two filtered queries were chained by mistake.
    const delivery = { ...deliveryOf(pages), scopes: pages.flatMap(scopesOf) };
    const last = pages.at(-1);
    return last?.source.hasMore ? { ...delivery, gap: gapAfter(last), gapFromMs: last.span.toMs } : delivery;
  });
}

function scopesOf(page: Part): Scope[] {
  return page.source.hasMore
    ? [{ period: page.span, projects: projectsOf(page.rows) }]
    : deliveryOf([page]).scopes;
}

function continues({ parts, last }: Group, page: Part): boolean {
  if (!last.source.hasMore) return false;
  if (page.span.fromMs === last.lastBucket?.fromMs) return shapeOf(last) === shapeOf(page);
  if (page.span.fromMs !== last.span.toMs) return false;
  const before = parts.findLast(({ rows }) => rows.length > 0);
  return !before || page.rows.length === 0 || hasProjects(before.rows) === hasProjects(page.rows);
}

/** Pages of rows ranked by size. Any of them may hold any day, so a day's total needs them all. */
export function joinRankedPages(parts: Part[]): Delivery[] {
  return joinParts(lastPagesLast(parts), isSameQuery).map((pages) => {
    const last = pages.at(-1);
    return { ...deliveryOf(pages), gap: last?.source.hasMore ? gapAfter(last) : undefined };
  });
}

function isSameQuery({ last }: Group, page: Part): boolean {
  const { hasMore, refreshedMs } = last.source;
  const isSameData = refreshedMs !== undefined && refreshedMs === page.source.refreshedMs;
  const isAwaited = hasMore === true && overlaps(last.span, page.span);
  return (isSameData || isAwaited) && shapeOf(last) === shapeOf(page);
}

function lastPagesLast(parts: Part[]): Part[] {
  return withoutCopies(parts).sort((a, b) => Number(!a.source.hasMore) - Number(!b.source.hasMore));
}

/** The bucket width and the dimensions grouped by. A page of another shape repeats the same spend. */
function shapeOf(page: Part): string {
  const lines = page.rows.map(({ line }) => line);
  const dimensions = (['project', 'apiKey', 'model', 'serviceTier', 'rowId'] as const).filter((dimension) =>
    lines.some((line) => line[dimension] !== undefined),
  );
  const isByMeter = lines.some((line) => isCost(line) && line.meter !== undefined);
  return compositeKey(bucketMs(page), isByMeter, ...dimensions);
}

function gapAfter(page: Part): string {
  return `${page.path} says that more pages follow (has_more), but the next one is missing.`;
}
