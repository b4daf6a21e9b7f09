import { providerOf } from '../../../pricing/provider-records.ts';
import { inferProvider, providerId, serviceTierOf } from '../../../pricing/providers.ts';
import type { Usage } from '../../../pricing/types.ts';
import { type Call, SHARED_FIELDS, type SharedFields } from '../../model/call.ts';
import { labelsWith } from '../../model/labels.ts';
import { blanksOf, ValueTree, valuesOf } from '../../model/shapes.ts';
import { UNKNOWN_PROVIDER } from './counts.ts';
import { CLEANERS, GroupLabels, isTrue } from './label-text.ts';
import type { RawLabels } from './labels.ts';

const SET_LABELS = labelsWith('storage', 'set');
const FROM_LABELS = [...SET_LABELS.map(({ name }) => name), 'batch', 'place'] as const;
const FROM_USAGE = [
  'status',
  'anomaly',
  'region',
  'reasoningEffort',
  'provider',
  'serviceTier',
  'model',
] as const;
const labelValues = valuesOf(FROM_LABELS);
const usageValues = valuesOf(FROM_USAGE);
const blankFields = blanksOf<Pick<Call, keyof SharedFields>>(SHARED_FIELDS);

/** All that a call's shared fields may depend on, as it is all that they are remembered by. */
type SaidLabels = Pick<RawLabels, (typeof FROM_LABELS)[number]>;
type SaidUsage = Pick<Usage, (typeof FROM_USAGE)[number]>;

/** A prompt's version may differ on every line. */
const MAX_REMEMBERED = 50_000;

/** Works out the fields that calls share, once for each way in which a file states them. */
export class SharedFieldsOf {
  readonly groups = new GroupLabels();
  readonly #defaults: RawLabels;
  readonly #readFor: string;
  #tree = new ValueTree<SharedFields>();
  #remembered = 0;

  constructor(defaults: RawLabels, readFor: string) {
    this.#defaults = defaults;
    this.#readFor = readFor;
  }

  of(
    usage: Usage,
    labels: RawLabels,
    id: string | undefined,
    layout: string,
    stamp: Call['stamp'],
  ): SharedFields {
    const issuer = inferProvider(undefined, id);
    const node = this.#tree
      .at([layout, stamp, issuer, usage.quantities ? undefined : false])
      .at(usageValues(usage))
      .at(labelValues(labels));
    node.answer ??= this.#workOut(usage, labels, issuer, layout, stamp);
    return node.answer;
  }

  /** The record comes first, then its path, then the mapping's defaults. */
  #workOut(
    usage: SaidUsage,
    labels: SaidLabels,
    issuer: string | undefined,
    layout: string,
    stamp: Call['stamp'],
  ): SharedFields {
    if (++this.#remembered % MAX_REMEMBERED === 0) this.#tree = new ValueTree();
    const { groups } = this;
    const defaults = this.#defaults;
    const model = groups.textOf(modelOf(usage.model, labels.model) ?? defaults.model);
    const statedProvider = groups.textOf(labels.provider ?? defaults.provider);
    const call = blankFields();
    call.provider =
      statedProvider === undefined ? inferredProvider(usage, model, issuer) : providerId(statedProvider);
    call.providerStated = statedProvider !== undefined;
    call.model = model;
    call.serviceTier = isTrue(labels.batch)
      ? 'batch'
      : this.#tierOf(usage.serviceTier, labels.serviceTier ?? defaults.serviceTier);
    call.region = groups.textOf(
      usage.region ?? labels.region ?? cloudRegion(call, labels.place) ?? defaults.region,
    );
    call.reasoningEffort = groups.textOf(usage.reasoningEffort ?? labels.reasoningEffort);
    call.status = usage.status;
    call.anomaly = usage.anomaly;
    call.layout = layout;
    call.stamp = stamp;
    call.readFor = this.#readFor;
    for (const { name, clean, fallback } of SET_LABELS) {
      if (clean !== 'response')
        (call as Record<typeof name, unknown>)[name] = CLEANERS[clean](
          labels[name],
          fallback && defaults[name],
          groups,
        );
    }
    return call;
  }

  /** The tier that was served decides. But a batch's responses say `standard`, so only a label can tell. */
  #tierOf(served: string | undefined, label: unknown): string | undefined {
    const labelled = typeof label === 'string' ? serviceTierOf(label) : undefined;
    const tier = served === undefined || labelled === 'batch' ? labelled : served;
    return tier === 'standard' ? tier : this.groups.textOf(tier);
  }
}

/** The response's model, unless the record has Bedrock's or Vertex's id for it, whose region decides the price. */
function modelOf(answered: string | undefined, label: unknown): unknown {
  if (answered === undefined || answered === label || typeof label !== 'string') return answered ?? label;
  const isRouted = inferProvider(label) === 'aws-bedrock' || label.startsWith('projects/');
  return isRouted && !label.includes('application-inference-profile') ? label : answered;
}

/** How clouds name where they serve a model: by scope, by deployment type, or as in `us-east5`. */
const SERVING_PLACE = /^(us|eu|apac|regional|standard|(global|data[ _-]?zone)[a-z _-]*|[a-z]+-[a-z]+\d+)$/;

/** A bare `region` is the application's own, unless the biller prices by that word and the model's name has none. */
function cloudRegion({ provider, model = '' }: SharedFields, value: unknown): string | undefined {
  if (typeof value !== 'string') return undefined;
  const { billedRegion, regionOfCall } = providerOf(provider);
  const place = value.toLowerCase();
  const isPriced = billedRegion?.(place) !== undefined && SERVING_PLACE.test(place);
  return isPriced && regionOfCall?.(undefined, model) === undefined ? place : undefined;
}

/** Many services answer in OpenAI's shape, so a model named outside the response says more than the shape. */
function inferredProvider(
  { provider, model: ownModel }: SaidUsage,
  model: string | undefined,
  issuer: string | undefined,
): string {
  const isGuess = provider === UNKNOWN_PROVIDER || (ownModel !== model && providerOf(provider).hasCopiedApi);
  return (isGuess ? (issuer ?? inferProvider(model)) : undefined) ?? provider;
}
