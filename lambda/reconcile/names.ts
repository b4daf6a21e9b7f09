import type { Config } from '../config/schema.ts';
import type { BilledAccount, Origin } from '../model/bill.ts';
import type { LineScope } from '../model/provider-export.ts';

/** Maps one label to another, such as a key to its project; to undefined where it has several. */
export type SoleValues = Map<string | undefined, string | undefined>;

export function soleValues<T>(
  items: T[],
  from: (item: T) => string | undefined,
  to: (item: T) => string | undefined,
): SoleValues {
  const values: SoleValues = new Map();
  let [lastLabel, lastValue]: (string | undefined)[] = [];
  for (const item of items) {
    const label = from(item);
    const value = label && to(item);
    if (value === undefined || (label === lastLabel && value === lastValue)) continue;
    lastLabel = label;
    lastValue = value;
    if (!values.has(label)) values.set(label, value);
    else if (values.get(label) !== value) values.set(label, undefined);
  }
  return values;
}

/** The names that an export itself ties to ids. */
export function namesOn(provider: string, lines: LineScope[]): Config['names'] {
  const projects = soleValues(
    lines,
    (line) => line.projectName,
    (line) => line.project,
  );
  const keys = soleValues(
    lines,
    (line) => line.apiKeyName,
    (line) => line.apiKey,
  );
  return [...projects, ...keys].flatMap(([name, id]) => (name && id ? [{ provider, name, id }] : []));
}

/** Where several accounts have no name, the one that each file is of, by the projects in it. */
export function unnamedAccountsOf(
  lines: (LineScope & Origin)[],
  accounts: BilledAccount[],
): Map<string, string | undefined> {
  const ofProject = new Map<string | undefined, string | undefined>(
    accounts.flatMap(({ projects = [] }) => projects.map((project) => [project, projects[0]])),
  );
  return new Map(
    (ofProject.size > 0 ? lines : [])
      .filter(({ project }) => ofProject.has(project))
      .map(({ path, project }) => [path, ofProject.get(project)]),
  );
}
