import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';

/** Megabytes of data that only `estimate` reads. Each is a module beside the bundles. */
export const VOCABULARIES = ['js-tiktoken/ranks/o200k_base', 'js-tiktoken/ranks/cl100k_base'];

const vocabulariesBeside: Plugin = {
  name: 'vocabularies',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^js-tiktoken\/ranks\// }, ({ path }) => ({
      path: `./${basename(path)}.js`,
      external: true,
    })),
};

/** Builds each entry point as one function, for `cli/launch/bundle.ts` to run. Its last line names its build. */
export async function buildScripts(options: BuildOptions): Promise<Metafile> {
  const { outputFiles, metafile } = await build({
    ...options,
    format: 'cjs',
    define: { ...options.define, 'import.meta.url': 'bundleUrl' },
    banner: {},
    plugins: [vocabulariesBeside],
    metafile: true,
    write: false,
  });
  for (const { path, text } of outputFiles) {
    const body = text
      .replace(/^#!.*/, '')
      // A script has no `import()` of its own.
      .replaceAll(/(?<![.\w])import\((?=")/g, 'importModule(')
      // esbuild leaves these in comments, patterns and tagged templates, where the escape means the same.
      .replaceAll(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
    const hash = createHash('sha256').update(body).digest('hex');
    writeFileSync(
      path,
      `(function (module, require, bundleUrl, importModule) {'use strict';${body}})\n// ${hash}\n`,
    );
  }
  return metafile;
}
