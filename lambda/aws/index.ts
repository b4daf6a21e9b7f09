import { Logger } from '@aws-lambda-powertools/logger';
import { Metrics } from '@aws-lambda-powertools/metrics';
import { connect } from './clients.ts';
import { SIZES } from './consumer.ts';
import { createHandlers } from './handlers.ts';
import { parseResources, RESOURCES_VARIABLE } from './resources.ts';

const resources = parseResources(process.env[RESOURCES_VARIABLE] ?? '{}');

export const { ingest, solo, rollup, reconcile, watch, catchUp } = createHandlers({
  deployment: { ...resources, ...connect(resources.region) },
  sizes: SIZES,
  logger: new Logger(),
  metrics: new Metrics({ namespace: 'Tieout' }),
});
