import { isOn } from '../../config/fields.ts';
import { coversProvider } from '../../config/owners.ts';
import type { Config } from '../../config/schema.ts';
import type { Bill, BilledLine } from '../../model/bill.ts';
import { groupBy } from '../../model/collections.ts';
import { accountNamed } from '../../reconcile/accounts.ts';

type Owner = Config['owners'][number];

/** AWS prefixes a tag's key with where it was set. */
const TAG_SOURCE = /^(\w+\/)?(user[:_])?/;

/** A principal by its ARN or its name, and then each tag, as a rule may write them. */
function labelsOf({ principal, tags = {} }: BilledLine): string[] {
  const principals = principal ? [principal, principal.replace(/.*\//, '')] : [];
  const pairs = Object.entries(tags).map(([key, value]) => `${key}=${value}`);
  return [...principals, ...pairs.flatMap((pair) => [pair, pair.replace(TAG_SOURCE, '')])];
}

/** A bill names a role by its sessions, `sts::ID:assumed-role/NAME`, and IAM as `iam::ID:role/PATH/NAME`. */
function folded(label: string): string {
  return label.replace(/:iam::(\d+):role\/(.*\/)?/, ':sts::$1:assumed-role/').toLowerCase();
}

/**
 * A cloud's bill has principals and cost tags where others have API keys. The one that an `owners` rule names
 * becomes its line's key, and so is matched, shown and charged as a key is. A principal beats a tag.
 */
export function withOwnedLabels(bill: Bill, owners: Owner[]): { costs: BilledLine[]; owners: Owner[] } {
  const keyed = owners.map(({ principal, tag, ...rule }) => ({
    ...rule,
    api_key: principal ?? tag ?? rule.api_key,
  }));
  const labelled = keyed.filter((rule, index) => rule.api_key !== owners[index]?.api_key);
  if (labelled.length === 0) return { costs: bill.costs, owners };
  const byLabel = groupBy(labelled, ({ api_key = '' }) => folded(api_key));
  const applies = (rule: Owner, line: BilledLine): boolean =>
    coversProvider(rule.provider, line.provider) &&
    isOn(rule, line.day) &&
    [undefined, line.account].includes(accountNamed(rule, bill).account) &&
    [undefined, line.project, line.projectName].includes(rule.project);
  const costs = bill.costs.map((line) => {
    const rules = line.apiKey ? [] : labelsOf(line).flatMap((label) => byLabel.get(folded(label)) ?? []);
    const rule = rules.find((each) => applies(each, line));
    return rule ? { ...line, apiKey: rule.api_key } : line;
  });
  return { costs, owners: keyed };
}
