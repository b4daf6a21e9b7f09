import { parseConfig } from '../../lambda/config/load.ts';
import type { Config } from '../../lambda/config/schema.ts';
import { dayOf, noonMs } from '../../lambda/model/calendar.ts';
import { readConfig } from '../../lambda/stages/ingest/record-config.ts';
import { inferProvider, providerId } from '../../pricing/providers.ts';
import { findLocal, openLocal } from '../folder/files.ts';

export interface PricingOptions {
  on?: string;
  provider?: string;
  config?: string;
}

export async function loadConfig(path: string | undefined): Promise<Config> {
  if (path === undefined) return parseConfig('');
  const file = findLocal(path, path);
  if (!file) throw new Error(`${path} is not a file`);
  return parseConfig(await readConfig(openLocal(file)));
}

/** The time that `--on` stands for. */
export function timeOn(day = dayOf(Date.now())): number {
  return noonMs(day);
}

/** `--provider`, else the biller that the model's name gives away, else `otherwise`. */
export function billerOf(model: string, { provider }: PricingOptions, otherwise?: string): string {
  const biller = provider ? providerId(provider) : (inferProvider(model) ?? otherwise);
  if (!biller) throw new Error(`the name ${model} does not say who bills it; add --provider`);
  return biller;
}
