import { count, type Fields, fieldsOf, isFields, itemsOf, textOf } from '../../../../pricing/usage/fields.ts';
import { usageNamed, withCounts } from '../counts.ts';
import { labelsOf } from '../labels.ts';
import type { Log, LogFormat, RawCall } from '../types.ts';

const UUID_LENGTH = 36;

/** For each file, the session whose header came last. */
const sessions = new WeakMap<Log, string | undefined>();

/**
 * A session as one document with its `messages`, or as lines after a header. A message is written again
 * whenever it changes, and a rewind takes back no charge. See chatRecordingTypes.ts in google-gemini/gemini-cli.
 */
export const geminiCli: LogFormat = {
  name: 'Gemini CLI session',
  needsNeighbours: true,
  skips: 'prompts, notices and messages without counts',
  keys: ['projectHash', '$set', '$rewindTo', 'tokens', 'thoughts', 'toolCalls'],
  recognizes: (record) =>
    record.type === 'gemini'
      ? 'id' in record && ('content' in record || 'cached' in fieldsOf(record.tokens))
      : ('projectHash' in record && 'sessionId' in record) || '$rewindTo' in record || isUpdate(record),
  read(record, log) {
    if (record.type === 'gemini') return readMessage(record, log);
    if ('sessionId' in record) sessions.set(log, textOf(record.sessionId));
    const { messages } = fieldsOf(record.$set ?? record);
    return log.eachPart(itemsOf(messages), (message) => readMessage(fieldsOf(message), log));
  },
};

function isUpdate({ $set }: Fields): boolean {
  return isFields($set) && ('lastUpdated' in $set || 'messages' in $set);
}

function readMessage(message: Fields, log: Log): RawCall[] {
  const { tokens } = message;
  if (!isFields(tokens)) return [];
  const labels = labelsOf(message);
  labels.conversation ??= sessions.get(log);
  // A UUID is the same in a resumed session's copy. Any shorter id is unique only in its own session.
  const id = textOf(message.id);
  const callId = id && id.length < UUID_LENGTH ? `${labels.conversation}/${id}` : id;
  const counts = {
    // What tools put into the prompt lies outside `input`, as thoughts lie outside `output`.
    input: count(tokens.input, 'tokens.input') + count(tokens.tool, 'tokens.tool'),
    output: tokens.output,
    cached: tokens.cached,
    reasoning: tokens.thoughts,
    total: tokens.total,
  };
  const usage = usageNamed(callId, textOf(message.model));
  withCounts(usage, counts, { cacheInside: true, reasoningInside: false });
  return [{ usage, labels, record: message }];
}
