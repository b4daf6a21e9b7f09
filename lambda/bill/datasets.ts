import { compositeKey, getOrAdd, groupBy } from '../model/collections.ts';
import type { ExportFile } from '../model/provider-export.ts';
import { isTyped } from '../model/terms.ts';
import type { Accounts } from './accounts.ts';
import type { Subject } from './coverage.ts';
import { withoutPastedRepeats } from './deliveries/appended.ts';
import { type ChunkNumbers, chunkNumbers, joinChunks } from './deliveries/chunks.ts';
import { withDefaultProject } from './deliveries/default-project.ts';
import { type Delivery, deliveryOf } from './deliveries/delivery.ts';
import { mergeExtracts } from './deliveries/extracts.ts';
import { joinPages, joinRankedPages } from './deliveries/pages.ts';
import { arrivedAfter, type Part, partOf, type Row } from './deliveries/parts.ts';
import { sharingRows } from './overlaps/shared-rows.ts';

/** All exports of one account's costs, or of one kind of its usage. Only these can overlap. */
export interface Dataset {
  subject: Subject;
  deliveries: Delivery[];
  /** Invoice lines, which add to the bill and supersede nothing. */
  additions: Part[];
}

export function datasetsOf(files: ExportFile[], accounts: Accounts): Dataset[] {
  const datasets = new Map<string, { subject: Subject; parts: Part[] }>();
  const idleParts: Part[] = [];
  for (const file of files) {
    file.exports.forEach((source) => {
      const { provider, zone, usageKind, usage, costs } = source;
      const account = accounts.accountOf.get(source);
      const part = (lines: Row['line'][]): Part =>
        partOf(source, lines, { provider, account, zone, path: file.path }, file);
      const add = (subject: Subject, lines: Row['line'][]): void => {
        const key = compositeKey(provider, account, subject.kind, subject.usageKind);
        getOrAdd(datasets, key, () => ({ subject, parts: [] })).parts.push(part(lines));
      };
      if (usage.length > 0) add({ provider, account, kind: 'usage', ...(usageKind && { usageKind }) }, usage);
      if (costs.length > 0) add({ provider, account, kind: 'cost' }, costs);
      if (usage.length + costs.length === 0 && !source.names) idleParts.push(part([]));
    });
  }

  const numbers = chunkNumbers(files.map((file) => file.path));
  const idleByProvider = groupBy(idleParts, (part) => part.source.provider);
  return Array.from(datasets.values(), ({ subject, parts }) => {
    // An idle page or an empty chunk does not say what it would have held, so it may continue any delivery.
    const idle = idleByProvider.get(subject.provider) ?? [];
    const byFormat = groupBy([...parts, ...idle], ({ source }) =>
      compositeKey(source.format, source.combines),
    );
    return {
      subject,
      deliveries: [...byFormat.values()].flatMap((alike) =>
        withDefaultProject(deliveriesOf(alike, numbers).filter(({ rows }) => rows.length > 0)),
      ),
      additions: parts.filter((part) => isTyped(part.source)),
    };
  });
}

/** `parts` are of one format. */
function deliveriesOf(parts: Part[], numbers: ChunkNumbers): Delivery[] {
  const combines = parts[0]?.source.combines;
  if (combines === undefined) return parts.map((part) => deliveryOf([withoutPastedRepeats(part)]));
  if (combines === 'extracts') return mergeExtracts(parts, numbers);
  // A booked page or chunk whose rows came back is never joined to the files that brought them.
  const replaced = replacedParts(parts);
  const others = parts.filter((part) => !replaced.includes(part));
  return [others, replaced].flatMap((own) => JOINERS[combines](own, numbers));
}

function replacedParts(parts: Part[]): Part[] {
  const booked = parts.filter((part) => parts.some((other) => arrivedAfter(other, part)));
  if (booked.length === 0) return [];
  const sharesRows = sharingRows(parts, parts[0]?.source.combines);
  return booked.filter((part) =>
    parts.some((other) => arrivedAfter(other, part) && sharesRows(other.rows, part.rows)),
  );
}

const JOINERS = {
  pages: joinPages,
  ranked_pages: joinRankedPages,
  chunks: joinChunks,
  additions: () => [],
};
