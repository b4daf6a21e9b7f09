import { providerOf } from '../../pricing/provider-records.ts';
import type { Chunk } from '../ledger/chunk.ts';
import type { Numbers } from '../ledger/columns.ts';
import type { LoggedLine } from '../model/logged-line.ts';
import { DayDimensions, type GroupSums } from './dimension-sums.ts';
import { type LineSum, LoggedLines } from './logged-lines.ts';
import type { PricedRows } from './priced-rows.ts';

/** Sums a day's calls by label and rate card. */
export function linesOf(all: PricedRows[]): LoggedLine[] {
  const lines = new LoggedLines();
  const dimensions = new DayDimensions();
  for (const rows of all) {
    dimensions.add(rows, addToLines(lines, rows, 1));
    // A leg adds quantities to a line, but no calls.
    if (rows.legs) dimensions.add(rows.legs, addToLines(lines, rows.legs, 0));
  }
  return lines.finish(dimensions.finish());
}

function addToLines(all: LoggedLines, rows: PricedRows, callsInRow: 0 | 1): GroupSums {
  const { chunk, groups, codes } = rows;
  const lines = groups.map((group) => all.sumOf(group, rows));
  const { calls: rowCounts, meters } = rows.sums();
  const calls = rowCounts.map((count) => count * callsInRow);
  for (const [index, { line }] of lines.entries()) {
    line.calls += calls[index] as number;
    if (!groups[index]?.labels.quantities) line.callsWithoutUsage += calls[index] as number;
    for (const { meter, values } of meters) line.quantities[meter] += values[index] as number;
  }
  noteIds(lines, codes, chunk);
  return { lines: lines.map(({ code }) => code), calls, meters, callsInRow };
}

/** Keeps each line's id with the lowest hash or, for a biller whose export lists single calls, all of them. */
function noteIds(lines: LineSum[], codes: Uint32Array, { idHash, text }: Chunk): void {
  const keepsAll = lines.map(({ line }) => providerOf(line.provider).exportsListCalls === true);
  const limits = lowestByCode(codes, idHash, lines.length);
  limits[0] = 0;
  for (const [index, all] of keepsAll.entries()) if (all) limits[index + 1] = NO_HASH;
  for (const row of rowsUpTo(limits, codes, idHash)) {
    const index = (codes[row] as number) - 1;
    const sum = lines[index] as LineSum;
    const { callIds } = sum.line;
    const hash = idHash[row] as number;
    if (hash > sum.sampleHash && !keepsAll[index]) continue;
    const id = text.id?.at(row) as string;
    if (keepsAll[index]) callIds.push(id);
    else if (hash < sum.sampleHash || id < (callIds[0] as string)) callIds[0] = id;
    sum.sampleHash = hash;
  }
}

/** Above every id's hash. */
const NO_HASH = 2 ** 31;

function lowestByCode(codes: Uint32Array, hashes: Numbers, lastCode: number): Uint32Array {
  const lowest = new Uint32Array(lastCode + 1).fill(NO_HASH);
  for (let row = 0; row < codes.length; row++) {
    const hash = hashes[row] as number;
    if (hash !== 0 && hash < (lowest[codes[row] as number] as number)) lowest[codes[row] as number] = hash;
  }
  return lowest;
}

function rowsUpTo(limits: Uint32Array, codes: Uint32Array, hashes: Numbers): number[] {
  const rows: number[] = [];
  for (let row = 0; row < codes.length; row++) {
    const hash = hashes[row] as number;
    if (hash !== 0 && hash <= (limits[codes[row] as number] as number)) rows.push(row);
  }
  return rows;
}
