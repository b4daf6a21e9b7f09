import { type Fields, fieldsOf, isFields, textOf } from '../../../pricing/usage/fields.ts';
import { type CallRow, callOf, rowOf } from '../../model/call.ts';
import { inheritLabels } from '../../model/labels.ts';
import { BadRecord } from '../errors.ts';
import type { TableNotation } from '../framing/table.ts';
import { LIMITS, PAST_LIMIT } from '../limits.ts';
import type { Tally } from '../tally.ts';
import type { CallSink, ReadSettings } from '../types.ts';
import { CallBuilder } from './call.ts';
import { lookFor } from './dimensions.ts';
import { labelsOf } from './labels.ts';
import { MappedFields } from './mapped.ts';
import { recordHashOf } from './record-identity.ts';
import { type RecordLayout, recordLayoutOf } from './record-layout.ts';
import { isLogRecord, NO_CALLS, type Searcher, search, searchValue } from './search.ts';
import { borrowBuilder, type Loan, returnBuilder } from './spare-builder.ts';
import { rejectStrayCounts } from './stray-counts.ts';
import { Streams } from './streams.ts';
import { isLogText, recordInText } from './text-line.ts';
import { type SpanCall, Traces } from './traces.ts';
import type { LogFormat, RawCall, Span } from './types.ts';

/** Reads the log records of one file into calls. */
export class LogReader implements Searcher {
  readonly streams = new Streams({
    onCall: (call) => this.#send(rowOf(call)),
    onReject: (line, reason) => this.#tally.reject(line, reason),
  });
  record: Fields = {};
  /** Whether some record could not have been read apart from the lines around it. */
  needsNeighbours = false;
  readonly #builder: CallBuilder;
  #loan: Loan | undefined;
  readonly #mapped: MappedFields | undefined;
  readonly #sink: CallSink;
  readonly #tally: Tally;
  #traces: Traces | undefined;
  #plainFormat = 'Application log';
  #line = 0;
  /** The last format that recognized a part of the record. */
  #format: LogFormat | undefined;
  /** Spans and parts of records that were dealt with one by one, so that their record is not skipped too. */
  #parts = 0;
  #nesting = 0;
  /** The last record whose layout was looked up, as it is needed again for its calls. */
  #studied: Fields | undefined;
  #layout: RecordLayout | undefined;

  constructor(path: string, settings: ReadSettings, sink: CallSink, tally: Tally, isTiny = false) {
    this.#loan = isTiny ? borrowBuilder(path, settings) : undefined;
    this.#builder = this.#loan?.builder ?? new CallBuilder(path, settings);
    this.#mapped = settings.mapping && new MappedFields(settings.mapping.fields);
    this.#sink = sink;
    this.#tally = tally;
  }

  /** May throw `BadRecord`. */
  read(record: unknown, line: number): void {
    this.#begin(fieldsOf(record), line);
    const parts = this.#parts;
    const calls = this.callsIn(record);
    this.#end(calls, parts, calls.length > 0 || (isFields(record) && isLogRecord(record)));
  }

  readText(text: string, line: number): void {
    this.#begin({}, line);
    const parts = this.#parts;
    try {
      const calls = this.callsInText(text);
      this.#end(calls, parts, calls.length > 0 || (this.#tally.formats.size === 0 && isLogText(text)));
    } catch (error) {
      this.#tally.blame(line, error);
    }
  }

  startTable(notation: TableNotation): void {
    this.#builder.notation = { ...this.#builder.notation, ...notation };
    this.#plainFormat = 'Table of calls';
    // The notation is this file's alone.
    this.#loan = undefined;
  }

  finish(): void {
    lookFor(this.#builder.dimensions);
    this.#traces?.finish();
    this.streams.finish();
    if (this.#loan) returnBuilder(this.#loan);
  }

  distinctLabels(): string[] {
    return this.#builder.groups.all();
  }

  callsIn(record: unknown, depth = 0): RawCall[] {
    if (!isFields(record)) return NO_CALLS;
    if (depth + this.#nesting > LIMITS.depth) throw new BadRecord(PAST_LIMIT.depth);
    let calls = this.#mapped?.callsIn(record, this, this.#builder.notation) ?? NO_CALLS;
    if (calls.length === 0)
      calls = Array.isArray(record)
        ? searchValue(record, this, depth + 1)
        : search(record, this.#layoutOf(record), this, depth);
    if (calls.length === 0 && depth === 0 && !this.#format) rejectStrayCounts(record);
    for (const found of calls) found.record ??= record;
    return calls;
  }

  callsInText(text: string): RawCall[] {
    const { record, time } = recordInText(text) ?? {};
    const envelope = this.record;
    this.record = fieldsOf(record);
    try {
      const calls = this.callsIn(record);
      for (const { labels } of calls) labels.time ??= time;
      return calls;
    } finally {
      this.record = envelope;
    }
  }

  callsInList(items: unknown[], depth: number): RawCall[] {
    const objects = items.filter(isFields);
    if (objects.length <= 1) return this.callsIn(objects[0], depth + 1);
    const parts = this.#parts;
    const { calls, empty } = this.#readParts(objects, (item) => this.callsIn(item, depth + 1));
    // A list with no call in it is just a field of its record.
    if (empty === objects.length && !this.#format) this.#parts = parts;
    else this.#skip(empty);
    return calls;
  }

  eachPart<T>(parts: readonly T[], read: (part: T) => RawCall[]): RawCall[] {
    const { calls, empty } = this.#readParts(parts, read);
    this.#skip(empty);
    return calls;
  }

  readFormat(format: LogFormat, record: Fields): RawCall[] {
    this.#tally.formats.add(format.name);
    this.#format = format;
    if (format.needsNeighbours) this.needsNeighbours = true;
    this.#nesting++;
    try {
      return format.read(record, this);
    } finally {
      this.#nesting--;
    }
  }

  addSpan(span: Span, record: Fields): void {
    this.#parts++;
    this.needsNeighbours = true;
    this.#mapped?.applyTo(span, record);
    // A span's attributes vary from call to call, so its format alone stands for its logger.
    span.layout = recordLayoutOf({}).writerOf(this.#format?.name ?? '').layout;
    this.#traces ??= new Traces({
      onCall: (call) => this.#sendSpan(call),
      onSkip: () => this.#tally.skip('spans that are not LLM calls'),
    });
    this.#traces.add(span, this.#line);
  }

  namedModel(): string | undefined {
    const { record } = this;
    const labels = labelsOf(record);
    this.#mapped?.readMappedLabels(labels, record);
    return textOf(labels.model ?? fieldsOf(record.request).model ?? this.#builder.defaults.model);
  }

  #readParts<T>(parts: readonly T[], read: (part: T) => RawCall[]): { calls: RawCall[]; empty: number } {
    const calls: RawCall[] = [];
    let empty = 0;
    for (const part of parts) {
      const partsBefore = ++this.#parts;
      try {
        const found = read(part);
        if (found.length === 0 && this.#parts === partsBefore) empty++;
        for (const call of found) calls.push(call);
      } catch (error) {
        this.#tally.blame(this.#line, error);
      }
    }
    return { calls, empty };
  }

  #layoutOf(record: Fields): RecordLayout {
    if (record !== this.#studied) {
      this.#layout = recordLayoutOf(record);
      this.#studied = record;
    }
    return this.#layout as RecordLayout;
  }

  #skip(count: number): void {
    this.#tally.skip(this.#format?.skips ?? 'records that are not about an LLM call', count);
  }

  #begin(record: Fields, line: number): void {
    lookFor(this.#builder.dimensions);
    this.record = record;
    this.#studied = undefined;
    this.#line = line;
    this.#format = undefined;
  }

  #end(calls: RawCall[], partsBefore: number, isLog: boolean): void {
    if (isLog && !this.#format) this.#tally.formats.add(this.#plainFormat);
    if (calls.length === 0 && this.#parts === partsBefore) this.#skip(1);
    for (const found of calls) {
      const { usage, labels, record = this.record, guess, spans } = found;
      this.#mapped?.applyTo(found, this.record);
      if (record !== this.record) this.#mapped?.applyTo(found, record);
      try {
        const writer = this.#layoutOf(record).writerOf(this.#format?.name ?? this.#plainFormat);
        const call = this.#builder.build(usage, labels, this.#line, writer);
        if (call.id === undefined) call.recordHash = recordHashOf(record, labels);
        call.span = spans?.span;
        call.parentSpan = spans?.parentSpan;
        if (guess) guess.settle(callOf(call));
        else this.#send(call);
      } catch (error) {
        this.#tally.blame(this.#line, error);
      }
    }
  }

  #sendSpan({ usage, labels, resource, line, span, parentSpan, layout = '' }: SpanCall): void {
    try {
      const shared = labelsOf(resource);
      this.#mapped?.readMappedLabels(shared, resource);
      inheritLabels(labels, shared);
      const call = this.#builder.build(usage, labels, line, { layout, stampsStart: true });
      // A record's hash must not depend on the dimensions that are asked for.
      if ((call.id ?? span) === undefined)
        call.recordHash = recordHashOf({ ...labels, dimensions: undefined }, labels);
      call.span = span;
      call.parentSpan = parentSpan;
      this.#send(call);
    } catch (error) {
      this.#tally.blame(line, error);
    }
  }

  #send(call: CallRow): void {
    this.#tally.calls++;
    this.#sink.add(call);
  }
}
