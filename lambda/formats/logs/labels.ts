import { type Fields, isFields } from '../../../pricing/usage/fields.ts';
import { fillDimensions, inheritLabels, LABELS, type WithDimensions } from '../../model/labels.ts';
import { blanksOf } from '../../model/shapes.ts';
import { decoded } from '../json.ts';
import { DimensionKeys, readDimensionTag } from './dimensions.ts';
import { byLayout, labelWordOf, wordOf } from './layout.ts';

/** What a record can say about a call besides its labels, with keys as in the label table. */
const DETAILS = [
  {
    name: 'time',
    keys: 'timestamp time ts datetime starttime startedat requesttime eventtime loggedat asctime timestampms timems timemillis occurredat timeutc timestamputc createdat created',
  },
  { name: 'date', keys: 'date day' },
  { name: 'place', keys: 'region' },
  { name: 'id', keys: 'responseid' },
  { name: 'batch', keys: 'isbatch batch' },
  { name: 'latency_ms', keys: 'latencyms durationms elapsedms responsetimems' },
  { name: 'cost', keys: 'costusd totalcostusd cost totalcost' },
] as const;

/** The keys of `RawLabels` in order, each with its `field` in a mapping. */
export const RAW_FIELDS = [...LABELS, ...DETAILS.map((detail) => ({ ...detail, field: detail.name }))];
export type RawName = (typeof RAW_FIELDS)[number]['name'];

/** Values as the record has them, unchecked. */
export type RawLabels = Record<RawName, unknown> & WithDimensions;

export const noLabels = blanksOf<RawLabels>([...RAW_FIELDS.map(({ name }) => name), 'dimensions']);

const LABEL_OF_WORD = new Map(
  RAW_FIELDS.flatMap(({ name, keys }) =>
    keys.split(' ').map((word, rank) => [word, { name, rank }] as const),
  ),
);
/** OpenTelemetry has no attribute for a team, and tells each company to put its own under a prefix. */
const NAMESPACED_TEAM = /^(?!.*(input|output|prompt|completion|tool)).+\.team([._]name)?$/;
/** Objects beside the response that hold more labels, worst first. */
const METADATA_KEYS = ['extra', 'context', 'tags', 'labels', 'meta', 'metadata'];
/** `api_key` holds the secret as often as its id. */
const KEY_ID = /^(key|apikey)_/;

function labelOf(key: string): { name: RawName; rank: number } | undefined {
  const label = LABEL_OF_WORD.get(labelWordOf(key));
  return label ?? (NAMESPACED_TEAM.test(key) ? { name: 'team', rank: LABEL_OF_WORD.size } : undefined);
}

/** Where an object with certain keys has its labels. */
export interface LabelLayout {
  /** For each key in turn, the label that it is the best source of. */
  best: (RawName | undefined)[];
  /** Other sources of those labels, worst first. */
  others: { key: string; name: RawName }[];
  metadataKeys: string[];
  keyOrSecret: string | undefined;
  dimensions: DimensionKeys;
}

export function studyLabels(keys: string[]): LabelLayout {
  const sources = keys
    .flatMap((key) => {
      const label = labelOf(key);
      return label ? [{ key, name: label.name, rank: label.rank }] : [];
    })
    .sort((a, b) => b.rank - a.rank);
  const bestKeys = new Map(sources.map(({ key, name }) => [name, key]));
  const nameOf = new Map(Array.from(bestKeys, ([name, key]) => [key, name]));
  return {
    best: keys.map((key) => nameOf.get(key)),
    others: sources.filter(({ key }) => !nameOf.has(key)),
    metadataKeys: METADATA_KEYS.flatMap((word) => keys.filter((key) => wordOf(key) === word)),
    keyOrSecret: keys.find((key) => wordOf(key) === 'apikey'),
    dimensions: new DimensionKeys(keys),
  };
}

const labelLayoutOf = byLayout(studyLabels);

/** Reads the labels of an object and its metadata into `labels`, replacing those already there. */
export function readLabels(labels: RawLabels, object: Fields, layout = labelLayoutOf(object)): RawLabels {
  for (const key of layout.metadataKeys) readMetadata(labels, object[key]);
  return readOwnKeys(labels, object, layout);
}

/** Metadata as an object, as JSON text, or as a list of tags such as `team:search`. */
export function readMetadata(labels: RawLabels, value: unknown): void {
  const metadata = decoded(value);
  if (!isFields(metadata)) return;
  if (!Array.isArray(metadata)) {
    readOwnKeys(labels, metadata, labelLayoutOf(metadata));
    return;
  }
  if (metadata.length === 0) return;
  const tagged = noLabels();
  for (const tag of metadata) {
    const [, key = '', text] = (typeof tag === 'string' && /^([\w.-]+)[:=](.+)$/.exec(tag)) || [];
    const name = text && labelOf(key)?.name;
    if (name) tagged[name] = text;
    if (text) readDimensionTag(tagged, key, text);
  }
  inheritLabels(labels, tagged);
}

function readOwnKeys(labels: RawLabels, object: Fields, layout: LabelLayout): RawLabels {
  if (layout.keyOrSecret !== undefined) {
    const value = object[layout.keyOrSecret];
    if (typeof value === 'string' && KEY_ID.test(value)) labels.apiKey = value;
  }
  layout.dimensions.read(labels, object);
  for (const { key, name } of layout.others) setLabel(labels, name, object[key]);
  // V8 reads the values of a `for…in` by position, several times faster than by name.
  let position = 0;
  for (const key in object) {
    const name = layout.best[position++];
    if (name !== undefined) setLabel(labels, name, object[key]);
  }
  return labels;
}

/** Leaves the label as it is when the value is empty. Of `{ id, name }` it takes the name. */
export function setLabel(labels: RawLabels, name: RawName, value: unknown): void {
  const scalar = isFields(value) && name !== 'time' ? (value.name ?? value.id) : value;
  if (scalar === undefined || scalar === null || scalar === '') return;
  // A store by a computed name is slow, and these are on most lines.
  if (name === 'time') labels.time = scalar;
  else if (name === 'model') labels.model = scalar;
  else if (name === 'team') labels.team = scalar;
  else if (name === 'provider') labels.provider = scalar;
  else if (name === 'serviceTier') labels.serviceTier = scalar;
  else if (name === 'project') labels.project = scalar;
  else if (name === 'apiKey') labels.apiKey = scalar;
  else if (name === 'latency_ms') labels.latency_ms = scalar;
  else labels[name] = scalar;
}

/** For a tool's record whose other keys are the tool's own, and no labels. */
export function readDimensions(labels: RawLabels, object: Fields): void {
  labelLayoutOf(object).dimensions.read(labels, object);
}

export function labelsOf(object: Fields): RawLabels {
  return readLabels(noLabels(), object);
}

/** Supplies the labels that are missing. */
export function fillLabels(labels: RawLabels, from: RawLabels): void {
  fillDimensions(labels, from);
  for (const key in from) {
    const name = key as RawName;
    if (from[name] !== undefined) labels[name] ??= from[name];
  }
}

/** Supplies them from a record of several calls, leaving out its id, cost and latency, which are no one call's. */
export function shareLabels(labels: RawLabels, from: RawLabels): void {
  const { id, cost, latency_ms } = labels;
  fillLabels(labels, from);
  labels.id = id;
  labels.cost = cost;
  labels.latency_ms = latency_ms;
}
