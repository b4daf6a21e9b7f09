import { isoTime } from '../../lambda/model/calendar.ts';
import { type LabelName, labelsBy } from '../../lambda/model/labels.ts';
import type { PricedCall } from '../../lambda/model/logged-line.ts';
import { TOKEN_CLASSES, type TokenClass, tokenCounts } from '../../pricing/meters.ts';
import type { Usd } from '../../pricing/money.ts';
import { quantitiesWithLegs } from '../tokens.ts';

/** A call whose `team` is the one that it is charged to. */
export type ChargedCall = PricedCall & { team: string; id?: string | undefined };

export interface Column<Row> {
  name: string;
  type: 'text' | 'count' | 'usd';
  of(row: Row): string | number | Usd | undefined;
}

export type CallColumn = Column<ChargedCall>;

/** A row's columns ask for one call's counts one after another. */
let last: { call: ChargedCall; counts: Record<TokenClass, number> | undefined } | undefined;

/** Undefined when the call's usage is missing. */
export function tokensOf(call: ChargedCall, tokenClass: TokenClass): number | undefined {
  if (last?.call !== call) {
    const used = quantitiesWithLegs(call);
    last = { call, counts: used && tokenCounts(used) };
  }
  return last.counts?.[tokenClass];
}

function text(name: string, of: CallColumn['of']): CallColumn {
  return { name, type: 'text', of };
}

/** A label as it is listed and filtered: the model and the tier are those that priced the call. */
export function listedLabel(call: ChargedCall, name: LabelName): string | undefined {
  if (name === 'model') return call.modelId;
  return name === 'serviceTier' ? (call.card?.serviceTier ?? call.serviceTier) : call[name];
}

const CALL_COLUMNS: CallColumn[] = [
  text('time', (call) => isoTime(call.timeMs)),
  ...TOKEN_CLASSES.map((name): CallColumn => ({ name, type: 'count', of: (call) => tokensOf(call, name) })),
  { name: 'cost', type: 'usd', of: (call) => call.cost },
  text('unpriced_reason', (call) => call.unpricedReason),
  text('stated_cost', (call) => call.statedCost),
  text('status', (call) => call.status),
  text('id', (call) => call.id),
  text('file', (call) => call.path),
  { name: 'line', type: 'count', of: (call) => call.line },
];
for (const { name, field, column = 0 } of labelsBy('column')) {
  const listed = text(field, (call) => listedLabel(call, name));
  CALL_COLUMNS.splice(column - 1, 0, listed);
}

/** The columns of the CSV and Parquet listings. */
export function callColumns(dimensions: string[]): CallColumn[] {
  return [...CALL_COLUMNS, ...dimensions.map((name) => text(name, (call) => call.dimensions?.[name]))];
}
