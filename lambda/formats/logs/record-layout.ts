import { type CountLayout, studyCounts } from './flat-counts.ts';
import { LOG_FORMATS } from './formats/index.ts';
import { type LabelLayout, studyLabels } from './labels.ts';
import { byLayout, wordOf } from './layout.ts';
import { NEVER_A_CALL, NEVER_A_LIST } from './prompt-keys.ts';
import { type Writer, writersOf } from './record-identity.ts';
import type { LogFormat } from './types.ts';

/** Text under these keys may be a record that a logger wrapped. Any other text may be a prompt. */
const MAY_HOLD_JSON =
  /^(message|msg|log|line|textpayload|payload|body|data|result|raw|\w*response(body|json)?|usage)$/;
const MAY_HOLD_ORIGINAL = /^(\w*response|raw|result|body|completion|calls|responses)$/;
const RESPONSE_KEY = /^(usage|usagemetadata|xgroq|responseid|id|type|eventtype)$/;
const LOG_KEY =
  /^(timestamp|time|ts|level|levelname|severity|msg|message|event|log|logger|loglevel|lvl|pid|hostname|method|path|route|url|statuscode)$/;

/** A key whose value is worth searching for a call. */
interface Child {
  mayBeList: boolean;
  /** Beside a copy of the usage, it may hold the response itself, or the calls that the copy sums. */
  mayHoldOriginal: boolean;
  isUsage: boolean;
}

/** What an object's keys alone tell about where its call and its labels can be. */
export interface RecordLayout {
  formats: LogFormat[];
  isLog: boolean;
  mayBeExport: boolean;
  mayBeResponse: boolean;
  mayHoldOriginal: boolean;
  hasRequest: boolean;
  counts: CountLayout | undefined;
  labels: LabelLayout;
  writerOf(format: string): Writer;
  /** For each key in turn. */
  children: (Child | undefined)[];
  /** Searched only when the object has no call anywhere else. */
  fallbackKeys: string[];
}

export const recordLayoutOf = byLayout((keys): RecordLayout => {
  const words = keys.map(wordOf);
  const labels = studyLabels(keys);
  return {
    formats: LOG_FORMATS.filter((format) => format.keys.some((key) => keys.includes(key))),
    isLog: words.some((word) => LOG_KEY.test(word)),
    mayBeExport: keys.includes('starting_at') || (keys.includes('results') && keys.includes('start_time')),
    mayBeResponse: words.some((word) => RESPONSE_KEY.test(word)),
    mayHoldOriginal: words.some((word) => MAY_HOLD_ORIGINAL.test(word)),
    hasRequest: keys.includes('request'),
    counts: studyCounts(keys),
    labels,
    writerOf: writersOf(keys, labels),
    children: keys.map(childOf),
    fallbackKeys: keys.filter((key) => key === 'metadata' || MAY_HOLD_JSON.test(wordOf(key))),
  };
});

function childOf(key: string): Child | undefined {
  const word = wordOf(key);
  if (NEVER_A_CALL.test(word) || key === 'metadata') return undefined;
  return {
    mayBeList: !NEVER_A_LIST.test(word),
    mayHoldOriginal: MAY_HOLD_ORIGINAL.test(word),
    isUsage: word.startsWith('usage'),
  };
}
