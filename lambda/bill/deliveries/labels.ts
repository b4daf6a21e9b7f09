import { rememberedFor } from '../../../pricing/remembered.ts';
import { distinctOf } from '../../model/collections.ts';
import type { Row } from './parts.ts';

/** What tells one account's rows from another's. */
export const LABELS = ['project', 'apiKey'] as const;
type Label = (typeof LABELS)[number];

export const labelsOf = rememberedFor((rows: Row[]) => ({
  project: new Set(distinctOf(rows, ({ line }) => line.project)),
  apiKey: new Set(distinctOf(rows, ({ line }) => line.apiKey)),
}));

export function sharesLabel(a: { rows: Row[] }, b: { rows: Row[] }, label: Label): boolean {
  const theirs = labelsOf(b.rows)[label];
  return [...labelsOf(a.rows)[label]].some((each) => theirs.has(each));
}

/** The label that both give, if they have no value of it in common. */
export function disjointLabel(a: { rows: Row[] }, b: { rows: Row[] }): Label | undefined {
  const isGiven = (label: Label): boolean => [a, b].every(({ rows }) => labelsOf(rows)[label].size > 0);
  return LABELS.find((label) => isGiven(label) && !sharesLabel(a, b, label));
}
