import { setFlagsFromString } from 'node:v8';

/**
 * V8's own settings, and ours for work on one thread. A month calls two thousand functions a few thousand
 * times each: optimizing them all takes a quarter of the CPU time, and most are done before it pays.
 */
const SETTINGS = [
  { flag: 'invocation-count-for-maglev', own: 400, ours: 4000 },
  { flag: 'invocation-count-for-turbofan', own: 10_000, ours: 30_000 },
];

/** Flags come and go between releases. These are Node 24's. */
const IS_KNOWN_ENGINE =
  process.versions.v8.startsWith('13.6.') && !process.execArgv.join().includes('invocation');

/** Under changed settings V8 refuses all cached code, so its own must be back before a thread starts or code is saved. */
export function tuneEngine(to: 'own' | 'ours'): void {
  if (IS_KNOWN_ENGINE) for (const setting of SETTINGS) setFlagsFromString(`--${setting.flag}=${setting[to]}`);
}
