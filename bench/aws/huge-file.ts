import { GetObjectCommand } from '@aws-sdk/client-s3';
import { simulateMonth } from '../../examples/simulator/index.ts';
import { Cloud } from '../../test/aws/fake/cloud.ts';
import { cpuSeconds } from './meter.ts';
import { repeated, stubbedClients } from './stub-server.ts';

const PATH = 'huge.jsonl';

/** Streams a generated file through the real SDK into the handlers. The chunks that they write are thrown away. */
export async function ingestHugeFile(gigabytes: number): Promise<Record<string, number>> {
  const { files } = simulateMonth({ batchJobs: false, repeats: false, faults: 'none' });
  const logs = [...files].filter(([path]) => path.startsWith('logs/'));
  const block = Buffer.concat(logs.map(([, content]) => Buffer.from(content)));
  const size = Math.ceil((gigabytes * 1e9) / block.length) * block.length;
  const { s3, stop } = await stubbedClients(block);

  const cloud = new Cloud();
  cloud.s3.objects.set(`inbox/${PATH}`, {
    etag: 'huge',
    size,
    read: (...range) => repeated(block, ...range),
  });
  cloud.notify('ObjectCreated:CompleteMultipartUpload', PATH);
  const { nowMs } = cloud;
  const jobStarts: number[] = [];
  let ledgerBytes = 0;
  cloud.intercept = async ({ handler, command, input }, answer) => {
    const { Key = '', Body = '', Range = `bytes=0-${size - 1}` } = input as Record<string, string>;
    // The clock stands still, so that no day is woken.
    cloud.nowMs = nowMs;
    if (handler === 'solo' && command === 'ChangeMessageVisibilityBatch') jobStarts.push(cpuSeconds());
    if (command === 'GetObject' && Key.endsWith(PATH))
      return s3.send(new GetObjectCommand({ Bucket: 'bucket', Key, Range }));
    if (!Key.startsWith('ledger/calls/')) return answer();
    ledgerBytes += Body.length;
    return {};
  };
  await cloud.run(nowMs);
  const jobSeconds = jobStarts.map((start, job) => (jobStarts[job + 1] ?? cpuSeconds()) - start);
  stop();

  const calls = Number(cloud.dynamodb.items('files')[0]?.calls);
  return {
    GB: Number((size / 1e9).toFixed(2)),
    Calls: calls,
    Jobs: jobSeconds.length,
    'Longest job, CPU s': Number(Math.max(...jobSeconds).toFixed(1)),
    'All jobs, CPU s': Math.round(jobSeconds.reduce((sum, seconds) => sum + seconds)),
    'Peak MB': Math.round(process.resourceUsage().maxRSS / 1024),
    'Ledger bytes a call': Math.round(ledgerBytes / calls),
  };
}
