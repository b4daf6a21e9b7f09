import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openFolder } from '../../cli/folder/folder.ts';
import { settleFolder } from '../../cli/folder/settle.ts';
import { withWorkforce } from '../../cli/folder/workforce.ts';
import { getMonthState, getReport, headlines } from '../../lambda/stages/store/months.ts';
import { workspace } from '../support/cli.ts';

// Never regenerate the fixture: it stands for what users have stored. Its tieout.yaml prices a model at $2 in,
// $1 cached and $10 out. August was closed, and then had a late call, which September's close booked.
// September's log was deleted after that.
test('a ledger in format 2 opens whole, and books nothing', async () => {
  const { out } = workspace();
  cpSync(join(import.meta.dirname, 'version-2'), out, { recursive: true });
  const folder = await openFolder(out);
  await withWorkforce((workforce) => settleFolder(folder, workforce));
  const { store } = folder;

  expect(await headlines(store)).toMatchObject([
    { month: '2026-08', closed: true, pending: '0.3' },
    { month: '2026-09', closed: true, billed: '0.3' },
    { month: '2026-10', closed: false },
  ]);
  expect((await getReport(store, '2026-09')).teams).toMatchObject([
    { team: 'search', total: '0.30' },
    { team: 'support', adjustments: '0.30' },
  ]);
  for (const month of ['2026-08', '2026-09'])
    expect((await getMonthState(store, month))?.drift).toMatchObject({
      teams: [],
      problems: [],
      lateFiles: [],
    });
  expect(await getReport(store, '2026-10')).toMatchObject({
    // 60,000 fresh, 40,000 cached and 10,000 out.
    totals: { logged: '0.26', billed: '0.26', pending: '0', adjustments: '0.00' },
    teams: [{ team: 'données', total: '0.26' }],
    dimensions: [{ name: 'customer', values: [{ value: 'acme', total: '0.26' }] }],
    inputs: { calls: 1, duplicates: 1, rejects: [{ path: 'october.jsonl', line: 3 }] },
    tasks: [{ promptVersion: 'v2', successes: 1, meanLatencyMs: 1200, cacheShare: 0.4 }],
  });
});
