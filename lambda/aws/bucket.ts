import { extname } from 'node:path';
import type { Readable } from 'node:stream';
import {
  DeleteObjectsCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  type S3Client,
} from '@aws-sdk/client-s3';
import type { Store, StoredObject } from '../model/store.ts';
import type { Inbox, InboxFile } from '../stages/storage.ts';
import { chunk } from './chunk.ts';
import { ArchivedFile, AwsFailure, unless } from './failures.ts';
import { INBOX_FOLDER } from './resources.ts';

export interface Bucket {
  s3: S3Client;
  bucket: string;
}

const KEYS_PER_DELETE = 1000;

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.csv': 'text/csv; charset=utf-8',
  '.json': 'application/json',
};

export function bucketStore({ s3, bucket: Bucket }: Bucket): Store {
  return {
    async get(Key, length, start = 0) {
      const Range = length ? `bytes=${start}-${start + length - 1}` : undefined;
      const object = await unless('NoSuchKey', s3.send(new GetObjectCommand({ Bucket, Key, Range })));
      return object?.Body?.transformToByteArray().catch(brokenDownload);
    },
    async put(Key, Body) {
      await s3.send(new PutObjectCommand({ Bucket, Key, Body, ContentType: CONTENT_TYPES[extname(Key)] }));
    },
    list: (folder) => listObjects({ s3, bucket: Bucket }, folder),
    async delete(keys) {
      for (const batch of chunk(keys, KEYS_PER_DELETE)) {
        const Delete = { Objects: batch.map((Key) => ({ Key })), Quiet: true };
        const { Errors = [] } = await s3.send(new DeleteObjectsCommand({ Bucket, Delete }));
        if (Errors[0]) throw new AwsFailure(`S3 did not delete ${Errors[0].Key}: ${Errors[0].Code}`);
      }
    },
  };
}

export function bucketInbox(location: Bucket): Inbox {
  return {
    async find(path) {
      const key = INBOX_FOLDER + path;
      const request = new HeadObjectCommand({ Bucket: location.bucket, Key: key });
      const head = await unless('NotFound', location.s3.send(request));
      return head && pinnedFile(location, { key, etag: head.ETag ?? '', sizeBytes: head.ContentLength ?? 0 });
    },
    async list() {
      const objects = await listObjects(location, INBOX_FOLDER);
      return objects.filter(({ key }) => isInboxFile(key)).map((object) => pinnedFile(location, object));
    },
  };
}

/** The console makes an empty object for each folder, whose key ends in a slash. */
export function isInboxFile(key: string): boolean {
  return key.startsWith(INBOX_FOLDER) && !key.endsWith('/');
}

/** S3 encodes keys in events and listings as a form does, with `+` for a space. */
export function decodeKey(encoded: string): string {
  return decodeURIComponent(encoded.replaceAll('+', ' '));
}

function pinnedFile({ s3, bucket: Bucket }: Bucket, { key, etag, sizeBytes }: StoredObject): InboxFile {
  async function* read(start = 0, end = sizeBytes): AsyncIterable<Uint8Array> {
    if (start >= Math.min(end, sizeBytes)) return;
    const Range = start === 0 && end >= sizeBytes ? undefined : `bytes=${start}-${end - 1}`;
    const request = new GetObjectCommand({ Bucket, Key: key, IfMatch: etag, Range });
    const object = await unless('InvalidObjectState', s3.send(request));
    if (!object) throw new ArchivedFile(etag);
    try {
      for await (const bytes of object.Body as Readable) yield bytes;
    } catch (cause) {
      brokenDownload(cause);
    }
  }
  return { path: key.slice(INBOX_FOLDER.length), etag, sizeBytes, read };
}

function brokenDownload(cause: unknown): never {
  throw new AwsFailure('A download from S3 broke off', { cause });
}

async function listObjects({ s3, bucket: Bucket }: Bucket, Prefix: string): Promise<StoredObject[]> {
  const objects: StoredObject[] = [];
  let ContinuationToken: string | undefined;
  do {
    const request = new ListObjectsV2Command({ Bucket, Prefix, ContinuationToken, EncodingType: 'url' });
    const page = await s3.send(request);
    for (const { Key = '', ETag = '', Size = 0, LastModified = new Date() } of page.Contents ?? []) {
      objects.push({
        key: page.EncodingType ? decodeKey(Key) : Key,
        etag: ETag,
        sizeBytes: Size,
        writtenMs: LastModified.getTime(),
      });
    }
    ContinuationToken = page.NextContinuationToken;
  } while (ContinuationToken);
  return objects;
}
