import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';
import { codeCacheOf } from './code-cache.ts';

export interface RunningBundle {
  exports: { default?: unknown };
  /** Saves the code that V8 has compiled so far, if that is likely to be more than the cache holds. */
  keepCode(): void;
}

/**
 * Runs a bundle that `scripts/build.ts` has made. Node's own cache holds only a module's top level, which
 * leaves every function to be compiled again in each run: a tenth of a small month's time.
 * Each `use`, such as a command, calls other functions and so has a cache of its own.
 */
export function runBundle(url: URL, use: string): RunningBundle {
  const filename = fileURLToPath(url);
  // The build leaves only ASCII, which is the quickest to read.
  const source = readFileSync(filename, 'latin1');
  const cache = codeCacheOf(`${filename} ${use}`, source.slice(source.lastIndexOf('//')));
  const script = new Script(source, { filename, cachedData: cache?.code });
  let keptAtMs = script.cachedDataRejected ? 0 : (cache?.keptAtMs ?? 0);
  const module = { exports: {} };
  script.runInThisContext()(module, createRequire(url), url.href, (name: string) => import(name));
  return {
    exports: module.exports,
    keepCode() {
      // A much longer run has reached more of the code.
      if (performance.now() < 2 * keptAtMs) return;
      keptAtMs = performance.now();
      cache?.save(script.createCachedData(), keptAtMs);
    },
  };
}
