import { providerId } from '../../../../pricing/providers.ts';
import { remembered } from '../../../../pricing/remembered.ts';
import { BadFile } from '../../errors.ts';
import { deploymentArn } from '../aws/bedrock.ts';
import { azureDeployment } from '../azure/meters.ts';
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
import { type Tags, tagsOf } from '../cloud/tags.ts';
import type { Draft } from '../draft.ts';
import type { ExportFormat } from '../types.ts';
import { itemOf } from './items.ts';

const name = 'FOCUS';
const SELLER = ['serviceprovidername', 'providername', 'invoiceissuername'] as const;

/** The FinOps Open Cost and Usage Specification, 1.x. It has no column for a model or a class of tokens. */
export const focus: ExportFormat = {
  name,
  recognizes: (row) => hasColumns(row, 'billedcost', 'chargeperiodstart'),
  open(context) {
    let cloud: string | undefined;
    const read = (cells: Cells, draft: Draft): void => {
      const biller = billerOf(cells);
      if (CLOUDS.has(biller)) cloud = biller;
      readRow(cells, draft, biller);
    };
    return chunkReader(context, name, () => cloud, read);
  },
};

const CLOUDS = new Set(['aws-bedrock', 'azure', 'google']);

/** What a cloud's marketplace sells is on that cloud's bill, though FOCUS 1.3 names the vendor as its provider. */
function billerOf(cells: Cells): string {
  const seller = cloudOf(cells.text(cells.column(...SELLER)) ?? '');
  if (CLOUDS.has(seller)) return seller;
  const issuer = cloudOf(cells.text('invoiceissuername') ?? '');
  return CLOUDS.has(issuer) ? issuer : seller;
}

const cloudOf = remembered((seller: string): string => {
  if (/^(aws|amazon)/i.test(seller)) return 'aws-bedrock';
  if (/^(microsoft|azure)/i.test(seller)) return 'azure';
  return /^(google|gcp)/i.test(seller) ? 'google' : providerId(seller);
});

const CATEGORIES = new Map<string, Category>([
  ['usage', 'usage'],
  ['purchase', 'fee'],
  ['credit', 'credit'],
  ['tax', 'tax'],
]);

function readRow(cells: Cells, draft: Draft, cloud: string): void {
  if (hasColumns(cells.row, 'x_linekind', 'x_team')) {
    throw new BadFile("this is tieout's own focus.csv, which repeats the bill: keep it out of the inbox");
  }
  const period = cells.period('chargeperiodstart', 'chargeperiodend');
  const invoiceMonth = invoiceMonthAt(cells, 'billingperiodstart');
  const category = CATEGORIES.get(cells.word('chargecategory') ?? 'usage') ?? 'other';
  const item = itemOf(cells, cloud, category);
  if (category === 'usage') noteUsage(draft, period, invoiceMonth, item !== undefined);
  if (item === undefined) {
    cells.context.skip();
    return;
  }

  const inUsd = cells.money('x_billedcostinusd');
  // A correction adds to the row that it corrects, and is no newer copy of it.
  const correction = cells.word('chargeclass') === 'correction' ? ' correction' : '';
  const isDiscount = category === 'credit' && /discount/i.test(cells.text('chargedescription') ?? '');
  const tags = tagsOf(cells.value('tags'));
  addCloudRow(cells, draft, {
    billedTo: item.billedTo,
    charge: item.charge,
    description: item.description,
    project: item.project,
    projectName: item.projectName,
    period,
    invoiceMonth,
    category: isDiscount ? 'discount' : category,
    identity: `${cells.text('resourceid')} ${cells.text('skupriceid')} ${cells.text('tags')}${correction}`,
    resource: deploymentOf(cloud, cells.text('resourceid') ?? '', tags),
    tags,
    ...unitsOf(cells, cloud),
    currency: { code: inUsd === undefined ? cells.text('billingcurrency') : 'USD' },
    amount: inUsd ?? cells.requiredMoney('billedcost'),
    listAmount: inUsd === undefined ? cells.money('listcost') || undefined : undefined,
  });
}

function deploymentOf(cloud: string, resourceId: string, tags: Tags | undefined): string | undefined {
  return cloud === 'azure' ? azureDeployment(resourceId, tags) : deploymentArn(resourceId);
}

/** A row is priced in blocks, and consumed in blocks or single tokens. Any one that gives its size will do. */
function unitsOf(cells: Cells, cloud: string): Pick<CloudRow, 'units' | 'block'> {
  const stated = cells.number('x_pricingblocksize') ?? 1;
  const pricingBlock =
    stated > 1
      ? stated
      : (blockOf(cells.text('pricingunit')) ?? blockOf(cells.text('x_pricingunitdescription')));
  const priced = cells.number('pricingquantity');
  if (pricingBlock !== undefined && priced !== undefined) return { units: priced, block: pricingBlock };
  // Google counts single tokens, though it may call them requests.
  const unstated = cloud === 'google' ? 1 : blockInDescription(cells.text('chargedescription'));
  return { units: cells.number('consumedquantity'), block: blockOf(cells.text('consumedunit')) ?? unstated };
}
