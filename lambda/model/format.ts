import { abs, CENT, DOLLAR, divide, formatUsd, roundToCents, type Usd, usd } from '../../pricing/money.ts';

/** An amount, or its decimal text as `report.json` holds it. */
export type Amount = Usd | string;

function toUsd(amount: Amount): Usd {
  return typeof amount === 'string' ? usd(amount) : amount;
}

const WHOLE_CENTS = /^(0|-?[1-9]\d*)\.\d\d$/;

/** `-$1,249.80`, to the nearest cent. */
export function dollars(amount: Amount): string {
  // Thousands of statements print mostly amounts that are in cents already.
  if (typeof amount === 'string' && WHOLE_CENTS.test(amount)) return withSymbol(amount);
  const cents = divide(toUsd(amount), CENT);
  const digits = String(abs(cents)).padStart(3, '0');
  return `${cents < 0n ? '-' : ''}$${withCommas(digits.slice(0, -2))}.${digits.slice(-2)}`;
}

/** `+$3.10` or `-$3.10`; a difference that rounds to nothing has no sign. */
export function signedDollars(amount: Amount): string {
  const text = dollars(amount);
  return text === '$0.00' || text.startsWith('-') ? text : `+${text}`;
}

/** `$1,250`, for a forecast, whose cents would claim too much. Under $100 the cents stay. */
export function roughDollars(amount: Amount): string {
  const exact = toUsd(amount);
  return abs(exact) < 100n * DOLLAR ? dollars(exact) : withSymbol(String(divide(exact, DOLLAR)));
}

/** Every digit, and at least the cents: `$0.0064914`, `$2.50`. */
export function exactDollars(amount: Amount): string {
  const exact = toUsd(amount);
  return exact === roundToCents(exact) ? dollars(exact) : withSymbol(formatUsd(exact));
}

/** Like `dollars`, but an amount that is not nothing never reads as `$0.00`. */
export function smallDollars(amount: Amount): string {
  const exact = toUsd(amount);
  return exact !== 0n && roundToCents(exact) === 0n ? 'under $0.01' : dollars(exact);
}

/** To a hundredth of a cent, for the cost of one call or task: `$0.0420`. */
export function unitDollars(amount: Amount): string {
  const [whole, fraction = ''] = formatUsd(roundTo(toUsd(amount), CENT / 100n)).split('.');
  return withSymbol(`${whole}.${fraction.padEnd(4, '0')}`);
}

/** A rate to five significant digits, or to the cent if that is finer: `$2.425`, `$20,513.14`. */
export function rateDollars(rate: Amount): string {
  const exact = toUsd(rate);
  const fifthDigit = 10n ** BigInt(Math.max(String(abs(exact)).length - 5, 0));
  return exactDollars(roundTo(exact, fifthDigit < CENT ? fifthDigit : CENT));
}

function roundTo(amount: Usd, step: Usd): Usd {
  return divide(amount, step) * step;
}

/** `1,000,000`, in every locale. */
export function count(quantity: number): string {
  return withCommas(String(quantity));
}

/** `1 call`, `1,200 calls`. */
export function plural(quantity: number, noun: string): string {
  return `${count(quantity)} ${noun}${quantity === 1 ? '' : 's'}`;
}

/** `12.5%`; a dash when there is no whole to take a share of. */
export function percentOf(part: bigint, whole: bigint): string {
  if (whole === 0n) return '–';
  const tenths = divide(part * 1000n, whole);
  return `${tenths < 0n ? '-' : ''}${withCommas(String(abs(tenths) / 10n))}.${abs(tenths) % 10n}%`;
}

/** `+4.1%` or `-50.0%`. */
export function percentChange(before: Usd, after: Usd): string {
  return percentOf(after - before, before).replace(/^(?=\d)/, after > before ? '+' : '');
}

/** A share from 0 to 1, as `12.5%`. */
export function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

/** Control characters, line separators, and the marks that reorder the text after them. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;

/** Users' text with each unprintable character spelt out, as in `\u001b`. */
export function visibleText(text: string): string {
  return text.replace(UNPRINTABLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function withSymbol(decimal: string): string {
  return decimal.startsWith('-') ? `-$${withCommas(decimal.slice(1))}` : `$${withCommas(decimal)}`;
}

function withCommas(decimal: string): string {
  if (decimal.length < 4 || !/\d{4}/.test(decimal)) return decimal;
  return decimal.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}
