import type { Reconciliation } from '../../model/reconciliation.ts';
import type { MonthInput } from '../types.ts';
import { needingAttention, notesOf } from './attention.ts';
import type { Facts } from './facts.ts';
import { acceptedFiles, missingInput } from './incomplete.ts';

/** Ties out when all that is expected has arrived and settled, and nothing in it calls for action. */
export function verdictOf(facts: Facts, input: MonthInput): Reconciliation['verdict'] {
  const [missing, open] = [missingInput(facts, input), needingAttention(facts, input)];
  return {
    status: missing.length > 0 ? 'incomplete' : open.length > 0 ? 'needs_attention' : 'ties_out',
    reasons: [...missing, ...open],
    notes: [...notesOf(facts, input), ...acceptedFiles(facts, input)],
  };
}
