import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { checkConfig } from '../../lambda/config/load.ts';

const blocks = readdirSync('docs')
  .filter((name) => name.endsWith('.md'))
  .flatMap((name) =>
    Array.from(readFileSync(`docs/${name}`, 'utf8').matchAll(/^```yaml\n(.*?)^```/gms), ([, yaml]) => [
      name,
      yaml,
    ]),
  );

it.each(blocks)('a tieout.yaml in %s is valid', (_, yaml) => {
  expect(() => checkConfig(yaml)).not.toThrow();
});
