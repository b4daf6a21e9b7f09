import { providerOf } from '../../../pricing/provider-records.ts';
import { compositeKey, groupBy } from '../../model/collections.ts';
import { LISTED } from '../overlaps/filters.ts';
import { dailyTotals } from '../overlaps/relations.ts';
import { type Delivery, finalUntilMs } from './delivery.ts';
import { sharesLabel } from './labels.ts';
import { isCost, type Row } from './parts.ts';

/**
 * Where the default project has no id, a file of its rows alone looks like a total over all projects. But a total
 * holds the other projects' spend. One that lacks most of that is the default project's, and adds to theirs.
 * `deliveries` are of one format.
 */
export function withDefaultProject(deliveries: Delivery[]): Delivery[] {
  const provider = deliveries[0]?.parts[0]?.source.provider ?? '';
  if (!providerOf(provider).defaultProjectHasNoId) return deliveries;
  const named = deliveries.filter(
    ({ naming, rows }) => naming === 'id' && rows.every(({ line }) => line.project !== undefined),
  );
  return deliveries.map((own) => {
    const isDefault =
      own.naming === 'none' &&
      named.some((other) => lacksSpendOf(own, other)) &&
      !named.some((other) => repeatsPartOf(own, other));
    return isDefault ? { ...own, naming: 'id' } : own;
  });
}

const MIN_DAYS = 3;

/** On most days that are final in both, it has under half of what the other has of some model's meter. */
function lacksSpendOf(own: Delivery, other: Delivery): boolean {
  const hasModels = [own, other].every(({ rows }) => rows.some(({ line }) => line.model !== undefined));
  const skuOf = ({ line }: Row): string =>
    hasModels ? compositeKey(line.model, isCost(line) ? line.meter : undefined) : '';
  const [fromMs, toMs] = [
    own.scopes[0]?.period.fromMs ?? 0,
    Math.min(finalUntilMs(own), finalUntilMs(other)),
  ];
  const theirs = other.rows.filter(({ period }) => fromMs <= period.fromMs && period.toMs <= toMs);
  const ours = groupBy(own.rows, skuOf);
  const shortDays = [...groupBy(theirs, skuOf)].flatMap(([sku, rows]) => {
    const held = dailyTotals(ours.get(sku) ?? []);
    return [...dailyTotals(rows)].flatMap(([day, total]) => (2n * (held.get(day) ?? 0n) < total ? day : []));
  });
  const days = dailyTotals(theirs).size;
  return days >= MIN_DAYS && 2 * new Set(shortDays).size > days;
}

/** An export that is filtered to a project, a key or some models, and not grouped by project, names none either. */
function repeatsPartOf(own: Delivery, other: Delivery): boolean {
  const ours = dailyTotals(own.rows);
  const parts = [
    ...groupBy(other.rows, ({ line }) => line.project).values(),
    ...groupBy(other.rows, ({ line }) => line.apiKey).values(),
    other.rows.filter(({ line }) => LISTED.model(own).has(line.model)),
  ];
  const isRepeated = (rows: Row[]): boolean => {
    const shared = [...dailyTotals(rows)].filter(([day]) => ours.has(day));
    return 2 * shared.filter(([day, total]) => ours.get(day) === total).length > shared.length;
  };
  return sharesLabel(own, other, 'apiKey') || parts.some(isRepeated);
}
