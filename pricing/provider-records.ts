import {
  azureDeploymentType,
  azureRegion,
  BEDROCK_ID,
  bedrockEndpoint,
  bedrockRegion,
  vertexEndpoint,
  vertexRegion,
  withoutAzureZone,
  withoutBedrockWrapping,
  withoutVertexWrapping,
} from './cloud-ids.ts';

/** The zone in which a billing day begins. */
export type Zone = 'UTC' | 'America/Los_Angeles';

/** What sets one provider apart. Generic code asks the record, and names no provider. */
export interface Provider {
  /** As a report shows it; the id by default. */
  name?: string;
  /** What logs and bills call it besides its id, with spaces between. */
  spellings?: string;
  /** Matches the lower-case names of models that it bills, unless a call says otherwise. */
  models?: RegExp;
  /** Finds, in any lower-case spelling of one of its models, the series that the model belongs to. */
  modelSeries?: RegExp;
  /** Begins its response ids, and no other provider's. */
  idPrefix?: string;
  /** Matches the host of its API, where calls reach it through another provider's SDK. */
  host?: RegExp;
  /** Matches the hosts that serve one region, and captures it. */
  regionalHost?: RegExp;
  /** Others copy its API, so its SDK or response shape does not show who bills a call. */
  hasCopiedApi?: boolean;
  /** Its response's `provider` is the host that it routed to, and not the biller. */
  routesToHosts?: boolean;
  /** The biller behind a host's name, where that name is another biller's. */
  hostBillers?: Record<string, string>;
  /** Its chat responses leave reasoning out of `completion_tokens`. */
  reasoningBesideOutput?: boolean;
  /** A model's name without what this provider writes around it. */
  plainModelName?(name: string): string;
  /** A call's region, where the model's name can hold it. */
  regionOfCall?(stated: string | undefined, model: string): string | undefined;

  /** The makers whose list prices it charges, each with what it writes before a model's name. */
  resells?: Record<string, string>;
  /** Its bills' word for a place, such as `regional`; undefined when the place does not tell the price. */
  billedRegion?(place: string): string | undefined;
  /** Audio input costs what text does, unless the table lists a rate for it. */
  audioAtInputRate?: boolean;

  /** The provider whose invoice has its charges. `owners` and `invoices` for that one cover this one too. */
  invoicedBy?: string;
  /** For how many days after a day has ended its exports go on filling it in. */
  settleDays?: number;
  /** Where its billing days and invoice months begin; UTC by default. */
  zone?: Zone;
  /** Its exports list single calls, which can be joined to the logs by id. */
  exportsListCalls?: boolean;
  /** Its exports that have no cache meter count cached tokens as plain input. */
  exportsFoldCache?: boolean;
  /** All of its export formats spell keys and models alike. */
  exportsSpellAlike?: boolean;
  /** True when its exports give the default project's rows no project. */
  defaultProjectHasNoId?: boolean;
  /** Sets of models that it bills under the same SKUs, so that the bill cannot tell them apart. */
  modelsSharingSkus?: string[][];
  /** Which of its usage exports meters a model. The first match decides. */
  usageKinds?: [RegExp, string][];
}

const GOOGLE_BILLING: Provider = {
  audioAtInputRate: true,
  zone: 'America/Los_Angeles',
  settleDays: 1,
  modelsSharingSkus: [['gemini-3-pro-preview', 'gemini-3.1-pro-preview']],
};

/** The first whose `models` match is a model's biller, so the clouds come before the makers that they resell. */
const RECORDS: Record<string, Provider> = {
  'aws-bedrock': {
    name: 'Amazon Bedrock',
    spellings: 'aws bedrock amazon amazon-bedrock bedrock-converse bedrock-mantle anthropic-bedrock',
    models: new RegExp(`${BEDROCK_ID.source}|^arn:aws[a-z-]*:bedrock:`),
    plainModelName: withoutBedrockWrapping,
    regionOfCall: bedrockRegion,
    idPrefix: 'msg_bdrk_',
    regionalHost: /\bbedrock-[a-z-]+\.([a-z-]+-\d)\.(?:amazonaws\.com|api\.aws)\b/,
    resells: { anthropic: '', openai: '' },
    billedRegion: bedrockEndpoint,
  },
  'google-vertex': {
    ...GOOGLE_BILLING,
    name: 'Vertex AI',
    spellings:
      'vertex vertex-ai vertex-ai-beta google-vertex-ai gcp.vertex_ai gcp-vertex anthropic-vertex vertex-anthropic',
    models: /^(projects|publishers)\/|^claude.*@/,
    plainModelName: withoutVertexWrapping,
    regionOfCall: vertexRegion,
    idPrefix: 'msg_vrtx_',
    host: /aiplatform\.googleapis\.com/,
    regionalHost:
      /\b([a-z]+-[a-z]+\d+)-aiplatform\.googleapis\.com|\baiplatform\.([a-z]+)\.rep\.googleapis\.com/,
    resells: { google: '', anthropic: '', xai: '' },
    billedRegion: vertexEndpoint,
    invoicedBy: 'google',
  },
  openai: {
    name: 'OpenAI',
    spellings: 'openai-api text-completion-openai',
    models: /^(ft:)?(gpt|chatgpt|o\d|codex|text-embedding-(3|ada)|whisper|dall-e|tts-|computer-use)/,
    regionalHost: /\b([a-z]{2})\.api\.openai\.com/,
    hasCopiedApi: true,
    exportsSpellAlike: true,
    usageKinds: [
      [/embedding/, 'embeddings'],
      [/moderation/, 'moderations'],
      [/^(dall-e|gpt-image)/, 'images'],
      [/^tts-/, 'audio_speeches'],
      [/^whisper/, 'audio_transcriptions'],
      [/./, 'completions'],
    ],
  },
  anthropic: {
    name: 'Anthropic',
    spellings: 'claude anthropic-api',
    models: /^claude/,
    modelSeries: /haiku|sonnet|opus|fable|mythos/,
    hasCopiedApi: true,
    defaultProjectHasNoId: true,
  },
  google: {
    ...GOOGLE_BILLING,
    name: 'Google',
    spellings:
      'gemini gemini-api google-gemini google-ai google-ai-studio ai-studio google-genai google-gla google-generative-ai gcp.gemini gcp.gen_ai',
    models: /^(models\/)?(gemini|gemma|imagen|veo)/,
    hasCopiedApi: true,
  },
  azure: {
    name: 'Azure',
    spellings:
      'azure-openai azure-ai azure.ai.openai azure.ai.inference az.ai.openai az.ai.inference azure-foundry microsoft',
    host: /\.azure\.com/,
    plainModelName: withoutAzureZone,
    regionOfCall: azureRegion,
    resells: { openai: '', anthropic: '', xai: '' },
    billedRegion: azureDeploymentType,
    modelsSharingSkus: [
      ['grok-4-fast-reasoning', 'grok-4-fast-non-reasoning'],
      ['grok-4-1-fast-reasoning', 'grok-4-1-fast-non-reasoning'],
      ['deepseek-r1', 'deepseek-r1-0528'],
    ],
  },
  openrouter: {
    name: 'OpenRouter',
    spellings: 'openrouter-ai',
    idPrefix: 'gen-',
    host: /openrouter\.ai/,
    routesToHosts: true,
    hostBillers: { google: 'google-vertex' },
    resells: { openai: 'openai/', anthropic: 'anthropic/', google: 'google/', xai: 'x-ai/' },
    exportsListCalls: true,
    exportsFoldCache: true,
  },
  xai: { name: 'xAI', spellings: 'grok', models: /^grok/, reasoningBesideOutput: true },
  deepseek: { name: 'DeepSeek', spellings: 'deepseek-ai', models: /^deepseek-(chat|reasoner|flash|v\d)/ },
  mistral: {
    name: 'Mistral',
    spellings: 'mistral-ai',
    models: /^(open-)?(mi[sx]tral|ministral|magistral|codestral|devstral|pixtral|voxtral)/,
  },
  groq: {
    name: 'Groq',
    spellings: 'groq-cloud',
    models: /^llama-?3.*-(versatile|instant|specdec|8192)$/,
    host: /api\.groq\.com/,
  },
  cursor: { name: 'Cursor' },
  perplexity: { spellings: 'perplexity-ai pplx', models: /^(sonar|pplx)/ },
  cerebras: { spellings: 'cerebras-ai' },
  cohere: { spellings: 'cohere-chat', models: /^command-/ },
  together: { spellings: 'together-ai' },
  fireworks: { spellings: 'fireworks-ai' },
  moonshot: { spellings: 'moonshot-ai', models: /^(kimi-|moonshot-v)/ },
  minimax: { models: /^minimax-/ },
  voyage: { spellings: 'voyage-ai', models: /^voyage-/ },
  zai: { spellings: 'z.ai', models: /^glm-/ },
};

export const PROVIDERS = new Map(Object.entries(RECORDS));

const PLAIN: Provider = {};

/** Any id will do: a provider without a record has no quirks. */
export function providerOf(id: string): Provider {
  return PROVIDERS.get(id) ?? PLAIN;
}
