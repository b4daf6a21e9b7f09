import * as z from 'zod';
import { storedPart, storedRejects } from './receipt.ts';
import { count, texts } from './stored.ts';

/** One range of a huge file, kept until the last has been read. Its chunks count for nothing until then. */
export const storedRange = z.object({
  part: storedPart,
  chunks: z.array(z.object({ day: z.string(), key: z.string() })),
  reading: z.object({
    formats: texts,
    calls: count,
    skips: z.array(z.tuple([z.string(), count])),
    rejected: count,
    rejects: storedRejects,
    lines: count,
    labels: texts,
    sectionHashes: texts,
  }),
});

export type RecordedRange = z.infer<typeof storedRange>;
