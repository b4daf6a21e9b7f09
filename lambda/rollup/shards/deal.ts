import { type Chunk, callAt } from '../../ledger/chunk.ts';
import { ChunkBuilder } from '../../ledger/chunk-builder.ts';
import type { Selection } from '../selection.ts';
import type { RowHash } from './hashes.ts';

/** Copies the selected rows into a chunk for each shard that gets any. They keep their order. */
export function deal(selections: Selection[], shardOf: RowHash): Map<number, Chunk> {
  const builders: (ChunkBuilder | undefined)[] = [];
  for (const { chunk, counts } of selections) {
    const shardAt = shardOf(chunk);
    for (let row = 0; row < chunk.rows; row++) {
      if (!counts[row]) continue;
      const shard = shardAt(row);
      const call = callAt(chunk, row);
      builders[shard] ??= new ChunkBuilder();
      builders[shard].add(call, call.source);
    }
  }
  return new Map(builders.flatMap((builder, shard) => (builder ? [[shard, builder.finish()] as const] : [])));
}
