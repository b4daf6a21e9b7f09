import { type ChunkName, chunkName } from '../../model/chunk-name.ts';
import { groupBy } from '../../model/collections.ts';
import { type Delivery, deliveryOf } from './delivery.ts';
import { withoutCopies } from './join.ts';
import { type Part, rowKeyWithSize } from './parts.ts';

/** The numbers that are present in each series of chunk files. */
export type ChunkNumbers = Map<string, ChunkName[]>;

/** A series counts up from 0 or 1. A number that is far beyond its others, such as `0911` or `2026`, is a date. */
export function chunkNumbers(paths: string[]): ChunkNumbers {
  const bySeries = groupBy(
    paths.flatMap((path) => chunkName(path) ?? []),
    (chunk) => chunk.series,
  );
  const inReach = (chunks: ChunkName[]): ChunkName[] =>
    chunks.some(({ number }) => number <= MAX_MISSING)
      ? chunks.filter(({ number }) => number <= chunks.length + MAX_MISSING)
      : [];
  return new Map(Array.from(bySeries, ([series, chunks]) => [series, inReach(chunks)]));
}

const MAX_MISSING = 99;

export function chunkAt(path: string, numbers: ChunkNumbers): ChunkName | undefined {
  const chunk = chunkName(path);
  return numbers.get(chunk?.series ?? '')?.some(({ number }) => number === chunk?.number) ? chunk : undefined;
}

/** Chunks that are numbered in a series are one delivery. Others add up by their rows, as any pieces do. */
export function joinChunks(parts: Part[], numbers: ChunkNumbers): Delivery[] {
  return numberedSeries(parts, numbers).map((chunks) => ({
    ...deliveryOf(chunks),
    gap: missingChunk(chunks, numbers),
  }));
}

/** The parts of each series together, and each other part alone. */
export function numberedSeries(parts: Part[], numbers: ChunkNumbers): Part[][] {
  const series: Part[][] = [];
  for (const [name, chunks] of groupBy(parts, (part) => chunkAt(part.path, numbers)?.series)) {
    const distinctChunks = name === undefined || chunks.length === 1 ? [] : withoutRepeats(chunks);
    if (distinctChunks.length > 1) series.push(distinctChunks);
  }
  const withLines = parts.filter((part) => part.rows.length > 0);
  return [...series, ...withoutCopies(withLines, series.flat()).map((part) => [part])];
}

/** A numbered file that mostly repeats those before it is a delivery of its own, whatever its name. */
function withoutRepeats(chunks: Part[]): Part[] {
  const seen = new Set<string>();
  return chunks.filter((chunk) => {
    const keys = chunk.rows.map(rowKeyWithSize);
    const repeats = keys.filter((key) => seen.has(key)).length;
    if (repeats * 2 > Math.min(keys.length, seen.size)) return false;
    for (const key of keys) seen.add(key);
    return true;
  });
}

/** Of chunks 1, 2 and 4, the third is missing. A missing last chunk cannot be detected. */
function missingChunk([first]: Part[], numbers: ChunkNumbers): string | undefined {
  const chunk = first && chunkAt(first.path, numbers);
  if (chunk === undefined || chunk.isShard) return undefined;
  const present = new Set(numbers.get(chunk.series)?.map(({ number }) => number));
  let missing = 1;
  while (present.has(missing)) missing++;
  const isHole = [...present].some((number) => number > missing);
  return isHole ? `Chunk ${missing} of ${chunk.series}${chunk.extension} is missing.` : undefined;
}
