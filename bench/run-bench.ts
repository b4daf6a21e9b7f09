import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { getOrAdd } from '../lambda/model/collections.ts';
import { BENCH_FOLDER, type BenchMonth, benchMonth, type MonthName } from './run-months.ts';
import { checkReport, type Timing, tieout } from './run-programs.ts';

export const OUT = join(BENCH_FOLDER, 'out');
export const COLD = 'tieout run, cold';

export interface Target {
  goal: string;
  measured: string;
  met: boolean;
}

/** Runs programs on months, each pair once however many scenarios ask for it. */
export class Bench {
  readonly measurements = new Map<string, Timing & { input: string; program: string }>();
  readonly #months = new Map<MonthName, BenchMonth>();
  readonly settings: { scale: number; runs: number; seed: number; baseline?: string; inbox?: string };

  constructor(settings: Bench['settings']) {
    this.settings = settings;
  }

  month(name: MonthName): BenchMonth {
    return getOrAdd(this.#months, name, () => benchMonth(name, this.settings.scale, this.settings.seed));
  }

  measure(name: MonthName, program: string, runOnce: (month: BenchMonth, run: number) => Timing): Timing {
    const month = this.month(name);
    return this.time(describe(name, month), program, (run) => runOnce(month, run));
  }

  /** The median times and the highest peak of memory. */
  time(input: string, program: string, runOnce: (run: number) => Timing, runs = this.settings.runs): Timing {
    return getOrAdd(this.measurements, `${input} ${program}`, () => {
      const timings = Array.from({ length: runs }, (_, run) => runOnce(run));
      const times = timings.map(({ seconds }) => seconds).sort((a, b) => a - b);
      console.error(`${input}: ${program}: ${times.map((time) => time.toFixed(2)).join(', ')} s`);
      return {
        input,
        program,
        seconds: median(times),
        cpuSeconds: median(timings.map(({ cpuSeconds }) => cpuSeconds)),
        peakMb: Math.max(...timings.map((timing) => timing.peakMb)),
      };
    });
  }
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

export function describe(name: MonthName, { truth, logFiles, logBytes }: BenchMonth): string {
  const count = (value: number): string => Math.round(value).toLocaleString('en-US');
  return `${name}: ${count(truth.calls)} calls, ${count(logBytes / 1e6)} MB in ${count(logFiles)} ${logFiles === 1 ? 'file' : 'files'}`;
}

export function cold({ inbox, truth }: BenchMonth): Timing {
  rmSync(OUT, { recursive: true, force: true });
  const timing = tieout(inbox, OUT);
  checkReport(OUT, truth);
  return timing;
}

export function faster(what: string, ours: Timing, rival: string, theirs: Timing, times: number): Target {
  const ratio = theirs.seconds / ours.seconds;
  return {
    goal: `${what}: at least ${times}× as fast as ${rival}`,
    measured: `${ratio.toFixed(2)}×`,
    met: ratio >= times,
  };
}

export function within(what: string, ours: Timing, baseline: string, theirs: Timing, times: number): Target {
  const ratio = ours.seconds / theirs.seconds;
  return {
    goal: `${what}: at most ${times}× the time of ${baseline}`,
    measured: `${ratio.toFixed(2)}×`,
    met: ratio <= times,
  };
}

export function under(what: string, value: number, limit: number, unit: 'MB' | 's'): Target {
  return {
    goal: `${what}: under ${limit} ${unit}`,
    measured: `${value.toFixed(unit === 's' ? 2 : 0)} ${unit}`,
    met: value < limit,
  };
}
