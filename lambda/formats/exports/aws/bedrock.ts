import { regionOf } from '../../../../pricing/book.ts';
import { remembered } from '../../../../pricing/remembered.ts';
import type { Charge } from '../charges.ts';
import {
  CONSUMPTION_UNITS,
  capacityCharge,
  parseName,
  tokenCharge,
  vocabulary,
  withWordsApart,
  wordsOf,
} from '../cloud/sku-words.ts';
import { namesLlmVendor } from '../cloud/vendors.ts';
import { productModel, usageTypeModel } from './bedrock-models.ts';

/** What a row of an AWS bill says of a Bedrock charge. */
interface BedrockItem {
  /** Where a bill has no usage type, its description. */
  usageType: string;
  productName: string;
  resource: string;
}

/** Bedrock, or what a model's maker sells through AWS Marketplace. */
export const isAwsLlm = remembered(
  (productName: string) =>
    /^Amazon ?Bedrock|\(Amazon Bedrock Edition\)/i.test(productName) || namesLlmVendor(productName),
);

/** An account's id has twelve digits, of which a spreadsheet drops the leading zeros. */
export function awsAccount(id: string | undefined): string | undefined {
  return id !== undefined && /^\d{9,11}$/.test(id) ? id.padStart(12, '0') : id;
}

/** Calls name these by their ARN, in place of a model. */
export function deploymentArn(resource: string): string | undefined {
  return /:(application-inference-profile|provisioned-model)\//.test(resource) ? resource : undefined;
}

export function bedrockCharge({ usageType, productName, resource }: BedrockItem): Charge {
  // Marketplace usage types leave the model to the product's name.
  return chargesOf(productModel(productName) ?? MODEL_ARN.exec(resource)?.[1] ?? '')(usageType);
}

const MODEL_ARN = /:(?:foundation-model|inference-profile)\/(.+)$/;
const chargesOf = remembered((model) => remembered((usageType) => chargeOf(usageType, model || undefined)));

/** From the usage types in AWS's Price List, and the dimensions of its Marketplace products. */
const WORDS = vocabulary({
  'units, mantle, cross region, geo, cris, price, per, million, 1 million, 1k, 1m, on demand, inference': {},
  response: { direction: 'output' },
  speech: { modality: 'audio' },
  fast: { serviceTier: 'fast' },
  'latency optimized': { serviceTier: 'optimized' },
  'lctx, long ctx': { band: 'long' },
  '30m': {},
});
const CAPACITY = /provisioned|reserved/;
const NON_TOKEN =
  /guardrail|storage|custom|knowledge|\bflow|agent ?core|automation|\b(web)?search|rerank|\bimages\b/;
const GOVCLOUD = /^UG[EW]\d-/;

function chargeOf(usageType: string, statedModel: string | undefined): Charge {
  const { named, rest } = splitName(usageType);
  const model = statedModel ?? (named && usageTypeModel(named));
  const text = wordsOf(withWordsApart(usageType)).join(' ');
  if (CONSUMPTION_UNITS.test(text)) return { kind: 'usage' };
  if (CAPACITY.test(text)) return capacityCharge(model);
  // A custom model's tokens are calls, though its training and storage are not.
  if (NON_TOKEN.test(text) && !/(input|output) token/.test(text)) return { kind: 'non_token', model };

  const unclassified: Charge = { kind: 'unclassified', model: statedModel };
  const parsed = parseName(wordsOf(withWordsApart(rest)), WORDS);
  if (!parsed || parsed.others.length > 0 || !/token/i.test(rest) || (named && !model)) return unclassified;
  const place = GOVCLOUD.test(usageType) ? 'us-gov-west-1' : parsed.meaning.region;
  const region = regionOf({ provider: 'aws-bedrock', model: undefined, region: place });
  const charge = tokenCharge({ ...parsed.meaning, region }, model);
  return charge.kind === 'usage' ? charge : unclassified;
}

/** Each gives the model as written, if it names one, and the words for its meter. */
const SHAPES = [
  // USE1-MP:USE1_CacheWriteInputTokenCount_Global-Units
  /^(?:\w+-)?MP:(?:[A-Z]{2,4}\d?_)?(?<rest>.*)$/,
  // USE1-Claude4.6Sonnet-cache-read-input-token-count
  /^(?:[A-Z]{2,4}\d-|EU-)?(?<named>\S+?)-(?<rest>(?:mantle|LatencyOptimized|Provisioned|Reserved|(?:(?:text|speech|audio|image|video)-)?(?:input|output|cache))\S*)$/,
  // $0.003 per 1K input tokens for Claude Sonnet 4.6 in US East (N. Virginia)
  /^(?:\$|USD ?)?[\d.]+ (?<rest>per .*?) for (?<named>.+?)(?: in .*)?$/,
  // AWS Marketplace software usage|us-east-1|Million Input Tokens
  /\|(?<rest>[^|]*)$/,
];

function splitName(usageType: string): { named?: string; rest: string } {
  const { named, rest = '' } = SHAPES.map((shape) => shape.exec(usageType)?.groups).find(Boolean) ?? {};
  return { named, rest };
}
