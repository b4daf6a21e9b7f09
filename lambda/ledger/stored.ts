import * as z from 'zod';

/** Every stored object states this. Format 3 keeps exports' lines in columns. Formats 1 and 2 are read as they are. */
export const LEDGER_VERSION = 3;

export const texts = z.array(z.string());
export const count = z.number();
export const amount = z.string().regex(/^-?\d+(\.\d+)?$/);

/** A stored object that can't be read. */
export class UnreadableObject extends Error {
  readonly key: string;

  constructor(key: string, fault: string) {
    super(`${key} ${fault}`);
    this.key = key;
  }
}

export class MissingObject extends UnreadableObject {
  constructor(key: string) {
    super(key, 'is missing from the ledger');
  }
}

export class DamagedObject extends UnreadableObject {
  constructor(key: string, fault: string) {
    super(key, `is damaged: ${fault}`);
  }
}

export function checkVersion(version: unknown, key: string): void {
  if (typeof version !== 'number') throw new DamagedObject(key, 'it states no format version');
  if (version > LEDGER_VERSION) {
    throw new Error(`${key} is in ledger format ${version}, which needs a newer tieout`);
  }
}

/** A byte order mark is kept, so that the text gives the same bytes again. */
export function textOf(bytes: Uint8Array): string {
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
}

/** For a step of decoding. A library's own message is dropped, as it may quote the object. */
export function orDamaged<T>(key: string, fault: string, decode: () => T): T {
  try {
    return decode();
  } catch {
    throw new DamagedObject(key, fault);
  }
}

/** Checks a value that was read from `key` against its stored format. */
export function parseStored<T>(schema: z.ZodType<T>, value: unknown, key: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues as [z.core.$ZodIssue];
  throw new DamagedObject(key, `${issue.path.join('.') || 'its content'}: ${issue.message}`);
}

export function jsonOf(text: string, key: string): unknown {
  return orDamaged(key, 'it is not JSON', () => JSON.parse(text));
}

const envelope = z.object({ version: z.unknown(), content: z.unknown() });

export function decodeJson<T>(schema: z.ZodType<T>, bytes: Uint8Array, key: string): T {
  const { version, content } = parseStored(envelope, jsonOf(textOf(bytes), key), key);
  checkVersion(version, key);
  return parseStored(schema, content, key);
}

export function encodeJson(content: unknown): string {
  return JSON.stringify({ version: LEDGER_VERSION, content });
}
