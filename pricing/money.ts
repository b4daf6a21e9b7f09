/** Dollars as a whole number of 10⁻¹⁸: fine enough for one cached token under stacked discounts. */
export type Usd = bigint;

const DECIMALS = 18;
export const DOLLAR: Usd = 10n ** BigInt(DECIMALS);
export const CENT: Usd = DOLLAR / 100n;

const ZERO = '0'.charCodeAt(0);
const DECIMAL_TEXT = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
/** No bill reaches 10²⁰ dollars, and DynamoDB numbers stop at 38 digits. */
const MAX_DIGITS = 38;
const POWERS_OF_TEN = Array.from({ length: MAX_DIGITS }, (_, power) => 10n ** BigInt(power));

/** Reads a decimal such as `0.25`, `-3` or `0E-6176`; undefined when it is not one. */
export function parseUsd(decimal: string | number): Usd | undefined {
  const text = String(decimal);
  const short = shortAmount(text);
  if (short !== undefined) return short;
  const match = DECIMAL_TEXT.exec(text);
  if (!match) return undefined;
  const [, sign, whole = '', fraction = '', exponent = '0'] = match;
  const digits = (whole + fraction).replace(/^0+/, '');
  const shift = DECIMALS + Number(exponent) - fraction.length;
  if (digits === '' || digits.length + shift < 0) return 0n;
  if (digits.length + shift > MAX_DIGITS) return undefined;
  const units = BigInt(sign === '-' ? `-${digits}` : digits);
  return shift >= 0 ? units * (POWERS_OF_TEN[shift] as bigint) : divide(units, 10n ** BigInt(-shift));
}

const SHORT_DECIMAL = /^-?\d+(?:\.\d+)?$/;
/** A double holds every whole number of this many digits. */
const SHORT_DIGITS = 15;

/** Nearly every amount is a few plain digits, which need no big number until the last step. */
function shortAmount(text: string): Usd | undefined {
  if (text.length > SHORT_DIGITS || !SHORT_DECIMAL.test(text)) return undefined;
  let units = 0;
  let decimals = 0;
  for (let at = Number(text[0] === '-'); at < text.length; at++) {
    if (text[at] === '.') decimals = text.length - at - 1;
    else units = 10 * units + text.charCodeAt(at) - ZERO;
  }
  return BigInt(text[0] === '-' ? -units : units) * (POWERS_OF_TEN[DECIMALS - decimals] as bigint);
}

/** Like `parseUsd`, for text that is known to be a decimal. */
export function usd(decimal: string | number): Usd {
  const amount = parseUsd(decimal);
  if (amount === undefined) throw new RangeError(`${JSON.stringify(decimal)} is not an amount`);
  return amount;
}

/** The exact amount, without trailing zeros: `0.0064914`. */
export function formatUsd(amount: Usd): string {
  if (amount === 0n) return '0';
  const digits = String(abs(amount)).padStart(DECIMALS + 1, '0');
  const point = digits.length - DECIMALS;
  let end = digits.length;
  while (end > point && digits.charCodeAt(end - 1) === ZERO) end--;
  return `${amount < 0n ? '-' : ''}${digits.slice(0, point)}${end > point ? '.' : ''}${digits.slice(point, end)}`;
}

/** The amount as a statement shows it: `249.80`. */
export function formatCents(amount: Usd): string {
  const cents = divide(amount, CENT);
  const digits = String(abs(cents)).padStart(3, '0');
  return `${cents < 0n ? '-' : ''}${digits.slice(0, -2)}.${digits.slice(-2)}`;
}

export function roundToCents(amount: Usd): Usd {
  return divide(amount, CENT) * CENT;
}

/** Division to the nearest whole number, halves away from zero. */
export function divide(dividend: bigint, divisor: bigint): bigint {
  if (dividend >= 0n && divisor > 0n) return (dividend + (divisor >> 1n)) / divisor;
  const quotient = (2n * abs(dividend) + abs(divisor)) / (2n * abs(divisor));
  return dividend < 0n === divisor < 0n ? quotient : -quotient;
}

export function abs(amount: bigint): bigint {
  return amount < 0n ? -amount : amount;
}

export function sumOf<T>(items: Iterable<T>, amountOf: (item: T) => Usd): Usd {
  const list: T[] = Array.isArray(items) ? items : [...items];
  let total = list.length > 0 ? amountOf(list[0] as T) : 0n;
  for (let at = 1; at < list.length; at++) total += amountOf(list[at] as T);
  return total;
}
