/** Conversions from a value of any type to a cell's type. Each gives undefined where something would be lost. */

import { isUtf8 } from "node:buffer";
import type { Column } from "../../../dsl/columns.js";
import { DECIMAL_DIGITS } from "../../../dsl/decimal.js";
import { placesOf, type SchemaNode } from "../../../dsl/schema-node.js";
import { exactDecimal } from "../decimal.js";
import { MAX_INTEGER_DIGITS } from "./parse.js";
import { parseUtcDate } from "./utc-date.js";

const DECIMAL = /^([+-]?)(\d+)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/;
const INFINITY = /^\s*([+-]?)inf(?:inity)?\s*$/i;
const ISO_DATE = /^((?:\d{4}|[+-]\d{6})-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/;

export function asString(value: unknown): string | undefined {
  if (typeof value === "string") return value;
  if (typeof value === "bigint" || Number.isSafeInteger(value)) return String(value);
  if (value instanceof Uint8Array && isUtf8(value)) return Buffer.from(value).toString();
  return undefined;
}

export function asInt(value: unknown): number | undefined {
  const number = typeof value === "number" ? value : Number(typeof value === "bigint" ? value : asBigint(value));
  return Number.isSafeInteger(number) ? number : undefined;
}

/** A decimal string becomes the nearest number. A bigint must have a number that equals it. */
export function asFloat(value: unknown): number | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? value : undefined;
  if (typeof value === "string") return DECIMAL.test(value) ? asFloat(Number(value)) : undefined;
  if (typeof value !== "bigint") return undefined;
  const number = Number(value);
  return Number.isFinite(number) && BigInt(number) === value ? number : undefined;
}

/** As `asFloat`, but throws if the column is a decimal, and the nearest number would hide digits that it has too many. */
export function floatFor({ name, node }: Column, value: unknown): number | undefined {
  const number = asFloat(value);
  const places = placesOf(node);
  const isKept = typeof value === "string" && value.length <= DECIMAL_DIGITS && number !== 0;
  return places === undefined || number === undefined || isKept
    ? number
    : exactDecimal(value, places, `field "${name}"`);
}

/** An infinity, for a schema that lists one. */
export function asInfinity(value: unknown, node: SchemaNode): number | undefined {
  return node.kind === "float" && node.infinite ? infinityOf(value) : undefined;
}

export function infinityOf(value: unknown): number | undefined {
  const match = typeof value === "string" || typeof value === "number" ? INFINITY.exec(String(value)) : null;
  return match === null ? undefined : Number(`${match[1]}Infinity`);
}

/** An unsafe number is refused: it may have been rounded already. */
export function asBigint(value: unknown): bigint | undefined {
  if (typeof value === "bigint") return value;
  if (typeof value === "number") return Number.isSafeInteger(value) ? BigInt(value) : undefined;
  return typeof value === "string" ? wholeDecimal(value) : undefined;
}

export function asBoolean(value: unknown): boolean | undefined {
  if (typeof value === "boolean") return value;
  if (value === 1 || value === 1n || value === "1" || value === "true") return true;
  if (value === 0 || value === 0n || value === "0" || value === "false") return false;
  return undefined;
}

/** A valid date, or ISO 8601 text, which is in UTC unless it names a zone. */
export function asDate(value: unknown): Date | undefined {
  const date = typeof value === "string" ? (parseUtcDate(value) ?? isoDate(value)) : value;
  return date instanceof Date && !Number.isNaN(date.getTime()) ? date : undefined;
}

/** A copy, or a string's UTF-8. */
export function asBytes(value: unknown): Uint8Array | undefined {
  if (typeof value === "string") return new TextEncoder().encode(value);
  return value instanceof Uint8Array ? new Uint8Array(value) : undefined;
}

/** The exact value of text such as `12`, `12.00` or `1.2e1`. */
function wholeDecimal(text: string): bigint | undefined {
  const match = text.length <= MAX_INTEGER_DIGITS ? DECIMAL.exec(text) : null;
  if (match === null) return undefined;
  const [, sign, whole, fraction = "", exponent = "0"] = match;
  const digits = BigInt(sign + whole + fraction);
  const shift = Number(exponent) - fraction.length;
  if (shift === 0 || digits === 0n) return digits;
  if (Math.abs(shift) > MAX_INTEGER_DIGITS) return undefined;
  const scale = 10n ** BigInt(Math.abs(shift));
  if (shift > 0) return digits * scale;
  return digits % scale === 0n ? digits / scale : undefined;
}

function isoDate(text: string): Date | undefined {
  const match = ISO_DATE.exec(text);
  if (match === null) return undefined;
  const [, day, time = "00:00", zone = "Z"] = match;
  // Date would roll February 30 over into March.
  if (new Date(`${day}T00:00Z`).getUTCDate() !== Number(day.slice(-2))) return undefined;
  return new Date(`${day}T${time}${zone.length === 3 ? `${zone}:00` : zone}`);
}
