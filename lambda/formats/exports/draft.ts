import { type Day, daysBetween } from '../../model/calendar.ts';
import { compositeKey, getOrAdd } from '../../model/collections.ts';
import {
  contains,
  dayIn,
  HOUR_MS,
  later,
  type Period,
  periodOfDays,
  widened,
  type Zone,
} from '../../model/periods.ts';
import type { CostLine, LineScope, ProviderExport, UsageLine } from '../../model/provider-export.ts';
import { withSampled } from './row-id.ts';
import type { ExportContext } from './types.ts';

export type Traits = Pick<
  ProviderExport,
  'format' | 'zone' | 'combines' | 'projectsByName' | 'layout' | 'hasMore' | 'refreshedMs' | 'isAmortized'
>;

/** Whose lines they are. One file can hold several providers, accounts and kinds of usage. */
export type BillingAccount = Pick<ProviderExport, 'provider' | 'account' | 'usageKind'>;

export type Undated<Line> = Omit<Line, keyof LineTime>;

type AccountLines = BillingAccount & Pick<ProviderExport, 'usage' | 'costs'>;

/** Gathers the lines of one file or page, and the time that it covers. */
export class Draft {
  readonly traits: Traits;
  readonly #context: ExportContext;
  readonly #accounts = new Map<string, AccountLines>();
  readonly #sums = new Map<AccountLines, Map<string, CostLine>>();
  #lastAccount: AccountLines | undefined;
  #span: Period | undefined;
  /** The end of the longest bucket that begins in each hour. */
  readonly #listed = new Map<number, number>();
  #lastBucket: Period | undefined;
  #linesSpan: Period | undefined;
  #latest: { period: Period; time: LineTime } | undefined;

  constructor(context: ExportContext, traits: Traits) {
    this.#context = context;
    this.traits = traits;
  }

  /** Notes an hour or day that the export reports, which may be idle. */
  noteBucket(period: Period): void {
    this.#span = widened(this.#span, period);
    const hour = Math.floor(period.fromMs / HOUR_MS);
    if (period.toMs > (this.#listed.get(hour) ?? 0)) this.#listed.set(hour, period.toMs);
  }

  /** Notes a bucket that has data, whether or not it is LLM spend. */
  noteData(period: Period): void {
    this.noteBucket(period);
    this.#lastBucket = later(this.#lastBucket, period);
  }

  refreshedAt(timeMs: number | undefined): void {
    if (timeMs !== undefined) this.traits.refreshedMs = Math.max(timeMs, this.traits.refreshedMs ?? 0);
  }

  addUsage(billedTo: BillingAccount, period: Period, line: Undated<UsageLine>): void {
    this.#linesOf(billedTo).usage.push(this.#dated(line, period));
  }

  addCost(billedTo: BillingAccount, period: Period, line: Undated<CostLine>): void {
    this.#linesOf(billedTo).costs.push(this.#dated(line, period));
  }

  /** Adds to the line with the same scope, meter, description and `detail`, so that memory follows days and not rows. */
  sumCost(billedTo: BillingAccount, period: Period, line: Undated<CostLine>, detail = ''): void {
    const { kind, invoiceMonth = '', project = '', model = '', meter = '', description = '' } = line;
    // A row that lacks a quantity would make the sum's look complete.
    const head = `${period.fromMs} ${period.toMs} ${invoiceMonth} ${kind} ${line.quantity === undefined} ${line.currency} ${line.isDiscount}`;
    const lines = this.#linesOf(billedTo);
    const sums = getOrAdd(this.#sums, lines, () => new Map<string, CostLine>());
    const key = `${head} ${detail} ${meter} ${project.length} ${model.length} ${project}${model}${description}`;
    const sum = sums.get(key);
    if (sum === undefined) {
      const first = this.#dated(line, period);
      first.rowSample = withSampled([], line.rowId);
      sums.set(key, first);
      lines.costs.push(first);
      return;
    }
    if (sum.listAmount !== undefined || line.listAmount !== undefined) {
      sum.listAmount = (sum.listAmount ?? sum.amount) + (line.listAmount ?? line.amount);
    }
    sum.amount += line.amount;
    sum.precision += line.precision;
    if (sum.quantity !== undefined) sum.quantity += line.quantity ?? 0;
    // The sum keeps the smallest id, so that the order of rows changes nothing.
    if (line.rowId !== undefined && line.rowId < (sum.rowId ?? '')) sum.rowId = line.rowId;
    sum.rowSample = withSampled(sum.rowSample ?? [], line.rowId);
  }

  #linesOf(billedTo: BillingAccount): AccountLines {
    const { provider, account, usageKind } = billedTo;
    const last = this.#lastAccount;
    if (last?.provider === provider && last.account === account && last.usageKind === usageKind) return last;
    const create = (): AccountLines => ({ provider, account, usageKind, usage: [], costs: [] });
    this.#lastAccount = getOrAdd(this.#accounts, compositeKey(provider, account, usageKind), create);
    return this.#lastAccount;
  }

  /** `idleProvider` gets an export without lines if the file has none. */
  finish(idleProvider?: string): ProviderExport[] {
    const span = this.#span ?? this.#linesSpan;
    if (span === undefined) return [];
    if (this.#accounts.size === 0 && idleProvider !== undefined) this.#linesOf({ provider: idleProvider });
    const unlistedDays = this.#unlistedDays();
    return [...this.#accounts.values()].map((lines) => ({
      ...this.traits,
      ...lines,
      folderAccount: this.#context.account,
      firstDay: dayIn(this.traits.zone, span.fromMs),
      lastDay: dayIn(this.traits.zone, (this.#lastBucket ?? span).toMs - 1),
      span,
      ...(unlistedDays.length > 0 && { unlistedDays }),
      lastBucket: this.#lastBucket,
    }));
  }

  #unlistedDays(): Day[] {
    const daysOf = (fromMs: number, toMs: number): Day[] =>
      daysBetween(dayIn(this.traits.zone, fromMs), dayIn(this.traits.zone, toMs - 1));
    const listed = new Set([...this.#listed].flatMap(([hour, toMs]) => daysOf(hour * HOUR_MS, toMs)));
    return this.#span ? daysOf(this.#span.fromMs, this.#span.toMs).filter((day) => !listed.has(day)) : [];
  }

  #dated<T extends object>(undated: T, period: Period): T & LineTime {
    // Rows come bucket by bucket.
    if (this.#latest?.period.fromMs !== period.fromMs || this.#latest.period.toMs !== period.toMs) {
      this.#linesSpan = widened(this.#linesSpan, period);
      this.#latest = { period, time: timeOf(period, this.traits.zone) };
    }
    const { time } = this.#latest;
    const line = undated as T & LineTime;
    line.day = time.day;
    if (time.lastDay) line.lastDay = time.lastDay;
    if (time.period) line.period = time.period;
    return line;
  }
}

export type LineTime = Pick<LineScope, 'day' | 'lastDay' | 'period'>;

/** A line's days, and its period if that is not whole days. */
export function timeOf(period: Period, zone: Zone): LineTime {
  const day = dayIn(zone, period.fromMs);
  const lastDay = dayIn(zone, period.toMs - 1);
  const isWholeDays = contains(period, periodOfDays(day, lastDay, zone));
  return { day, lastDay: lastDay === day ? undefined : lastDay, period: isWholeDays ? undefined : period };
}
