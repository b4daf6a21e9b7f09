import type { Chunk } from '../ledger/chunk.ts';
import type { Contribution } from '../ledger/manifest.ts';
import { byPathFacts, type CopyEvidence, dropCopies } from './copies.ts';
import { dropJoinedCopies } from './joined-copies.ts';
import { dropRearranged } from './kept.ts';
import type { Lookalike } from './lookalikes.ts';
import { filesIn, type Origins, type Selection } from './selection.ts';

/** A day's records, before repeats are merged. */
export interface DayRecords {
  files: Contribution[];
  origins: Origins;
  selections: Selection[];
  /** The records that took the place of a kept file's. */
  successors: Lookalike[];
  /** How many records the day's files hold, those left out as copies included. */
  records: number;
}

export interface StoredDay {
  files: Contribution[];
  chunks: Chunk[];
}

export function recordsOf(stored: StoredDay): DayRecords {
  return withoutCopies(originalsIn(stored));
}

/** `wholeDay` is given where the rows are only one shard of the day. */
export function withoutCopies(day: Omit<DayRecords, 'successors'>, wholeDay?: CopyEvidence): DayRecords {
  dropCopies(day.selections, day.origins, wholeDay);
  const successors = dropRearranged(day);
  return { ...day, successors, records: day.records - successors.length };
}

export function originsOf(files: Contribution[]): Origins {
  const origins: Origins = new Map();
  for (const file of files)
    for (const { source, lineOffset } of file.parts) origins.set(source, { file, lineOffset });
  return origins;
}

/** Selects the rows of the files that count. It looks at each file alone, and at a large one's rows alone. */
export function originalsIn({ files, chunks }: StoredDay): Omit<DayRecords, 'successors'> {
  const origins = originsOf(files);
  const read = files.filter(({ parts }) => parts.length > 0).sort((a, b) => byPathFacts(b, a));
  const originals = new Map(read.map((file) => [file.contentHash, file]));

  let records = 0;
  const select = (chunk: Chunk): Selection => {
    const ofSource = filesIn(chunk, origins);
    const isOriginal = ofSource.map((file) => file !== undefined && originals.get(file.contentHash) === file);
    const counts = new Uint8Array(chunk.rows);
    if (isOriginal.every(Boolean)) {
      records += chunk.rows;
      return { chunk, counts: counts.fill(1) };
    }
    for (let row = 0; row < chunk.rows; row++) {
      const source = chunk.source[row] as number;
      if (!ofSource[source]) continue;
      records++;
      // The same file under a second name counts once. Its records with ids merge like any repeats.
      if (isOriginal[source] || chunk.idHash[row] || chunk.text.span?.has(row)) counts[row] = 1;
    }
    return { chunk, counts };
  };
  const selections = chunks.map(select);
  dropJoinedCopies(selections, origins);
  return { files, origins, selections, records };
}
