import { flatMapOf, getOrAdd, groupBy, setOf } from '../../model/collections.ts';
import type { Period } from '../../model/periods.ts';
import { type Delivery, finalUntilMs, projectsOf } from '../deliveries/delivery.ts';
import type { Row } from '../deliveries/parts.ts';
import { evidentFilters } from './filters.ts';
import { alternativesBy } from './pieces.ts';
import type { RelationOf } from './relations.ts';
import { chooseVersion, isTie, noteReplacements, type Replacement } from './replacements.ts';
import { withReachOfPieces, withRestatedProjects } from './restatements.ts';
import { type Section, sectionsOf } from './sections.ts';
import { type Buckets, eachSlice, reachingOver, versionsOf } from './slices.ts';
import { bestVersion, fallsShort, mergedVersion, type Version } from './versions.ts';

/** Decides which of an account's deliveries counts for each slice: one project's hour, day or longer period. */
export function resolveOverlaps(
  deliveries: Delivery[],
  relationOf: RelationOf,
): { rows: Row[]; replacements: Replacement[] } {
  if (deliveries.length === 1) return { rows: deliveries[0]?.rows ?? [], replacements: [] };
  const replacements: Replacement[] = [];
  const alternativesOf = alternativesBy(relationOf);
  const restated = withRestatedProjects(withReachOfPieces(deliveries, relationOf), relationOf);
  const rows = flatMapOf(sectionsOf(restated), (sections) => {
    const buckets = sharedBuckets(sections);
    const byNaming = groupBy(sections, namingAmong(sections));
    const groups = Array.from(byNaming.values(), (alike) =>
      chooseByProject(alike, buckets, alternativesOf, replacements),
    );
    const counted =
      groups.length > 1
        ? chooseByTotal(groups, buckets, replacements)
        : flatMapOf(groups[0]?.counted.values() ?? [], (versions) => versions);
    return flatMapOf(counted, (version) => version.rows);
  });
  return { rows, replacements };
}

/** One format may leave the default project unnamed where another gives its id, so they name projects two ways. */
function namingAmong(sections: Section[]): (section: Section) => string {
  const formatOf = ({ delivery }: Section): string | undefined => delivery.parts[0]?.source.format;
  const isUnnamed = ({ line }: Row): boolean => line.project === undefined && line.model !== undefined;
  const withUnnamed = new Set(
    sections.filter(({ naming, rows }) => naming === 'id' && rows.some(isUnnamed)).map(formatOf),
  );
  return (section) => `${section.naming} ${section.naming === 'id' && withUnnamed.has(formatOf(section))}`;
}

/** Overlapping rows share a bucket: one export's 24 hours are compared with another's one day. */
function sharedBuckets(sections: Section[]): Buckets {
  const periods = new Set<Period>();
  for (const { rows } of sections) setOf(rows, ({ period }) => period, periods);
  const buckets: Buckets = new Map();
  let bucket: Period = { fromMs: 0, toMs: 0 };
  for (const period of [...periods].sort((a, b) => a.fromMs - b.fromMs)) {
    if (period.fromMs >= bucket.toMs) bucket = { ...period };
    bucket.toMs = Math.max(bucket.toMs, period.toMs);
    buckets.set(period, bucket);
  }
  return buckets;
}

/** The deliveries that name projects one way (by id, by name or not at all), and their versions that count. */
interface NamingGroup {
  sections: Section[];
  counted: Map<Period, Version[]>;
}

/** A delivery counts only for projects that occur in it, so exports filtered to different ones add up. */
function chooseByProject(
  sections: Section[],
  buckets: Buckets,
  alternativesOf: (versions: Version[]) => Version[][],
  replacements: Replacement[],
): NamingGroup {
  const compared: { bucket: Period; versions: Version[] }[] = [];
  eachSlice(sections, buckets, (bucket, all) => {
    for (const versions of alternativesOf(all)) compared.push({ bucket, versions });
  });
  const filters = evidentFilters(compared.map(({ versions }) => versions));
  const counted: NamingGroup['counted'] = new Map();
  for (const { bucket, versions } of compared)
    getOrAdd(counted, bucket, (): Version[] => []).push(chooseVersion(versions, filters, replacements));
  return { sections, counted };
}

/** A project's id cannot be matched with its name, so each bucket's total over all projects is compared. */
function chooseByTotal(groups: NamingGroup[], buckets: Buckets, replacements: Replacement[]): Version[] {
  const periods = [...new Set(buckets.values())];
  const totals = groups.map(
    (group) => new Map(periods.map((bucket) => [bucket, wholeBucket(group, bucket)])),
  );
  const filtered = totals.filter((total) => totals.some((other) => isEvidentlyFiltered(total, other)));
  return periods.map((bucket) => {
    const versions = totals.flatMap((total) => total.get(bucket) ?? []);
    const isPartial = (version: Version): boolean =>
      filtered.some((total) => total.get(bucket) === version) &&
      versions.some((other) => fallsShort(version, other));
    const counted = bestVersion(versions.filter((version) => !isPartial(version)));
    // The smaller of the two may be a correction, or may have left projects out.
    noteReplacements(counted, versions, replacements, (a, b) => isTie(a, b) || fallsShort(a, b));
    return counted;
  });
}

function wholeBucket({ sections, counted }: NamingGroup, bucket: Period): Version | undefined {
  const covered = new Map(
    sections.map(({ delivery, scopes }) => [delivery, scopes.map(({ period }) => period)]),
  );
  const versions = counted.get(bucket) ?? versionsOf([], reachingOver(bucket, covered));
  return versions.length === 0 ? undefined : mergedVersion(versions);
}

const MIN_SHORT_BUCKETS = 3;

/** A correction lowers a few days. An export filtered to some projects is below the other on every day. */
function isEvidentlyFiltered(group: Map<Period, Version | undefined>, other: typeof group): boolean {
  const pairs = [...group].flatMap(([bucket, version]) => {
    const whole = other.get(bucket);
    const isComplete = whole !== undefined && whole.size > 0n && bucket.toMs <= finalUntilMs(whole.delivery);
    return version?.isWhole && isComplete ? [{ version, whole }] : [];
  });
  const projects = projectsOf(pairs.flatMap(({ version }) => version.rows));
  const isEnough = projects.size === 1 ? !projects.has(undefined) : pairs.length >= MIN_SHORT_BUCKETS;
  return isEnough && pairs.every(({ version, whole }) => fallsShort(version, whole));
}
