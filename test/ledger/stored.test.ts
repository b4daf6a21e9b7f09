import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  decodeFiles,
  encodeFiles,
  storedClose,
  storedFiles,
  storedInputs,
} from '../../lambda/ledger/closed.ts';
import { encodeExports, storedExports } from '../../lambda/ledger/exports.ts';
import { storedManifest } from '../../lambda/ledger/manifest.ts';
import { storedMonth } from '../../lambda/ledger/months.ts';
import { storedReceipts } from '../../lambda/ledger/receipt-runs.ts';
import { decodeJson, encodeJson } from '../../lambda/ledger/stored.ts';
import { formatUsd } from '../../pricing/money.ts';
import { tieout, workspace } from '../support/cli.ts';

const FIXTURE = join(import.meta.dirname, 'version-1');
const storedAgain = (exports) =>
  decodeJson(storedExports, Buffer.from(encodeJson(encodeExports(exports))), 'k');
const inDecimals = (exports) =>
  JSON.parse(JSON.stringify(exports, (_, value) => (typeof value === 'bigint' ? formatUsd(value) : value)));
const FORMATS = [
  [/^ledger\/(days\/|exports\.json)/, storedManifest],
  [/^ledger\/exports\//, storedExports.transform(storedAgain).transform(inDecimals)],
  [/^ledger\/months\//, storedMonth],
  [/^ledger\/closed\//, storedClose],
  [/^ledger\/frozen\//, storedInputs.or(storedFiles)],
  [/^ledger\/receipts/, storedReceipts],
];
const objects = readdirSync(FIXTURE, { recursive: true })
  .filter((key) => key.endsWith('.json'))
  .map((key) => [key, FORMATS.find(([pattern]) => pattern.test(key))[1]]);

test.each(objects)('the schema of %s keeps every field that format 1 stored', (key, format) => {
  const bytes = readFileSync(join(FIXTURE, key));
  expect(decodeJson(format, bytes, key)).toMatchObject(JSON.parse(bytes).content);
});

test.each([
  ['is cut short', '{"version":1,"content":{"revis', 'k is damaged: it is not JSON'],
  ['lacks a field', '{"version":1,"content":{"revision":1}}', 'k is damaged: files'],
  ['states no version', '{"content":{}}', 'k is damaged'],
  ['is of a later format', '{"version":99,"content":{}}', 'needs a newer tieout'],
])('an object that %s is refused by its key', (_, text, message) => {
  expect(() => decodeJson(storedManifest, Buffer.from(text), 'k')).toThrow(message);
});

test('a command names the damaged object that stops it', async () => {
  const { out } = workspace();
  cpSync(FIXTURE, out, { recursive: true });
  writeFileSync(join(out, 'ledger/closed/2026-09.json'), '{"version":1,"content":{"month":9}}');
  expect(await tieout('close', '2026-10', '--out', out)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('ledger/closed/2026-09.json is damaged'),
  });
});

test('frozen files come back byte for byte, text or not', () => {
  const files = new Map([
    ['a.csv', Buffer.from('\ufeffé')],
    ['b.parquet', Buffer.from('50415231ff00fe', 'hex')],
  ]);
  const stored = decodeJson(storedFiles, Buffer.from(encodeJson(encodeFiles(files))), 'k');
  expect(new Map(Array.from(decodeFiles(stored), ([name, content]) => [name, Buffer.from(content)]))).toEqual(
    files,
  );
});
