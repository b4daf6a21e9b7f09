import {
  batchType,
  Column,
  columnFromArray,
  tableFromColumns,
  tableFromIPC,
  tableToIPC,
  utf8,
} from '@uwdata/flechette';
import * as z from 'zod';
import { METERS } from '../../pricing/meters.ts';
import { type Chunk, COLUMN_LABELS, labelColumns, recordOf, TEXT_COLUMNS } from './chunk.ts';
import { NameColumn, type Numbers, TextColumn } from './columns.ts';
import { encodeLabelSet, storedLabelSet } from './labels.ts';
import { checkVersion, DamagedObject, LEDGER_VERSION, orDamaged, parseStored } from './stored.ts';

/** Arrow's end-of-stream marker. A reader stops quietly without it, so only this shows every truncation. */
const END_OF_STREAM = Buffer.from('ffffffff00000000', 'hex');

/** A dimension's column is its name after this, which no other column starts with. */
const DIMENSION = 'dimension:';

const names = z.array(z.string());
const lists = z.object({ source: names, labels: z.array(storedLabelSet) });
const numbers = z
  .custom<{ values: Numbers }>((batch) => {
    const { values } = Object(batch);
    return values instanceof Uint32Array || values instanceof Float64Array;
  })
  .transform(({ values }) => values);
const optionalNumbers = numbers.optional();
const optionalText = z
  .object({ offsets: z.instanceof(Int32Array), values: z.instanceof(Uint8Array) })
  .refine(({ offsets, values }) => (offsets.at(-1) ?? 0) <= values.length)
  .transform(({ offsets, values }) => new TextColumn(offsets, values))
  .optional();

function arrowText({ offsets, bytes }: TextColumn): Column<unknown> {
  const type = utf8();
  const Batch = batchType(type);
  const length = offsets.length - 1;
  return new Column([
    new Batch({ length, nullCount: 0, type, validity: new Uint8Array(), offsets, values: bytes }),
  ]);
}

/** Writes a chunk as Arrow IPC. The lists that its columns of codes index go in the metadata. */
export function encodeChunk(chunk: Chunk): Uint8Array {
  const { source, labels, line, timeMs, idHash, latencyMs, lagMs, recordHash } = chunk;
  const dictionaries = [
    ...COLUMN_LABELS.map(({ name, stored }) => ({ stored, column: chunk[name] })),
    ...chunk.dimensions.map(({ name, column }) => ({ stored: DIMENSION + name, column })),
  ];
  const codes = Object.fromEntries(dictionaries.map(({ stored, column }) => [stored, column?.codes]));
  const columns: Record<string, Column<unknown>> = {};
  for (const [name, values] of Object.entries({
    source,
    labels,
    ...codes,
    line,
    timeMs,
    idHash,
    latencyMs,
    lagMs,
    recordHash,
  })) {
    if (values) columns[name] = columnFromArray(values);
  }
  for (const { meter, values } of chunk.meters) columns[meter] = columnFromArray(values);
  for (const name of TEXT_COLUMNS) {
    const text = chunk.text[name];
    if (text) columns[name] = arrowText(text);
  }
  const table = tableFromColumns(columns);
  const metadata: Record<string, unknown> = {
    version: LEDGER_VERSION,
    source: chunk.sources,
    labels: chunk.labelSets.map(encodeLabelSet),
  };
  for (const { stored, column } of dictionaries) if (column) metadata[stored] = column.names;
  table.schema.metadata = new Map(
    Object.entries(metadata).map(([name, value]) => [name, JSON.stringify(value)]),
  );
  return tableToIPC(table, { format: 'stream' }) as Uint8Array;
}

export function decodeChunk(bytes: Uint8Array, key: string): Chunk {
  if (!END_OF_STREAM.equals(bytes.subarray(-END_OF_STREAM.length)))
    throw new DamagedObject(key, 'it is cut short');
  // Columns are views of these bytes, so they must start on a multiple of eight.
  const aligned = bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  const table = orDamaged(key, 'it is not Arrow', () => tableFromIPC(aligned));
  const rows = table.numRows;
  const stated = (name: string): unknown =>
    orDamaged(key, `its ${name} metadata is not JSON`, () =>
      JSON.parse(table.schema.metadata?.get(name) ?? 'null'),
    );
  checkVersion(stated('version'), key);
  const batches = new Map(table.names.map((name, index) => [name, table.getChildAt(index).data[0]]));
  const column = <T>(name: string, schema: z.ZodType<T>): T => {
    const batch = batches.get(name);
    if (batch && (batch.offsets ? batch.offsets.length - 1 : batch.values?.length) < rows)
      throw new DamagedObject(key, `its ${name} column is cut short`);
    return orDamaged(key, `its ${name} column is missing or malformed`, () => schema.parse(batch));
  };
  const checkCodes = (name: string, codes: Numbers, count: number): Numbers => {
    if (!areBelow(count, codes, rows))
      throw new DamagedObject(key, `its ${name} column points past its list`);
    return codes;
  };
  const dictionary = (name: string): NameColumn | undefined => {
    const codes = column(name, optionalNumbers);
    return (
      codes &&
      new NameColumn(codes, () => {
        const values = parseStored(names, stated(name), key);
        checkCodes(name, codes, values.length + 1);
        return values;
      })
    );
  };
  const { source, labels } = parseStored(lists, { source: stated('source'), labels: stated('labels') }, key);
  return {
    rows,
    sources: source,
    source: checkCodes('source', column('source', numbers), source.length),
    line: column('line', numbers),
    timeMs: column('timeMs', numbers),
    labelSets: labels,
    labels: checkCodes('labels', column('labels', numbers), labels.length),
    idHash: column('idHash', numbers),
    latencyMs: column('latencyMs', optionalNumbers),
    lagMs: column('lagMs', optionalNumbers),
    recordHash: column('recordHash', optionalNumbers),
    meters: METERS.filter((meter) => batches.has(meter)).map((meter) => ({
      meter,
      values: column(meter, numbers),
    })),
    ...labelColumns(({ stored }) => dictionary(stored)),
    dimensions: table.names
      .filter((stored) => stored.startsWith(DIMENSION))
      .map((stored) => ({ name: stored.slice(DIMENSION.length), column: dictionary(stored) as NameColumn })),
    text: recordOf(TEXT_COLUMNS, (name) => column(name, optionalText)),
  };
}

function areBelow(limit: number, codes: Numbers, rows: number): boolean {
  for (let row = 0; row < rows; row++) if (!((codes[row] as number) < limit)) return false;
  return true;
}
