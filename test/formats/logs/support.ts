import { mapping } from '../../../lambda/config/mappings.ts';
import { readFile } from '../../../lambda/formats/read-file.ts';
import type { InputFile } from '../../../lambda/formats/types.ts';
import type { Call } from '../../../lambda/model/call.ts';
import { callOf } from '../../../lambda/model/call.ts';
import { distinctCalls } from '../../../lambda/rollup/distinct.ts';
import { tokenCounts } from '../../../pricing/meters.ts';

export const TIME = '2026-09-14T10:30:00.000Z';
export const TIME_MS = 1_789_381_800_000;

export function fileOf(content: string | Uint8Array, path = 'log', blockBytes = 1 << 20): InputFile {
  const bytes = Buffer.from(content);
  function* read(start = 0, end = bytes.length) {
    for (let at = start; at < end; at += blockBytes) yield bytes.subarray(at, Math.min(end, at + blockBytes));
  }
  return { path, sizeBytes: bytes.length, read };
}

interface Options {
  path?: string;
  blockBytes?: number;
  mapping?: object;
  dimensions?: { name: string; fields?: string[] }[];
}

/** The reading, with every record that reached the sink, and the distinct calls among them. */
export async function read(content: string | Uint8Array | InputFile, options: Options = {}) {
  const isFile = typeof content === 'object' && 'read' in content;
  const file = isFile ? content : fileOf(content, options.path, options.blockBytes);
  const settings = {
    mapping: options.mapping && mapping.parse({ files: '**', ...options.mapping }),
    dimensions: options.dimensions,
  };
  const records: Call[] = [];
  const reading = await readFile(file, settings, { add: (call) => records.push(callOf(call)) });
  return { ...reading, records, distinct: distinctCalls(records) };
}

export const jsonLines = (...records: unknown[]) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** The distinct calls of records that must all be accepted. */
export async function callsOf(...records: unknown[]) {
  const { distinct, rejects, refusal } = await read(jsonLines(...records));
  if (refusal ?? rejects[0]) throw new Error((refusal ?? rejects[0]).reason);
  return distinct;
}

/** Input, cache read, cache write and output. */
export const tokensOf = ({ quantities }: Call) => quantities && Object.values(tokenCounts(quantities));

/** 60 fresh tokens, 40 cached and 20 out. */
export const chat = (id = 'chatcmpl-1', more = {}) => ({
  id,
  object: 'chat.completion',
  model: 'gpt-5-mini',
  usage: {
    prompt_tokens: 100,
    completion_tokens: 20,
    total_tokens: 120,
    prompt_tokens_details: { cached_tokens: 40 },
  },
  ...more,
});
export const CHAT_TOKENS = [60, 40, 0, 20];

/** 100 fresh tokens, 40 read, 10 written and 20 out. */
export const message = (id = 'msg_1', more = {}) => ({
  id,
  type: 'message',
  model: 'claude-sonnet-4-6',
  usage: {
    input_tokens: 100,
    cache_read_input_tokens: 40,
    cache_creation_input_tokens: 10,
    output_tokens: 20,
  },
  ...more,
});
export const MESSAGE_TOKENS = [100, 40, 10, 20];

export const logged = (response: unknown = chat(), more = {}) => ({
  timestamp: TIME,
  team: 'search',
  response,
  ...more,
});
