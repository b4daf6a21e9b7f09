import type { Usd } from '../../../../pricing/money.ts';
import { providerOf } from '../../../../pricing/provider-records.ts';
import { rememberedFor } from '../../../../pricing/remembered.ts';
import { DAY_MS, type Month, monthOf } from '../../../model/calendar.ts';
import { dayAround, dayIn, isLate, type Period, wholeDays } from '../../../model/periods.ts';
import type { CostLine, ProviderExport } from '../../../model/provider-export.ts';
import type { Cells } from '../cells.ts';
import type { Charge } from '../charges.ts';
import { type Currency, conversion } from '../currency.ts';
import type { BillingAccount, Draft } from '../draft.ts';
import { rowReader } from '../readers.ts';
import { idOf } from '../row-id.ts';
import type { ExportContext, ExportReader } from '../types.ts';
import { byDownload } from './appended.ts';
import { tokensOf } from './blocks.ts';

/** Why a cloud bill has a row. A `discount` is a row of its own that lowers the rate of some usage. */
export type Category = 'usage' | 'discount' | 'credit' | 'tax' | 'fee' | 'other';

/** Rows that differ in these are summed apart. */
type Detail = Pick<CostLine, 'resource' | 'principal' | 'tags' | 'productCode' | 'unlessNetCosts'>;

/** A row of LLM spend on an AWS, Azure or FOCUS bill. */
export interface CloudRow extends Detail {
  billedTo: BillingAccount;
  period: Period;
  invoiceMonth: Month | undefined;
  category: Category;
  charge: Charge;
  description: string | undefined;
  project: string | undefined;
  projectName?: string | undefined;
  /** The resource and caller, which tell the row from others of the same hour and meter. */
  identity: string;
  units: number | undefined;
  /** The tokens in one unit. */
  block: number | undefined;
  currency: Currency;
  amount: Usd;
  listAmount?: Usd | undefined;
}

/** Any usage row, LLM spend or not, shows which days the bill covers. Late usage and monthly fees do not. */
export function noteUsage(
  draft: Draft,
  period: Period,
  invoiceMonth: Month | undefined,
  isLlm: boolean,
): void {
  if (isLate(period, invoiceMonth) || (!isLlm && period.toMs - period.fromMs > DAY_MS)) return;
  draft.noteData(period);
  draft.noteBucket(wholeDays(period));
}

/** A billing period that starts in the middle of a month is no month's invoice. */
export function invoiceMonthAt(cells: Cells, periodStart: string): Month | undefined {
  const startMs = cells.optionalTime(periodStart);
  const day = startMs === undefined ? undefined : dayIn('UTC', startMs);
  return day?.endsWith('-01') ? monthOf(day) : undefined;
}

export function addCloudRow(cells: Cells, draft: Draft, row: CloudRow): void {
  const { category, period, amount, listAmount, resource, principal, tags, productCode, unlessNetCosts } =
    row;
  const { toUsd, currency } = conversion(row.currency, cells.context);
  const charge = chargeIn(category, row.charge);
  // Zero units need no known block size.
  const block = row.units === 0 ? 1 : row.block;
  const units = category === 'usage' ? row.units : undefined;
  const inUnknownUnits = (charge.kind === 'unclassified' && units !== undefined && !block) || undefined;
  draft.traits.layout ??= idOf(Object.keys(cells.row).join());
  const line = {
    line: cells.line,
    invoiceMonth: row.invoiceMonth,
    project: row.project,
    projectName: row.projectName,
    rowId: `${period.fromMs} ${idOf(row.identity)}`,
    description: row.description,
    kind: charge.kind,
    model: charge.model,
    sharedWith: charge.sharedWith,
    meter: charge.meter,
    serviceTier: charge.serviceTier,
    region: charge.region,
    band: charge.band,
    quantity: inUnknownUnits ? units : tokensOf(charge, units, block),
    inUnknownUnits,
    isDiscount: category === 'discount' || undefined,
    resource,
    principal,
    tags,
    productCode,
    unlessNetCosts,
    currency,
    amount: toUsd(amount),
    listAmount: listAmount === undefined || listAmount === amount ? undefined : toUsd(listAmount),
    precision: 0n,
  };
  const apart = resource ?? principal ?? productCode ?? unlessNetCosts ?? inUnknownUnits;
  const detail = apart && `${resource} ${principal} ${productCode} ${unlessNetCosts} ${inUnknownUnits}`;
  draft.sumCost(row.billedTo, bucketOf(row), line, `${tags ? tagsId(tags) : ''}${detail ?? ''}`);
}

const tagsId = rememberedFor((tags: object) => idOf(JSON.stringify(tags)));

function chargeIn(category: Category, charge: Charge): Charge {
  if (category === 'usage') return charge;
  if (category === 'credit' || category === 'discount') return { ...charge, kind: 'credit' };
  if (category === 'tax') return { kind: 'tax' };
  if (category === 'fee' && charge.kind === 'non_token') return charge;
  return { kind: category === 'fee' ? 'non_token' : 'unclassified', model: charge.model };
}

function bucketOf({ category, period, billedTo }: CloudRow): Period {
  // A credit or fee that spans its month goes on the first day, so that exports still compare day by day.
  if (category !== 'usage' && period.toMs - period.fromMs > DAY_MS) return dayAround(period.fromMs);
  // Where billing days are not UTC days, hours are kept, so that they can be summed into either.
  return providerOf(billedTo.provider).zone ? period : wholeDays(period);
}

/** For a bill that comes in chunks. A chunk without LLM spend still shows that it is not missing. */
export function chunkReader(
  context: ExportContext,
  format: string,
  provider: () => string | undefined,
  readRow: (cells: Cells, draft: Draft) => void,
): ExportReader {
  const finish = (draft: Draft): ProviderExport[] => draft.finish(provider());
  return byDownload(context, (own) =>
    rowReader(own, { format, zone: 'UTC', combines: 'chunks' }, readRow, finish),
  );
}
