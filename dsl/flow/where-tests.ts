/** Reads the argument of `where`. It refuses a test that could only pass or fail by mistake. */

import { DECIMAL_TEXT } from "../decimal.js";
import { DeclarationError } from "../declaration-error.js";
import { innerOf, numberKindOf } from "./column-types.js";
import type { Comparison } from "./comparison.js";
import { type Draft, fieldNamed } from "./drafting.js";
import { type FlowColumn, type OperatorOf, ParamPlaceholder, type RowFields } from "./graph.js";

const COMPARISONS: readonly string[] = ["gt", "gte", "lt", "lte", "not", "in"];
/** Days compare as text, which is also right for a year, a month or a time. */
const DAY_BOUND = /^\d{4}(-\d\d(-\d\d([T ].*)?)?)?$/;

export function draftTests(draft: Draft, fields: RowFields, tests: object): OperatorOf<"where">["tests"] {
  if (typeof tests !== "object")
    throw new DeclarationError("It takes tests by field, such as { price: { gt: 0 } }. For a function, use filter.");
  return Object.entries(tests).map(([name, test]) => {
    const column = fieldNamed(fields, name);
    const comparisons = comparisonsOf(name, column, test).map((one) => ({ ...one, value: draft.given(one.value) }));
    return { column, comparisons };
  });
}

/** Reads the test of one field. */
export function comparisonsOf(name: string, column: FlowColumn, test: unknown): Comparison[] {
  const isSpelledOut = typeof test === "object" && test !== null && Object.getPrototypeOf(test) === Object.prototype;
  return Object.entries(isSpelledOut ? test : { eq: test }).map(([operator, value]) => {
    if (isSpelledOut && !COMPARISONS.includes(operator))
      throw new DeclarationError(`"${operator}" is no test. The tests are: ${COMPARISONS.join(", ")}.`);
    const isList = operator === "in" && !(value instanceof ParamPlaceholder);
    if (isList && !Array.isArray(value)) throw new DeclarationError(`The test "in" of "${name}" takes an array.`);
    for (const one of isList ? value : [value]) checkValue(name, column, one);
    return { operator, value } as Comparison;
  });
}

function checkValue(name: string, column: FlowColumn, value: unknown): void {
  if (value === undefined)
    throw new DeclarationError("A test's value is undefined. To test for a missing value, write null.");
  const wanted = value === null || value instanceof ParamPlaceholder ? undefined : wantedInstead(column, value);
  if (wanted === undefined) return;
  const advice = Array.isArray(value) ? " For one of several values, write { in: [...] }." : "";
  throw new DeclarationError(`"${name}" can only be compared with ${wanted}.${advice}`);
}

function wantedInstead(column: FlowColumn, value: unknown): string | undefined {
  const node = innerOf(column);
  const isText = (pattern: RegExp): boolean => typeof value === "string" && pattern.test(value);
  if (numberKindOf(column))
    return typeof value === "number" || typeof value === "bigint" || isText(DECIMAL_TEXT) ? undefined : "a number";
  if (node.kind === "date") return value instanceof Date && !Number.isNaN(value.getTime()) ? undefined : "a valid Date";
  if (node.kind === "boolean") return typeof value === "boolean" ? undefined : "true or false";
  if (node.kind !== "string") return undefined;
  if (node.day) return isText(DAY_BOUND) ? undefined : 'a day, written as "2024-01-31"';
  return typeof value === "string" ? undefined : "a string";
}
