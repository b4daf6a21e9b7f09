import { providerOf } from '../../pricing/provider-records.ts';
import type { Coverage } from '../model/bill.ts';
import { type Day, daysBetween } from '../model/calendar.ts';
import { distinct, getOrAdd, groupBy, setOf } from '../model/collections.ts';
import { dayIn } from '../model/periods.ts';
import { isTyped } from '../model/terms.ts';
import { asOfMs, type Delivery, type Scope } from './deliveries/delivery.ts';
import type { Row } from './deliveries/parts.ts';
import { FILTER_FIELDS, LISTED } from './overlaps/filters.ts';

export type Subject = Pick<Coverage, 'provider' | 'account' | 'kind' | 'usageKind'>;

/** The projects with spend, keyed by `naming` and day. */
type ActiveProjects = Map<string, Set<string | undefined>>;

export function activeProjects(deliveries: Delivery[], counts?: (row: Row) => boolean): ActiveProjects {
  const active: ActiveProjects = new Map();
  for (const { rows, naming } of deliveries) {
    for (const [day, own] of groupBy(counts ? rows.filter(counts) : rows, ({ line }) => line.day)) {
      const projects = getOrAdd(active, naming + day, () => new Set());
      setOf(own, ({ line }) => line.project, projects).delete(undefined);
    }
  }
  return active;
}

interface FilterEvidence {
  /** From exports of the same kind. */
  alike: ActiveProjects;
  /** From the account's usage exports for a cost export, and the other way round. */
  opposite(): ActiveProjects;
}

/** `pieces` add up with the delivery. With those that end on its last day, it is one whole download. */
export function coverageOf(
  subject: Subject,
  delivery: Delivery,
  pieces: Delivery[],
  evidence: FilterEvidence,
): Coverage[] {
  const { zone, naming } = delivery;
  return delivery.covers.map((scope) => {
    const firstDay = dayIn(zone, scope.period.fromMs);
    const lastDay = dayIn(zone, scope.period.toMs - 1);
    const days = daysBetween(firstDay, lastDay);
    // A cloud bill has no filter, so any piece of it counts.
    const siblings = pieces.filter(({ parts }) =>
      parts.some(({ source }) => source.combines === 'chunks' || source.lastDay === lastDay),
    );
    const whole = new Set(scope.projects);
    for (const { covers } of siblings)
      for (const each of covers) for (const project of each.projects) whole.add(project);
    // Free or prepaid usage has no cost, so usage and cost exports may list different projects. That suggests
    // a filter only when this export has a single project.
    const isFiltered =
      missesProject(subject, whole, days, naming, evidence.alike) ||
      (whole.size === 1 && missesProject(subject, whole, days, naming, evidence.opposite()));
    const projects = distinct([...scope.projects].flatMap((project) => project ?? []));
    const mayBeFiltered = [
      ...(isFiltered || isSingle(whole) || whole.size > scope.projects.size ? ['project' as const] : []),
      ...FILTER_FIELDS.filter((field) => isSingle(LISTED[field](delivery))),
    ];
    const time = { zone, firstDay, lastDay, asOfMs: asOfMs(delivery) };
    const typed = delivery.parts.every(({ source }) => isTyped(source)) && { isTyped: true };
    return { ...subject, ...time, ...typed, mayBeFiltered, ...(isFiltered && { projects }) };
  });
}

/**
 * Whether another export has a project that this one lacks. A last day may be partial, so it is skipped
 * unless it is the only day.
 */
function missesProject(
  { provider }: Subject,
  projects: Scope['projects'],
  days: Day[],
  naming: string,
  active: ActiveProjects,
): boolean {
  const missing = (days.length > 1 ? days.slice(0, -1) : days).flatMap((day) =>
    [...(active.get(naming + day) ?? [])].filter((project) => !projects.has(project)),
  );
  // The default project has no id in one format, and has one in another.
  const unnamed = Number(projects.has(undefined) && providerOf(provider).defaultProjectHasNoId === true);
  return new Set(missing).size > unnamed;
}

function isSingle(labels: Set<string | undefined>): boolean {
  return labels.size === 1 && !labels.has(undefined);
}
