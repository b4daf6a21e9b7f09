import { isUnpriced, priceUsage } from '../../pricing/cost.ts';
import { noQuantities } from '../../pricing/meters.ts';
import { type Chunk, readRow } from '../ledger/chunk.ts';
import type { StoredCall } from '../ledger/labels.ts';
import { CALL_FIELDS } from '../model/call.ts';
import type { PricedCall } from '../model/logged-line.ts';
import { blanksOf } from '../model/shapes.ts';
import type { PriceGroup } from './price-groups.ts';
import type { PricedRows } from './priced-rows.ts';
import type { Origin, Origins } from './selection.ts';

/** Is given one object again and again, filled in for each row. It must copy what it keeps. */
export type Visitor = (call: PricedCall, chunk: Chunk, row: number) => void;

const blankPricedCall = blanksOf<PricedCall & StoredCall>([
  ...CALL_FIELDS,
  'source',
  'path',
  'modelId',
  'card',
  'cost',
  'unpricedReason',
]);

/** Visits priced calls one by one. `visitorFor` is asked once for each group, and may decline it. */
export function visitPricedCalls(
  rows: PricedRows,
  origins: Origins,
  visitorFor: (labelled: PricedCall) => Visitor | undefined,
  isWanted: (row: number) => boolean = () => true,
): void {
  const { chunk, codes, groups, prices } = rows;
  const cursorOf = ({ labels, card }: PriceGroup) => {
    const call: PricedCall = Object.assign(blankPricedCall(), labels);
    call.quantities &&= noQuantities();
    call.modelId = labels.model && prices.modelId(labels.provider, labels.model, labels.account);
    call.card = card;
    return { call, visit: visitorFor(call) };
  };
  const cursors = groups.map((): ReturnType<typeof cursorOf> | undefined => undefined);
  const chunkOrigins = chunk.sources.map((source) => origins.get(source));
  for (let row = 0; row < chunk.rows; row++) {
    const index = (codes[row] as number) - 1;
    if (index < 0 || !isWanted(row)) continue;
    cursors[index] ??= cursorOf(groups[index] as PriceGroup);
    const { call, visit } = cursors[index];
    if (!visit) continue;
    const { file, lineOffset } = chunkOrigins[chunk.source[row] as number] as Origin;
    call.path = file.path;
    call.line = lineOffset + (chunk.line[row] as number);
    readRow(call, chunk, row);
    call.cost = rows.costAt(row);
    const unpriced = call.cost === undefined && priceUsage(prices, call);
    call.unpricedReason = isUnpriced(unpriced) ? unpriced.reason : undefined;
    visit(call, chunk, row);
  }
}
