import { once } from 'node:events';
import { createReadStream, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Config } from '../../lambda/config/schema.ts';
import { isIgnoredPath } from '../../lambda/formats/paths.ts';
import { readFile } from '../../lambda/formats/read-file.ts';
import type { InputFile, Reading } from '../../lambda/formats/types.ts';
import { type Call, callOf } from '../../lambda/model/call.ts';
import { distinctCalls } from '../../lambda/rollup/distinct.ts';
import { settingsFor } from '../../lambda/stages/ingest/settings.ts';
import { priceBook } from '../../pricing/book.ts';
import { isUnpriced, priceUsage } from '../../pricing/cost.ts';
import { providerId } from '../../pricing/providers.ts';
import { findLocal, openLocal } from '../folder/files.ts';
import { loadConfig, type PricingOptions, timeOn } from '../pricing/options.ts';
import { jsonLine, workingText } from '../pricing/working.ts';
import { readingRejects } from '../rejects.ts';
import { exactDollars, plural, style } from '../terminal.ts';

interface PriceOptions extends PricingOptions {
  json?: boolean;
}

/** Later than any time, so that a repeat that has a real one decides. */
const NO_TIME = Number.POSITIVE_INFINITY;
const WRITE_CHARACTERS = 64 * 1024;

/** A pipe has no size and cannot be read twice, so it is held in memory. */
async function openInput(path: string): Promise<InputFile> {
  const name = path === '-' ? 'stdin' : path;
  if (path !== '-' && statSync(path, { throwIfNoEntry: false })?.isDirectory() !== false)
    throw new Error(`${path} is not a file`);
  if (isIgnoredPath(name))
    throw new Error(`${path} is named like a file that is never a log; pipe it to \`tieout price -\``);
  const local = path === '-' ? undefined : findLocal(name, path);
  if (local) return openLocal(local);
  const bytes = await buffer(path === '-' ? process.stdin : createReadStream(path));
  return { path: name, sizeBytes: bytes.length, read: (start, end) => [bytes.subarray(start, end)] };
}

async function readCalls(file: InputFile, config: Config): Promise<{ calls: Call[]; reading: Reading }> {
  const records: Call[] = [];
  const settings = { ...settingsFor(config, file.path), defaultTimeMs: NO_TIME };
  const reading = await readFile(file, settings, { add: (call) => records.push(callOf(call)) });
  if (reading.exports.length > 0 && records.length === 0) {
    throw new Error(`${file.path} is a provider's export and holds no calls: reconcile it with tieout run`);
  }
  records.sort((a, b) => a.line - b.line);
  return { calls: reading.refusal ? [] : distinctCalls(records), reading };
}

function* outputFor(calls: Call[], config: Config, options: PriceOptions): Generator<string> {
  const book = priceBook(config);
  const assumedTimeMs = timeOn(options.on);
  let total = 0n;
  let unpriced = 0;
  for (const call of calls) {
    const isTimed = call.timeMs !== NO_TIME;
    if (!isTimed) call.timeMs = assumedTimeMs;
    if (options.provider && !call.providerStated) call.provider = providerId(options.provider);
    const outcome = priceUsage(book, call);
    if (isUnpriced(outcome)) unpriced++;
    else total += outcome.cost;
    yield options.json ? jsonLine(call, outcome) : workingText(call, outcome, isTimed);
  }
  if (options.json) return;
  const others = unpriced > 0 ? `, and ${plural(unpriced, 'call')} unpriced` : '';
  yield `${style.bold(exactDollars(total))} for ${plural(calls.length - unpriced, 'call')}${others}. Tables ${book.version}.`;
}

async function print(lines: Iterable<string>): Promise<void> {
  let pending = '';
  for (const line of lines) {
    pending += `${line}\n`;
    if (pending.length < WRITE_CHARACTERS) continue;
    if (!process.stdout.write(pending)) await once(process.stdout, 'drain');
    pending = '';
  }
  process.stdout.write(pending);
}

/** `tieout price FILE`: each distinct call in a log, at table prices. */
export async function price(path: string, options: PriceOptions): Promise<number> {
  const config = await loadConfig(options.config);
  const file = await openInput(path);
  const { calls, reading } = await readCalls(file, config);
  if (!reading.refusal) await print(outputFor(calls, config, options));

  const rejects = readingRejects(file.path, reading, Number.POSITIVE_INFINITY);
  for (const line of rejects) console.error(line);
  return rejects.length > 0 ? 1 : 0;
}
