import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { type Receipt, storedReceipt } from '../ledger/receipt.ts';
import { jsonOf, orDamaged, parseStored } from '../ledger/stored.ts';
import { distinct } from '../model/collections.ts';
import type { Receipts } from '../stages/storage.ts';
import { getItems, type Item, putRevision, queryEach, type Table } from './table.ts';

/** The sort key is the path, which always fits: S3 holds the whole key to the same 1,024 bytes. */
const FILES = 'files';
const MAX_PACKED_BYTES = 390_000;

export function tableReceipts(table: Table): Receipts {
  return {
    async get(paths) {
      const keys = distinct(paths).map((sk) => ({ pk: FILES, sk }));
      const items = await getItems(table, keys);
      return new Map(items.map((item) => [item.sk, toReceipt(item)]));
    },
    commit: async (receipt) => putRevision(table, toItem(receipt), receipt.revision),
    list: () => queryEach(table, FILES, toReceipt),
  };
}

/** A file's status is there for people to read. The rest is compressed, to stay within 400 KB. */
function toItem(receipt: Receipt): Item {
  const { path, status, formats, calls, skipped, rejected, rejects } = receipt;
  const packed = pack(JSON.stringify(receipt));
  // Thrown here and not by DynamoDB, it counts against the file, which ends as rejected.
  if (packed.length > MAX_PACKED_BYTES) throw new RangeError('The receipt is too large for an item');
  return { pk: FILES, sk: path, status, formats, calls, skipped, rejected, firstReject: rejects[0], packed };
}

function toReceipt({ sk, packed }: Item): Receipt {
  const key = `The table's item for ${sk}`;
  const text = orDamaged(key, 'it holds no receipt', () => unpack(packed as Uint8Array));
  return parseStored(storedReceipt, jsonOf(text, key), key);
}

// Most receipts are under 1 KB, and zlib's default buffers would cost far more than their content.

function pack(text: string): Buffer {
  const windowBits = Math.min(22, Math.max(10, Math.ceil(Math.log2(text.length))));
  const params = { [constants.BROTLI_PARAM_QUALITY]: 4, [constants.BROTLI_PARAM_LGWIN]: windowBits };
  return brotliCompressSync(text, { params, chunkSize: text.length });
}

function unpack(packed: Uint8Array): string {
  return brotliDecompressSync(packed, { chunkSize: 64 + 2 * packed.length }).toString();
}
