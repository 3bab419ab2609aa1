/** Whether a value has a type. `check.ts` builds on these, and generated code picks a union's option with them. */
import { DECIMAL_TEXT } from "../../dsl/decimal.js";
import { isDay } from "./native/utc-date.js";

const MAX_FLOAT32 = 3.4028234663852886e38;

export type Fields = Record<string, unknown>;

export function string(value: unknown): value is string {
  return typeof value === "string";
}

/** What `z.iso.date()` takes. */
export function day(value: unknown): value is string {
  return typeof value === "string" && isDay(value);
}

export function decimalText(value: unknown): value is string {
  return typeof value === "string" && DECIMAL_TEXT.test(value);
}

export function boolean(value: unknown): value is boolean {
  return typeof value === "boolean";
}

export function int(value: unknown): value is number {
  return typeof value === "number" && ((value | 0) === value || Number.isSafeInteger(value));
}

export function int32(value: unknown): value is number {
  return typeof value === "number" && (value | 0) === value;
}

export function uint32(value: unknown): value is number {
  return typeof value === "number" && value >>> 0 === value;
}

export function float(value: unknown): value is number {
  return Number.isFinite(value);
}

export function floatOrInfinity(value: unknown): value is number {
  return typeof value === "number" && !Number.isNaN(value);
}

/** Whether a value that was read stands for none. */
export function empty(value: unknown): boolean {
  return value === null || value === undefined || Number.isNaN(value);
}

/** As `empty`, where a number belongs. Spark's JSON and PostgreSQL's decimals spell NaN as text. */
export function noNumber(value: unknown): boolean {
  return empty(value) || value === "NaN";
}

export function float32(value: unknown): value is number {
  return typeof value === "number" && Math.abs(value) <= MAX_FLOAT32;
}

export function bigint(value: unknown): value is bigint {
  return typeof value === "bigint";
}

export function int64(value: unknown): value is bigint {
  return typeof value === "bigint" && BigInt.asIntN(64, value) === value;
}

export function uint64(value: unknown): value is bigint {
  return typeof value === "bigint" && BigInt.asUintN(64, value) === value;
}

export function date(value: unknown): value is Date {
  return value instanceof Date && !Number.isNaN(value.getTime());
}

export function bytes(value: unknown): value is Uint8Array {
  return value instanceof Uint8Array;
}

export function array(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

export function tuple(value: unknown, least: number, most: number): value is unknown[] {
  return Array.isArray(value) && value.length >= least && value.length <= most;
}

export function set(value: unknown): value is Set<unknown> {
  return value instanceof Set;
}

export function map(value: unknown): value is Map<unknown, unknown> {
  return value instanceof Map;
}

export function object(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An object whose data is in its properties: no Map, Set, Date, Promise or bytes. */
export function record(value: unknown): value is Fields {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** Whether every field that has a value is one of `names`. */
export function within(value: Fields, names: readonly string[]): boolean {
  for (const name in value) if (value[name] !== undefined && !names.includes(name)) return false;
  return true;
}
