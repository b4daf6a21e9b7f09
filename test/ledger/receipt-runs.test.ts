import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyDraft } from '../../lambda/ledger/receipt.ts';
import { storedReceipts, toRuns } from '../../lambda/ledger/receipt-runs.ts';
import { decodeJson, encodeJson } from '../../lambda/ledger/stored.ts';

const part = (source: string) => ({ source, lineOffset: 0, firstMs: 1, lastMs: 2 });
const receiptOf = (index: number, change = {}) => ({
  ...emptyDraft(`${index}.jsonl`, 'read', `etag-${index}`),
  contentHash: `hash-${index}`,
  calls: index,
  parts: [part(`source-${index}`)],
  objects: { '2026-09-01': ['a'] },
  revision: 1,
  touched: ['2026-09-01'],
  ...change,
});

test('alike receipts are one run', () => {
  expect(toRuns([0, 1, 2].map((index) => receiptOf(index)))).toHaveLength(1);
});

test('receipts come back as they were, wherever one differs', () => {
  const change = fc.constantFrom(
    {},
    {},
    { revision: 2 },
    { pathFacts: 'team' },
    { gainedByUpgrade: ['2026-09'] },
    { objects: { '2026-09-01': ['b'] } },
    { objects: { '2026-09-02': ['a'] } },
    { objects: { '2026-09-01': ['a', 'b'] } },
    { rejects: [{ line: 1, reason: 'bad' }] },
    { parts: [] },
    { parts: [part('a'), part('b')] },
    { parts: [{ ...part('a'), lineOffset: 7 }] },
    { parts: [{ source: 'a', lineOffset: 0 }] },
  );
  const property = fc.property(fc.array(change), (changes) => {
    const receipts = changes.map((each, index) => receiptOf(index, each));
    expect(decodeJson(storedReceipts, Buffer.from(encodeJson(toRuns(receipts))), 'k')).toEqual(receipts);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
