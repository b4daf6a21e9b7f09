import { remembered } from '../../../../pricing/remembered.ts';
import { groupBy } from '../../../model/collections.ts';
import { HOUR_MS } from '../../../model/periods.ts';
import type { ProviderExport } from '../../../model/provider-export.ts';
import { settledAmong } from '../../../model/sibling-chunks.ts';
import { type Cells, hasColumns, isRow } from '../cells.ts';
import { blockInDescription, blockOf } from '../cloud/blocks.ts';
import { addCloudRow, type Category, chunkReader, invoiceMonthAt, noteUsage } from '../cloud/row.ts';
import { principalOf, type Tags, tagsOf } from '../cloud/tags.ts';
import type { Draft } from '../draft.ts';
import type { ExportContext, ExportFormat, ExportReader, Row } from '../types.ts';
import { awsAccount, bedrockCharge, deploymentArn, isAwsLlm } from './bedrock.ts';
import { COLUMNS, type Columns, LEGACY_COLUMNS, LEGACY_TAG } from './cur-columns.ts';

const name = 'AWS CUR 2.0';
const provider = 'aws-bedrock';

/** Reads the legacy report too. It is the same bill, and has the same rows. */
export const awsCur: ExportFormat = {
  name,
  recognizes: (row) => columnsOf(row) !== undefined,
  open: curReader,
};

function columnsOf(row: Row): Columns | undefined {
  return [COLUMNS, LEGACY_COLUMNS].find((each) =>
    hasColumns(row, each.start, each.usageType, each.unblended),
  );
}

interface CurFile {
  columns: Columns;
  tagColumns: string[];
  hasNetCosts: boolean;
  /** The codes of its Marketplace models, which may be all that a row of tax or credit names. */
  llmProducts: Set<string>;
  /** The product code of each row that other rows must decide. */
  undecidedRows: string[];
}

function curReader(context: ExportContext): ExportReader {
  let file: CurFile | undefined;
  function read(cells: Cells, draft: Draft): void {
    file ??= {
      columns: columnsOf(cells.row) ?? COLUMNS,
      tagColumns: Object.keys(cells.row).filter((column) => LEGACY_TAG.test(column)),
      hasNetCosts: false,
      llmProducts: new Set(),
      undecidedRows: [],
    };
    if (file.columns === LEGACY_COLUMNS) draft.traits.format = 'AWS legacy CUR';
    readRow(cells, draft, file);
  }
  const chunk = chunkReader(context, name, () => provider, read);
  return { read: chunk.read, finish: () => (file ? settled(chunk.finish(), file, context) : []) };
}

function settled(exports: ProviderExport[], file: CurFile, context: ExportContext): ProviderExport[] {
  for (const code of file.undecidedRows) if (!file.llmProducts.has(code)) context.skip();
  const parted = exports.map((source): ProviderExport => {
    const lines = groupBy(source.costs, (line) => line.productCode !== undefined);
    return {
      ...source,
      costs: lines.get(false) ?? [],
      undecided: lines.get(true),
      llmProducts: file.llmProducts.size > 0 ? [...file.llmProducts].sort() : undefined,
      hasNetCosts: file.hasNetCosts || undefined,
    };
  });
  return parted.map(settledAmong(parted));
}

/** AWS's own services have codes such as `AmazonEC2`. */
const isMarketplaceCode = remembered((code: string) => /^[a-z\d]+$/.test(code));
const countsTokens = remembered((usageType: string) => /MP:.*(TokenCount|_tokens_)/.test(usageType));

function readRow(cells: Cells, draft: Draft, file: CurFile): void {
  const { columns } = file;
  const category = categoryOf(cells.text(columns.type) ?? 'usage');
  const period = cells.period(columns.start, columns.end, HOUR_MS);
  const invoiceMonth = invoiceMonthAt(cells, columns.periodStart);
  const usageType = cells.text(columns.usageType) ?? '';
  const code = cells.text(columns.productCode) ?? '';
  const isMarketplace = usageType.includes('MP:') || (category !== 'usage' && isMarketplaceCode(code));
  const productName = productNameOf(cells, columns, isMarketplace);
  const isLlm =
    code.startsWith('AmazonBedrock') ||
    (productName !== '' && isAwsLlm(productName)) ||
    (isMarketplace && (countsTokens(usageType) || isAwsLlm(cells.text(columns.seller) ?? '')));
  if (category === 'usage') noteUsage(draft, period, invoiceMonth, isLlm);
  if (!isLlm && !(isMarketplace && code !== '' && productName === '')) {
    cells.context.skip();
    return;
  }

  const resource = cells.text(columns.resource) ?? '';
  const description = cells.text(columns.description);
  const principal = cells.text(columns.principal);
  const unblended = cells.requiredMoney(columns.unblended);
  // Net costs hold the discounts that unblended costs leave to rows of their own.
  const net = cells.money(columns.net);
  if (isLlm && net !== undefined) file.hasNetCosts = true;
  if (category === 'discount' && net === 0n) return;
  if (!isLlm) file.undecidedRows.push(code);
  else if (isMarketplace && code !== '') file.llmProducts.add(code);
  addCloudRow(cells, draft, {
    billedTo: { provider, account: awsAccount(cells.id(columns.payer)) },
    period,
    invoiceMonth,
    category,
    charge: bedrockCharge({ usageType, productName, resource }),
    description: usageType || description,
    project: awsAccount(cells.id(columns.account)),
    projectName: cells.text(columns.accountName),
    identity: `${resource} ${cells.text(columns.operation)} ${principal}`,
    resource: deploymentArn(resource),
    principal: principal && principalOf(principal),
    tags: tagsIn(cells, file),
    productCode: isLlm ? undefined : code,
    unlessNetCosts: (category === 'discount' && net === undefined) || undefined,
    units: cells.number(columns.units),
    // Marketplace rows count `Units`, and say in their description that one is a million tokens.
    block: blockOf(cells.text(columns.unit)) ?? blockInDescription(description),
    currency: { code: cells.text(columns.currency) ?? 'USD' },
    amount: net ?? unblended,
    listAmount: category === 'discount' ? undefined : unblended,
  });
}

const categoryOf = remembered((written: string): Category => {
  const lineItemType = written.toLowerCase();
  if (lineItemType.endsWith('usage')) return 'usage';
  if (lineItemType.endsWith('discount')) return 'discount';
  if (lineItemType.endsWith('fee')) return 'fee';
  if (lineItemType === 'credit' || lineItemType === 'refund') return 'credit';
  return lineItemType === 'tax' ? 'tax' : 'other';
});

/** `product` is a map in Parquet, and JSON in CSV that is not worth searching on every row. */
function productNameOf(cells: Cells, columns: Columns, isMarketplace: boolean): string {
  const { product } = cells.row;
  const named = cells.text(columns.productName) ?? (isRow(product) ? product.product_name : undefined);
  if (typeof named === 'string') return named;
  const mayBeLlm = typeof product === 'string' && (isMarketplace || product.includes('Bedrock'));
  return (mayBeLlm && /"product_name": ?"([^"]*)"/.exec(product)?.[1]) || '';
}

/** `tags` has a principal's tags as well as a resource's. */
function tagsIn(cells: Cells, { tagColumns }: CurFile): Tags | undefined {
  if (tagColumns.length === 0) return tagsOf(cells.value('tags')) ?? tagsOf(cells.value('resource_tags'));
  return tagsOf(
    tagColumns.map((column) => ({ key: column.replace(LEGACY_TAG, ''), value: cells.text(column) })),
  );
}
