/** The arithmetic of a flow's aggregates, which generated code calls. */

import { messageOf, UnwritableError } from "../base/index.js";
import { fromScaled, SCALED_LIMIT } from "./decimal.js";
import { dayText } from "./native/utc-date.js";

export function exactSum(a: number, b: number, label: string): number {
  const sum = a + b;
  if (Math.abs(sum) <= Number.MAX_SAFE_INTEGER) return sum;
  throw tooLarge(label);
}

export function decimalSum(scaled: number, places: number, label: string): number {
  if (Math.abs(scaled) < SCALED_LIMIT) return fromScaled(scaled, places);
  throw tooLarge(label);
}

/** A wide sum is `high` times this, plus `low`, which is nearer to zero than this. */
const HIGH_UNIT = 2 ** 52;

/** With `highOf`, the parts of a safe integer. */
export function lowOf(integer: number): number {
  return Math.abs(integer) < HIGH_UNIT ? integer : integer - Math.sign(integer) * HIGH_UNIT;
}

export function highOf(integer: number): number {
  return Math.abs(integer) < HIGH_UNIT ? 0 : Math.sign(integer);
}

export function wholeOfParts(high: number, low: number): bigint {
  return BigInt(high) * BigInt(HIGH_UNIT) + BigInt(low);
}

/** No record is at fault, so none can be set aside. */
function tooLarge(label: string): Error {
  return new UnwritableError(
    `${label} has more than 15 digits, and would be rounded. Write a.sum(field, { as: "string" }), which holds 38.`,
  );
}

/** What `a + b` loses to rounding. */
export function roundingError(a: number, b: number): number {
  const sum = a + b;
  const added = sum - a;
  return a - (sum - added) + (b - added);
}

/** With `hashText`, a quick hash of a group's key. A collision costs only time. */
export function hashNumber(before: number, value: number | boolean | null | undefined): number {
  const number = Number(value);
  return Math.imul(before, 0x85ebca6b) ^ number ^ (number * 100);
}

export function hashText(before: number, text: string | null | undefined): number {
  if (text === null || text === undefined || text.length === 0) return before;
  const { length } = text;
  const last = text.charCodeAt(length - 1);
  const mixed = Math.imul(before, 0x85ebca6b) ^ last;
  if (length === 1) return mixed;
  const inner = (text.charCodeAt(length - 2) << 6) ^ (text.charCodeAt((length - 1) >> 1) << 12);
  return mixed ^ inner ^ (text.charCodeAt(0) << 18) ^ (length << 25);
}

/** The day that is so many after the first of 1970, for any year from 0 to 9999. */
export function dayAfter(days: number): string {
  return dayText(days) ?? new Date(days * 86_400_000).toISOString().slice(0, 10);
}

export function append<Item>(items: Item[], more: readonly Item[]): Item[] {
  for (const item of more) items.push(item);
  return items;
}

/** Each list has at most one value. */
export function mergeFolded<Value>(a: Value[], b: Value[], merge: (left: Value, right: Value) => Value): Value[] {
  if (a.length === 0 || b.length === 0) return a.length === 0 ? b : a;
  try {
    return [merge(a[0], b[0])];
  } catch (cause) {
    throw new UnwritableError(`The merge of a fold failed: ${messageOf(cause)}`, { cause });
  }
}

/** For a value that a group with rows always has. */
export function present<Value>(value: Value | null | undefined): Value {
  return value as Value;
}

export function only<Value>([value]: readonly Value[]): Value {
  return value;
}

/** Finds a quantile, with linear interpolation, among values that arrive in order and whose number is known. */
export class Quantile {
  private seen = 0;
  private below = 0;
  private above = 0;
  private fraction = 0;

  constructor(private readonly share: number) {}

  /** `weight` rows, of `total`, have this value. */
  add(value: number, weight: number, total: number): void {
    const rank = (total - 1) * this.share;
    if (this.seen <= Math.floor(rank)) this.below = value;
    if (this.seen <= Math.ceil(rank)) this.above = value;
    this.fraction = rank - Math.floor(rank);
    this.seen += weight;
  }

  result(): number {
    return this.below + (this.above - this.below) * this.fraction;
  }
}
