import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Store } from '../../lambda/model/store.ts';
import type { DayCalls } from '../../lambda/rollup/day-calls.ts';
import { type Selection, wholly } from '../../lambda/rollup/selection.ts';
import type { RowHash } from '../../lambda/rollup/shards/hashes.ts';
import { STEPS, takeStep } from '../../lambda/rollup/shards/steps.ts';
import type { Plan } from '../../lambda/stages/rollup/shards/plan.ts';
import {
  type Finished,
  firstRound,
  getShard,
  getShare,
  nextRound,
  type Pile,
  putPiles,
} from '../../lambda/stages/rollup/shards/rounds.ts';
import { folderStore } from '../folder/store.ts';

/** Works large days out as the stack does, but one shard at a time, with their rows in a temporary folder. */
export class LocalShards {
  readonly #ledger: Store;
  #folder: string | undefined;

  constructor(ledger: Store) {
    this.#ledger = ledger;
  }

  /** The day's distinct calls, a shard at a time. */
  async *calls(plan: Plan): AsyncGenerator<DayCalls> {
    for (let round = firstRound(plan); round.step < STEPS.length; ) {
      const all: Finished[] = [];
      for (let index = 0; index < round.jobs; index++) {
        const shard = await getShard(this.#ledger, this.#scratch, plan, round, index);
        const { facts, deal, calls } = takeStep(round.step, shard);
        if (calls) yield calls;
        const piles = deal && (await putPiles(this.#scratch, randomUUID(), deal, plan.shards));
        all.push({ facts, piles: calls ? [] : piles });
      }
      const next = nextRound(plan, round, all);
      if (next.piles !== round.piles) await this.drop(round.piles);
      round = next;
    }
  }

  put(selections: Selection[], shardOf: RowHash, shards: number): Promise<Pile[]> {
    return putPiles(this.#scratch, randomUUID(), { rows: [selections], shardOf }, shards);
  }

  async get(piles: Pile[], shard: number): Promise<Selection[]> {
    return piles.length > 0 ? (await getShare(this.#scratch, piles, shard)).map(wholly) : [];
  }

  async drop(piles: Pile[]): Promise<void> {
    if (piles.length > 0) await this.#scratch.delete(piles.map(({ key }) => key));
  }

  close(): void {
    if (this.#folder) rmSync(this.#folder, { recursive: true });
  }

  get #scratch(): Store {
    this.#folder ??= mkdtempSync(join(tmpdir(), 'tieout-calls-'));
    return folderStore(this.#folder);
  }
}
