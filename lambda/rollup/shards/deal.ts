import { type Chunk, callAt } from '../../ledger/chunk.ts';
import { ChunkBuilder } from '../../ledger/chunk-builder.ts';
import type { Selection } from '../selection.ts';
import type { RowHash } from './hashes.ts';

/** Copies the selected rows into a chunk for each shard in turn, so that only one is held. They keep their order. */
export function* deal(selections: Selection[], shardOf: RowHash, shards: number): Generator<Chunk> {
  const hands = Array.from({ length: shards }, (): { chunk: Chunk; rows: number[] }[] => []);
  for (const { chunk, counts } of selections) {
    const shardAt = shardOf(chunk);
    for (let row = 0; row < chunk.rows; row++) {
      const hand = counts[row] ? hands[shardAt(row)] : undefined;
      const last = hand?.at(-1);
      if (last?.chunk === chunk) last.rows.push(row);
      else hand?.push({ chunk, rows: [row] });
    }
  }
  for (const hand of hands) {
    const builder = new ChunkBuilder();
    for (const { chunk, rows } of hand) {
      for (const row of rows) {
        const call = callAt(chunk, row);
        builder.add(call, call.source);
      }
    }
    yield builder.finish();
  }
}
