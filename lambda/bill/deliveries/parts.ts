import { usedMeters } from '../../../pricing/meters.ts';
import { sumOf } from '../../../pricing/money.ts';
import type { Origin } from '../../model/bill.ts';
import { compositeKey, countOf } from '../../model/collections.ts';
import { type Period, periodOfDays } from '../../model/periods.ts';
import type { CostLine, ExportFile, ProviderExport, UsageLine } from '../../model/provider-export.ts';

/** A usage or cost line, with what it takes to compare it with another export's. */
export interface Row {
  line: UsageLine | CostLine;
  origin: Origin;
  period: Period;
  /** The amount of a cost line; the sum of a usage line's quantities. */
  size: bigint;
  /** How far the export's rounding can have moved `size`. */
  tolerance: bigint;
}

export type Arrival = Pick<ExportFile, 'arrival' | 'bookedThrough'>;

/** Whether `booked` was booked and then deleted, and `file` came after that close, so may take its place. */
export function arrivedAfter({ arrival = 0 }: Arrival, booked: Arrival): boolean {
  return booked.bookedThrough !== undefined && arrival > Math.max(booked.bookedThrough, booked.arrival ?? 0);
}

/** The usage lines or the cost lines of one export. */
export interface Part extends Arrival {
  source: ProviderExport;
  path: string;
  rows: Row[];
  /** Left out of `rows`, as copies. */
  repeatedRows?: Row[];
  /** All its buckets, idle ones included. */
  span: Period;
  /** The latest hour or day with data; undefined when there is none. */
  lastBucket: Period | undefined;
}

export function partOf(source: ProviderExport, lines: Row['line'][], origin: Origin, file: Arrival): Part {
  const { zone, firstDay, lastDay } = source;
  const span = source.span ?? periodOfDays(firstDay, lastDay, zone);
  const lastBucket = source.span ? source.lastBucket : periodOfDays(lastDay, lastDay, zone);
  const { arrival, bookedThrough } = file;
  return { source, path: origin.path, rows: rowsOf(lines, origin), span, lastBucket, arrival, bookedThrough };
}

export function rowsOf(lines: Row['line'][], origin: Origin): Row[] {
  return lines.map((line): Row => {
    const period = line.period ?? periodOfDays(line.day, line.lastDay ?? line.day, origin.zone);
    if (isCost(line)) return { line, origin, period, size: line.amount, tolerance: line.precision };
    const units = countOf(usedMeters(line.quantities), (meter) => line.quantities[meter]);
    return { line, origin, period, size: BigInt(units), tolerance: 0n };
  });
}

/** An export's usage and costs, to compare with another's. */
export function rowsOfExport({ provider, account, zone, usage, costs }: ProviderExport): Row[] {
  return rowsOf([...usage, ...costs], { provider, account, zone, path: '' });
}

export function totalSize(rows: Row[]): bigint {
  return sumOf(rows, ({ size }) => size);
}

export function isCost(line: Row['line']): line is CostLine {
  return 'amount' in line;
}

/** A row's time and dimensions, without its figures. No two pages or chunks of a delivery share one. */
export function rowKey({ line, period }: Row): string {
  const { project, apiKey, model, serviceTier, region, band, rowId, labelsId } = line;
  const charge = isCost(line) ? [line.kind, line.meter, line.description, line.team] : [];
  const sku = [model, serviceTier, region, band];
  const time = [period.fromMs, line.lastDay, line.invoiceMonth];
  return compositeKey(...time, project, apiKey, ...sku, rowId, labelsId, line.callId, ...charge);
}

/** The same for a row and its copy. */
export function rowKeyWithSize(row: Row): string {
  return `${rowKey(row)} ${row.size}`;
}
