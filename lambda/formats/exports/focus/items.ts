import { PROVIDERS } from '../../../../pricing/provider-records.ts';
import { inferProvider } from '../../../../pricing/providers.ts';
import { awsAccount, bedrockCharge, isAwsLlm } from '../aws/bedrock.ts';
import { azureCharge, azureProject, isAzureLlm } from '../azure/meters.ts';
import type { Cells } from '../cells.ts';
import { type Charge, tokenClassIn } from '../charges.ts';
import type { Category, CloudRow } from '../cloud/row.ts';
import { namesLlmVendor } from '../cloud/vendors.ts';
import { googleProvider, skuCharge } from '../google/skus.ts';

type Item = Pick<CloudRow, 'billedTo' | 'charge' | 'description' | 'project' | 'projectName'>;

/** Names accounts, projects and models as the cloud's own export does, so that the two can be compared. */
export function itemOf(cells: Cells, cloud: string, category: Category): Item | undefined {
  const service = cells.text('servicename') ?? '';
  const publisher = cells.text('publishername') ?? cells.text('serviceprovidername') ?? '';
  if (cloud === 'aws-bedrock')
    return isAwsLlm(service) || isAwsLlm(publisher) ? bedrockItem(cells, service) : undefined;
  if (cloud === 'azure') return azureItem(cells, `${service} ${publisher}`);
  const description = cells.text('chargedescription') ?? '';
  const isGoogle = cloud === 'google';
  const provider = isGoogle
    ? googleProvider(service, category === 'tax' ? undefined : description, publisher)
    : cloud;
  if (!provider || !(isGoogle || isLlmVendor(cells, cloud))) return undefined;
  return {
    billedTo: { provider, account: cells.id('billingaccountid') },
    charge: isGoogle
      ? skuCharge(service, description)
      : describedCharge(`${description} ${cells.text('skuid')}`),
    description,
    project: cells.id('subaccountid'),
    projectName: cells.text('subaccountname'),
  };
}

function bedrockItem(cells: Cells, productName: string): Item {
  const usageType =
    cells.text('x_usagetype') ?? cells.text('skumeter') ?? cells.text('chargedescription') ?? '';
  return {
    billedTo: { provider: 'aws-bedrock', account: awsAccount(cells.id('billingaccountid')) },
    charge: bedrockCharge({ usageType, productName, resource: cells.text('resourceid') ?? '' }),
    description: usageType,
    project: awsAccount(cells.id('subaccountid')),
    projectName: cells.text('subaccountname'),
  };
}

function azureItem(cells: Cells, service: string): Item | undefined {
  const description = cells.text('chargedescription') ?? '';
  // A description reads `Azure OpenAI - gpt 4.1 Inp glbl - US East`.
  const [product, described = description] = description.split(' - ');
  const subcategory = cells.text('x_skumetersubcategory') ?? product;
  const meter = cells.text('x_skumetername') ?? cells.text('skumeter') ?? described;
  if (!isAzureLlm(`${service} ${cells.text('x_skumetercategory')} ${subcategory} ${description} ${meter}`)) {
    return undefined;
  }
  const accountPath = cells.id('billingaccountid');
  return {
    billedTo: {
      provider: 'azure',
      account: /billingAccounts\/([^/]+)/i.exec(accountPath ?? '')?.[1] ?? accountPath,
    },
    charge: azureCharge(meter, subcategory),
    description: meter,
    project: azureProject(cells.text('resourceid'), cells.id('subaccountid')),
  };
}

function isLlmVendor(cells: Cells, vendor: string): boolean {
  const unit = `${cells.word('consumedunit')} ${cells.word('pricingunit')}`;
  const isAi = cells.word('servicecategory') === 'ai and machine learning';
  return (
    PROVIDERS.has(vendor) ||
    namesLlmVendor(vendor) ||
    cells.word('servicesubcategory') === 'generative ai' ||
    (isAi && unit.includes('token'))
  );
}

function describedCharge(description: string): Charge {
  const model = description
    .split(/[\s,|]+/)
    .find((word) => /\d/.test(word) && inferProvider(word) !== undefined);
  const meter = tokenClassIn(description.toLowerCase().replace(/[-_]/g, ' '));
  return { kind: (model ?? meter) ? 'usage' : 'unclassified', model, meter };
}
