import { createHash, randomUUID } from 'node:crypto';
import type {
  DeleteObjectsRequest,
  GetObjectRequest,
  HeadObjectRequest,
  ListObjectsV2Request,
} from '@aws-sdk/client-s3';
import { awsError, withinLimit } from './errors.ts';

export interface FakeObject {
  etag: string;
  size: number;
  writtenMs?: number;
  read(start: number, end: number): Iterable<Uint8Array>;
}

const PAGE = 1000;

export function encodeKey(key: string): string {
  return encodeURIComponent(key).replaceAll('%2F', '/').replaceAll('%20', '+');
}

/** One bucket. Each method is named after the SDK command that it answers. */
export class FakeS3 {
  readonly objects = new Map<string, FakeObject>();
  /** Under a KMS key, writing the same bytes again gives another ETag. */
  encrypted = false;
  private readonly nowMs: () => number;

  constructor(nowMs: () => number) {
    this.nowMs = nowMs;
  }

  bytes(key: string): Buffer | undefined {
    const object = this.objects.get(key);
    return object && Buffer.concat([...object.read(0, object.size)]);
  }

  keys(prefix: string): string[] {
    return [...this.objects.keys()].filter((key) => key.startsWith(prefix)).sort();
  }

  PutObject({ Key, Body }: { Key: string; Body: Uint8Array | string }): object {
    withinLimit(Buffer.byteLength(Key) <= 1024, 'A key has at most 1,024 bytes');
    const bytes = Buffer.from(Body);
    const etag = `"${this.encrypted ? randomUUID() : createHash('md5').update(bytes).digest('hex')}"`;
    this.objects.set(Key, {
      etag,
      size: bytes.length,
      writtenMs: 1000 * Math.floor(this.nowMs() / 1000),
      read: (start, end) => [bytes.subarray(start, end)],
    });
    return { ETag: etag };
  }

  HeadObject({ Key = '' }: HeadObjectRequest): object {
    const object = this.objects.get(Key);
    if (!object) throw awsError('NotFound', 404);
    return { ETag: object.etag, ContentLength: object.size };
  }

  GetObject({ Key = '', IfMatch, Range }: GetObjectRequest): object {
    const object = this.objects.get(Key);
    if (!object) throw awsError('NoSuchKey', 404);
    if (IfMatch && IfMatch !== object.etag) throw awsError('PreconditionFailed', 412);
    const [first = 0, last = object.size - 1] = Range?.match(/\d+/g)?.map(Number) ?? [];
    if (Range && first >= object.size) throw awsError('InvalidRange', 416);
    const blocks = object.read(first, last + 1);
    const Body = {
      transformToByteArray: async () => new Uint8Array(Buffer.concat([...blocks])),
      async *[Symbol.asyncIterator]() {
        for (const block of blocks) yield Buffer.from(block);
      },
    };
    return { Body };
  }

  ListObjectsV2({ Prefix = '', ContinuationToken = '' }: ListObjectsV2Request): object {
    const keys = this.keys(Prefix).filter((key) => key > ContinuationToken);
    const Contents = keys.slice(0, PAGE).map((key) => {
      const object = this.objects.get(key);
      const LastModified = new Date(object?.writtenMs ?? this.nowMs());
      return { Key: encodeKey(key), ETag: object?.etag, Size: object?.size, LastModified };
    });
    return { Contents, EncodingType: 'url', NextContinuationToken: keys[PAGE] && keys[PAGE - 1] };
  }

  DeleteObjects({ Delete }: DeleteObjectsRequest): object {
    const objects = Delete?.Objects ?? [];
    withinLimit(objects.length > 0 && objects.length <= PAGE, 'A delete names 1 to 1,000 keys');
    for (const { Key = '' } of objects) this.objects.delete(Key);
    return {};
  }
}
