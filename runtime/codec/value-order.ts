/** How values compare. Each function gives a negative number, zero or a positive one. */
import { DECIMAL_TEXT } from "../../dsl/decimal.js";

/** A string is the text of a wide decimal. */
export type Numeric = number | bigint | string;

const FIRST_SURROGATE = 0xd800;

/** The order of the shuffle's keys, for two strings, numbers, bigints, booleans, dates or byte arrays. */
export function compareValues(a: unknown, b: unknown): number {
  if (typeof a === "string") return compareStrings(a, b as string);
  if (typeof a !== "object") return compareOrdered(a as number, b as number);
  if (a instanceof Date) return a.getTime() - (b as Date).getTime();
  return Buffer.compare(a as Uint8Array, b as Uint8Array);
}

/** Exact. A number with a fraction stands for the decimal that it prints as, so 0.1 equals `"0.10"`. */
export function compareNumbers(a: unknown, b: unknown): number {
  // Rounding to a double may make two numbers equal, but never swaps them.
  const rough = compareOrdered(Number(a), Number(b));
  if (rough !== 0 || a === b) return rough;
  const [left, right] = [digitsOf(a as Numeric), digitsOf(b as Numeric)];
  if (left.sign !== right.sign) return left.sign - right.sign;
  return left.sign * (compareOrdered(left.point, right.point) || compareOrdered(left.digits, right.digits)) || 0;
}

/** The same text for numbers that `compareNumbers` finds equal, and only for them. */
export function numberKey(value: unknown): string {
  const nearest = Number(value);
  const isWhole = typeof value === "bigint" && Number.isSafeInteger(nearest);
  if (isWhole || compareNumbers(nearest, value) === 0) return String(nearest);
  const { sign, digits, point } = digitsOf(value as Numeric);
  return `${sign} ${digits} ${point}`;
}

/** True if JavaScript's own `<` puts every string on the right side of this one. */
export function sortsByCodeUnit(text: string): boolean {
  return !/[\ud800-\uffff]/.test(text);
}

function compareOrdered<T extends Numeric>(a: T, b: T): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** By code point. */
function compareStrings(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  let at = 0;
  while (at < shared && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  if (at === shared) return a.length - b.length;
  if (a.charCodeAt(at) < FIRST_SURROGATE && b.charCodeAt(at) < FIRST_SURROGATE) {
    return a.charCodeAt(at) - b.charCodeAt(at);
  }
  // The difference may be in the second half of a pair.
  const before = at > 0 ? (a.codePointAt(at - 1) as number) - (b.codePointAt(at - 1) as number) : 0;
  return before || (a.codePointAt(at) as number) - (b.codePointAt(at) as number);
}

/** The number is `sign` × 0.`digits` × 10^`point`, and `digits` neither starts nor ends with a zero. */
function digitsOf(value: Numeric): { sign: number; digits: string; point: number } {
  const match = DECIMAL_TEXT.exec(String(Number.isInteger(value) ? BigInt(value) : value));
  if (match === null) return { sign: Math.sign(Number(value)), digits: "", point: Number.POSITIVE_INFINITY };
  const [, sign, whole, fraction = "", exponent = "0"] = match;
  const digits = (whole + fraction).replace(/^0+/, "");
  if (digits === "") return { sign: 0, digits, point: 0 };
  const point = digits.length - fraction.length + Number(exponent);
  return { sign: sign === "-" ? -1 : 1, digits: digits.replace(/0+$/, ""), point };
}
