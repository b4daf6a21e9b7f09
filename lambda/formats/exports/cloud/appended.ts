import { isDeepStrictEqual } from 'node:util';
import type { ExportContext, ExportReader, Row } from '../types.ts';

/** Fewer rows than this may come again by chance. */
const OPENING_ROWS = 3;

/**
 * A cloud bill's rows are summed as they are read, so a download that was appended without its header has to be
 * told apart here. It begins where the first rows of LLM spend come again, in order and equal in every cell.
 * Each download is then an export of its own, and the bill decides which of them counts.
 */
export function byDownload(
  context: ExportContext,
  open: (context: ExportContext) => ExportReader,
): ExportReader {
  let skipped = 0;
  const skip = (): void => {
    skipped++;
    context.skip();
  };
  let reader = open({ ...context, skip });
  const readers = [reader];
  const opening: { row: Row; isSame: (other: Row) => boolean }[] = [];
  let distinctRows = 0;
  /** The lines that have repeated the opening so far, and wait to be read. */
  const waiting: number[] = [];
  const readWaiting = (): void => {
    for (const [index, line] of waiting.splice(0).entries()) reader.read(opening[index]?.row ?? {}, line);
  };
  return {
    read(row, line) {
      if (distinctRows === OPENING_ROWS && opening[waiting.length]?.isSame(row)) {
        if (waiting.push(line) < opening.length) return;
        reader = open({ ...context, skip });
        readers.push(reader);
        return readWaiting();
      }
      const before = skipped;
      reader.read(row, line);
      if (skipped > before) return;
      if (waiting.length > 0) readWaiting();
      if (distinctRows === OPENING_ROWS || opening.length === MAX_OPENING_ROWS) return;
      if (!opening.some(({ isSame }) => isSame(row))) distinctRows++;
      opening.push({ row: { ...row }, isSame: sameAs(row) });
    },
    finish() {
      readWaiting();
      return readers.flatMap((each) => each.finish());
    },
  };
}

/** A file that begins with so many identical rows is read as one download. */
const MAX_OPENING_ROWS = 100;

function sameAs(row: Row): (other: Row) => boolean {
  const cells = Object.entries(row);
  return (other) =>
    cells.every(([column, cell]) =>
      typeof cell === 'object' ? isDeepStrictEqual(cell, other[column]) : cell === other[column],
    );
}
