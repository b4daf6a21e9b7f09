import { type Fields, fieldsOf, itemsOf } from '../../../../pricing/usage/fields.ts';
import { isTrue } from '../label-text.ts';
import { readAttributes, traceIdOf } from '../span-attributes.ts';
import type { Log, LogFormat, RawCall } from '../types.ts';
import { failedCall } from './otlp.ts';

/** A trace from Jaeger's API or its "Download JSON", or a single span as Jaeger stores it. */
export const jaeger: LogFormat = {
  name: 'Jaeger traces',
  keys: ['traceID'],
  recognizes: (record) => isSpan(record) || isSpan(fieldsOf(itemsOf(record.spans)[0])),
  read(record, log) {
    const processes = fieldsOf(record.processes);
    const spans = isSpan(record) ? [record] : itemsOf(record.spans).map(fieldsOf);
    return log.eachPart(spans, (span) => readSpan(span, span.process ?? processes[`${span.processID}`], log));
  },
};

function isSpan(record: Fields): boolean {
  return 'spanID' in record && 'operationName' in record;
}

function readSpan(span: Fields, process: unknown, log: Log): RawCall[] {
  const tags = tagsOf(span);
  const { usage, labels } = readAttributes(tags);
  // Both are in microseconds.
  labels.time = span.startTime;
  if (usage) labels.latency_ms = Number(span.duration) / 1000;
  const hasFailed = isTrue(tags.error) || tags['otel.status_code'] === 'ERROR';
  const parent = itemsOf(span.references)
    .map(fieldsOf)
    .find(({ refType }) => refType === 'CHILD_OF');
  log.addSpan(
    {
      // Jaeger drops the zeros that pad a 64-bit id to OpenTelemetry's length.
      trace: traceIdOf(span.traceID)?.padStart(32, '0') ?? '',
      id: traceIdOf(span.spanID),
      parent: traceIdOf(parent?.spanID ?? span.parentSpanID),
      usage: hasFailed ? failedCall(usage) : usage,
      labels,
      resource: usage ? tagsOf(fieldsOf(process)) : {},
    },
    tags,
  );
  return [];
}

function tagsOf(holder: Fields): Fields {
  const tags: Fields = {};
  for (const tag of itemsOf(holder.tags)) {
    const { key, value } = fieldsOf(tag);
    if (typeof key === 'string' && key !== '__proto__') tags[key] = value;
  }
  return tags;
}
