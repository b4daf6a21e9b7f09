import { providerId } from '../../pricing/providers.ts';
import { rememberedFor } from '../../pricing/remembered.ts';
import type { Config } from '../config/schema.ts';
import type { ProviderBill } from './provider-bill.ts';

type Names = Map<string, string>;

function add(names: Names, id: string | undefined, name: string | undefined): void {
  if (id && name && id !== name) names.set(id, name);
}

const exportedNames = rememberedFor(({ usage, costs }: ProviderBill): Names => {
  const names: Names = new Map();
  for (const entries of [usage, costs]) {
    for (const { line } of entries) {
      add(names, line.project, line.projectName);
      add(names, line.apiKey, line.apiKeyName);
    }
  }
  return names;
});

/** What people call each project and key, by its id: as `names` has it, or else as the exports do. */
export function displayNames(bill: ProviderBill, config: Config): Names {
  const names = new Map(exportedNames(bill));
  for (const tie of config.names)
    if (providerId(tie.provider) === bill.provider) add(names, tie.id, tie.name);
  return names;
}
