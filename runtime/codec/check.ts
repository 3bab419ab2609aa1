/** Each function returns its value if it has the type, and otherwise throws. They are small enough to be inlined. */
import { mismatch, tooDeep } from "./failures.js";
import * as is from "./is.js";

/** How many times a recursive type may hold itself. */
export const MAX_DEPTH = 1000;

// The four most common checks call neither `is` nor `mismatch` directly, to stay within V8's inlining budget.

export function string(value: unknown, path: string): string {
  if (typeof value === "string") return value;
  return notString(value, path);
}

export function int(value: unknown, path: string): number {
  if (Number.isSafeInteger(value)) return value as number;
  return notInt(value, path);
}

export function float(value: unknown, path: string): number {
  if (Number.isFinite(value)) return value as number;
  return notFloat(value, path);
}

export function object(value: unknown, path: string): is.Fields {
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return value as is.Fields;
  return notObject(value, path);
}

export function boolean(value: unknown, path: string): boolean {
  return is.boolean(value) ? value : mismatch(value, path, "true or false");
}

export function day(value: unknown, path: string): string {
  return is.day(value) ? value : mismatch(value, path, 'a date such as "2026-01-31"');
}

export function decimalText(value: unknown, path: string): string {
  return is.decimalText(value) ? value : mismatch(value, path, 'a decimal in a string, such as "12.5"');
}

export function int32(value: unknown, path: string): number {
  return is.int32(value) ? value : mismatch(value, path, "a 32-bit integer");
}

export function uint32(value: unknown, path: string): number {
  return is.uint32(value) ? value : mismatch(value, path, "an unsigned 32-bit integer");
}

export function float32(value: unknown, path: string): number {
  return is.float32(value) ? value : mismatch(value, path, "a number in the range of a 32-bit float");
}

export function floatOrInfinity(value: unknown, path: string): number {
  return is.floatOrInfinity(value) ? value : mismatch(value, path, "a number");
}

export function bigint(value: unknown, path: string): bigint {
  return is.bigint(value) ? value : mismatch(value, path, "a bigint");
}

export function int64(value: unknown, path: string): bigint {
  return is.int64(value) ? value : mismatch(value, path, "a 64-bit bigint");
}

export function uint64(value: unknown, path: string): bigint {
  return is.uint64(value) ? value : mismatch(value, path, "an unsigned 64-bit bigint");
}

export function date(value: unknown, path: string): Date {
  return is.date(value) ? value : mismatch(value, path, "a valid date");
}

export function bytes(value: unknown, path: string): Uint8Array {
  return is.bytes(value) ? value : mismatch(value, path, "bytes");
}

export function array(value: unknown, path: string): unknown[] {
  return is.array(value) ? value : mismatch(value, path, "an array");
}

export function set(value: unknown, path: string): Set<unknown> {
  return is.set(value) ? value : mismatch(value, path, "a Set");
}

export function map(value: unknown, path: string): Map<unknown, unknown> {
  return is.map(value) ? value : mismatch(value, path, "a Map");
}

export function record(value: unknown, path: string): is.Fields {
  return is.record(value) ? value : mismatch(value, path, "a plain object");
}

export function tuple(value: unknown, least: number, most: number, path: string): unknown[] {
  return is.tuple(value, least, most) ? value : mismatch(value, path, describeTuple(least, most));
}

export function nothing(value: unknown, path: string): null {
  return value === null ? value : mismatch(value, path, "null");
}

/** The depth one level further into a recursive type. */
export function deeper(depth: number, path: string): number {
  return depth < MAX_DEPTH ? depth + 1 : tooDeep(path, MAX_DEPTH);
}

function describeTuple(least: number, most: number): string {
  if (least === most) return `an array of length ${least}`;
  return `an array of length ${least} ${most === Number.POSITIVE_INFINITY ? "or more" : `to ${most}`}`;
}

function notString(value: unknown, path: string): never {
  return mismatch(value, path, "a string");
}

function notInt(value: unknown, path: string): never {
  return mismatch(value, path, "a safe integer");
}

function notObject(value: unknown, path: string): never {
  return mismatch(value, path, "an object");
}

function notFloat(value: unknown, path: string): never {
  return mismatch(value, path, "a finite number");
}
