import { remembered } from '../../../../pricing/remembered.ts';
import { claudeId, isNewModel, listedModel } from '../cloud/sku-models.ts';

const provider = 'aws-bedrock';
const MARKETPLACE_EDITION = /^(.+?)(?: v\d)? \(Amazon Bedrock Edition\)$/i;

/** Bedrock's model ids start with their vendor, and the names on its bills do not. */
const MODEL_IDS: [RegExp, string][] = [
  [/^titan-embeddings?-v-?2.*/, 'amazon.titan-embed-text-v2'],
  [/^titan-embeddings?-g-?1-/, 'amazon.titan-embed-'],
  [/^titan-text-g-?1-/, 'amazon.titan-text-'],
  [/^(nova|titan)/, 'amazon.$1'],
  [/^llama-?(\d)[.-]?(.+?)(-instruct)?$/, 'meta.llama$1-$2-instruct'],
  [/^deep-?seek-/, 'deepseek.'],
  [/^qwen-?(?=\d)/, 'qwen.qwen'],
  [/^gemma/, 'google.gemma'],
  [/^(mixtral|[a-z]+stral|pixtral|voxtral)-/, 'mistral.$1-'],
  [/^mini-?max/, 'minimax.minimax'],
  [/^grok/, 'xai.grok'],
  [/^glm/, 'zai.glm'],
  [/^kimi/, 'moonshotai.kimi'],
  [/^nemotron/, 'nvidia.nemotron'],
  [/^palmyra/, 'writer.palmyra'],
  [/^jamba/, 'ai21.jamba'],
  [/^embed-(?:model-)?(\d)-(?:model-)?(english|multilingual)$/, 'cohere.embed-$2-v$1'],
  [/^embed-(\d)-model$/, 'cohere.embed-v$1'],
  [/^(command|embed)/, 'cohere.$1'],
];

/** The id that a log would have for `Nova2.0Lite` or `OpenAI GPT-5.6 Terra`. */
function idOf(written: string): string {
  const name = written
    .replace(/^(OpenAI|Anthropic|Meta|Cohere|Writer|xAI|NVIDIA|AI21)[ -]/i, '')
    .replace(/(?<=[a-z])(?=[A-Z])|(?<=[a-z]{2})(?=\d)|(?<=\d)(?=[A-Z][a-z])| - | /g, '-')
    .replace(/(?<=\d)\.0(?=-|$)/, '')
    .replace(/\+$/, '-plus')
    .toLowerCase();
  if (name.startsWith('claude')) return claudeId(name);
  const [pattern, id = ''] = MODEL_IDS.find(([candidate]) => candidate.test(name)) ?? [];
  return pattern ? name.replace(pattern, id) : name;
}

const modelOfProduct = remembered((productName: string): string | null => {
  const written = MARKETPLACE_EDITION.exec(productName)?.[1];
  if (written === undefined) return null;
  return listedModel(provider, written) ?? listedModel(provider, idOf(written)) ?? idOf(written);
});

/** A Marketplace product is one model, so all of its name is that model's. */
export function productModel(productName: string): string | undefined {
  return modelOfProduct(productName) ?? undefined;
}

/** Undefined for a name that may be a model with an unknown word on it. */
export function usageTypeModel(written: string): string | undefined {
  if (/^[a-z]+\.[a-z]/.test(written)) {
    // A whole id. Qwen's have `-instruct` on the bill only.
    const id = written.replace(/^(qwen\..*)-instruct$/, '$1');
    return listedModel(provider, id) ?? id;
  }
  const id = idOf(written);
  return listedModel(provider, id) ?? (isNewModel(provider, id) ? id : undefined);
}
