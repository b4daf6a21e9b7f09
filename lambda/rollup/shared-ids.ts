import { promptTokens, type Quantities, tokenCounts } from '../../pricing/meters.ts';
import { inferProvider } from '../../pricing/providers.ts';
import { ANOMALIES } from '../../pricing/usage/counts.ts';
import { issuerOf } from '../formats/logs/response-id.ts';
import type { Call } from '../model/call.ts';
import { compositeKey, groupBy } from '../model/collections.ts';
import { modelFamily } from './lookalikes.ts';

const MINUTE_MS = 60_000;
/** A stream's many chunks come within minutes, and a replay is dated by its response. */
const MOST_MINUTES_OF_ISSUED_ID = 20;
const MOST_TIMES_OF_OTHER_ID = 10;
/** A logger that repeats an id of its own after this long is using it again. */
const LONGEST_REQUEST_MS = 60 * MINUTE_MS;

/**
 * Sorts the records that share an id into calls. They are one, unless they show that the id is a placeholder
 * or a web request's: they differ in model or prompt size, or are very many.
 */
export function callsSharingId<T extends Call>(records: T[]): T[][] {
  if (records.length === 1) return [records];
  const isIssued = issuerOf(records[0]?.id) !== undefined;
  const final = records.filter(hasFinalUsage);
  if (!differ(final, isIssued) && !isReused(final, isIssued)) return [records];

  const calls = [...groupBy(final, sizeOf).values()].flatMap((alike) =>
    groupsOf(alike, ({ layout }) => layout).every((own) => groupsOf(own, contentOf).length === 1)
      ? [alike]
      : groupsOf(alike, contentOf),
  );
  const byOpening = groupBy(calls, ([call]) => sizeOf(call as T));
  for (const same of groupsOf(
    records.filter((record) => !hasFinalUsage(record)),
    contentOf,
  )) {
    const [finished] = byOpening.get(sizeOf(same[0] as T)) ?? [];
    if (finished) for (const record of same) finished.push(record);
    else calls.push(same);
  }
  return calls;
}

function groupsOf<T>(items: T[], keyOf: (item: T) => unknown): T[][] {
  return [...groupBy(items, keyOf).values()];
}

/** A stream's opening event lacks the tokens that hosted tools add to the prompt. */
function hasFinalUsage({ quantities, anomaly }: Call): boolean {
  return quantities !== undefined && anomaly !== ANOMALIES.unfinished && promptTokens(quantities) > 0;
}

function sizeOf({ model = '', quantities }: Call): string {
  return `${quantities && promptTokens(quantities)} ${modelFamily(model)}`;
}

/** The same for a record and its copy. */
function contentOf(call: Call): string {
  return compositeKey(call.layout, call.timeMs, call.lagMs, sizeOf(call), outputOf(call), call.recordHash);
}

function outputOf({ quantities }: Call): number | undefined {
  return quantities && tokenCounts(quantities).output;
}

function differ(records: Call[], isIssued: boolean): boolean {
  const [first] = records;
  return records.some((other) => other !== first && areTwoCalls(first as Call, other, isIssued));
}

function areTwoCalls(a: Call, b: Call, isIssued: boolean): boolean {
  const promptsDiffer = promptTokens(a.quantities as Quantities) !== promptTokens(b.quantities as Quantities);
  // One of two loggers may leave out the cache, or name the model that was asked for.
  if (isIssued && (a.layout !== b.layout || !a.layout)) return promptsDiffer && outputOf(a) !== outputOf(b);
  if (promptsDiffer || a.model === b.model) return promptsDiffer;
  // A name that no provider has is a gateway's alias.
  const areKnown = inferProvider(a.model) !== undefined && inferProvider(b.model) !== undefined;
  return areKnown && modelFamily(a.model ?? '') !== modelFamily(b.model ?? '');
}

/** True where `isReused` is false whoever issued the id. */
export function isTooBriefForReuse(records: number, spreadMs: number): boolean {
  return records <= MOST_TIMES_OF_OTHER_ID && spreadMs <= LONGEST_REQUEST_MS;
}

function isReused(records: Call[], isIssued: boolean): boolean {
  if (isIssued && records.length <= MOST_MINUTES_OF_ISSUED_ID) return false;
  return groupsOf(records, ({ layout }) => layout).some((own) => {
    const timesMs = [...new Set(own.map(({ timeMs }) => timeMs))].sort((a, b) => a - b);
    if (isIssued)
      return new Set(timesMs.map((ms) => Math.floor(ms / MINUTE_MS))).size > MOST_MINUTES_OF_ISSUED_ID;
    return (
      timesMs.length > MOST_TIMES_OF_OTHER_ID ||
      Number(timesMs.at(-1)) - Number(timesMs[0]) > LONGEST_REQUEST_MS
    );
  });
}
