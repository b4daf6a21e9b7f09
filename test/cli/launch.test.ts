import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { buildScripts } from '../../scripts/script-bundle.ts';

let folder: string;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'tieout-launch-'));
  writeFileSync(
    join(folder, 'start.mjs'),
    `import { runBundle } from '${new URL('../../cli/launch/bundle.ts', import.meta.url)}';
    process.on('exit', runBundle(new URL('./program.js', import.meta.url), 'run').keepCode);`,
  );
});

afterEach(() => rmSync(folder, { recursive: true }));

async function build(source) {
  writeFileSync(join(folder, 'program.ts'), source);
  await buildScripts({
    entryPoints: [join(folder, 'program.ts')],
    outdir: folder,
    bundle: true,
    platform: 'node',
  });
}

function run(settings = {}) {
  const env = { NODE_COMPILE_CACHE: join(folder, 'cache'), ...settings };
  const { stdout, stderr } = spawnSync(process.execPath, [join(folder, 'start.mjs')], {
    env,
    encoding: 'utf8',
  });
  return stdout + stderr;
}

function savedCode() {
  const names = readdirSync(join(folder, 'cache'), { recursive: true, encoding: 'utf8' });
  return names.filter((name) => name.includes('tieout-')).map((name) => join(folder, 'cache', name));
}

test('a bundle keeps its accents, its address and its imports', async () => {
  await build(`const tag = (texts) => texts[0];
    import('node:path').then(({ basename }) => console.log(tag\`é−😀\`, /^é😀$/u.test('é😀'), basename(import.meta.url)));`);
  expect([run(), run()]).toEqual(['é−😀 true program.js\n', 'é−😀 true program.js\n']);
});

test('a new build of the same length does not run the code of the old one, and takes its place', async () => {
  await build('console.log("old")');
  expect(run()).toBe('old\n');
  await build('console.log("new")');
  expect(run()).toBe('new\n');
  expect(savedCode()).toHaveLength(1);
});

test('damaged code is not run, and is saved again', async () => {
  await build('console.log("sound")');
  run();
  const [path] = savedCode();
  for (const damaged of [readFileSync(path, 'latin1').replace('sound', 'wrong'), '']) {
    writeFileSync(path, damaged, 'latin1');
    expect(run()).toBe('sound\n');
    expect(readFileSync(path, 'latin1')).toContain('sound');
  }
  expect(statSync(path).mode & 0o077).toBe(0);
});

test('it runs with the cache turned off', async () => {
  await build('console.log("plain")');
  expect(run({ NODE_COMPILE_CACHE: '', NODE_DISABLE_COMPILE_CACHE: '1' })).toBe('plain\n');
});

test("V8 takes cached code again once the engine's own settings are back", () => {
  const program = `import { cachedDataVersionTag as tag } from 'node:v8';
    import { tuneEngine } from '${new URL('../../cli/engine.ts', import.meta.url)}';
    const first = tag();
    tuneEngine('ours');
    const tuned = tag();
    tuneEngine('own');
    console.log(tuned === first, tag() === first);`;
  writeFileSync(join(folder, 'tune.mjs'), program);
  const { stdout, stderr } = spawnSync(process.execPath, [join(folder, 'tune.mjs')], {
    encoding: 'utf8',
  });
  expect(stdout + stderr).toBe('false true\n');
});
