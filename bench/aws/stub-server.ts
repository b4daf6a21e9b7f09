import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { type Clients, connect } from '../../lambda/aws/clients.ts';
import { loopbackEnvironment, useLoopback } from '../../test/aws/support/loopback.ts';

/** `bytes` from `start` up to `end`, as if they were repeated without end. */
export function* repeated(bytes: Uint8Array, start: number, end: number): Iterable<Uint8Array> {
  for (let at = start; at < end; ) {
    const piece = bytes.subarray(at % bytes.length).subarray(0, end - at);
    at += piece.length;
    yield piece;
  }
}

/**
 * Real SDK clients, whose requests go to a process of its own so that its CPU is not counted. It answers a GET
 * with `content`, repeated to fill a range, and anything else with nothing.
 */
export async function stubbedClients(content: Uint8Array): Promise<Clients & { stop(): void }> {
  const server = fork(import.meta.filename, { serialization: 'advanced' });
  server.send(content);
  const [port] = await once(server, 'message');
  useLoopback(loopbackEnvironment(`http://127.0.0.1:${port}`));
  const clients = connect('us-east-1');
  function stop(): void {
    for (const client of Object.values(clients)) client.destroy();
    server.disconnect();
  }
  return { ...clients, stop };
}

async function serve(content: Uint8Array): Promise<void> {
  const server = createServer(async (request, response) => {
    await once(request.resume(), 'end');
    const [first = 0, last = content.length - 1] = request.headers.range?.match(/\d+/g)?.map(Number) ?? [];
    if (request.method === 'GET') Readable.from(repeated(content, first, last + 1)).pipe(response);
    else response.end(request.headers['x-amz-target'] ? '{}' : '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  process.send?.((server.address() as AddressInfo).port);
  process.once('disconnect', () => process.exit());
}

if (process.argv[1] === import.meta.filename) process.once('message', serve);
