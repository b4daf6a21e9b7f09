import { remembered } from '../../../../pricing/remembered.ts';
import type { Charge } from '../charges.ts';
import { isNewModel, listedModel } from '../cloud/sku-models.ts';
import {
  CONSUMPTION_UNITS,
  capacityCharge,
  parseName,
  tokenCharge,
  UNCLASSIFIED,
  vocabulary,
  withWordsApart,
  wordsOf,
} from '../cloud/sku-words.ts';
import type { Tags } from '../cloud/tags.ts';
import { namesLlmVendor } from '../cloud/vendors.ts';

/** Given a row's category, subcategory, product, meter and publisher. */
export const isAzureLlm = remembered(
  (names: string): boolean =>
    /foundry models/i.test(names) ||
    namesLlmVendor(names) ||
    (/cognitive services|ai services|foundry/i.test(names) && /tokens|provisioned/i.test(names)),
);

/** The resource that holds the deployments is to Azure what a project is to OpenAI. */
export function azureProject(
  resourceId: string | undefined,
  subscription: string | undefined,
): string | undefined {
  const resource = /\/accounts\/([^/]+)/i.exec(resourceId ?? '')?.[1];
  return (resource ?? (resourceId ?? subscription)?.split('/').at(-1))?.toLowerCase();
}

/** Azure tags each row with the name of its deployment. */
export function azureDeployment(resourceId: string | undefined, tags: Tags | undefined): string | undefined {
  return tags?.deployment ?? /\/accounts\/[^/]+\/deployments\/([^/]+)/i.exec(resourceId ?? '')?.[1];
}

/** From the meter names in Azure's Retail Prices API. */
const WORDS = vocabulary({
  '1k, 1m, std, rsng': {},
  'in, inp, inpt': { direction: 'input' },
  'out, opt, outp, outpt': { direction: 'output' },
  'cd, cchd, ccchd, cched': { isCached: true },
  wr: { isWrite: true },
  txt: { modality: 'text' },
  aud: { modality: 'audio' },
  img: { modality: 'image' },
  fl: { serviceTier: 'flex' },
  pp: { serviceTier: 'priority' },
  'gl, glb, glbl': { region: 'global' },
  'dz, dzn, dzone, data zone': { region: 'data-zone' },
  'rg, rgnl, regnl': { region: 'regional' },
  'sh co, short co': { band: 'short' },
  'l, lo co, long co': { band: 'long' },
});
const CAPACITY = /provisioned|\bptu/i;
const NON_TOKEN = /hosting|hstng|training|trng|storage|code.interpreter|(?<!re)search(?!.*tokens)|session/i;
/** Only these have a meter for each modality. In `gpt-4o-aud` and `gpt-4o-txt` the word stands for another model. */
const MULTIMODAL = /image|realtime|audio|transcribe|tts/;

/** Reads `gpt-4o-mini-0718-Outp-regnl Tokens` and `56sol ShCo Cd Inp Fl Gl 1M Tokens`. */
export function azureCharge(meterName: string, subcategory = ''): Charge {
  return chargesIn(subcategory)(meterName);
}

const chargesIn = remembered((subcategory: string) => {
  // `Azure Deepseek Models` has meters such as `R1 Inp glbl Tokens`.
  const family = /^azure (?!open ?ai)(\w+)/i.exec(subcategory)?.[1]?.toLowerCase();
  return remembered((meterName: string) => meterCharge(meterName, family));
});

function meterCharge(meterName: string, family: string | undefined): Charge {
  if (CONSUMPTION_UNITS.test(meterName)) return { kind: 'usage' };
  if (CAPACITY.test(meterName)) return capacityCharge();
  if (NON_TOKEN.test(meterName)) return { kind: 'non_token' };
  // Where `image` begins a name, or follows `gpt`, it is the model.
  const spelt = withWordsApart(meterName.replace(/deepseek/i, 'deepseek').replace(/^text.(?=embed)/i, ''));
  const [, imageModel, rest = ''] = /^((?:gpt[ -])?(?:image|img)\b)?(.*)/is.exec(spelt) ?? [];
  const parsed = parseName([...(imageModel ? ['gpt-image'] : []), ...wordsOf(rest)], WORDS);
  const model = parsed && modelOf(parsed.others, family);
  if (!model || (parsed.meaning.modality && !MULTIMODAL.test(model))) return UNCLASSIFIED;
  return tokenCharge(parsed.meaning, model);
}

/**
 * A meter dates its snapshot without the year. OpenAI's date matters only where the tables price it apart.
 * Another maker's is part of the id, as in `DeepSeek-V4-Flash-0731`.
 */
function modelOf(runs: string[][], family: string | undefined): string | undefined {
  const dated = fullName(runs.flat().join('-'), family);
  const name = family ? dated : dated.replace(/-(0\d|1[0-2])[0-3]\d(20\d\d)?(?=-|$)/, '');
  // A model that thinks only when asked has no `thinking` in its id.
  const spellings = [dated, name, name.replace(/-thinking$/, '')];
  const listed = spellings.map((each) => listedModel('azure', each)).find(Boolean);
  if (listed !== undefined || runs.length !== 1 || !isNewModel('azure', name)) return listed;
  return name.replace(/^gpt-.*-chat$/, '$&-latest').replace(/^llama-.*\db$/, '$&-instruct');
}

/** Newer meters leave out the family and the version's point: `56sol` is `gpt-5.6-sol`. */
function fullName(written: string, family: string | undefined): string {
  if (family !== undefined) {
    return written.includes(family) || /^[a-z]+stral/.test(written) ? written : `${family}-${written}`;
  }
  return written
    .replace(/(?<=^|-)rt(?=-|$)/, 'realtime')
    .replace(/^(?=\d|realtime|chat-latest)/, 'gpt-')
    .replace(/^gpt-([3-9])(\d)(?=-|$)/, 'gpt-$1.$2')
    .replace(/^(?=embedding)/, 'text-');
}
