import type { CellType } from "../../../dsl/columns.js";
import { BadRecordError } from "../../base/index.js";

const SHOWN_CHARACTERS = 80;

export const EXPECTED: Readonly<Record<CellType, string>> = {
  string: "a string",
  int: "an integer",
  float: "a finite number",
  bigint: "an integer",
  boolean: "a boolean",
  date: "a date",
  bytes: "bytes",
  null: "null",
  plain: "a value",
};

/** The error for a cell that holds `found` where its column needs `type`. */
export function cellMismatch(column: string, type: CellType, found: unknown): BadRecordError {
  const problem = `field "${column}": expected ${EXPECTED[type]}, found ${describeValue(found)}`;
  return new BadRecordError(problem + adviceFor(type, found));
}

export function describeValue(value: unknown): string {
  if (value === undefined) return "nothing";
  if (typeof value === "string") return shorten(JSON.stringify(value.slice(0, SHOWN_CHARACTERS)));
  if (typeof value !== "object" || value === null) return shorten(String(value));
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? "an invalid date" : `the date ${value.toJSON()}`;
  if (value instanceof Uint8Array) return `${value.length} bytes`;
  return Array.isArray(value) ? "an array" : "an object";
}

function adviceFor(type: CellType, found: unknown): string {
  if (found === null || found === undefined || Number.isNaN(found))
    return ". Add .nullish() to its schema if it may be empty";
  if (type === "float" && /^\s*[+-]?inf(inity)?\s*$/i.test(String(found))) {
    return ". To keep it, declare z.number().or(z.literal([Infinity, -Infinity]))";
  }
  const tooLarge = typeof found === "bigint" && (type === "int" || type === "float");
  return tooLarge ? ", which a number cannot hold exactly. Declare it as z.int64() or z.bigint()" : "";
}

function shorten(text: string): string {
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}...` : text;
}
