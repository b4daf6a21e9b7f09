import { type Month, monthOf } from '../model/calendar.ts';
import { mayBeEqual } from '../model/collections.ts';
import type { ExportFile, ProviderExport } from '../model/provider-export.ts';
import { isTyped } from '../model/terms.ts';
import { chunkAt, chunkNumbers } from './deliveries/chunks.ts';

/**
 * An amortized export spreads a commitment over its term, and the invoice bills it when it is bought. So it
 * never counts, and the month is incomplete where no export of actual costs covers its days.
 */
export function withoutAmortized(files: ExportFile[], month: Month): { files: ExportFile[]; gaps: string[] } {
  const numbers = chunkNumbers(files.map(({ path }) => path));
  // Only the chunks that hold a commitment show that their delivery is amortized.
  const series = new Set(
    files.flatMap(({ path, exports }) =>
      exports.some((each) => each.isAmortized) ? (chunkAt(path, numbers)?.series ?? []) : [],
    ),
  );
  const isAmortized = (path: string, source: ProviderExport): boolean =>
    source.isAmortized === true || series.has(chunkAt(path, numbers)?.series ?? '');
  const actual = files.map((file) => ({
    ...file,
    exports: file.exports.filter((each) => !isAmortized(file.path, each)),
  }));
  const others = actual.flatMap(({ exports }) => exports).filter((each) => !isTyped(each));

  const isUncovered = ({ provider, account, costs }: ProviderExport): boolean => {
    const own = others.filter((other) => other.provider === provider && mayBeEqual(other.account, account));
    return costs.some(
      ({ day }) =>
        monthOf(day) === month && !own.some(({ firstDay, lastDay }) => firstDay <= day && day <= lastDay),
    );
  };
  const gaps = files
    .filter(({ path, exports }) => exports.some((each) => isAmortized(path, each) && isUncovered(each)))
    .map(
      ({ path }) =>
        `${path} has amortized costs, which no invoice bills: export the actual costs of its days.`,
    );
  return { files: actual, gaps };
}
