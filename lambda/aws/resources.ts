import * as z from 'zod';
import type { Job } from '../stages/pipeline.ts';

/** Each has a queue and a function. `ingest` takes small files in batches, and `solo` the others one by one. */
export type Stage = Job['stage'] | 'solo';
export const STAGES = ['ingest', 'solo', 'rollup', 'reconcile'] as const satisfies Stage[];
/** A stack has these only when it is asked to. */
export const DELIVERY_HANDLERS = ['pull', 'mail', 'slack'] as const;
/** `watch` runs daily, and `catchUp` after a deploy. */
export type HandlerName = Stage | 'watch' | 'catchUp' | (typeof DELIVERY_HANDLERS)[number];

/** The most that Lambda allows. */
export const HANDLER_TIMEOUT_SECONDS = 900;

/** A batch takes a second or two. Its other files wait out the timeout if one of them stalls it. */
export function timeoutSeconds(name: HandlerName): number {
  return name === 'ingest' ? 30 : HANDLER_TIMEOUT_SECONDS;
}

export const INBOX_FOLDER = 'inbox/';
/** A copy of `Resources` in the bucket, so that the CLI needs only the bucket's name. */
export const RESOURCES_KEY = 'stack.json';
/** The environment variable that gives a handler its `Resources`. */
export const RESOURCES_VARIABLE = 'TIEOUT_RESOURCES';
export const TEAM_INDEX = 'byTeam';

/** In a stack without a solo queue, every file is alone in the ingest queue. */
const queueUrls = z
  .object({ ingest: z.string(), solo: z.string().optional(), rollup: z.string(), reconcile: z.string() })
  .transform((urls) => ({ ...urls, solo: urls.solo ?? urls.ingest }));

const resourcesSchema = z.object({
  version: z.literal(1),
  region: z.string(),
  bucket: z.string(),
  table: z.string(),
  topic: z.string(),
  queues: queueUrls,
  deadLetters: queueUrls,
});

/** The names of what one stack is made of. */
export type Resources = z.infer<typeof resourcesSchema>;

export function parseResources(json: string): Resources {
  return resourcesSchema.parse(JSON.parse(json));
}

/** Leaves out any other field of its argument. */
export function resourcesText(resources: Resources): string {
  return JSON.stringify(resourcesSchema.parse(resources), undefined, 2);
}

export function byStage<T>(valueFor: (stage: Stage) => T): Record<Stage, T> {
  return Object.fromEntries(STAGES.map((stage) => [stage, valueFor(stage)])) as Record<Stage, T>;
}

/** A day or a month has one writer at a time, and so a FIFO queue. Files need no order. */
export function isOrdered(stage: Stage): boolean {
  return stage === 'rollup' || stage === 'reconcile';
}
