import { remembered } from '../../pricing/remembered.ts';
import type { Usage } from '../../pricing/types.ts';
import { type CallLabels, labelsWith, type WithDimensions } from './labels.ts';
import { blanksOf, valuesOf } from './shapes.ts';

/** One logged call, unpriced. It holds counts, ids and labels: never a prompt, a completion or a secret. */
export interface Call extends Usage, Omit<CallLabels, keyof Usage>, WithDimensions<string> {
  line: number;
  /** The response's own time if that is earlier than the record's, which is then `lagMs` later. */
  timeMs: number;
  lagMs: number | undefined;
  /** Which end of the call its logger stamped, where the record shows that; `either` if it has a latency and doesn't. */
  stamp: 'start' | 'end' | 'either' | undefined;
  /** A hash of the record's format and keys, which stands for its logger. A merged call has several, joined by `+`. */
  layout: string | undefined;
  /** The marks of the dimensions that its record was searched for, joined by spaces. Format 1 has none. */
  readFor: string | undefined;
  /** For a record without an id: tells its copy from another call that looks alike. */
  recordHash: number | undefined;
  /** True when the record names its biller; false when `provider` was inferred. */
  providerStated: boolean;
  latencyMs: number | undefined;
  /** For traces. A record that another names as `parentSpan` repeats its children's usage. */
  span: string | undefined;
  parentSpan: string | undefined;
}

const SET_LABELS = labelsWith('storage', 'set').map(({ name }) => name);
export const COLUMN_NAMES = labelsWith('storage', 'column').map(({ name }) => name);

/** What many calls share. */
export const SHARED_FIELDS = [
  ...SET_LABELS,
  'providerStated',
  'status',
  'anomaly',
  'layout',
  'stamp',
  'readFor',
] as const;
export type SharedFields = Readonly<Pick<Call, (typeof SHARED_FIELDS)[number]>>;

export const CALL_FIELDS = [
  ...SHARED_FIELDS,
  ...COLUMN_NAMES,
  ...(['id', 'recordHash', 'line', 'timeMs', 'lagMs', 'latencyMs'] as const),
  ...(['quantities', 'legs', 'statedCost', 'span', 'parentSpan', 'dimensions'] as const),
];

/** A call on its way into the ledger's columns. Calls that share their fields point to one object. */
export interface CallRow extends Omit<Call, keyof SharedFields | (typeof COLUMN_NAMES)[number]> {
  /** Only calls that agree on whether they have `quantities` share one. */
  shared: SharedFields;
  /** The labels that have a column of their own, in the table's order. */
  names: (string | undefined)[];
}

const blankCall = blanksOf<Call>(CALL_FIELDS);
const namesOf = valuesOf(COLUMN_NAMES);

export function callOf({ shared, names, ...own }: CallRow): Call {
  const call = Object.assign(blankCall(), shared, own);
  for (const [index, name] of COLUMN_NAMES.entries()) call[name] = names[index];
  return call;
}

export function rowOf(call: Call): CallRow {
  const {
    id,
    line,
    timeMs,
    lagMs,
    latencyMs,
    recordHash,
    quantities,
    legs,
    statedCost,
    span,
    parentSpan,
    dimensions,
  } = call;
  const names = namesOf(call);
  return {
    shared: call,
    names,
    id,
    line,
    timeMs,
    lagMs,
    latencyMs,
    recordHash,
    quantities,
    legs,
    statedCost,
    span,
    parentSpan,
    dimensions,
  };
}

export const layoutsIn = remembered((layout): readonly string[] => layout.split('+'));
