import { type Fields, fieldsOf, isFields } from '../../../../pricing/usage/fields.ts';
import { readUsage, withDelta } from '../../../../pricing/usage/read.ts';
import { labelsWith } from '../../../model/labels.ts';
import { BadRecord } from '../../errors.ts';
import { labelText } from '../label-text.ts';
import { fillLabels, labelsOf } from '../labels.ts';
import { wordOf } from '../layout.ts';
import type { StreamEvent } from '../streams.ts';
import type { LogFormat } from '../types.ts';

/** Keys of a line that may say whose call it is about. */
const WHOSE = /^(host(name)?|thread(name)?|worker|process|pod|user|service|app|\w*id)$/;

/**
 * Stream events logged one to a line. Only `message_start` has the id and only `message_delta` the
 * final counts, so each gives a record of the call, and the fuller one wins when they are merged.
 */
export const anthropicStream: LogFormat = {
  name: 'Anthropic stream events',
  needsNeighbours: true,
  keys: ['delta', 'message'],
  recognizes: (event) =>
    event.type === 'message_start'
      ? isFields(event.message)
      : event.type === 'message_delta' && isFields(event.usage),
  read(event, { streams, record }) {
    const channel =
      labelText(record.request_id ?? record.requestId ?? record.span_id ?? record.trace_id) ?? '';
    const isStart = event.type === 'message_start';
    const own = withMarks(event, record);
    if (isStart) streams.open(channel, own);
    const start = isStart
      ? { event, guess: undefined }
      : streams.openingOf(channel, own, fieldsOf(event.delta).stop_reason !== null);
    if (!start)
      throw new BadRecord('a message_delta event with no message_start before it: log the final message');
    const usage = readUsage(isStart ? event : withDelta(fieldsOf(start.event.message), event));
    const labels = labelsOf(event);
    fillLabels(labels, labelsOf(start.event));
    return usage ? [{ usage, labels, record: undefined, guess: start.guess }] : [];
  },
};

const OWNER_LABELS = labelsWith('inherited', true);

function withMarks(event: Fields, record: Fields): StreamEvent {
  const message = fieldsOf(event.message);
  const labels = labelsOf(record);
  // An opening's output is a placeholder. An ending's tells only its own repeat.
  const counts = event.usage ?? { ...fieldsOf(message.usage), output_tokens: undefined };
  const marks: [string, unknown][] = [
    ...OWNER_LABELS.map(({ name }): [string, unknown] => [name, labels[name]]),
    ...Object.entries(record).filter(([key]) => WHOSE.test(wordOf(key))),
    ...Object.entries(fieldsOf(counts)),
    ['model', message.model ?? labels.model],
    ['id', message.id ?? record.message_id],
  ];
  return {
    event,
    marks: new Map(marks.filter(([, value]) => typeof value === 'string' || typeof value === 'number')),
  };
}
