import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { type BuildOptions, build } from 'esbuild';
import { noticesOf } from './notices.ts';
import { buildScripts, VOCABULARIES } from './script-bundle.ts';

/** The same for the same source and dependencies, whichever machine builds it. */
function sourceHash(): string {
  const sources = ['lambda', 'pricing'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  const hash = createHash('sha256');
  for (const path of ['package.json', ...sources.filter((name) => /\.(ts|json)$/.test(name)).sort()]) {
    hash.update(readFileSync(path));
  }
  return hash.digest('hex').slice(0, 16);
}

const shared: BuildOptions = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
};

const program: BuildOptions = {
  ...shared,
  mainFields: ['module', 'main'],
  define: { 'process.env.TIEOUT_BUILD': JSON.stringify(sourceHash()) },
  // Bundled CommonJS libraries call `require` for Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
};

const PARQUET_WORKER = { 'parquet-worker': 'lambda/formats/framing/parquet-worker.ts' };

const launchers: BuildOptions = {
  ...program,
  entryPoints: {
    tieout: 'cli/launch/tieout.ts',
    worker: 'cli/launch/worker.ts',
    ...PARQUET_WORKER,
    ...Object.fromEntries(VOCABULARIES.map((name) => [basename(name), name])),
  },
  outdir: 'dist',
};

const cli: BuildOptions = {
  ...program,
  entryPoints: { 'main.bundle': 'cli/main.ts', 'worker.bundle': 'cli/worker.ts' },
  outdir: 'dist',
  // It starts its threads from files of its own.
  external: ['tinypool'],
};

const handlers: BuildOptions = {
  ...program,
  entryPoints: { index: 'lambda/aws/index.ts', delivery: 'lambda/aws/delivery/index.ts', ...PARQUET_WORKER },
  outdir: 'dist/handlers',
  outExtension: { '.js': '.mjs' },
  target: 'node24',
};

const pricing: BuildOptions = {
  ...shared,
  entryPoints: ['pricing/index.ts'],
  outfile: 'dist/pricing.js',
  packages: 'external',
};

/** CommonJS, as the apps that `cdk init` makes are. A module can import it too. */
const construct: BuildOptions = {
  ...shared,
  entryPoints: ['infra/tieout.ts'],
  outfile: 'dist/cdk.cjs',
  format: 'cjs',
  packages: 'external',
  define: { 'import.meta.dirname': '__dirname' },
};

/** Builds bundles that hold their libraries, and puts the licences beside them. */
async function buildWithNotices(modules: BuildOptions, scripts?: BuildOptions): Promise<void> {
  const { outputs } = (await build({ ...modules, metafile: true })).metafile;
  if (scripts) Object.assign(outputs, (await buildScripts(scripts)).outputs);
  writeFileSync(`${modules.outdir}/THIRD-PARTY-NOTICES.txt`, noticesOf({ outputs }));
}

if (parseArgs({ options: { handlers: { type: 'boolean' } } }).values.handlers) {
  await buildWithNotices(handlers);
} else {
  rmSync('dist', { recursive: true, force: true });
  await Promise.all([
    buildWithNotices(launchers, cli),
    buildWithNotices(handlers),
    build(pricing),
    build(construct),
  ]);
  execSync('tsc --project scripts/tsconfig.types.json', { stdio: 'inherit' });
}
