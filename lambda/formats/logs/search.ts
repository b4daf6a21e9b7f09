import { providerOf } from '../../../pricing/provider-records.ts';
import type { Usage } from '../../../pricing/types.ts';
import { type Fields, fieldsOf, isFields } from '../../../pricing/usage/fields.ts';
import { readStream } from '../../../pricing/usage/read.ts';
import { BadRecord } from '../errors.ts';
import { parseJson } from '../json.ts';
import { LIMITS, PAST_LIMIT } from '../limits.ts';
import { readBareCounts, readResponse } from './flat-counts.ts';
import { fillLabels, noLabels, type RawLabels, readLabels, readMetadata, shareLabels } from './labels.ts';
import { isIdentified, isOneStream, joined, withOwn } from './one-call.ts';
import { type RecordLayout, recordLayoutOf } from './record-layout.ts';
import { mentionsTokens } from './text-line.ts';
import type { Log, LogFormat, RawCall } from './types.ts';

/** What the search needs from the reader, beyond what formats do. */
export interface Searcher extends Log {
  readFormat(format: LogFormat, record: Fields): RawCall[];
  /** Reads the elements of an array as records, counting those that are no calls only if some are. */
  callsInList(items: unknown[], depth: number): RawCall[];
}

/** Shared, so that a record with no call allocates nothing. Never added to. */
export const NO_CALLS: RawCall[] = [];

/** True for a record that a logger or a known tool wrote, whether or not it is about a call. */
export function isLogRecord(record: Fields): boolean {
  const layout = recordLayoutOf(record);
  if (layout.isLog || layout.formats.some((format) => format.recognizes(record))) return true;
  return (
    typeof (record.id ?? record.responseId) === 'string' && isFields(record.usage ?? record.usageMetadata)
  );
}

/** The calls in an object, at its top level or under any key, with the labels on the way to them. */
export function search(object: Fields, layout: RecordLayout, log: Searcher, depth: number): RawCall[] {
  if (depth > LIMITS.depth) throw new BadRecord(PAST_LIMIT.depth);
  for (const format of layout.formats) {
    if (format.recognizes(object)) return log.readFormat(format, object);
  }
  if (layout.mayBeExport && isFields(object.results ?? object.usage ?? object.cost)) {
    throw new BadRecord(
      "this is part of a provider's export: save the export, as it came, in a file of its own",
    );
  }
  let own = layout.mayBeResponse ? readResponse(object, log) : undefined;
  if (layout.counts && !own?.quantities) own = readBareCounts(object, layout.counts, log) ?? own;

  const isComplete = own?.quantities && own.id !== undefined && !layout.mayHoldOriginal;
  const inner = isComplete
    ? NO_CALLS
    : searchChildren(object, layout, own?.quantities !== undefined, log, depth);
  const calls = own ? withOwn(own, inner) : inner;
  addLabels(calls, object, layout, own);
  return calls;
}

function searchChildren(
  object: Fields,
  layout: RecordLayout,
  hasUsage: boolean,
  log: Searcher,
  depth: number,
): RawCall[] {
  let calls = NO_CALLS;
  let position = 0;
  for (const key in object) {
    const child = layout.children[position++];
    const value = object[key];
    if (!isFields(value) || child === undefined) continue;
    if ((!child.mayBeList && Array.isArray(value)) || (hasUsage && child.isUsage)) continue;
    const found = searchValue(value, log, depth + 1);
    calls = joined(calls, hasUsage && !child.mayHoldOriginal ? found.filter(isIdentified) : found);
  }
  return calls.length > 0 ? calls : searchFallbackKeys(object, layout, hasUsage, log, depth);
}

function searchFallbackKeys(
  object: Fields,
  layout: RecordLayout,
  hasUsage: boolean,
  log: Searcher,
  depth: number,
): RawCall[] {
  let calls = NO_CALLS;
  for (const key of layout.fallbackKeys) {
    const value = object[key];
    if (typeof value === 'string') calls = joined(calls, searchText(value, hasUsage, log, depth + 1));
    else if (key === 'metadata' && isFields(value)) calls = joined(calls, searchValue(value, log, depth + 1));
  }
  return hasUsage ? calls.filter(isIdentified) : calls;
}

export function searchValue(value: Fields, log: Searcher, depth: number): RawCall[] {
  if (!Array.isArray(value)) return search(value, recordLayoutOf(value), log, depth);
  const streamed = isOneStream(value) ? readStream(value) : undefined;
  return streamed
    ? [{ usage: streamed, labels: noLabels(), record: undefined }]
    : log.callsInList(value, depth);
}

function searchText(text: string, hasUsage: boolean, log: Searcher, depth: number): RawCall[] {
  const start = text.indexOf('{');
  if (start < 0) return NO_CALLS;
  const value = parseJson(text.slice(Math.max(start, text.search(/\{\s*"/)), text.lastIndexOf('}') + 1));
  if (isFields(value)) return searchValue(value, log, depth);
  if (hasUsage || !mentionsTokens(text)) return NO_CALLS;
  throw new BadRecord('a text field holds token counts, but is cut short or is not JSON');
}

function addLabels(calls: RawCall[], object: Fields, layout: RecordLayout, own: Usage | undefined): void {
  const shared = calls.length > 1 ? readLabels(noLabels(), object, layout.labels) : undefined;
  for (const { labels, record, usage } of calls) {
    if (shared) shareLabels(labels, shared);
    else if (record) fillLabels(labels, readLabels(noLabels(), object, layout.labels));
    else readLabels(labels, object, layout.labels);
    if (usage === own && labels.provider !== undefined && providerOf(own.provider).routesToHosts)
      labels.provider = undefined;
    if (layout.hasRequest) fillLabels(labels, requestLabels(fieldsOf(object.request)));
  }
}

/** Not the tier: the one that was asked for is not always the one that was served. */
function requestLabels(request: Fields): RawLabels {
  const labels = noLabels();
  readMetadata(labels, request.metadata ?? request.requestMetadata ?? request.labels);
  labels.model = request.model ?? request.modelId;
  labels.reasoningEffort = request.reasoning_effort ?? fieldsOf(request.reasoning).effort;
  return labels;
}
