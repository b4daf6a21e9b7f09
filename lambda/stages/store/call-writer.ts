import pMap from 'p-map';
import { encodeChunk } from '../../ledger/arrow.ts';
import { ChunkBuilder } from '../../ledger/chunk-builder.ts';
import { keys } from '../../ledger/keys.ts';
import { DAY_MS, type Day, dayOf } from '../../model/calendar.ts';
import type { Call, CallRow } from '../../model/call.ts';
import { getOrAdd } from '../../model/collections.ts';
import type { Store } from '../../model/store.ts';
import { PARALLEL } from './objects.ts';

/** Bounds memory, at about 100 bytes a row. */
const MAX_HELD_ROWS = 200_000;

export interface WrittenChunk {
  key: string;
  day: Day;
  rows: number;
  sources: string[];
}

const newBuilder = (): ChunkBuilder => new ChunkBuilder();

/** Sorts calls into their days and writes them out as chunks. None counts until a receipt names it. */
export class CallWriter {
  private readonly store: Store;
  private readonly builders = new Map<number, ChunkBuilder>();
  private readonly written: WrittenChunk[] = [];
  private heldRows = 0;

  constructor(store: Store) {
    this.store = store;
  }

  add(call: Call, source: string): void {
    this.builderAt(call.timeMs).add(call, source);
  }

  addRow(call: CallRow, source: string): void {
    this.builderAt(call.timeMs).addRow(call, source);
  }

  async drain(): Promise<void> {
    if (this.heldRows >= MAX_HELD_ROWS) await this.flush();
  }

  async finish(): Promise<WrittenChunk[]> {
    await this.flush();
    return this.written;
  }

  private builderAt(timeMs: number): ChunkBuilder {
    this.heldRows++;
    return getOrAdd(this.builders, Math.floor(timeMs / DAY_MS) | 0, newBuilder);
  }

  private async flush(): Promise<void> {
    const builders = [...this.builders];
    this.builders.clear();
    this.heldRows = 0;
    await pMap(builders, ([dayNumber, builder]) => this.write(dayOf(dayNumber * DAY_MS), builder), PARALLEL);
  }

  private async write(day: Day, builder: ChunkBuilder): Promise<void> {
    const key = keys.newChunk(day);
    const chunk = builder.finish();
    this.written.push({ key, day, rows: chunk.rows, sources: [...new Set(chunk.sources)] });
    await this.store.put(key, encodeChunk(chunk));
  }
}
