import { DOLLAR, divide, type Usd, usd } from '../../pricing/money.ts';
import { type ExchangeRate, rateOn } from '../config/exchange-rates.ts';
import type { Month } from '../model/calendar.ts';
import { sortedBy } from '../model/collections.ts';
import type { CostLine, ExportFile, ProviderExport } from '../model/provider-export.ts';
import { monthOfLine } from '../model/terms.ts';

/** An export at the rates of each line's first day, without the lines that have none. */
export function inDollars(
  source: ProviderExport,
  rates: ExchangeRate[],
): { converted: ProviderExport; unconverted: CostLine[] } {
  const unconverted: CostLine[] = [];
  if (source.costs.every(({ currency }) => currency === undefined)) return { converted: source, unconverted };
  const costs = source.costs.flatMap((line) => {
    if (line.currency === undefined) return line;
    const rate = rateOn(rates, line.currency, line.day);
    if (rate === undefined) unconverted.push(line);
    return rate ? atRate(line, usd(rate.usd)) : [];
  });
  return { converted: { ...source, costs }, unconverted };
}

function atRate({ currency: _, ...line }: CostLine, dollars: Usd): CostLine {
  const toUsd = (amount: Usd): Usd => divide(amount * dollars, DOLLAR);
  const listAmount = line.listAmount && toUsd(line.listAmount);
  return { ...line, amount: toUsd(line.amount), listAmount, precision: toUsd(line.precision) };
}

export function missingRate(path: string, { currency, day }: CostLine): string {
  return (
    `${path} has amounts in ${currency}, with no rate for ${day}: add one to tieout.yaml, as in ` +
    `exchange_rates: [{ currency: ${currency}, from: ${day}, usd: DOLLARS_FOR_ONE_${currency} }]`
  );
}

/** An export that lacks a rate for some of the month is left out, so that its days are not taken for idle. */
export function withRates(
  files: ExportFile[],
  rates: ExchangeRate[],
  month: Month,
): { files: ExportFile[]; gaps: string[] } {
  const gaps: string[] = [];
  const convert = (path: string, source: ProviderExport): ProviderExport[] => {
    const { converted, unconverted } = inDollars(source, rates);
    const first = sortedBy(unconverted, ({ day }) => day).find((line) => monthOfLine(line) === month);
    if (first) gaps.push(missingRate(path, first));
    return first ? [] : [converted];
  };
  return {
    files: files.map((file) => ({
      ...file,
      exports: file.exports.flatMap((each) => convert(file.path, each)),
    })),
    gaps,
  };
}
