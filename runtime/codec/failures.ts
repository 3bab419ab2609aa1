/** The cold paths of generated code. */
import { BadRecordError } from "../base/index.js";
import { describeValue } from "./native/mismatch.js";

/** Values from the environment never appear in a message. */
export function isSecret(path: string): boolean {
  return /^env\b/.test(path);
}

export function mismatch(value: unknown, path: string, expected: string): never {
  throw new BadRecordError(`${path}: expected ${expected}${isSecret(path) ? "" : `, found ${describe(value)}`}`);
}

export function tooDeep(path: string, limit: number): never {
  throw new BadRecordError(`${path} is nested more than ${limit} levels deep, or contains itself`);
}

/** Tells apart what a format's messages need not: `1` from `1n`, and a Map from an object. */
function describe(value: unknown): string {
  if (value === undefined) return "undefined";
  if (typeof value === "bigint") return `the bigint ${describeValue(value)}`;
  if (typeof value === "function" || typeof value === "symbol") return `a ${typeof value}`;
  if (Array.isArray(value)) return `an array of length ${value.length}`;
  if (value instanceof Map || value instanceof Set || value instanceof Promise) return `a ${value.constructor.name}`;
  return describeValue(value);
}
