import { byStage, STAGES, type Stage } from '../../lambda/aws/resources.ts';
import type { Cloud } from '../../test/aws/fake/cloud.ts';

export interface Metered {
  /** Billed at S3's higher rate. */
  s3PutsAndLists: number;
  s3Gets: number;
  sqsRequests: number;
  readUnits: number;
  writeUnits: number;
  megabytesWritten: number;
  megabytesRead: number;
  invocations: number;
  /** AWS calls that a handler waited for. */
  calls: number;
  cpuSeconds: Record<Stage, number>;
  /** The key of each summary and report.json written. */
  recomputed: string[];
}

export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Counts what the handlers ask of AWS during `work`. CPU time goes to the handler that was last answered. */
export async function metered(cloud: Cloud, work: () => Promise<void>): Promise<Metered> {
  const commands: string[] = [];
  const recomputed: string[] = [];
  const cpu = byStage(() => 0);
  const before = { ...cloud.dynamodb.units, invocations: invocationsOf(cloud) };
  let [bytesWritten, bytesRead] = [0, 0];
  let running: { stage?: Stage; since: number } = { since: 0 };

  cloud.intercept = async ({ handler, command, input }, answer) => {
    const { Key = '', Body = '' } = input as { Key?: string; Body?: string };
    commands.push(command);
    bytesWritten += Body.length;
    bytesRead += bytesReadBy(cloud, command, input);
    if (command === 'PutObject' && /summaries|report\.json/.test(Key)) recomputed.push(Key);
    if (running.stage) cpu[running.stage] += cpuSeconds() - running.since;
    running = { since: 0 };
    try {
      return await answer();
    } finally {
      running = { stage: STAGES.find((stage) => stage === handler), since: cpuSeconds() };
    }
  };
  cloud.deliveries = () => {
    // The time before an upload went on making the file.
    running = { since: 0 };
    return [0];
  };
  await work();

  const count = (pattern: RegExp): number => commands.filter((command) => pattern.test(command)).length;
  const invocations = invocationsOf(cloud) - before.invocations;
  return {
    s3PutsAndLists: count(/PutObject|ListObjects/),
    s3Gets: count(/GetObject|HeadObject/),
    // Lambda receives and deletes ten messages a request, as a handler leases them.
    sqsRequests: count(/Message/) + 2 * count(/ChangeMessageVisibility/),
    readUnits: cloud.dynamodb.units.read - before.read,
    writeUnits: cloud.dynamodb.units.write - before.write,
    megabytesWritten: bytesWritten / 1e6,
    megabytesRead: bytesRead / 1e6,
    invocations,
    calls: commands.length,
    cpuSeconds: cpu,
    recomputed,
  };
}

export function bytesReadBy({ s3 }: Cloud, command: string, { Key = '', Range = '' }): number {
  const size = command === 'GetObject' ? (s3.objects.get(Key)?.size ?? 0) : 0;
  const [first = 0, last = size] = Range.match(/\d+/g)?.map(Number) ?? [];
  return Math.max(0, Math.min(last + 1, size) - first);
}

export function summariesIn({ recomputed }: Metered): number {
  return recomputed.filter((key) => key.includes('summaries')).length;
}

export function totalCpuSeconds(used: Metered): number {
  return STAGES.reduce((sum, stage) => sum + used.cpuSeconds[stage], 0);
}

function invocationsOf(cloud: Cloud): number {
  return STAGES.reduce((sum, stage) => sum + cloud.invocations[stage], 0);
}
