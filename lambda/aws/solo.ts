import type { SQSRecord } from 'aws-lambda';
import { keys } from '../ledger/keys.ts';
import type { Receipt } from '../ledger/receipt.ts';
import { ingest } from '../stages/ingest/stage.ts';
import { recordStep, type Step } from '../stages/ingest/steps.ts';
import type { Pipeline } from '../stages/pipeline.ts';
import { alertOfRejects } from './alerts/rejects.ts';
import type { Runtime } from './consumer.ts';
import { ingestOrReject } from './poison.ts';
import { enqueue, type SoloJob } from './queues.ts';

/**
 * Ingests a file that has the invocation to itself. A huge one takes a chain of jobs, a range for each:
 * it holds one invocation at a time however it fails, and other files come in between.
 */
export async function ingestSolo(
  { deployment, sizes }: Runtime,
  pipeline: Pipeline,
  job: SoloJob,
  record: SQSRecord,
): Promise<void> {
  const { store } = pipeline;
  // Listed first, so that none is of a version that comes meanwhile.
  const ranges = job.resumes ? await store.list(keys.ranges(job.path)) : [];
  let unfinished: Extract<Step, string> | undefined;
  const takeStep = (): Promise<Receipt | undefined> =>
    ingest(pipeline, job, async (unread, config) => {
      const step = await recordStep(store, unread, config, sizes.rangeBytes);
      if (typeof step !== 'string') return step;
      unfinished = step;
      return [];
    });

  const receipt = await ingestOrReject(pipeline, deployment, job.path, record, takeStep);
  if (receipt) await alertOfRejects(deployment, receipt);
  if (unfinished === 'continues') await enqueue(deployment, [{ ...job, deleted: false, resumes: true }]);
  if (!unfinished) await store.delete(ranges.map(({ key }) => key));
}
