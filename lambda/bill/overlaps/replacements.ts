import {
  areComparable,
  FILTER_FIELDS,
  type FilterField,
  type Filters,
  LISTED,
  labelOf,
  labelsIn,
} from './filters.ts';
import { agree, bestVersion, isStaler, mergedVersion, restricted, type Version } from './versions.ts';

/** One version of a slice was counted in place of another. */
export interface Replacement {
  counted: Version;
  superseded: Version;
  /** True when their totals differ and neither is known to be the fresher. */
  isDoubtful: boolean;
}

/**
 * Picks the version of a slice that counts. If one export is filtered to key A and another to key B, each key
 * is decided on its own, and their sum is then compared with the exports that list no keys.
 */
export function chooseVersion(
  versions: Version[],
  filters: Filters,
  replacements: Replacement[],
  fields: readonly FilterField[] = FILTER_FIELDS,
): Version {
  for (const field of fields) {
    if (filters[field].size === 0) continue;
    const filtered = versions.find(({ delivery }) => filters[field].has(delivery));
    if (filtered === undefined) continue;
    const alike = versions.filter(({ delivery }) => areComparable(delivery, filtered.delivery, field));
    const chosen = splitBy(field, alike, filters).map((ofLabel) =>
      chooseVersion(ofLabel, filters, replacements, fields.slice(fields.indexOf(field) + 1)),
    );
    if (chosen.length === 0) continue;
    const others = versions.filter((version) => !alike.includes(version));
    return chooseVersion([mergedVersion(chosen), ...others], filters, replacements, []);
  }
  const counted = bestVersion(versions);
  noteReplacements(counted, versions, replacements, isTie);
  return counted;
}

/** For each key or model, its rows in each version that was not filtered to leave it out. */
function splitBy(field: FilterField, versions: Version[], filters: Filters): Version[][] {
  return labelsIn(versions, field).map((label) =>
    versions
      .filter(({ delivery }) => !filters[field].has(delivery) || LISTED[field](delivery).has(label))
      .map((version) => restricted(version, (row) => labelOf(row, field) === label)),
  );
}

export function isTie(counted: Version, superseded: Version): boolean {
  return counted.isWhole === superseded.isWhole && !isStaler(superseded, counted);
}

export function noteReplacements(
  counted: Version,
  versions: Version[],
  replacements: Replacement[],
  isTied: typeof isTie,
): void {
  for (const superseded of versions) {
    const isDoubtful = !agree(counted, superseded) && isTied(counted, superseded);
    if (superseded !== counted && (isDoubtful || superseded.rows.length > 0))
      replacements.push({ counted, superseded, isDoubtful });
  }
}
