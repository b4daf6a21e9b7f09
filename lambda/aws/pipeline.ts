import type { DaySizes, Pipeline } from '../stages/pipeline.ts';
import { announce } from './alerts/watch.ts';
import { bucketInbox, bucketStore } from './bucket.ts';
import type { Deployment } from './clients.ts';
import { SIZES } from './consumer.ts';
import { publishMonth } from './publish.ts';
import { enqueue } from './queues.ts';
import { tableReceipts } from './receipts.ts';

export function awsPipeline(deployment: Deployment, sizes: DaySizes = SIZES): Pipeline {
  const store = bucketStore(deployment);
  return {
    ...sizes,
    inbox: bucketInbox(deployment),
    store,
    receipts: tableReceipts(deployment),
    schedule: (jobs) => enqueue(deployment, jobs),
    async publish(month, report) {
      await publishMonth(deployment, month, report);
      if (report) await announce(store, deployment, report);
    },
  };
}
