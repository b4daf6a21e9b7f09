import type { Usage } from '../../../../pricing/types.ts';
import { type Fields, fieldsOf, itemsOf } from '../../../../pricing/usage/fields.ts';
import { elapsedMs } from '../../time.ts';
import { attributesOf } from '../otlp-values.ts';
import { readAttributes, traceIdOf } from '../span-attributes.ts';
import type { Log, LogFormat, RawCall } from '../types.ts';

const ERROR_CODES: unknown[] = [2, 'STATUS_CODE_ERROR'];

/** Traces in OTLP JSON, from the Collector's file exporter or, under older names, from Tempo. */
export const otlp: LogFormat = {
  name: 'OpenTelemetry traces',
  keys: ['resourceSpans', 'resource_spans', 'batches', 'startTimeUnixNano'],
  recognizes: (record) =>
    Array.isArray(record.resourceSpans ?? record.resource_spans) ||
    'resource' in fieldsOf(itemsOf(record.batches)[0]) ||
    isBareSpan(record),
  read(record, log) {
    if (isBareSpan(record)) return readSpan(record, {}, log);
    const groups = itemsOf(record.resourceSpans ?? record.resource_spans ?? record.batches);
    for (const group of groups.map(fieldsOf)) {
      const resource = attributesOf(fieldsOf(group.resource));
      const scopes = itemsOf(group.scopeSpans ?? group.scope_spans ?? group.instrumentationLibrarySpans);
      const spans = scopes.flatMap((scope) => itemsOf(fieldsOf(scope).spans));
      log.eachPart(spans, (span) => readSpan(fieldsOf(span), resource, log));
    }
    return [];
  },
};

/** A metric's point has a start and attributes too, but ends in `timeUnixNano`. */
function isBareSpan(record: Fields): boolean {
  return 'startTimeUnixNano' in record && !('timeUnixNano' in record) && Array.isArray(record.attributes);
}

function readSpan(span: Fields, resource: Fields, log: Log): RawCall[] {
  const attributes = attributesOf(span);
  const { usage, labels } = readAttributes(attributes);
  labels.time = span.startTimeUnixNano ?? span.start_time_unix_nano;
  if (usage) labels.latency_ms = elapsedMs(labels.time, span.endTimeUnixNano ?? span.end_time_unix_nano);
  const hasFailed = ERROR_CODES.includes(fieldsOf(span.status).code);
  const trace = traceIdOf(span.traceId ?? span.trace_id) ?? '';
  const id = traceIdOf(span.spanId ?? span.span_id);
  const parent = traceIdOf(span.parentSpanId ?? span.parent_span_id);
  const call = hasFailed ? failedCall(usage) : usage;
  log.addSpan({ trace, id, parent, usage: call, labels, resource }, attributes);
  return [];
}

/** A request that failed before it had a response is not billed. */
export function failedCall(usage: Usage | undefined): Usage | undefined {
  if (!usage?.quantities && !usage?.id) return undefined;
  usage.status = 'failed';
  return usage;
}
