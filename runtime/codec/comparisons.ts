/** The meaning of a flow's `where`, as a function of one field's value. */
import { DECIMAL_TEXT } from "../../dsl/decimal.js";
import type { Comparison } from "../../dsl/flow/comparison.js";
import type { SchemaNode } from "../../dsl/schema-node.js";
import { canonical } from "./value-map.js";
import { compareNumbers, compareValues, numberKey, sortsByCodeUnit } from "./value-order.js";

type Test = (value: unknown) => boolean;
type Bound = Comparison & { readonly operator: "gt" | "gte" | "lt" | "lte" };

/** How the values of one kind of field, none of them null, are compared. */
interface Domain {
  /** Whether a value that `where` was given can be compared with them. */
  takes(given: unknown): boolean;
  among(members: readonly unknown[]): Test;
  within(bounds: readonly Bound[]): Test;
}

/** Whether a value of `node` passes every comparison. A missing value, or a missing bound, counts as null. */
export function testOf(comparisons: readonly Comparison[], node: SchemaNode): (value: unknown) => boolean {
  const domain = domainOf(node.kind === "maybe" ? node.inner : node);
  const tests: Test[] = [];
  const bounds = comparisons.filter(isBound);
  if (bounds.length > 0) tests.push(bounds.every(({ value }) => domain.takes(value)) ? domain.within(bounds) : never);
  for (const { operator, value } of comparisons) {
    if (operator !== "eq" && operator !== "not" && operator !== "in") continue;
    const members = (operator === "in" ? ((value ?? []) as readonly unknown[]) : [value]).filter(domain.takes);
    const isMember = members.length > 0 ? domain.among(members) : never;
    if (operator !== "not") tests.push(isMember);
    else if (members.length > 0) tests.push((found) => !isMember(found));
  }
  const test = allOf(tests);
  if (node.kind !== "maybe" && node.kind !== "null") return test;
  const passesNull = comparisons.every(({ operator, value }) => operator === "eq" && isNull(value));
  return (value) => (value === null || value === undefined ? passesNull : test(value));
}

/**
 * Whether some value from `min` to `max` could pass. They are values of `node`, or for strings any text that bounds
 * them. True in any doubt.
 */
export function mayPassBetween(
  comparisons: readonly Comparison[],
  node: SchemaNode,
  min: unknown,
  max: unknown,
): boolean {
  const reaches = (operator: Bound["operator"], value: unknown): boolean =>
    testOf([{ operator, value }], node)(operator.startsWith("g") ? max : min);
  const covers = (value: unknown): boolean => reaches("gte", value) && reaches("lte", value);
  return comparisons.every(({ operator, value }) => {
    if (operator === "eq") return covers(value);
    if (operator === "in") return ((value ?? []) as readonly unknown[]).some(covers);
    if (operator === "not") return [min, max].some(testOf([{ operator, value }], node));
    return reaches(operator, value);
  });
}

function domainOf(node: SchemaNode): Domain {
  switch (node.kind) {
    case "int":
    case "float":
      return NUMBERS;
    case "bigint":
      return BIGINTS;
    case "string":
      return node.places === undefined ? STRINGS : WIDE_DECIMALS;
    case "date":
      return DATES;
    case "enum":
      if (node.values.every((value) => typeof value === "string")) return STRINGS;
      return node.values.every((value) => typeof value === "number") ? NUMBERS : OTHERS;
    default:
      return OTHERS;
  }
}

const NUMBERS: Domain = {
  takes: isNumeric,
  among: (members) => oneOf(members.filter((member) => compareNumbers(Number(member), member) === 0).map(Number)),
  within(bounds) {
    const { low, high } = rangeOf(bounds);
    return (value) => (value as number) >= low && (value as number) <= high;
  },
};

const DATES: Domain = {
  takes: (given) => given instanceof Date && !Number.isNaN(given.getTime()),
  among(members) {
    const isMember = oneOf(members.map(Number));
    return (value) => isMember((value as Date).getTime());
  },
  within(bounds) {
    const { low, high } = rangeOf(bounds.map(({ operator, value }) => ({ operator, value: Number(value) })));
    return (value) => (value as Date).getTime() >= low && (value as Date).getTime() <= high;
  },
};

const WIDE_DECIMALS: Domain = {
  takes: isNumeric,
  among: (members) => oneOfBy(numberKey, members),
  within: (bounds) => allOf(bounds.map((bound) => orderedBy(compareNumbers, bound))),
};

const BIGINTS: Domain = {
  takes: isNumeric,
  among: (members) =>
    members.every((member) => typeof member === "bigint") ? oneOf(members) : oneOfBy(numberKey, members),
  within: (bounds) =>
    allOf(bounds.map((bound) => (typeof bound.value === "string" ? orderedBy(compareNumbers, bound) : ordered(bound)))),
};

const STRINGS: Domain = {
  takes: (given) => typeof given === "string",
  among: oneOf,
  within: (bounds) =>
    allOf(
      bounds.map((bound) =>
        sortsByCodeUnit(bound.value as string) ? ordered(bound) : orderedBy(compareValues, bound),
      ),
    ),
};

/** Booleans, bytes, unions and nested values. Values of unlike types have no order. */
const OTHERS: Domain = {
  takes: (given) => !isNull(given),
  among: (members) =>
    members.every((member) => typeof member === "boolean") ? oneOf(members) : oneOfBy(canonical, members),
  within: (bounds) =>
    allOf(bounds.map((bound) => orderedBy((a, b) => (areOrdered(a, b) ? compareValues(a, b) : Number.NaN), bound))),
};

function areOrdered(a: unknown, b: unknown): boolean {
  if (a instanceof Date) return b instanceof Date;
  if (a instanceof Uint8Array) return b instanceof Uint8Array;
  if (typeof a === "number" || typeof a === "bigint") return typeof b === "number" || typeof b === "bigint";
  return typeof a !== "object" && typeof a === typeof b;
}

/** The least and the greatest double that pass. */
function rangeOf(bounds: readonly Bound[]): { low: number; high: number } {
  let [low, high] = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
  for (const bound of bounds) {
    const nearest = Number(bound.value);
    const passes = orderedBy(compareNumbers, bound)(nearest);
    if (bound.operator.startsWith("g")) low = Math.max(low, passes ? nearest : nextAbove(nearest));
    else high = Math.min(high, passes ? nearest : -nextAbove(-nearest));
  }
  return { low, high };
}

/** NaN above infinity, which no value reaches. */
function nextAbove(value: number): number {
  const double = Float64Array.of(value + 0);
  new BigInt64Array(double.buffer)[0] += value < 0 ? -1n : 1n;
  return double[0];
}

function ordered({ operator, value }: Bound): Test {
  const bound = value as string;
  if (operator === "gt") return (found) => (found as string) > bound;
  if (operator === "gte") return (found) => (found as string) >= bound;
  if (operator === "lt") return (found) => (found as string) < bound;
  return (found) => (found as string) <= bound;
}

function orderedBy(compare: (a: unknown, b: unknown) => number, { operator, value }: Bound): Test {
  if (operator === "gt") return (found) => compare(found, value) > 0;
  if (operator === "gte") return (found) => compare(found, value) >= 0;
  if (operator === "lt") return (found) => compare(found, value) < 0;
  return (found) => compare(found, value) <= 0;
}

function oneOf(members: readonly unknown[]): Test {
  const [only] = members;
  if (members.length === 1) return (value) => value === only;
  const set = new Set(members);
  return (value) => set.has(value);
}

function oneOfBy(keyOf: (value: unknown) => string, members: readonly unknown[]): Test {
  const keys = new Set(members.map(keyOf));
  return (value) => keys.has(keyOf(value));
}

function allOf(tests: readonly Test[]): Test {
  if (tests.length === 0) return () => true;
  return tests.reduce((first, second) => (value) => first(value) && second(value));
}

function never(): boolean {
  return false;
}

function isBound(comparison: Comparison): comparison is Bound {
  return /^[gl]te?$/.test(comparison.operator);
}

function isNull(value: unknown): boolean {
  return value === null || value === undefined;
}

function isNumeric(given: unknown): boolean {
  if (typeof given === "string") return DECIMAL_TEXT.test(given);
  return typeof given === "bigint" || (typeof given === "number" && !Number.isNaN(given));
}
