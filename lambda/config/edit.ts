import { type Document, isAlias, isMap, isScalar, isSeq, parseDocument, type YAMLMap, YAMLSeq } from 'yaml';

/** The fields that say what an entry is about. One that agrees in all of them is updated, and not repeated. */
const SUBJECT = [
  'finding',
  'file',
  'provider',
  'account',
  'project',
  'api_key',
  'model',
  'from',
  'to',
  'list_price',
];

/** Every value stays text, so that `012345` and `1250.40` are written back as they were. */
function parse(text: string): Document {
  return parseDocument(text, { schema: 'failsafe' });
}

function subjectOf(entry: YAMLMap, renamed: Map<unknown, string>): string {
  return JSON.stringify(
    SUBJECT.map((key) => (key === 'finding' && renamed.get(entry.get(key))) || entry.get(key)),
  );
}

/** The list under a key. A key with nothing after it gets one, and keeps the comments below it. */
function listOf(document: Document, key: string): YAMLSeq {
  const node = document.get(key, true);
  if (isSeq(node)) return node;
  const list = new YAMLSeq();
  if (isAlias(node)) throw new Error(`\`${key}\` in tieout.yaml is an alias: write its list out`);
  if (isScalar(node)) list.commentBefore = [node.commentBefore, node.comment].filter(Boolean).join('\n');
  document.set(key, list);
  return list;
}

function update(entry: YAMLMap, fields: YAMLMap): void {
  for (const { key, value } of fields.items) entry.set(key, value);
}

/**
 * `tieout.yaml` with the snippets' entries merged into its lists, and its comments kept. `renamed` gives the
 * new id of a finding that `accepted` lists under an old one.
 */
export function withSnippets(text: string, snippets: string[], renamed = new Map<unknown, string>()): string {
  const document = parse(text);
  if (!isMap(document.contents)) {
    const { comment, commentBefore } = document.contents ?? {};
    document.contents = Object.assign(document.createNode({}), { comment, commentBefore });
  }
  for (const snippet of snippets) {
    const { contents } = parse(snippet);
    for (const { key, value } of isMap(contents) ? contents.items : []) {
      const list = listOf(document, String(key));
      if (list.items.length === 0) list.flow = false;
      for (const entry of isSeq(value) ? value.items.filter(isMap) : []) {
        const subject = subjectOf(entry, renamed);
        const known = list.items.filter(isMap).findLast((each) => subjectOf(each, renamed) === subject);
        if (known) update(known, entry);
        else list.add(entry);
      }
    }
  }
  return written(document, text);
}

/** `tieout.yaml` with one top-level value set. */
export function withValue(text: string, key: string, value: string): string {
  const document = parse(text);
  document.set(key, value);
  return written(document, text);
}

/** With the line endings that the file had. */
function written(document: Document, original: string): string {
  const text = document.toString({ lineWidth: 0 });
  return original.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;
}
