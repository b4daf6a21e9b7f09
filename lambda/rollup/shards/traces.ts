import type { Chunk } from '../../ledger/chunk.ts';
import { quickHash } from '../../model/fingerprint.ts';
import { asRequest, isRequestSpan } from '../../model/requests.ts';
import { isSum } from '../../model/sums.ts';
import { byRecord, type RowHash } from './hashes.ts';

// A record is merged with those of its trace and with those of its id. So a trace's records go to one shard, each
// takes along those that share its id, and two traces that share an id go together.

/** Two traces' hashes, with a space between. */
export type Link = string;

/** Requests and sums have no real trace: each of their spans stands alone. */
function traceOf(span: string): number {
  return quickHash(isRequestSpan(span) || isSum({ span }) ? span : span.slice(0, span.indexOf('/')));
}

function tracesAt({ text }: Chunk, row: number): number[] {
  const spans = [text.span?.at(row), text.parentSpan?.at(row), asRequest(text.id?.at(row))?.span];
  return spans.flatMap((span) => (span === undefined ? [] : traceOf(span)));
}

/** The first trace of each id, and the links from those to its others. The chunks hold all the records of their ids. */
function survey(chunks: Chunk[]): { homes: Map<string, number>; links: Set<Link> } {
  const [homes, links] = [new Map<string, number>(), new Set<Link>()];
  for (const chunk of chunks) {
    for (let row = 0; row < chunk.rows; row++) {
      const traces = tracesAt(chunk, row);
      if (traces.length === 0) continue;
      const id = chunk.text.id?.at(row);
      const home = (id === undefined ? undefined : homes.get(id)) ?? (traces[0] as number);
      if (id !== undefined) homes.set(id, home);
      for (const trace of traces) if (trace !== home) links.add(`${home} ${trace}`);
    }
  }
  return { homes, links };
}

export function linksIn(chunks: Chunk[]): Set<Link> {
  return survey(chunks).links;
}

/** `links` are the whole day's. */
export function byTrace(chunks: Chunk[], links: Set<Link>): RowHash {
  const { homes } = survey(chunks);
  const groupOf = groupsOf(links);
  return (chunk) => {
    const untraced = byRecord(chunk);
    return (row) => {
      const id = chunk.text.id?.at(row);
      const trace = id === undefined ? tracesAt(chunk, row)[0] : homes.get(id);
      return trace === undefined ? untraced(row) : groupOf(trace);
    };
  };
}

/** Gives the lowest of the traces that are linked to one, however indirectly. */
function groupsOf(links: Set<Link>): (trace: number) => number {
  const lower = new Map<number, number>();
  const lowest = (trace: number): number => {
    let found = trace;
    for (let next = lower.get(found); next !== undefined; next = lower.get(found)) {
      // Shortens the way for the next search.
      lower.set(found, lower.get(next) ?? next);
      found = next;
    }
    return found;
  };
  for (const link of links) {
    const [a, b] = link.split(' ').map((trace) => lowest(Number(trace))) as [number, number];
    if (a !== b) lower.set(Math.max(a, b), Math.min(a, b));
  }
  return lowest;
}
