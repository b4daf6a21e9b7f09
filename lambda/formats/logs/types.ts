import type { Usage } from '../../../pricing/types.ts';
import type { Fields } from '../../../pricing/usage/fields.ts';
import type { Spans } from '../../model/requests.ts';
import type { RawLabels } from './labels.ts';
import type { Guess, Streams } from './streams.ts';

/** A call as a record gives it, before its labels are checked. */
export interface RawCall {
  usage: Usage;
  labels: RawLabels;
  /**
   * The record of its own that the call lies in, such as an element of an array. A mapping's paths
   * start there, and whatever wraps it only supplies the labels that it lacks.
   */
  record: Fields | undefined;
  /** Set when only later lines can tell whether it counts. */
  guess?: Guess;
  /** For a call that some logs know by its request's id, and others by its response's. */
  spans?: Spans | undefined;
}

/** Any span of a trace. One that is no call still passes its labels down. */
export interface Span {
  trace: string;
  id: string | undefined;
  parent: string | undefined;
  usage: Usage | undefined;
  labels: RawLabels;
  /** The attributes of the service that wrote it, which count after those of the spans above it. */
  resource: Fields;
  /** As in `Call`. The reader sets it. */
  layout?: string;
}

/** What a format can ask of the reader. */
export interface Log {
  /** The calls in an object that is a record of its own. */
  callsIn(record: unknown): RawCall[];
  /** The calls in a line of text, which may hold JSON after a prefix. */
  callsInText(text: string): RawCall[];
  /** Reads the parts of a record apart, so that each is rejected or skipped alone. */
  eachPart<T>(parts: readonly T[], read: (part: T) => RawCall[]): RawCall[];
  /** Spans become calls once their relatives are known. A mapping's paths start at `record`. */
  addSpan(span: Span, record: Fields): void;
  /** The model that the record names outside its response. */
  namedModel(): string | undefined;
  /** The whole record that is being read. */
  readonly record: Fields;
  readonly streams: Streams;
}

/** A tool's own way of writing calls down. */
export interface LogFormat {
  name: string;
  /** What its records are when they hold no call, if there is more to say than that. */
  skips?: string;
  /** Set when a record's meaning rests on the lines before it. */
  needsNeighbours?: true;
  /** `recognizes` is asked only about objects that have one of these keys. */
  keys: string[];
  recognizes(record: Fields): boolean;
  /** May throw `BadRecord`. A record that gives nothing is counted as skipped. */
  read(record: Fields, log: Log): RawCall[];
}
