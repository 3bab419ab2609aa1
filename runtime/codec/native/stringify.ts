import { BadRecordError } from "../../base/index.js";
import type { Plain } from "../cells.js";
import { MAX_NESTING, tooDeeplyNested } from "./parse.js";

/**
 * JSON that `parsePlain` reads back: a bigint as its digits, a date in ISO 8601, bytes in base64, and `-0` as it is.
 * Undefined is null, so that a record or a map keeps its key.
 */
export function stringifyPlain(value: Plain): string {
  return isOrdinary(value, 0) ? JSON.stringify(value) : stringify(value, 0, stringifyNumber);
}

/** For showing a bad record, which may hold NaN or an infinity. */
export function showPlain(value: Plain): string {
  return stringify(value, 0, String);
}

/** An unsafe integer gets an exponent, which keeps it apart from a bigint. JSON's readers take 1e999 for Infinity. */
export function stringifyNumber(value: number): string {
  if (Number.isNaN(value)) throw new BadRecordError("JSON cannot hold NaN");
  if (!Number.isFinite(value)) return value < 0 ? "-1e999" : "1e999";
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return value.toExponential();
  return Object.is(value, -0) ? "-0" : String(value);
}

export function base64Of(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");
}

/** Whether `JSON.stringify` gives the right text. */
function isOrdinary(value: Plain, depth: number): boolean {
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER && !Object.is(value, -0);
  if (typeof value !== "object" || value === null) return typeof value !== "bigint" && value !== undefined;
  if (value instanceof Date) return true;
  if (value instanceof Uint8Array || depth >= MAX_NESTING) return false;
  if (Array.isArray(value)) {
    for (const item of value) if (!isOrdinary(item, depth + 1)) return false;
    return true;
  }
  const members = value as Record<string, Plain>;
  for (const name in members) if (!isOrdinary(members[name], depth + 1)) return false;
  return true;
}

function stringify(value: Plain, depth: number, spell: (number: number) => string): string {
  if (typeof value === "number") return spell(value);
  if (typeof value === "bigint") return String(value);
  if (value === undefined) return "null";
  if (typeof value !== "object" || value === null || value instanceof Date) return JSON.stringify(value);
  if (value instanceof Uint8Array) return `"${base64Of(value)}"`;
  if (depth >= MAX_NESTING) throw tooDeeplyNested();
  if (Array.isArray(value)) return `[${value.map((item) => stringify(item, depth + 1, spell)).join(",")}]`;
  const members = Object.entries(value).map(
    ([name, member]) => `${JSON.stringify(name)}:${stringify(member, depth + 1, spell)}`,
  );
  return `{${members.join(",")}}`;
}
