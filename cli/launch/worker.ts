import { runBundle } from './bundle.ts';

const KEEP_EVERY_MS = 200;

const { exports, keepCode } = runBundle(new URL('./worker.bundle.js', import.meta.url), 'worker');
// A thread is ended from outside, without notice.
setInterval(keepCode, KEEP_EVERY_MS).unref();

export default exports.default;
