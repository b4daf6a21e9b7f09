import { PROMPT_METERS } from '../../pricing/meters.ts';
import type { Chunk } from '../ledger/chunk.ts';
import { RowComparer, type RowPlace } from '../ledger/row-comparer.ts';
import { comparePlaces, type Origin, type Origins, type Selection } from './selection.ts';
import { isTooBriefForReuse } from './shared-ids.ts';

// Nearly all repeats come from a log that was shipped twice, or from a stream that was logged as it grew. Merging
// those gives one of their own rows, so it is done in the columns. A property test holds this to `distinctCalls`.

interface Repeat extends RowPlace {
  timeMs: number;
  origin: Origin;
  line: number;
}

/** Merges the plain ones among each selection's `repeated` rows, and returns the others. */
export function mergePlainRepeats(
  selections: Selection[],
  origins: Origins,
  repeated: number[][],
): number[][] {
  const others = selections.map((): number[] => []);
  if (repeated.every((rows) => rows.length === 0)) return others;
  const chunks = selections.map(({ chunk }) => chunk);
  const comparer = new RowComparer(chunks, PROMPT_METERS);
  byIdHash(chunks, origins, repeated).forEach((repeats) => {
    const fullest = fullestOf(repeats, chunks, comparer);
    for (const repeat of repeats) {
      if (!fullest) others[repeat.chunk]?.push(repeat.row);
      else if (repeat !== fullest) (selections[repeat.chunk] as Selection).counts[repeat.row] = 0;
    }
    if (fullest) spanTimes(fullest, repeats, selections[fullest.chunk] as Selection, chunks);
  });
  return others;
}

function byIdHash(chunks: Chunk[], origins: Origins, repeated: number[][]): Map<number, Repeat[]> {
  const groups = new Map<number, Repeat[]>();
  for (const [chunk, { idHash, timeMs, sources, source, line }] of chunks.entries()) {
    const ofSource = sources.map((each) => origins.get(each));
    repeated[chunk]?.forEach((row) => {
      const origin = ofSource[source[row] as number] as Origin;
      const repeat = { chunk, row, timeMs: timeMs[row] as number, origin, line: line[row] as number };
      if (!groups.get(idHash[row] as number)?.push(repeat)) groups.set(idHash[row] as number, [repeat]);
    });
  }
  return groups;
}

/** The first row that has the most of every meter, if the rows differ only in their time and their answer's size. */
function fullestOf(repeats: Repeat[], chunks: Chunk[], comparer: RowComparer): Repeat | undefined {
  let fullest = repeats[0] as Repeat;
  let [firstMs, lastMs] = [fullest.timeMs, fullest.timeMs];
  for (let at = 1; at < repeats.length; at++) {
    const repeat = repeats[at] as Repeat;
    const more = comparer.compare(repeat, fullest);
    if (Number.isNaN(more)) return undefined;
    const later =
      repeat.timeMs - fullest.timeMs ||
      comparePlaces(repeat.origin, repeat.line, fullest.origin, fullest.line);
    if (more > 0 || (more === 0 && later < 0)) fullest = repeat;
    firstMs = Math.min(firstMs, repeat.timeMs);
    lastMs = Math.max(lastMs, repeat.timeMs);
  }
  if (firstMs === lastMs) return fullest;
  // Records that lie apart may change what their stamp is taken to mean.
  const { labelSets, labels } = chunks[fullest.chunk] as Chunk;
  const hasStamp = labelSets[labels[fullest.row] as number]?.stamp !== undefined;
  return !hasStamp && isTooBriefForReuse(repeats.length, lastMs - firstMs) ? fullest : undefined;
}

/** Dates a row by its earliest repeat. Stored chunks are shared with other days, so the selection gets a copy. */
function spanTimes(kept: Repeat, repeats: Repeat[], selection: Selection, stored: Chunk[]): void {
  let [firstMs, stampedMs] = [kept.timeMs, kept.timeMs];
  for (const { chunk, row, timeMs } of repeats) {
    firstMs = Math.min(firstMs, timeMs);
    stampedMs = Math.max(stampedMs, timeMs + (stored[chunk]?.lagMs?.[row] ?? 0));
  }
  const own = stored[kept.chunk] as Chunk;
  if (firstMs === kept.timeMs && stampedMs === firstMs + (own.lagMs?.[kept.row] ?? 0)) return;
  if (selection.chunk === own) {
    const lagMs = own.lagMs ? Float64Array.from(own.lagMs) : new Float64Array(own.rows);
    selection.chunk = { ...own, timeMs: Float64Array.from(own.timeMs), lagMs };
  }
  selection.chunk.timeMs[kept.row] = firstMs;
  (selection.chunk.lagMs as Float64Array)[kept.row] = stampedMs - firstMs;
}
