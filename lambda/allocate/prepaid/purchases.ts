import { usd } from '../../../pricing/money.ts';
import type { Purchase } from '../../config/books.ts';
import { coversProvider } from '../../config/owners.ts';
import { daysApart } from '../../model/calendar.ts';
import type { CostLine, ExportFile, ProviderExport } from '../../model/provider-export.ts';
import { isTyped } from '../../model/terms.ts';

const PURCHASE_WORDS = /credit|pre-?pa|top.?up|recharge/i;
/** A description that says only that something was paid. */
const BARE_WORDS = /^\W*((invoice|receipt|payment|purchase)\W*\S*)?$/i;
/** How far from the purchase its line may be dated: one that says what it is, and a typed one that does not. */
const [NAMED_DAYS, UNNAMED_DAYS] = [31, 3];

function isLineOf(purchase: Purchase, line: CostLine, source: ProviderExport): boolean {
  const { day, lastDay, description = '', kind, model, meter, team, currency } = line;
  if (kind === 'tax' || model || meter || team || currency) return false;
  const days = Math.abs(daysApart(purchase.date, day));
  if (PURCHASE_WORDS.test(description)) return days <= NAMED_DAYS;
  return isTyped(source) && lastDay === undefined && BARE_WORDS.test(description) && days <= UNNAMED_DAYS;
}

/** An invoice takes off what the credits paid for, which lowers what is owed and not what was spent. */
function isPayment({ amount, description = '' }: CostLine): boolean {
  return amount < 0n && /pre-?paid/i.test(description) && !/refund/i.test(description);
}

/** A purchase of credits is an asset and not spend, so its lines are taken out of each file that has it. */
export function withoutPurchases(files: ExportFile[], purchases: Purchase[]): ExportFile[] {
  if (purchases.length === 0) return files;
  return files.map((file) => ({
    ...file,
    exports: file.exports.flatMap((each) => spendIn(each, purchases)),
  }));
}

function spendIn(source: ProviderExport, purchases: Purchase[]): ProviderExport[] {
  const accounts = [source.account, source.folderAccount].filter(Boolean);
  const lines = new Set<CostLine | undefined>();
  for (const purchase of purchases) {
    const isOwn = !purchase.account || accounts.length === 0 || accounts.includes(purchase.account);
    if (!isOwn || !coversProvider(purchase.provider, source.provider)) continue;
    for (const line of source.costs) if (isPayment(line) && line.day >= purchase.date) lines.add(line);
    const amount = usd(purchase.amount);
    lines.add(
      source.costs.find(
        (line) => line.amount === amount && !lines.has(line) && isLineOf(purchase, line, source),
      ),
    );
  }
  const costs = source.costs.filter((line) => !lines.has(line));
  if (costs.length === source.costs.length) return [source];
  if (!isTyped(source)) return [{ ...source, costs }];
  // A typed purchase with no `kind` was read as usage, and must not stand for its day's bill.
  const lastBucket = costs.some(({ kind }) => kind === 'usage') ? source.lastBucket : undefined;
  return costs.length > 0 ? [{ ...source, costs, lastBucket }] : [];
}
