/** The narrowest type that holds a text cell without changing it. */
import { columnOf } from "../../../dsl/columns.js";
import { parseDate } from "../shared/text-cells/dates.js";
import { isEmptyText } from "../shared/text-cells/from-text.js";
import { mayBeRounded, standardNumber } from "../shared/text-cells/numbers.js";
import type { Spelling } from "../shared/text-cells/spelling.js";
import { isFinerThanDate, SCALARS } from "./draft.js";

/**
 * "rounded" is an integer as a spreadsheet shortens it. "delicate" looks like a number or a date, but would lose
 * something as one.
 */
export type CellKind =
  "empty" | "boolean" | "int" | "bigint" | "float" | "infinite" | "rounded" | "date" | "delicate" | "text";

/** Between them they have every decimal mark and order of dates. */
export const SPELLINGS = [
  { decimal: ".", dateOrder: "mdy" },
  { decimal: ",", dateOrder: "dmy" },
] as const satisfies readonly Spelling[];

const SHORT_INTEGER = /^(?:-?[1-9]\d{0,14}|0)$/;
const SHORT_FRACTION = /^(?=.{3,16}$)-?(?:0|[1-9]\d*)\.\d+$/;
const BOOLEAN = /^(?:true|false|yes|no)$/i;
const INFINITY = /^[+-]?inf(?:inity)?$/i;
/** Postal codes, telephone numbers, addresses of hosts, footnotes, and codes in hexadecimal such as `12E3`. */
const CODE = /^(?:[+-]?0\d.*|(?:\+\d|\d+ \d)[\d ]*|\d{1,3}(?:\.\d{3}){3}|\(\d+\)|\d+-|\d+e\d+)$/i;
const NUMBER_COLUMN = columnOf(SCALARS.float, "");
/** The most digits that `toExponential` gives. */
const MAX_DIGITS = 101;

export function kindOf(cell: string, spelling: Spelling): CellKind {
  if (SHORT_INTEGER.test(cell)) return "int";
  if (spelling.decimal === "." && SHORT_FRACTION.test(cell)) return "float";
  if (isEmptyText(cell, NUMBER_COLUMN)) return "empty";
  const text = cell.trim();
  if (BOOLEAN.test(text)) return "boolean";
  if (INFINITY.test(text)) return "infinite";
  const number = standardNumber(text, spelling);
  if (typeof number === "string") return CODE.test(text) ? "delicate" : kindOfNumber(number);
  if (!(parseDate(text, spelling) instanceof Date)) return "text";
  return isFinerThanDate(text) ? "delicate" : "date";
}

/** Whether a cell is a number, date or boolean in some country. */
export function isValue(cell: string): boolean {
  return SPELLINGS.some((spelling) => !["text", "empty"].includes(kindOf(cell, spelling)));
}

function kindOfNumber(standard: string): CellKind {
  const number = Number(standard);
  if (standard.endsWith(".")) return Number.isSafeInteger(number) ? "int" : "bigint";
  if (!keepsDigits(number, standard)) return "delicate";
  return /e/i.test(standard) && mayBeRounded(standard) ? "rounded" : "float";
}

/** Whether the number gives back every digit that was written. */
function keepsDigits(number: number, standard: string): boolean {
  const digitsOf = (text: string): string => text.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");
  const digits = digitsOf(standard);
  if (digits === "" || digits === digitsOf(String(number))) return true;
  return digits.length <= MAX_DIGITS && digits === digitsOf(number.toExponential(digits.length - 1));
}
