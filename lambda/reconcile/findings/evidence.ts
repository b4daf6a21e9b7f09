import type { Meter } from '../../../pricing/meters.ts';
import { abs, DOLLAR, divide, formatUsd, type Usd } from '../../../pricing/money.ts';
import { remembered } from '../../../pricing/remembered.ts';
import { countOf, distinct, distinctOf, flatMapOf, groupBy, setOf } from '../../model/collections.ts';
import type { Finding } from '../../model/reconciliation.ts';
import { type Difference, totalOf } from '../difference.ts';
import type { Sku } from '../skus.ts';
import { quotedRate } from './words.ts';

type Evidence = Finding['evidence'][number];

/** A difference as a product: `quantity × expected` for a volume, `quantity × (charged − expected)` for a rate. */
interface Product {
  difference: Difference;
  amount: Usd;
  sku: Sku | undefined;
  quantity: number | undefined;
  expected: Usd | undefined;
  charged: Usd | undefined;
}

const MAX_ROWS = 3000;
const MAX_IDS = 10;
/** Rates are quoted to a billionth of a dollar for a million tokens. */
const RATE_STEP = DOLLAR / 10n ** 15n;

/** The last rate is worked back from the amount, which may hold a remainder too small for a finding of its own. */
function productOf(difference: Difference): Product {
  const { amount, sku, meter, logged, metered, billed, expectedRate: expected = 0n } = difference;
  const isVolume = logged !== undefined;
  const quantity = difference.quantity ?? (isVolume ? undefined : metered || billed);
  if (!meter || !quantity) return amountOnly(difference, sku);
  const perUnit = divide(amount, BigInt(quantity));
  return {
    difference,
    amount,
    sku,
    quantity,
    expected: isVolume ? perUnit : expected,
    charged: isVolume ? undefined : expected + perUnit,
  };
}

function amountOnly(difference: Difference, sku: Sku | undefined): Product {
  return {
    difference,
    amount: difference.amount,
    sku,
    quantity: undefined,
    expected: undefined,
    charged: undefined,
  };
}

const quoted = remembered((rate: Usd | undefined) => `${rate && divide(rate, RATE_STEP)}`);

/** Only what has the same rates is ever summed, so every row multiplies out. */
function rateKeyOf({ difference: { scope, meter }, sku, expected, charged }: Product): string {
  const rates = `${quoted(expected)} ${quoted(charged)}`;
  return `${scope.model} ${meter} ${sku?.serviceTier} ${sku?.region} ${sku?.band} ${rates}`;
}

/** Finest first. Evidence is summed at the first grain that is short enough, so it adds up to its finding. */
const GRAINS: ((product: Product) => string)[] = [
  (each) => `${each.difference.scope.day} ${rateKeyOf(each)} ${each.difference.scope.apiKey}`,
  (each) => `${each.difference.scope.day} ${rateKeyOf(each)}`,
  rateKeyOf,
];

export function evidenceOf(differences: Difference[]): Evidence[] {
  const rowsOf = (groups: Map<string, Product[]>): Evidence[] =>
    distinct(groups.keys()).map((key) => rowOf(groups.get(key) ?? []));
  const products = differences.map(productOf);
  for (const grain of GRAINS) {
    // The first few thousand may already be too many.
    if (products.length > 4 * MAX_ROWS && setOf(products.slice(0, 2 * MAX_ROWS), grain).size > MAX_ROWS)
      continue;
    const rows = groupBy(products, grain);
    if (rows.size <= MAX_ROWS) return rowsOf(rows);
  }
  // Thousands of different rates, as rounding leaves, are given as one amount a day.
  const amounts = differences.map((difference) => amountOnly(difference, undefined));
  return rowsOf(groupBy(amounts, ({ difference }) => difference.scope.day));
}

const ratesOf = remembered((meter: Meter) => remembered((rate: Usd) => quotedRate(rate, meter)));

function rowOf(products: Product[]): Evidence {
  const differences = products.map(({ difference }) => difference);
  const common = <T>(read: (difference: Difference) => T): T | undefined => {
    const first = read(differences[0] as Difference);
    return differences.every((each) => read(each) === first) ? first : undefined;
  };
  const meter = common((each) => each.meter);
  const total = (name: 'logged' | 'metered' | 'billed'): number | undefined =>
    meter && differences.every((each) => each[name] !== undefined)
      ? countOf(differences, (each) => each[name] ?? 0)
      : undefined;
  const { sku, quantity, expected, charged } = products.reduce((a, b) =>
    abs(b.amount) > abs(a.amount) ? b : a,
  );
  const rate = (value: Usd | undefined): string | undefined =>
    meter && value !== undefined ? ratesOf(meter)(value) : undefined;
  const days = distinctOf(differences, ({ scope }) => scope.day);
  const sampleIds = distinct(flatMapOf(differences, (each) => each.sampleIds ?? [])).slice(0, MAX_IDS);
  return {
    day: days[0] ?? '',
    lastDay: days.length > 1 ? days.at(-1) : undefined,
    project: common(({ scope }) => scope.project),
    apiKey: common(({ scope }) => scope.apiKey),
    model: common(({ scope }) => scope.model),
    meter,
    serviceTier: sku?.serviceTier,
    region: sku?.region,
    band: sku?.band,
    logged: total('logged'),
    metered: total('metered'),
    billed: total('billed'),
    quantity: quantity && countOf(products, (each) => each.quantity ?? 0),
    expectedRate: rate(expected),
    chargedRate: rate(charged),
    amount: formatUsd(totalOf(products)),
    sampleIds: sampleIds.length > 0 ? sampleIds : undefined,
  };
}
