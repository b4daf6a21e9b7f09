import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
/** The Apache licence asks for a package's NOTICE as well. */
const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i;
const PRICE_CATALOGS = ['genai-prices', 'pi-ai'];

/** The licences of everything that a bundle holds and that we did not write. */
export function noticesOf({ outputs }: Pick<Metafile, 'outputs'>): string {
  const folders = Object.values(outputs)
    .flatMap(({ inputs }) => Object.keys(inputs))
    .flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []);
  const packages = [...new Set(folders)].map(packageNotice).sort();
  const priceTables = PRICE_CATALOGS.map(
    (name) =>
      `Price tables from ${name}\n\n${readFileSync(join('pricing', 'tables', `LICENSE.${name}`), 'utf8')}`,
  );
  return [...packages, ...priceTables].join(`\n${'-'.repeat(80)}\n\n`);
}

function packageNotice(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => LEGAL_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return `${[`${name} ${version} (${license})`, ...texts].join('\n\n')}\n`;
}
