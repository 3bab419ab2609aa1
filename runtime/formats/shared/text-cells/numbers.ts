/** Numbers as people and spreadsheets write them. */
import { asBigint, MAX_INTEGER_DIGITS } from "../../../codec/index.js";
import { Ambiguity, type DecimalMark, type Spelling } from "./spelling.js";

const PARTS = /^([+-]?)([\d.,' ]*\d[.,]?)(e[+-]?\d+)?$/i;
/** Groups of three digits, or of two and then three as in India. */
const GROUPED = /^[1-9]\d{0,2}([.,' ])(?:(?:\d{3}\1)*|(?:\d\d\1)+)\d{3}$/;
const ONE_GROUP = /^[1-9]\d{0,2}[.,]\d{3}$/;
const MARK = /[.,]/;
const DIGITS = /^\d*$/;
const SPREADSHEET_DIGITS = 11;
export const ROUNDED_ADVICE =
  "It may have lost digits, as a spreadsheet rounds long numbers. Save the column as text, or declare z.number()";

/** The number in `text` as `-1234.5e6`, or undefined if there is none. */
export function standardNumber(text: string, spelling: Spelling): string | Ambiguity | undefined {
  const parts = text.length <= MAX_INTEGER_DIGITS ? PARTS.exec(tidy(text)) : null;
  if (parts === null) return undefined;
  const [, sign, body, exponent = ""] = parts;
  const { decimal, doubtfulMarks = decimal === undefined ? "," : "" } = spelling;
  if (exponent === "" && ONE_GROUP.test(body) && doubtfulMarks.includes(body[body.length - 4])) {
    return groupOrFraction(sign, body);
  }
  const [grouped, fraction = "", more] = body.split(decimal ?? decimalMarkOf(body));
  const whole = GROUPED.test(grouped) ? grouped.replace(/\D/g, "") : grouped;
  if (more !== undefined || !DIGITS.test(whole) || !DIGITS.test(fraction)) return undefined;
  return `${sign}${whole || "0"}.${fraction}${exponent}`;
}

/** Whether an exponent stands for the last digits of an integer that is too long for a spreadsheet to show whole. */
export function mayBeRounded(standard: string): boolean {
  const digits = String(asBigint(standard) ?? 0).replace("-", "").length;
  const [mantissa] = standard.split(/e/i);
  return digits > SPREADSHEET_DIGITS && digits > mantissa.replace(/\D/g, "").replace(/^0+/, "").length;
}

/** The decimal mark that `text` shows beyond doubt, if it is a number that shows one. */
export function provenDecimalMark(text: string): DecimalMark | undefined {
  // The usual cells are told apart first, as a task may open thousands of files.
  if (!MARK.test(text) || ONE_GROUP.test(text)) return undefined;
  const asPoint = standardNumber(text, { decimal: "." });
  const asComma = standardNumber(text, { decimal: "," });
  if ((asPoint === undefined) === (asComma === undefined)) return undefined;
  return asPoint === undefined ? "," : ".";
}

/** Replaces typographic digits, signs and spaces with ASCII, and an accounting negative with a leading minus. */
function tidy(text: string): string {
  return text
    .replace(/[\u00a0\u2009\u202f\uff01-\uff5e]/g, (character) => character.normalize("NFKC"))
    .replace(/[\u2212\u2013]/g, "-")
    .replaceAll("\u2019", "'")
    .trim()
    .replace(/^\((\d.*)\)$/, "-$1")
    .replace(/^(\d.*)-$/, "-$1");
}

/** The last mark, unless it is repeated, as only a group's can be. */
function decimalMarkOf(body: string): DecimalMark {
  const [last, other] = body.lastIndexOf(",") > body.lastIndexOf(".") ? ([",", "."] as const) : ([".", ","] as const);
  return body.indexOf(last) === body.lastIndexOf(last) ? last : other;
}

function groupOrFraction(sign: string, body: string): Ambiguity {
  const reading = (decimal: DecimalMark) => Number(standardNumber(sign + body, { decimal }));
  return new Ambiguity(`Declare decimal: "." if it means ${reading(".")}, or decimal: "," if it means ${reading(",")}`);
}
