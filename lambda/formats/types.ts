import type { DimensionEntry } from '../config/dimensions.ts';
import type { Mapping } from '../config/mappings.ts';
import type { Month } from '../model/calendar.ts';
import type { CallRow } from '../model/call.ts';
import type { ProviderExport } from '../model/provider-export.ts';
import type { Reject } from '../model/rejects.ts';

/** A file in the inbox. A failure of these methods is the storage's, and never rejects the file. */
export interface InputFile {
  /** From the inbox's root, with forward slashes. */
  path: string;
  sizeBytes: number;
  /** The bytes from `start` up to `end`; the whole file by default. */
  read(start?: number, end?: number): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  /** Returns a used block for reuse: reading into newly allocated memory is ten times slower. */
  release?(block: Uint8Array): void;
}

export interface ReadSettings {
  mapping: Mapping | undefined;
  dimensions?: DimensionEntry[];
  /** For calls with no time anywhere, which are otherwise rejected. */
  defaultTimeMs?: number;
}

export interface CallSink {
  add(call: CallRow): void;
  /** Awaited between blocks of input, so that the sink can write out what it holds. */
  drain?(): Promise<void>;
}

/** What a file held, besides the calls that went to the sink. */
export interface Reading {
  /** What it was recognized as, in words: `OpenAI costs`, `LiteLLM spend log`. */
  formats: string[];
  /** Of the content once gunzipped, so that a second copy is known under any name. */
  contentHash: string;
  calls: number;
  /** Records that are not about LLM spend. */
  skipped: number;
  /** The same, by what they were. */
  skips: Map<string, number>;
  /** Records refused one by one; `rejects` lists the first hundred. */
  rejected: number;
  rejects: Reject[];
  exports: ProviderExport[];
  /** Set when the whole file is refused. Calls that already reached the sink are void. */
  refusal: Reject | undefined;
  /** The months that a refused file concerns, where its dates tell. */
  months?: Month[];
}
