import { dayOf } from '../model/calendar.ts';
import { catchUp } from '../stages/catch-up.ts';
import { mending } from '../stages/mend.ts';
import { reconcile } from '../stages/reconcile/stage.ts';
import { rollUp } from '../stages/rollup/stage.ts';
import { watch } from './alerts/watch.ts';
import { consumeFiles } from './batches.ts';
import { consume, type QueueHandler, type Runtime } from './consumer.ts';
import { checkLedgerIsKept } from './expiry.ts';
import { awsPipeline } from './pipeline.ts';
import { RESOURCES_KEY, resourcesText, type Stage } from './resources.ts';
import { ingestSolo } from './solo.ts';
import { withoutStragglers } from './stragglers.ts';

export interface Handlers extends Record<Stage, QueueHandler> {
  watch(event: { time: string }): Promise<void>;
  catchUp(): Promise<void>;
}

export function createHandlers(runtime: Runtime): Handlers {
  const { deployment } = runtime;
  const pipeline = awsPipeline(deployment, runtime.sizes);

  return {
    ingest: consumeFiles(runtime, pipeline),
    solo: consume(runtime, 'solo', (job, record) => ingestSolo(runtime, pipeline, job, record)),
    rollup: consume(runtime, 'rollup', (job) => withoutStragglers(pipeline, mending(rollUp), job)),
    reconcile: consume(runtime, 'reconcile', (job) => withoutStragglers(pipeline, mending(reconcile), job)),
    async watch({ time }) {
      await watch(pipeline.store, deployment, dayOf(Date.parse(time)));
      await checkLedgerIsKept(deployment);
    },
    async catchUp() {
      await pipeline.store.put(RESOURCES_KEY, resourcesText(deployment));
      await catchUp(pipeline);
    },
  };
}
