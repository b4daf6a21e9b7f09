import type { Chunk } from '../../ledger/chunk.ts';
import { mix, quickHash } from '../../model/fingerprint.ts';
import { modelFamily, sideOf } from '../lookalikes.ts';

/** Gives a hash for each row of a chunk. Rows with the same hash go to the same shard. */
export type RowHash = (chunk: Chunk) => (row: number) => number;

/** For a row that no rule compares with another. */
const anywhere: RowHash =
  ({ timeMs, line }) =>
  (row) =>
    mix(timeMs[row] as number) ^ (line[row] as number);

/** Keeps together the records that share an id, and the identical ones that have none. */
export const byRecord: RowHash = (chunk) => {
  const elsewhere = anywhere(chunk);
  return (row) => chunk.idHash[row] || chunk.recordHash?.[row] || elsewhere(row);
};

/** Keeps lookalikes together: those of one model's family, prompt size and output. */
export const byUsage: RowHash = (chunk) => {
  const models = chunk.labelSets.map(({ model = '' }) => quickHash(modelFamily(model)));
  const [prompt, output] = [totalsOf(chunk, 'prompt'), totalsOf(chunk, 'output')];
  return (row) => mix(mix((models[chunk.labels[row] as number] as number) ^ prompt(row)) ^ output(row));
};

/** The same, but a call without tokens has no twin, and there may be very many. */
export const byTwin: RowHash = (chunk) => {
  const [alike, elsewhere] = [byUsage(chunk), anywhere(chunk)];
  const [prompt, output] = [totalsOf(chunk, 'prompt'), totalsOf(chunk, 'output')];
  return (row) => (prompt(row) || output(row) ? alike(row) : elsewhere(row));
};

export const byConversation: RowHash = ({ conversation }) => {
  const hashes = conversation?.names.map(quickHash) ?? [];
  return (row) => hashes[(conversation?.codes[row] ?? 0) - 1] ?? 0;
};

function totalsOf({ meters }: Chunk, side: 'prompt' | 'output'): (row: number) => number {
  const columns = meters.filter(({ meter }) => sideOf(meter) === side);
  return (row) => {
    let total = 0;
    for (const { values } of columns) total += values[row] as number;
    return total;
  };
}

/** Goes by a hash's high bits, as a shard's own tables go by the low ones. */
export function shardBy(hash: RowHash, shards: number): RowHash {
  return (chunk) => {
    const hashAt = hash(chunk);
    return (row) => Math.floor(((mix(hashAt(row)) >>> 0) * shards) / 2 ** 32);
  };
}
