import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import module from 'node:module';
import { join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { crc32 } from 'node:zlib';

export interface CodeCache {
  code?: Buffer;
  /** How long the run that saved it had taken by then. */
  keptAtMs?: number;
  save(code: Buffer, keptAtMs: number): void;
}

/** A checksum of the build and the code, then `keptAtMs`. V8 itself checks only the length of the source. */
const HEADER_BYTES = 8;

/**
 * A file in the folder of Node's compile cache, which `NODE_COMPILE_CACHE` moves and
 * `NODE_DISABLE_COMPILE_CACHE` turns off. Node 20 has none. A cache that fails costs only time.
 */
export function codeCacheOf(name: string, build: string): CodeCache | undefined {
  module.enableCompileCache?.();
  const folder = module.getCompileCacheDir?.();
  if (!folder) return undefined;
  const seed = crc32(build);
  const path = join(folder, `tieout-${crc32(name).toString(16)}`);
  return { ...readCode(path, seed), save: (code, keptAtMs) => writeCode(path, seed, code, keptAtMs) };
}

function readCode(path: string, seed: number): Omit<CodeCache, 'save'> {
  try {
    // The folder may be in /tmp, where another user could have left code.
    const { uid } = statSync(path);
    if (uid !== (process.getuid?.() ?? uid)) return {};
    const bytes = readFileSync(path);
    const code = bytes.subarray(HEADER_BYTES);
    return crc32(code, seed) === bytes.readUInt32LE(0) ? { code, keptAtMs: bytes.readFloatLE(4) } : {};
  } catch {
    return {};
  }
}

function writeCode(path: string, seed: number, code: Buffer, keptAtMs: number): void {
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32LE(crc32(code, seed), 0);
  header.writeFloatLE(keptAtMs, 4);
  const unfinished = `${path}-${process.pid}-${threadId}`;
  try {
    writeFileSync(unfinished, Buffer.concat([header, code]), { flag: 'wx', mode: 0o600 });
    renameSync(unfinished, path);
  } catch {
    rmSync(unfinished, { force: true });
  }
}
