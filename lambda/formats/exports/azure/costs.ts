import { dayAround } from '../../../model/periods.ts';
import { type Cells, hasColumns } from '../cells.ts';
import { blockInDescription, blockOf } from '../cloud/blocks.ts';
import {
  addCloudRow,
  type Category,
  type CloudRow,
  chunkReader,
  invoiceMonthAt,
  noteUsage,
} from '../cloud/row.ts';
import { tagsOf } from '../cloud/tags.ts';
import type { Draft } from '../draft.ts';
import { monthFirstReader } from '../readers.ts';
import type { ExportFormat } from '../types.ts';
import { azureCharge, azureDeployment, azureProject, isAzureLlm } from './meters.ts';

const name = 'Azure cost export';
const provider = 'azure';
/** Enterprise, Customer Agreement and pay-as-you-go accounts each have their own names. */
const DATE = ['date', 'usagedatetime', 'usagedate'] as const;
const COST = ['costinbillingcurrency', 'cost', 'pretaxcost'] as const;

export const azureCost: ExportFormat = {
  name,
  recognizes: (row) =>
    hasColumns(row, 'metercategory') && [DATE, COST].every((names) => names.some((column) => column in row)),
  // Azure writes MM/DD/YYYY in every locale.
  open: (context) => monthFirstReader(context, (dated) => chunkReader(dated, name, () => provider, readRow)),
};

const CATEGORIES = new Map<string, Category>([
  ['usage', 'usage'],
  ['purchase', 'fee'],
  ['unusedreservation', 'fee'],
  ['unusedsavingsplan', 'fee'],
  ['refund', 'credit'],
  ['tax', 'tax'],
]);

function readRow(cells: Cells, draft: Draft): void {
  const period = dayAround(cells.time(cells.column(...DATE)));
  const invoiceMonth = invoiceMonthAt(cells, 'billingperiodstartdate');
  const chargeType = cells.word('chargetype') ?? 'usage';
  const category = CATEGORIES.get(chargeType) ?? 'other';
  const meter = cells.text(cells.column('metername', 'meter')) ?? '';
  const subcategory = cells.text('metersubcategory');
  const product = cells.text(cells.column('product', 'productname'));
  const publisher = cells.text('publishername');
  const isLlm = isAzureLlm(`${cells.text('metercategory')} ${subcategory} ${product} ${meter} ${publisher}`);
  draft.traits.isAmortized ||= isAmortized(cells, chargeType) || undefined;
  if (category === 'usage') noteUsage(draft, period, invoiceMonth, isLlm);
  if (!isLlm) {
    cells.context.skip();
    return;
  }

  const resource = cells.text(cells.column('resourceid', 'instanceid'));
  const tags = tagsOf(cells.value('tags'));
  addCloudRow(cells, draft, {
    billedTo: { provider, account: cells.id('billingaccountid') },
    period,
    invoiceMonth,
    category,
    charge: azureCharge(meter || (product ?? ''), subcategory),
    description: meter || product,
    project: azureProject(resource, cells.text(cells.column('subscriptionid', 'subscriptionguid'))),
    identity: `${resource} ${cells.text('tags')}`,
    resource: azureDeployment(resource, tags),
    tags,
    units: cells.number(cells.column('quantity', 'usagequantity')),
    block: blockOf(cells.text('unitofmeasure')) ?? blockInDescription(meter),
    ...amountOf(cells),
  });
}

/** On an actual bill, usage that a reservation or savings plan covers is free, and none is listed as unused. */
function isAmortized(cells: Cells, chargeType: string): boolean {
  if (chargeType !== 'usage') return chargeType.startsWith('unused');
  const isCovered =
    /^(reservation|savings ?plan)$/i.test(cells.text('pricingmodel') ?? '') ||
    cells.text('reservationid') !== undefined;
  return isCovered && Boolean(cells.money(cells.column(...COST)));
}

function amountOf(cells: Cells): Pick<CloudRow, 'amount' | 'currency'> {
  const code = cells.text(cells.column('billingcurrency', 'billingcurrencycode', 'currency'));
  const inUsd = code === 'USD' ? undefined : cells.money(cells.column('costinusd', 'costusd'));
  if (inUsd !== undefined) return { amount: inUsd, currency: { code: 'USD' } };
  const isPricedInUsd = cells.word('pricingcurrency') === 'usd';
  const perDollar = isPricedInUsd ? cells.money('exchangeratepricingtobilling') : undefined;
  return { amount: cells.requiredMoney(cells.column(...COST)), currency: { code, perDollar } };
}
