import { deserialize, serialize } from 'node:v8';
import { keys } from '../../../ledger/keys.ts';
import type { Pass } from '../../../ledger/pass.ts';
import { orDamaged } from '../../../ledger/stored.ts';
import type { Store } from '../../../model/store.ts';
import { getRequired } from '../../store/objects.ts';

/** Where a pass keeps its work, as of its present step. A job that outlives its pass can touch no other's. */
export function scratchOf(summaryKey: string, { id, step }: Pass) {
  const folder = `${keys.scratch(summaryKey)}${id}/`;
  return {
    plan: `${folder}plan`,
    round: `${folder}${step}/round`,
    piles: (index: number): string => `${folder}${step}/piles/${index}`,
    marks: `${folder}${step}/marks/`,
    sent: `${folder}${step}/marks/sent`,
    finished: (index: number): string => `${folder}${step}/marks/${index}`,
    summary: (index: number): string => `${folder}${step}/summaries/${index}`,
  };
}

/** Only the build that began a pass reads its work, which so holds that build's own types. */
export function putScratch(store: Store, key: string, value: unknown): Promise<void> {
  return store.put(key, serialize(value));
}

export async function getScratch<T>(store: Store, key: string): Promise<T> {
  const bytes = await getRequired(store, key);
  return orDamaged(key, 'it cannot be read', () => deserialize(bytes));
}
