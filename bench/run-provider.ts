// OpenAI's billing API on loopback, for September 2026: each project has one key, and one row of each report a day.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { workerData } from 'node:worker_threads';

const { projects, port } = workerData as { projects: number; port: Int32Array };
const DAY_SECONDS = 86_400;
const DAYS_A_PAGE = 10;
const NAMES_A_PAGE = 100;
const ids = Array.from({ length: projects }, (_, at) => `proj_${at}`);

const ROWS: Record<string, object> = {
  costs: {
    object: 'organization.costs.result',
    amount: { value: 0.25, currency: 'usd' },
    line_item: 'gpt-4o, input',
  },
  'usage/completions': {
    object: 'organization.usage.completions.result',
    model: 'gpt-4o',
    input_tokens: 100_000,
    output_tokens: 0,
  },
};

function answer(path: string, query: URLSearchParams): object | undefined {
  if (path === 'projects') {
    const from = ids.indexOf(query.get('after') ?? '') + 1;
    const data = ids.slice(from, from + NAMES_A_PAGE).map((id) => ({ id, name: `Project ${id}` }));
    return { data, has_more: from + NAMES_A_PAGE < projects };
  }
  if (path.endsWith('/api_keys')) return { data: [{ id: `key_${path.split('/')[1]}`, name: 'Server' }] };
  const row = ROWS[path];
  if (!row) return undefined;
  const first = Number(query.get('page') ?? query.get('start_time'));
  const data = Array.from({ length: DAYS_A_PAGE }, (_, day) => ({
    object: 'bucket',
    start_time: first + day * DAY_SECONDS,
    end_time: first + (day + 1) * DAY_SECONDS,
    results: ids.map((id) => ({ ...row, project_id: id, api_key_id: `key_${id}` })),
  }));
  const next = first + DAYS_A_PAGE * DAY_SECONDS;
  const hasMore = next < Number(query.get('end_time'));
  return { object: 'page', data, has_more: hasMore, next_page: hasMore ? String(next) : null };
}

const server = createServer(({ url = '' }, response) => {
  const { pathname, searchParams } = new URL(url, 'http://127.0.0.1');
  const body = answer(pathname.replace('/v1/organization/', ''), searchParams);
  response.writeHead(body ? 200 : 404).end(JSON.stringify(body ?? {}));
}).listen(0, '127.0.0.1', () => {
  Atomics.store(port, 0, (server.address() as AddressInfo).port);
  Atomics.notify(port, 0);
});
