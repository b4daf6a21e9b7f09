import { SIZES } from '../../lambda/aws/consumer.ts';
import { DAY_MS } from '../../lambda/model/calendar.ts';
import { countOf } from '../../lambda/model/collections.ts';
import { pauseMsFor } from '../../lambda/stages/rollup/pace.ts';
import { SHARDS_IN_A_BATCH, shardsFor } from '../../lambda/stages/rollup/shards/plan.ts';
import { SUMMARIES_IN_ONE_JOB } from '../../lambda/stages/rollup/shards/rounds.ts';
import { PARALLEL } from '../../lambda/stages/store/objects.ts';
import type { JobKind, LargeDay } from './large-days.ts';
import { type Metered, totalCpuSeconds } from './meter.ts';

/** Dollars in us-east-1, with no free tier. An estimate of AWS's bill, so floats will do. */
const PRICES = {
  s3PutOrList: 0.005 / 1e3,
  s3Get: 0.0004 / 1e3,
  s3GigabyteMonth: 0.023,
  sqsRequest: 0.5 / 1e6,
  readUnit: 0.125 / 1e6,
  writeUnit: 0.625 / 1e6,
  invocation: 0.2 / 1e6,
  gigabyteSecond: 0.0000133334,
  /** Alarms on fourteen metrics, and eight metrics of tieout's own. */
  monitoring: 14 * 0.1 + 8 * 0.3,
};

/** Assumed, as no emulator can measure them. */
const SECONDS_PER_REQUEST = 0.02;
const S3_BYTES_PER_SECOND = 80e6;

const DAYS = 30;
const MEMORY_GIGABYTES = 2;
const OLD_VERSION_DAYS = 7;
/** S3 rounds the one day of the shards' lifecycle rule up to a midnight. */
const SCRATCH_DAYS = 2;
/** Beside its rows, a shard's job reads its pass, plan and round, writes its results, and lists the round's marks. */
const SHARD_JOB = { gets: 4, putsAndLists: 3 };

export interface Load {
  callsPerMonth: number;
  filesPerDay: number;
  /** A day of as many files, evenly spread, with few calls in them. */
  day: Metered;
}

interface Work {
  seconds: number;
  gets: number;
  putsAndLists: number;
  jobs: number;
  scratchBytes: number;
}

/** Working out one day of so many calls once, beside so many in its neighbours, whose calls are taken to cost as much. */
function passOver(own: number, beside: number, { calls, ledgerBytes, jobs }: LargeDay): Work {
  const bytesOf = (some: number): number => (some * ledgerBytes) / calls;
  const bytes = bytesOf(own + beside);
  const cpuOf = (kind: JobKind): number => ((own + beside) * jobs[kind].cpuSeconds) / calls;
  const shards = shardsFor(bytesOf(own), bytesOf(beside), SIZES.shardBytes);
  const chunks = ((own + beside) * jobs.ingest.count) / calls;
  const waitFor = (gets: number): number => (gets * SECONDS_PER_REQUEST) / PARALLEL.concurrency;
  if (shards === 1) {
    const seconds = cpuOf('merge') + waitFor(chunks) + bytes / S3_BYTES_PER_SECOND;
    return { seconds, gets: chunks, putsAndLists: 0, jobs: 0, scratchBytes: 0 };
  }
  const splits = Math.ceil(bytes / (SHARDS_IN_A_BATCH * SIZES.shardBytes));
  const scratchBytes = (bytes * jobs.split.bytesWritten) / ledgerBytes;
  const [count, gets] = [
    splits + shards + Math.ceil(shards / SUMMARIES_IN_ONE_JOB),
    chunks + splits * shards + shards,
  ];
  const waits = waitFor(gets) + count * (SHARD_JOB.gets + SHARD_JOB.putsAndLists) * SECONDS_PER_REQUEST;
  return {
    seconds:
      cpuOf('split') +
      cpuOf('merge') +
      cpuOf('add') +
      waits +
      (bytes + 2 * scratchBytes) / S3_BYTES_PER_SECOND,
    gets: gets + count * SHARD_JOB.gets,
    putsAndLists: count * SHARD_JOB.putsAndLists,
    jobs: count,
    scratchBytes,
  };
}

/** After each pause, the day so far is worked out again, and so is the day before. */
function passesInADay({ callsPerMonth, filesPerDay }: Load, measured: LargeDay): Work[] {
  const full = callsPerMonth / DAYS;
  const passes: Work[] = [];
  for (let share = 0; share < 1; ) {
    const days = 1 + share;
    const pauseMs = pauseMsFor(days * filesPerDay, (days * full * measured.ledgerBytes) / measured.calls);
    share += Math.max(pauseMs / DAY_MS, 1 / filesPerDay);
    const soFar = Math.min(share, 1) * full;
    passes.push(passOver(soFar, full, measured), passOver(full, full + soFar, measured));
  }
  return passes;
}

/** `rollupsBusy` is how many rollup functions are running, on average. */
export function monthOfLoad(
  load: Load,
  measured: LargeDay,
): { dollars: Record<string, number>; passes: number; rollupsBusy: number } {
  const { callsPerMonth, day } = load;
  const passes = passesInADay(load, measured);
  const total = (what: keyof Work): number => countOf(passes, (pass) => pass[what]);
  const scale = callsPerMonth / DAYS / measured.calls;
  const ingestSeconds =
    measured.jobs.ingest.cpuSeconds + (measured.logBytes + measured.ledgerBytes) / S3_BYTES_PER_SECOND;
  const seconds =
    totalCpuSeconds(day) + day.calls * SECONDS_PER_REQUEST + scale * ingestSeconds + total('seconds');
  const bytes =
    DAYS * scale * measured.ledgerBytes +
    OLD_VERSION_DAYS * day.megabytesWritten * 1e6 +
    SCRATCH_DAYS * total('scratchBytes');
  const s3Requests =
    (day.s3PutsAndLists + total('putsAndLists')) * PRICES.s3PutOrList +
    (day.s3Gets + total('gets')) * PRICES.s3Get;
  const invocations = day.invocations + total('jobs');
  const dollars = {
    Lambda: DAYS * (seconds * MEMORY_GIGABYTES * PRICES.gigabyteSecond + invocations * PRICES.invocation),
    S3: DAYS * s3Requests + (bytes / 1e9) * PRICES.s3GigabyteMonth,
    DynamoDB: DAYS * (day.readUnits * PRICES.readUnit + day.writeUnits * PRICES.writeUnit),
    SQS: DAYS * (day.sqsRequests + 3 * total('jobs')) * PRICES.sqsRequest,
    CloudWatch: PRICES.monitoring,
  };
  return { dollars, passes: passes.length, rollupsBusy: total('seconds') / (DAY_MS / 1000) };
}
