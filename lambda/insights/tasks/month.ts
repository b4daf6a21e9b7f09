import { addDays, addMonths, type Day, firstDayOf, type Month } from '../../model/calendar.ts';
import { compositeKey, getOrAdd, groupBy, sortedBy } from '../../model/collections.ts';
import type { TaskGroup } from '../../model/insights.ts';
import type { TeamObservation } from '../types.ts';
import { statistics } from './statistics.ts';
import { TaskTable } from './task.ts';

type TasksByVersion = Map<string | undefined, TaskTable>;

/** A month's input includes this many days before and after it. */
const OVERLAP_DAYS = 2;

/** `observations` are in order of day. Ids are a team's own, so two teams may use the same ones. */
export function taskGroups(month: Month, observations: TeamObservation[]): TaskGroup[] {
  const withTasks = observations.filter(({ tasks }) => tasks.length > 0);
  const teams = groupBy(withTasks, ({ team }) => team);
  return sortedBy(teams, ([team]) => team).flatMap(([team, seen]) => {
    const versions = tasksOfMonth(month, seen);
    return sortedBy(withUnversionedJoined(versions), ([version]) => compositeKey(version))
      .filter(([, tasks]) => tasks.ids.length > 0)
      .map(([promptVersion, tasks]) => ({ team, promptVersion, ...statistics(tasks) }));
  });
}

/**
 * A task that runs from 30 September into 1 October belongs to October. Only the days that both months'
 * inputs include decide that, so each call is in exactly one month.
 */
function tasksOfMonth(month: Month, observations: TeamObservation[]): TasksByVersion {
  const [start, end] = [firstDayOf(month), firstDayOf(addMonths(month, 1))];
  const [pastStart, pastEnd] = [idsJustAfter(start, observations), idsJustAfter(end, observations)];
  const nearEnd = addDays(end, -OVERLAP_DAYS);
  const belongs = (id: string, day: Day): boolean =>
    day < start ? pastStart.has(id) : day < end && !pastEnd.has(id);

  const versions: TasksByVersion = new Map();
  for (const { day, tasks: seen } of observations) {
    for (const tasks of seen) {
      const table = getOrAdd(versions, tasks.promptVersion, () => new TaskTable());
      const isWhole = day >= start && day < nearEnd;
      tasks.ids.forEach((id, row) => {
        if (isWhole || belongs(id, day)) table.add(tasks, row);
      });
    }
  }
  return versions;
}

function idsJustAfter(edge: Day, observations: TeamObservation[]): Set<string> {
  const limit = addDays(edge, OVERLAP_DAYS);
  const near = observations.filter(({ day }) => day >= edge && day < limit);
  return new Set(near.flatMap(({ tasks }) => tasks.flatMap(({ ids }) => ids)));
}

/** One id under two versions is two tasks, as in an A/B test. Calls that name no version join one of them. */
function withUnversionedJoined(versions: TasksByVersion): TasksByVersion {
  const unversioned = versions.get(undefined);
  const others = [...versions.values()].filter((tasks) => tasks !== unversioned);
  if (!unversioned || others.length === 0) return versions;
  const rest = new TaskTable();
  unversioned.ids.forEach((id, row) => {
    (others.find(({ rows }) => rows.has(id)) ?? rest).add(unversioned, row);
  });
  return versions.set(undefined, rest);
}
