import { type Fields, isFields } from '../../../pricing/usage/fields.ts';
import { type Dimension, dimensionsIn } from '../../config/dimensions.ts';
import type { Call } from '../../model/call.ts';
import type { WithDimensions } from '../../model/labels.ts';
import { type Getter, getterOf } from './field-path.ts';
import { idText } from './label-text.ts';
import { labelWordOf, wordOf } from './layout.ts';

const EMAIL_ADDRESS = /[^\s@]@[^\s@]+\.\p{L}{2}/u;
/** Text that has no other spelling, and can be no address. */
const PLAIN = /^[\w .:/-]*$/;

let wanted = dimensionsIn();

/**
 * Sets the dimensions that every format looks for. Files with different settings may be read in turns, but a
 * record is read without a pause, so a reader calls this before each.
 */
export function lookFor(dimensions: Dimension[]): void {
  wanted = dimensions;
}

function isKeyFor(field: string, key: string): boolean {
  return labelWordOf(key) === wordOf(field) || wordOf(key) === wordOf(field);
}

/** Where objects with certain keys have their dimensions. */
export class DimensionKeys {
  readonly #keys: string[];
  #studied: Dimension[] | undefined;
  /** Worst first. */
  #sources: { name: string; get: Getter }[] = [];

  constructor(keys: string[]) {
    this.#keys = keys;
  }

  /** Replaces the values that are already there. */
  read(labels: WithDimensions, object: Fields): void {
    if (this.#studied !== wanted) this.#study();
    for (const { name, get } of this.#sources) setDimension(labels, name, get(object));
  }

  #study(): void {
    this.#studied = wanted;
    this.#sources = wanted.flatMap(({ name, fields }) =>
      fields.toReversed().flatMap((field) => this.#gettersOf(field).map((get) => ({ name, get }))),
    );
  }

  #gettersOf(field: string): Getter[] {
    const own = this.#keys
      .filter((key) => isKeyFor(field, key))
      .map((key) => (object: Fields) => object[key]);
    const [first = '', next] = field.replace(/^\$\./, '').split(/[.[]/);
    const mayLieBelow = next !== undefined && this.#keys.some((key) => wordOf(key).startsWith(wordOf(first)));
    return mayLieBelow ? [getterOf(field), ...own] : own;
  }
}

/** For a tag such as `customer:acme`. */
export function readDimensionTag(labels: WithDimensions, key: string, text: string): void {
  for (const { name, fields } of wanted) {
    if (fields.some((field) => isKeyFor(field, key))) setDimension(labels, name, text);
  }
}

/** Leaves the dimension as it is when the value is empty. Of `{ id, name }` it takes the id, which is unique. */
export function setDimension(labels: WithDimensions, name: string, value: unknown): void {
  const scalar = isFields(value) ? (value.id ?? value.name) : value;
  if (scalar === undefined || scalar === null || scalar === '') return;
  labels.dimensions ??= {};
  labels.dimensions[name] = scalar;
}

/** A value as the ledger keeps it. One that can't be kept leaves the call without it, and never rejects it. */
function valueText(value: unknown, { isNamed }: Dimension): string | undefined {
  if (typeof value === 'string' && PLAIN.test(value)) return idText(value);
  const text = idText(typeof value === 'string' ? value.normalize() : value);
  if (text === undefined || text.includes('\ufffd')) return undefined;
  return !isNamed && text.includes('@') && EMAIL_ADDRESS.test(text) ? undefined : text;
}

/** The record's own values, else those that its file gives. */
export function cleanDimensions(
  dimensions: Dimension[],
  own: WithDimensions,
  fallback: WithDimensions,
): Call['dimensions'] {
  if (!own.dimensions && !fallback.dimensions) return undefined;
  let values: Call['dimensions'];
  for (const dimension of dimensions) {
    const { name } = dimension;
    const text =
      valueText(own.dimensions?.[name], dimension) ??
      (fallback.dimensions && valueText(fallback.dimensions[name], dimension));
    if (text === undefined) continue;
    values ??= {};
    values[name] = text;
  }
  return values;
}
