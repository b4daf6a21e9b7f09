import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { usd } from '../pricing/money.ts';
import { type Bench, COLD, cold, describe, faster, OUT, type Target, under } from './run-bench.ts';
import { expectEqual, reportIn, type Timing, tieout } from './run-programs.ts';

const BASELINE = 'tieout run at 02a7492, cold';
/** A run of a second varies more than a long one. */
const MORE_RUNS = 3;

function coldOn(inbox: string, cli?: string): Timing {
  rmSync(OUT, { recursive: true, force: true });
  return tieout(inbox, OUT, cli);
}

/** What each month was billed. Any release must find the same. */
function billedIn(out: string): string {
  const months = readdirSync(join(out, 'reports')).filter((name) => /^\d{4}-\d\d$/.test(name));
  return months.map((month) => `${month} ${usd(reportIn(out, { month }).totals.billed)}`).join();
}

/** Times both builds on one inbox. Without `--baseline` there is nothing to compare with. */
function againstBaseline(
  bench: Bench,
  {
    what,
    input,
    inbox,
    times,
    runs,
  }: { what: string; input: string; inbox: string; times: number; runs: number },
  runOurs: () => Timing,
): { ours: Timing; targets: Target[] } {
  const ours = bench.time(input, COLD, runOurs, runs);
  const { baseline } = bench.settings;
  if (baseline === undefined) {
    const target = faster(what, ours, '02a7492', ours, times);
    return { ours, targets: [{ ...target, measured: 'needs --baseline', met: false }] };
  }
  const billed = billedIn(OUT);
  const theirs = bench.time(input, BASELINE, () => coldOn(inbox, join(baseline, 'dist', 'tieout.js')), runs);
  expectEqual("The baseline's bill", billedIn(OUT), billed);
  return { ours, targets: [faster(what, ours, '02a7492', theirs, times)] };
}

export function small(bench: Bench): Target[] {
  const terms = { what: 'A small month', times: 2, runs: MORE_RUNS * bench.settings.runs };
  const { inbox } = bench.settings;
  if (inbox !== undefined)
    return againstBaseline(bench, { ...terms, input: inbox, inbox }, () => coldOn(inbox)).targets;
  const month = bench.month('small');
  return againstBaseline(bench, { ...terms, input: describe('small', month), inbox: month.inbox }, () =>
    cold(month),
  ).targets;
}

export function teams(bench: Bench): Target[] {
  const month = bench.month('teams');
  const terms = {
    what: '5,000 teams',
    input: describe('teams', month),
    inbox: month.inbox,
    times: 3,
    runs: bench.settings.runs,
  };
  const { ours, targets } = againstBaseline(bench, terms, () => cold(month));
  return [...targets, under(terms.what, ours.peakMb, 700, 'MB')];
}
