import * as z from 'zod';
import { noQuantities } from '../../pricing/meters.ts';
import { CALL_FIELDS, type Call, SHARED_FIELDS, type SharedFields } from '../model/call.ts';
import { LABELS } from '../model/labels.ts';
import { blanksOf, ValueTree, valuesOf } from '../model/shapes.ts';

/** A call as the ledger holds it. Its `line` counts from the start of its source. */
export interface StoredCall extends Call {
  source: string;
}

/** What many calls share, as a call whose other fields are blank. Its `quantities` are zeros if they have usage. */
export type LabelSet = Readonly<StoredCall>;

/** The fields that are no labels are stored under their names in code, which must then never change. */
const SHARED = SHARED_FIELDS.map((name) => ({
  name,
  stored: LABELS.find((label) => label.name === name)?.stored ?? name,
}));
const blankSet = blanksOf<StoredCall>([...CALL_FIELDS, 'source']);
const sharedValues = valuesOf(SHARED_FIELDS);
const ZEROS = noQuantities();

function labelSetOf(values: unknown[], hasUsage: boolean): LabelSet {
  const set = blankSet();
  for (const [index, name] of SHARED_FIELDS.entries())
    (set as Record<typeof name, unknown>)[name] = values[index];
  set.source = '';
  set.quantities = hasUsage ? ZEROS : undefined;
  return set;
}

export const storedLabelSet = z
  .object({
    ...Object.fromEntries(SHARED.map(({ stored }) => [stored, z.string().optional()])),
    provider: z.string(),
    providerStated: z.boolean(),
    hasUsage: z.boolean(),
  })
  .transform((set: Record<string, unknown>) =>
    labelSetOf(
      SHARED.map(({ stored }) => set[stored]),
      set.hasUsage === true,
    ),
  );

/** Format 1 writes these keys in this order, and any other label after them. */
const KEY_ORDER =
  'provider providerStated account project apiKey team model serviceTier region status reasoningEffort promptVersion taskStatus anomaly hasUsage';
const blankStored = blanksOf<Record<string, unknown>>(KEY_ORDER.split(' '));

export function encodeLabelSet(set: LabelSet): Record<string, unknown> {
  const encoded = blankStored();
  encoded.hasUsage = set.quantities !== undefined;
  for (const { name, stored } of SHARED) encoded[stored] = set[name];
  return encoded;
}

/** Numbers the combinations of labels. */
export class LabelSets {
  readonly sets: LabelSet[] = [];
  readonly #tree = new ValueTree<number>();

  codeOf(shared: SharedFields, hasUsage: boolean): number {
    const values: unknown[] = sharedValues(shared);
    values.push(hasUsage);
    const node = this.#tree.at(values);
    node.answer ??= this.sets.push(labelSetOf(values, hasUsage)) - 1;
    return node.answer;
  }
}
