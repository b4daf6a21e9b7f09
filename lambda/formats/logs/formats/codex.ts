import { PROVIDERS } from '../../../../pricing/provider-records.ts';
import { count, type Fields, fieldsOf, isFields, textOf } from '../../../../pricing/usage/fields.ts';
import { usageNamed, withCounts } from '../counts.ts';
import { labelsOf } from '../labels.ts';
import { billerOf } from '../span-attributes.ts';
import type { Log, LogFormat } from '../types.ts';
import { type Session, sessionAt } from './codex-session.ts';

const LINE_TYPES = new Set<unknown>(
  'session_meta turn_context event_msg response_item token_usage_record compacted world_state'.split(' '),
);
const COUNTS = [
  'input_tokens',
  'cached_input_tokens',
  'cache_write_input_tokens',
  'output_tokens',
  'reasoning_output_tokens',
];

const sessions = new WeakMap<Log, Session>();

/** The lines of `~/.codex/sessions/`. See `RolloutItem` and `TokenUsageInfo` in openai/codex. */
export const codex: LogFormat = {
  name: 'Codex rollout',
  needsNeighbours: true,
  skips: "prompts, tool calls, repeated counts and a fork's copy of its parent",
  keys: ['payload'],
  recognizes: ({ type, payload }) => LINE_TYPES.has(type) && isFields(payload),
  read(line, log) {
    const payload = fieldsOf(line.payload);
    let session = sessions.get(log);
    if (line.type === 'session_meta' || !session) {
      session = sessionAt(line, session);
      sessions.set(log, session);
    }
    if (line.type === 'session_meta') return [];
    session.lines++;
    const startsTurn = line.type === 'turn_context' || payload.type === 'task_started';
    session.replay.follow(line.timestamp, startsTurn ? payload.turn_id : undefined);
    if (line.type === 'turn_context') takeSettings(session, payload);
    else if (line.type === 'token_usage_record') readUsageRecord(line, session, log);
    else if (line.type === 'response_item') session.awaitsAnswer &&= isPrompt(payload);
    else if (payload.type === 'token_count') readTokenCount(line, session, log);
    else if (payload.thread_settings) takeSettings(session, fieldsOf(payload.thread_settings));
    return [];
  },
};

function isPrompt({ type, role }: Fields): boolean {
  return type === 'message' && role !== 'assistant';
}

function takeSettings(session: Session, settings: Fields): void {
  session.model = settings.model ?? session.model;
  session.provider = settings.model_provider_id ?? session.provider;
  session.effort = settings.effort ?? settings.reasoning_effort;
  if ('service_tier' in settings) session.serviceTier = settings.service_tier;
}

function countsOf(usage: unknown): number[] | undefined {
  return isFields(usage) ? COUNTS.map((name) => count(usage[name], name)) : undefined;
}

/** From version 0.151, each response has a record with its id. A compaction's has no `token_count` after it. */
function readUsageRecord(line: Fields, session: Session, log: Log): void {
  const { usage, thread_token_usage, response_id } = fieldsOf(line.payload);
  const counts = countsOf(usage);
  session.recorded = counts?.join();
  session.awaitsAnswer = false;
  if (counts) addCall(line, session, log, counts, countsOf(thread_token_usage), textOf(response_id));
}

/** The event is sent again with every change of the rate limits, so only a new running total is a new call. */
function readTokenCount(line: Fields, session: Session, log: Log): void {
  const info = fieldsOf(fieldsOf(line.payload).info);
  const before = session.total;
  const total = countsOf(info.total_token_usage);
  if (total && total.join() === before?.join()) return;
  session.total = total ?? before;
  const counts = countsOf(info.last_token_usage) ?? total?.map((sum, at) => sum - (before?.[at] ?? 0));
  if (!counts || session.awaitsAnswer) return;
  if (counts.join() === session.recorded) session.recorded = undefined;
  else addCall(line, session, log, counts, total, undefined);
}

function addCall(
  line: Fields,
  session: Session,
  log: Log,
  counts: number[],
  total: number[] | undefined,
  id: string | undefined,
): void {
  const [input, cached, written, output, reasoning] = counts;
  // After a compaction, Codex reports the size of the context as a total without parts.
  if (session.replay.isOn || !(input || output)) return;
  const usage = usageNamed(id, textOf(session.model));
  withCounts(
    usage,
    { input, cached, written, output, reasoning },
    { cacheInside: true, reasoningInside: true },
  );
  const labels = labelsOf(line);
  labels.conversation = session.id;
  labels.reasoningEffort = session.effort;
  labels.serviceTier = session.serviceTier;
  // A company names its own gateway as it likes, and that name is no biller.
  const biller = billerOf(textOf(session.provider), undefined, usage);
  if (biller && PROVIDERS.has(biller)) labels.provider ??= biller;
  // A session and its running total name a call. A piece of a file that was cut off from its header knows
  // only the total, so that is the parent span, which gives way to any record that knows the session too.
  const place = `${total ?? id ?? line.timestamp}/${counts}`;
  const ids = session.id ? { id: `${session.id}/${place}`, parent: place } : { id: place, parent: undefined };
  log.addSpan({ trace: 'codex', ...ids, usage, labels, resource: {} }, line);
}
