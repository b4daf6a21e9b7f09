/** Where the ledger and the reports live: a folder or a bucket. Each write is atomic. */
export interface Store {
  /** The whole object, or at most `length` bytes from `start` on. */
  get(key: string, length?: number, start?: number): Promise<Uint8Array | undefined>;
  put(key: string, body: Uint8Array | string): Promise<void>;
  /** Every key under a folder such as `ledger/days/`, at any depth, in order. */
  list(folder: string): Promise<StoredObject[]>;
  /** A key that is already gone is no error. */
  delete(keys: string[]): Promise<void>;
}

export interface StoredObject {
  key: string;
  /** Changes when the content does. */
  etag: string;
  sizeBytes: number;
  /** Given by a store that other processes may be writing to. */
  writtenMs?: number;
}
