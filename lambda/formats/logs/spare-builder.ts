import { folderLabels } from '../paths.ts';
import type { ReadSettings } from '../types.ts';
import { CallBuilder } from './call.ts';

/** Content up to this size, on top of this many labels, stays far below the limit on a file's labels. */
export const TINY_BYTES = 64 * 1024;
const MAX_SPARE_LABELS = 50_000;

export interface Loan {
  builder: CallBuilder;
  /** All that the builder was made from. */
  basis: unknown[];
}

let spare: Loan | undefined;

/**
 * Setting up a builder takes longer than reading a file of one call, so a tiny file takes over the last one's,
 * if it has the same settings and folders. Only one reader has it at a time.
 */
export function borrowBuilder(path: string, settings: ReadSettings): Loan {
  const { mapping, dimensions, defaultTimeMs } = settings;
  const basis = [mapping, dimensions, defaultTimeMs, JSON.stringify(folderLabels(path))];
  const last = spare;
  spare = undefined;
  const fits = last?.basis.every((each, index) => each === basis[index]);
  return last && fits ? last : { builder: new CallBuilder(path, settings), basis };
}

export function returnBuilder(loan: Loan): void {
  if (loan.builder.groups.size < MAX_SPARE_LABELS) spare = loan;
}
