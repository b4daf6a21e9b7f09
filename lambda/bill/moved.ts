import { getOrAdd, groupBy } from '../model/collections.ts';
import type { ExportFile, ProviderExport } from '../model/provider-export.ts';
import { isTyped } from '../model/terms.ts';
import { arrivedAfter, type Row, rowKey, rowKeyWithSize, rowsOfExport } from './deliveries/parts.ts';

type Folder = ProviderExport['folderAccount'];

/** A booked export that was deleted goes to the `account=NAME/` folder in which its rows came back. */
export function withMovedExports(files: ExportFile[]): ExportFile[] {
  return files.map((file) => {
    const laterExports = files.filter((other) => arrivedAfter(other, file)).flatMap(({ exports }) => exports);
    const exports = file.exports.flatMap((booked) => {
      const candidates = laterExports.filter((other) => mayHold(other, booked));
      const isElsewhere = candidates.some(({ folderAccount }) => folderAccount !== booked.folderAccount);
      return isElsewhere && booked.account === undefined ? moved(booked, candidates) : booked;
    });
    return { ...file, exports };
  });
}

function mayHold(other: ProviderExport, booked: ProviderExport): boolean {
  const hasDays = other.firstDay <= booked.lastDay && booked.firstDay <= other.lastDay;
  return other.provider === booked.provider && hasDays && isTyped(other) === isTyped(booked);
}

function moved(booked: ProviderExport, candidates: ProviderExport[]): ProviderExport[] {
  const rows = rowsOfExport(booked);
  const foldersBy = (keyOf: (row: Row) => string): Map<Row['line'], Folder[]> => {
    const index = new Map<string, Folder[]>();
    for (const other of candidates)
      for (const row of rowsOfExport(other))
        getOrAdd(index, keyOf(row), (): Folder[] => []).push(other.folderAccount);
    return new Map(rows.map((row) => [row.line, index.get(keyOf(row)) ?? []]));
  };
  const repeats = foldersBy(rowKeyWithSize);
  const isRepeated = [...repeats.values()].filter((folders) => folders.length > 0).length * 2 > rows.length;
  // Other amounts in another account's folder are a new fact. An export that had no folder may be restated in one.
  if (!isRepeated && booked.folderAccount !== undefined) return [booked];

  const found = isRepeated ? repeats : foldersBy(rowKey);
  const votes = [...groupBy([...found.values()].flat(), (folder) => folder)];
  const ranked = votes.sort(([, a], [, b]) => b.length - a.length).map(([folder]) => folder);
  if (ranked.length === 0) {
    const [only, ...more] = new Set(candidates.map(({ folderAccount }) => folderAccount));
    return [more.length === 0 && !isTyped(booked) ? { ...booked, folderAccount: only } : booked];
  }
  const folderOf = (line: Row['line']): Folder => {
    const own = found.get(line) ?? [];
    return [booked.folderAccount, ...ranked].filter((folder) =>
      own.length === 0 ? ranked.includes(folder) : own.includes(folder),
    )[0];
  };
  return Array.from(new Set(rows.map(({ line }) => folderOf(line))), (folderAccount) => ({
    ...booked,
    folderAccount,
    usage: booked.usage.filter((line) => folderOf(line) === folderAccount),
    costs: booked.costs.filter((line) => folderOf(line) === folderAccount),
  }));
}
