import type { Call } from './call.ts';

export const REQUEST_TRACE = 'request/';
/** As Anthropic issues them. A gateway's own may be shared by several calls. */
const REQUEST_ID = /^req_\w{16,}$/;

export type Spans = Pick<Call, 'span' | 'parentSpan'>;

export function isRequestSpan(span: string | undefined): boolean {
  return span?.startsWith(REQUEST_TRACE) === true;
}

/** Places a record that knows its call by the request's id alone. */
export function asRequest(id: string | undefined): Spans | undefined {
  return id && REQUEST_ID.test(id) ? { span: REQUEST_TRACE + id, parentSpan: undefined } : undefined;
}

/** Places a record that has both ids under its request. Having no span, it costs nothing where no log has one. */
export function asResponse(id: string | undefined, requestId: string | undefined): Spans | undefined {
  const parentSpan = asRequest(requestId)?.span;
  return id && parentSpan ? { span: undefined, parentSpan } : undefined;
}

/** Where a record ties a request to its one response, the request's records take the response's id. */
export function withResponseIds<T extends Call>(records: T[]): T[] {
  const isResponse = ({ parentSpan }: T): boolean => isRequestSpan(parentSpan);
  const responses = new Map<string | undefined, string | undefined>();
  for (const { parentSpan, id } of records.filter(isResponse)) {
    const request = parentSpan?.slice(REQUEST_TRACE.length);
    responses.set(request, responses.has(request) && responses.get(request) !== id ? undefined : id);
  }
  if (responses.size === 0) return records;
  return records.map((record) => {
    // Either record may have the fuller counts, so neither is left as the other's wrapper.
    if (isResponse(record)) return { ...record, parentSpan: undefined };
    const id = responses.get(record.id);
    return id === undefined ? record : { ...record, id };
  });
}
