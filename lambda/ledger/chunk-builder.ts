import { METERS } from '../../pricing/meters.ts';
import { type Call, type CallRow, COLUMN_NAMES, rowOf, type SharedFields } from '../model/call.ts';
import { getOrAdd } from '../model/collections.ts';
import { valuesOf } from '../model/shapes.ts';
import { type Chunk, labelColumns, recordOf, TEXT_COLUMNS } from './chunk.ts';
import { NameBuilder, NumberBuilder, TextBuilder } from './column-builders.ts';
import type { NameColumn, Numbers } from './columns.ts';
import { LabelSets } from './labels.ts';

const meterValues = valuesOf(METERS);

export class ChunkBuilder {
  rows = 0;
  readonly #sources: string[] = [];
  readonly #labelSets = new LabelSets();
  readonly #codes = new Map<SharedFields, number>();
  readonly #source = new NumberBuilder();
  readonly #line = new NumberBuilder();
  readonly #timeMs = new NumberBuilder();
  readonly #labels = new NumberBuilder();
  readonly #latencyMs = new NumberBuilder();
  readonly #lagMs = new NumberBuilder();
  readonly #recordHash = new NumberBuilder();
  readonly #names = COLUMN_NAMES.map(() => new NameBuilder());
  readonly #meters = METERS.map(() => new NumberBuilder());
  readonly #dimensions = new Map<string, NameBuilder>();
  readonly #text = recordOf(TEXT_COLUMNS, () => new TextBuilder());

  add(call: Call, source: string): void {
    this.#add(rowOf(call), source, this.#labelSets.codeOf(call, call.quantities !== undefined));
  }

  addRow(call: CallRow, source: string): void {
    this.#add(call, source, this.#codes.get(call.shared) ?? this.#newCode(call));
  }

  finish(): Chunk {
    const { rows } = this;
    const unlessEmpty = (builder: NumberBuilder | undefined): Numbers | undefined =>
      builder?.isEmpty ? undefined : builder?.finish(rows);
    const text = recordOf(TEXT_COLUMNS, (name) => this.#text[name].finish(rows));
    return {
      rows,
      sources: this.#sources,
      source: this.#source.finish(rows),
      line: this.#line.finish(rows),
      timeMs: this.#timeMs.finish(rows),
      labelSets: this.#labelSets.sets,
      labels: this.#labels.finish(rows),
      idHash: text.id?.hashes() ?? new Uint32Array(rows),
      latencyMs: unlessEmpty(this.#latencyMs),
      lagMs: unlessEmpty(this.#lagMs),
      recordHash: unlessEmpty(this.#recordHash),
      meters: METERS.flatMap((meter, index) => {
        const values = unlessEmpty(this.#meters[index]);
        return values ? { meter, values } : [];
      }),
      ...labelColumns((_, index) => this.#names[index]?.finish(rows)),
      dimensions: Array.from(this.#dimensions, ([name, builder]) => ({
        name,
        column: builder.finish(rows) as NameColumn,
      })),
      text,
    };
  }

  #newCode({ shared, quantities }: CallRow): number {
    return getOrAdd(this.#codes, shared, () => this.#labelSets.codeOf(shared, quantities !== undefined));
  }

  #add(call: CallRow, source: string, labels: number): void {
    const row = this.rows++;
    const sources = this.#sources;
    const text = this.#text;
    if (row === 0 || sources[sources.length - 1] !== source) sources.push(source);
    this.#source.set(row, sources.length - 1);
    this.#line.set(row, call.line);
    this.#timeMs.set(row, call.timeMs);
    this.#labels.set(row, labels);
    this.#latencyMs.set(row, call.latencyMs ?? 0);
    this.#lagMs.set(row, call.lagMs ?? 0);
    this.#recordHash.set(row, call.recordHash ?? 0);
    if (call.quantities) setEach(this.#meters, row, meterValues(call.quantities));
    for (let at = 0; at < call.names.length; at++) (this.#names[at] as NameBuilder).set(row, call.names[at]);
    if (call.dimensions) this.#addDimensions(row, call.dimensions);
    text.id.set(row, call.id);
    text.span.set(row, call.span);
    text.parentSpan.set(row, call.parentSpan);
    text.statedCost.set(row, call.statedCost);
    if (call.legs) text.legs.set(row, JSON.stringify(call.legs));
  }

  #addDimensions(row: number, values: Record<string, string>): void {
    for (const name in values) getOrAdd(this.#dimensions, name, newNames).set(row, values[name]);
  }
}

const newNames = (): NameBuilder => new NameBuilder();

function setEach(builders: NumberBuilder[], row: number, values: number[]): void {
  for (let at = 0; at < values.length; at++) {
    const value = values[at] as number;
    if (value !== 0) (builders[at] as NumberBuilder).set(row, value);
  }
}
