import { setFlagsFromString } from 'node:v8';

/** V8's own settings, and ours for work on one thread. */
const SETTINGS = [
  // A month calls two thousand functions a few thousand times each, and most are done before optimizing them pays.
  { flag: 'invocation-count-for-maglev', own: 400, ours: 2000 },
  { flag: 'invocation-count-for-turbofan', own: 10_000, ours: 30_000 },
];

/** Flags come and go between releases. These are Node 24's, and give way to any that it was started with. */
const IS_KNOWN_ENGINE = process.versions.v8.startsWith('13.6.') && process.execArgv.length === 0;

/** Under changed settings V8 refuses all cached code, so its own must be back before a thread starts or code is saved. */
export function tuneEngine(to: 'own' | 'ours'): void {
  if (IS_KNOWN_ENGINE) for (const setting of SETTINGS) setFlagsFromString(`--${setting.flag}=${setting[to]}`);
}
