import { SIZES } from '../lambda/aws/consumer.ts';
import { SETTINGS } from '../test/aws/fake/cloud.ts';
import { monthOfLoad } from './aws/cost.ts';
import type { LargeDay } from './aws/large-days.ts';
import { measure } from './aws/measures.ts';
import { summariesIn } from './aws/meter.ts';
import { markdownTable } from './markdown.ts';

type Row = Record<string, string | number>;

/** A table, and the targets that it bears on: each with whether it is met. */
interface Section {
  rows: Row[];
  targets: [target: string, isMet: boolean][];
}

/** What counts as flat, or as in step, when a load grows tenfold. */
const LEEWAY = 2;
const FULL_SHARD_MB = SIZES.shardBytes / 2 ** 20;
/** With an eighth of the calls in each shard, a day has as many shards as one eight times its size. */
const QUICK = { calls: 500_000, shardMegabytes: FULL_SHARD_MB / 8 };
const FULL = { calls: 2_000_000, shardMegabytes: FULL_SHARD_MB };

const rounded = (value: number, digits = 1): number => Number(value.toFixed(digits));

function smallFiles(): Section {
  const runs = [false, true].flatMap((spread) =>
    [1000, 10_000].map((files) => ({ files, spread, ...measure('files', files, spread) })),
  );
  const growsInStep = (spread: boolean): boolean => {
    const [few = 0, many = 0] = runs
      .filter((run) => run.spread === spread)
      .map((run) => (run.megabytesWritten + run.megabytesRead) / run.files);
    return many <= LEEWAY * few;
  };
  return {
    rows: runs.map((run) => ({
      Files: `${run.files.toLocaleString('en-US')} ${run.spread ? 'over 24 hours' : 'in a burst'}`,
      'S3 PUT and LIST': run.s3PutsAndLists,
      'S3 GET and HEAD': run.s3Gets,
      'MB written': rounded(run.megabytesWritten),
      'MB read': rounded(run.megabytesRead),
      'DynamoDB write units': run.writeUnits,
      Invocations: run.invocations,
      'Days worked out': summariesIn(run),
    })),
    targets: [
      ['Bytes grow in step with files', growsInStep(false) && growsInStep(true)],
      ['A small day stays one shard', runs.every(({ shardJobs }) => shardJobs === 0)],
      ['One bad file holds up no other', measure('besideBadFile') === 200],
    ],
  };
}

function rate(): Section {
  const rows = [measure('smallFileRate', 1000), measure('smallFileRate', 10_000)];
  return {
    rows,
    targets: [
      [
        "200 files a second within a new account's concurrency",
        rows.every((row) => Number(row['Files a second at 20 ms']) >= 200),
      ],
    ],
  };
}

function hugeFile(): Section {
  const [small, large] = [measure('ingestHugeFile', 0.5), measure('ingestHugeFile', 5)];
  const isFlat = ['Longest job, CPU s', 'Peak MB'].every(
    (name) => Number(large[name]) <= LEEWAY * Number(small[name]),
  );
  return {
    rows: [small, large],
    targets: [['A huge file is split across invocations, each as light', isFlat]],
  };
}

function tenfold({ calls, shardMegabytes }: typeof QUICK): Section {
  const [small, large] = [
    measure('largeDay', calls, shardMegabytes),
    measure('largeDay', 10 * calls, shardMegabytes),
  ];
  const longest = ({ jobs: { ingest, ...others } }: LargeDay): number =>
    Math.max(...Object.values(others).map((each) => each.mostCpuSeconds));
  const mostRead = ({ jobs }: LargeDay): number =>
    Math.max(...Object.values(jobs).map((each) => each.mostBytesRead));
  const rowOf = (day: LargeDay): Row => ({
    'Calls in the day': day.calls,
    'Shard MB': shardMegabytes,
    'Split + merge jobs': `${day.jobs.split.count} + ${day.jobs.merge.count}`,
    ...Object.fromEntries(
      (['split', 'merge', 'add', 'day', 'month'] as const).map((kind) => [
        `Longest ${kind} job, CPU s`,
        rounded(day.jobs[kind].mostCpuSeconds, 2),
      ]),
    ),
    'Most MB read by a job': rounded(mostRead(day) / 1e6, 0),
    'Peak MB': day.peakMegabytes,
  });
  return {
    rows: [rowOf(small), rowOf(large)],
    targets: [
      ["Each job's time stays flat as a day grows tenfold", longest(large) <= LEEWAY * longest(small)],
      [
        'So do its memory and the bytes that it reads',
        large.peakMegabytes <= LEEWAY * small.peakMegabytes && mostRead(large) <= LEEWAY * mostRead(small),
      ],
    ],
  };
}

function exactness(): Section {
  const { isEqual, shardJobs, underFaults } = measure('exactness');
  return {
    rows: [{ "Shards' jobs in an untidy month": shardJobs, 'Under three fault schedules': underFaults }],
    targets: [
      ["The sharded result equals the folder's", isEqual && shardJobs > 0],
      ['The fault schedules cover shards', underFaults > 0],
    ],
  };
}

function cost(): Section {
  const measured = measure('largeDay', 10 * QUICK.calls, QUICK.shardMegabytes);
  const loads = [
    [1e6, 24],
    [1e6, 288],
    [1e8, 288],
    [1e9, 1000],
    [1e10, 10_000],
  ] as const;
  const months = loads.map(([callsPerMonth, filesPerDay]) => ({
    callsPerMonth,
    filesPerDay,
    ...monthOfLoad({ callsPerMonth, filesPerDay, day: measure('files', filesPerDay, true) }, measured),
  }));
  return {
    rows: months.map(({ callsPerMonth, filesPerDay, dollars, passes, rollupsBusy }) => {
      const parts = Object.entries({
        ...dollars,
        Total: Object.values(dollars).reduce((sum, each) => sum + each),
      });
      return {
        'Calls a month': callsPerMonth,
        'Files a day': filesPerDay,
        'Days worked out a day': passes,
        'Rollups busy': rounded(rollupsBusy, 2),
        ...Object.fromEntries(parts.map(([service, amount]) => [service, `$${amount.toFixed(2)}`])),
      };
    }),
    targets: [
      [
        'One stack keeps up with 10 billion calls a month',
        months.every(({ rollupsBusy }) => rollupsBusy < SETTINGS.concurrency.rollup),
      ],
    ],
  };
}

const SECTIONS = { files: smallFiles, rate, huge: hugeFile, days: () => tenfold(QUICK), exactness, cost };
/** Run only when named, as it takes minutes and 3 GB of temporary files. */
const SLOW_SECTIONS = { 'full-days': () => tenfold(FULL) };

const all: Record<string, () => Section> = { ...SECTIONS, ...SLOW_SECTIONS };
const targets: Section['targets'] = [];
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS)) {
  const section = all[name]?.();
  if (!section) throw new Error(`Choose among ${Object.keys(all).join(', ')}`);
  const cells = section.rows.map((row) => Object.values(row).map((cell) => cell.toLocaleString('en-US')));
  console.log(`${markdownTable(Object.keys(section.rows[0] ?? {}), cells)}\n`);
  targets.push(...section.targets);
}
console.log(
  markdownTable(
    ['Target', 'Result'],
    targets.map(([target, isMet]) => [target, isMet ? 'met' : 'MISSED']),
  ),
);
process.exitCode = Number(targets.some(([, isMet]) => !isMet));
