import { providerOf } from '../../../pricing/provider-records.ts';
import { rememberedFor } from '../../../pricing/remembered.ts';
import { flatMapOf, getOrAdd, setOf } from '../../model/collections.ts';
import { type Delivery, isCloudBill } from '../deliveries/delivery.ts';
import { isCost, type Row } from '../deliveries/parts.ts';
import { agree, restricted, type Version } from './versions.ts';

// No export says that it was filtered to some keys or models. Only another export of the same days shows it.

export const FILTER_FIELDS = ['apiKey', 'model'] as const;
export type FilterField = (typeof FILTER_FIELDS)[number];

/** The deliveries that list only some keys, or some models, and so say nothing of the others. */
export type Filters = Record<FilterField, Set<Delivery>>;

/** A charge for no model, such as a search, goes by its description. */
export function labelOf({ line }: Row, field: FilterField): string | undefined {
  if (field === 'apiKey') return line.apiKeyName ?? line.apiKey;
  return line.model ?? (isCost(line) && line.kind !== 'usage' ? line.description : undefined);
}

function labelsBy(field: FilterField): (delivery: Delivery) => Set<string | undefined> {
  return rememberedFor(({ rows }) => setOf(rows, (row) => labelOf(row, field)));
}

/** All the keys, or all the models, that a delivery lists. */
export const LISTED = { apiKey: labelsBy('apiKey'), model: labelsBy('model') };

export function labelsIn(versions: Version[], field: FilterField): (string | undefined)[] {
  return [...new Set(versions.flatMap(({ rows }) => rows.map((row) => labelOf(row, field))))];
}

/** Whether both are grouped by the field, and spell its labels alike. */
export function areComparable(a: Delivery, b: Delivery, field: FilterField): boolean {
  const isGrouped = (delivery: Delivery): boolean => {
    const labels = LISTED[field](delivery);
    // Playground calls have no key, but all tokens have a model.
    return !labels.has(undefined) || (field === 'apiKey' && labels.size > 1);
  };
  return spellingOf(a) === spellingOf(b) && isGrouped(a) && isGrouped(b);
}

function spellingOf({ parts: [part] }: Delivery): string | undefined {
  if (!part) return undefined;
  const { provider, format } = part.source;
  return providerOf(provider).exportsSpellAlike ? provider : format;
}

/** A key or model that is missing on one day may be a correction. Missing on two, it was filtered out. */
const MIN_FILTERED_DAYS = 2;

interface Evidence {
  /** Days on which another export has more, under labels that this one has nowhere. */
  days: Set<string>;
  /** Days on which the other export has the same spend under such labels, as after a renaming. */
  relabelledDays: Set<string>;
  /** Whether some other export of its days has no label in common with it. */
  isDisjoint: boolean;
}

/** `slices` holds every delivery's version of each slice. */
export function evidentFilters(slices: Version[][]): Filters {
  const contested = slices.filter((versions) => versions.length > 1);
  return { apiKey: filteredBy('apiKey', contested), model: filteredBy('model', contested) };
}

function filteredBy(field: FilterField, slices: Version[][]): Set<Delivery> {
  const evidence = new Map<Delivery, Evidence>();
  const none = (): Evidence => ({ days: new Set(), relabelledDays: new Set(), isDisjoint: false });
  const deliveries = [
    ...setOf(
      flatMapOf(slices, (versions) => versions),
      ({ delivery }) => delivery,
    ),
  ];
  const all = new Set(flatMapOf(deliveries, (delivery) => [...LISTED[field](delivery)]));
  for (const versions of slices) {
    for (const version of versions) {
      const own = LISTED[field](version.delivery);
      if (own.size === all.size) continue;
      const isListed = (row: Row): boolean => own.has(labelOf(row, field));
      if (versions.every((other) => other === version || other.rows.every(isListed))) continue;
      addEvidence(version, versions, field, getOrAdd(evidence, version.delivery, none));
    }
  }
  const isFiltered = ({ days, relabelledDays, isDisjoint }: Evidence): boolean =>
    days.size > relabelledDays.size && (isDisjoint || days.size >= MIN_FILTERED_DAYS);
  return new Set([...evidence].filter(([, found]) => isFiltered(found)).map(([delivery]) => delivery));
}

function addEvidence(version: Version, versions: Version[], field: FilterField, evidence: Evidence): void {
  const { delivery } = version;
  const own = LISTED[field](delivery);
  const isListed = (row: Row): boolean => own.has(labelOf(row, field));
  const fuller = versions.find(
    (other) => areComparable(delivery, other.delivery, field) && !other.rows.every(isListed),
  );
  const day = fuller?.rows[0]?.line.day;
  if (fuller === undefined || day === undefined) return;

  const isDisjoint = ![...LISTED[field](fuller.delivery)].some((label) => own.has(label));
  // A cloud's model is read from its rows, and two releases may spell one differently.
  if (isDisjoint && field === 'model' && isCloudBill(delivery)) return;
  // A key's id never changes, so two ids are two keys even if they spent the same.
  const isById = field === 'apiKey' && !delivery.parts[0]?.source.projectsByName;
  if (agree(version, fuller) && !(isDisjoint && isById)) {
    evidence.relabelledDays.add(day);
  } else if (isDisjoint || agree(version, restricted(fuller, isListed))) {
    evidence.days.add(day);
    evidence.isDisjoint ||= isDisjoint;
  }
}
