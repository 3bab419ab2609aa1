/** How a text becomes a value of each cell type. Each function returns its type, or throws a `BadRecordError`. */
import { type CellType, type Column, columnOf, isNumeric, isVerbatim } from "../../../../dsl/columns.js";
import { type Preprocess, placesOf } from "../../../../dsl/schema-node.js";
import { BadRecordError } from "../../../base/index.js";
import { asBigint, asInfinity, cellMismatch, describeValue, floatFor, parsePlain } from "../../../codec/index.js";
import { parseBoolean } from "./booleans.js";
import { choiceOf } from "./choices.js";
import { parseDate, provenDateOrder } from "./dates.js";
import { mayBeRounded, provenDecimalMark, ROUNDED_ADVICE, standardNumber } from "./numbers.js";
import { Ambiguity, type Spelling } from "./spelling.js";

/** How Hive, MySQL and PostgreSQL write null. */
export const NULL_MARK = "\\N";
const NULL_WORD = /^(?:null|none|#?n\/?a|[+-]?nan|nat|\\n)?$/i;
const NOT_A_NUMBER = /^\s*[+-]?nan\s*$/i;
const JSON_NULL = /^(?:null)?$/;
/** As programs write them. No such fraction could be a group of thousands. */
const USUAL_INTEGER = /^-?\d{1,40}$/;
const USUAL_FLOAT = /^-?\d+(?:\.\d{4,}|(?:\.\d+)?[eE][+-]?\d+)$/;
const BASE64 = /^[\w+/-]*={0,2}$/;
const FROM_TEXT = {
  string: stringFromText,
  int: intFromText,
  float: floatFromText,
  bigint: bigintFromText,
  boolean: booleanFromText,
  date: dateFromText,
  bytes: bytesFromText,
  null: plainFromText,
  plain: plainFromText,
};

/** In a string every character counts. Elsewhere white space is empty, as is a word such as `NULL` for a scalar. */
export function isEmptyText(text: string, column: Column): boolean {
  const { type, node } = column;
  if (isVerbatim(column) || node.kind === "unknown") return text === "";
  if (node.kind === "union" && NOT_A_NUMBER.test(text)) return choiceOf(node).takesOnlyAsNumber(text);
  return (type === "plain" ? JSON_NULL : NULL_WORD).test(text.trim());
}

/** Whether a column that may be null could also hold the text `\N`. */
export function mayBeNullMark({ type, mayBeEmpty }: Column): boolean {
  return mayBeEmpty && (type === "string" || type === "bytes" || type === "plain");
}

export function takesEmptyText(column: Column): boolean {
  return column.mayBeEmpty || isVerbatim(column);
}

/** A member of an enum may be padded or in another case, as long as only one member is like it. A wide decimal is a number. */
export function stringFromText(text: string, column: Column, spelling: Spelling): string {
  const { node } = column;
  if (placesOf(node) !== undefined) return numberFromText(text, column, spelling);
  if (node.kind !== "enum" || node.values.includes(text)) return text;
  const fold = (member: unknown): string => String(member).normalize("NFKC").trim().toLowerCase();
  const [member, another] = node.values.filter((value) => fold(value) === fold(text));
  return member === undefined || another !== undefined ? text : String(member);
}

export function intFromText(text: string, column: Column, spelling: Spelling): number {
  const exact = bigintFromText(text, column, spelling);
  if (!Number.isSafeInteger(Number(exact))) throw cellMismatch(column.name, "int", exact);
  return Number(exact);
}

export function bigintFromText(text: string, column: Column, spelling: Spelling): bigint {
  if (USUAL_INTEGER.test(text)) return BigInt(text);
  const standard = numberFromText(text, column, spelling);
  const integer = asBigint(standard) ?? refuse(text, column);
  return mayBeRounded(standard) ? settled<bigint>(new Ambiguity(ROUNDED_ADVICE), text, column) : integer;
}

export function floatFromText(text: string, column: Column, spelling: Spelling): number {
  const infinity = asInfinity(text, column.node);
  if (infinity !== undefined) return infinity;
  const usual = spelling.decimal !== "," && USUAL_FLOAT.test(text);
  const standard = usual ? text : numberFromText(text, column, spelling);
  const number = placesOf(column.node) === undefined ? Number(standard) : floatFor(column, standard);
  return Number.isFinite(number) ? (number as number) : refuse(text, column);
}

export function booleanFromText(text: string, column: Column): boolean {
  if (text === "true" || text === "false") return text.length === 4;
  return parseBoolean(text) ?? refuse(text, column);
}

export function dateFromText(text: string, column: Column, spelling: Spelling): Date {
  const date = parseDate(text, spelling);
  const order = date === undefined ? provenDateOrder(text) : undefined;
  if (order === undefined) return settled(date, text, column);
  throw contradiction(text, column, `dateOrder is "${order}", and its column's is "${spelling.dateOrder}"`);
}

export function bytesFromText(text: string, column: Column): Uint8Array {
  if (BASE64.test(text) && text.length % 4 !== 1) return new Uint8Array(Buffer.from(text, "base64"));
  throw new BadRecordError(`field "${column.name}": expected bytes in base64, found ${describeValue(text)}`);
}

/** JSON, unless the schema is a choice of types. */
export function plainFromText(text: string, column: Column, spelling: Spelling): unknown {
  const { node } = column;
  if (node.kind === "unknown") return node.preprocess ? toPreprocess(text, column, node.preprocess, spelling) : text;
  if (node.kind === "union" || node.kind === "enum") return settled(choiceOf(node).read(text, spelling), text, column);
  if (text.trim() === "") refuse(text, column);
  try {
    return parsePlain(text);
  } catch (error) {
    if (!(error instanceof BadRecordError)) throw error;
    throw new BadRecordError(`field "${column.name}": expected JSON, found ${describeValue(text)}: ${error.message}`);
  }
}

/** A cell's value, by its column's type. */
export function valueFromText(text: string, column: Column, spelling: Spelling): unknown {
  return FROM_TEXT[column.type](text, column, spelling);
}

/** A parameter's or an environment variable's value. An empty string stays one, so `--param prefix=` overrides a default. */
export function settingFromText(text: string, column: Column): unknown {
  const isNull = column.mayBeEmpty && (column.type !== "string" || isNumeric(column)) && isEmptyText(text, column);
  return isNull ? null : valueFromText(text, column, {});
}

/** `z.preprocess()` gets the text, unless it makes nothing of that. Then it gets what its own schema would have read. */
function toPreprocess(text: string, { name }: Column, { target, takes }: Preprocess, spelling: Spelling): unknown {
  const column = columnOf(target, name);
  if (column.type === "string" && isVerbatim(column)) return text;
  if (text.trim() !== "" && takes(text)) return text;
  if (!isEmptyText(text, column)) return valueFromText(text, column, spelling);
  return target.kind === "maybe" && target.nullable ? null : undefined;
}

export function startsLikeJson(text: string): boolean {
  return /^\s*(?:[-\d"[{]|true|false|null|$)/.test(text);
}

function numberFromText(text: string, column: Column, spelling: Spelling): string {
  const standard = standardNumber(text, spelling);
  const mark = standard === undefined ? provenDecimalMark(text) : undefined;
  if (mark === undefined) return settled(standard, text, column);
  throw contradiction(text, column, `decimal mark is "${mark}", and its column's is "${spelling.decimal}"`);
}

function contradiction(text: string, column: Column, difference: string): BadRecordError {
  return new BadRecordError(
    `${cellMismatch(column.name, shownType(column), text).message}. Its ${difference}. ` +
      "A column has one spelling, which the decimal and dateOrder options give, or else the file's first rows",
  );
}

function settled<Value>(reading: Value | Ambiguity | undefined, text: string, column: Column): Value {
  if (!(reading instanceof Ambiguity)) return reading ?? refuse(text, column);
  throw new BadRecordError(`field "${column.name}": ${describeValue(text)} is ambiguous. ${reading.advice}`);
}

function shownType({ type, node }: Column): CellType {
  return placesOf(node) === undefined ? type : "float";
}

function refuse(text: string, column: Column): never {
  throw cellMismatch(column.name, shownType(column), text.trim() === "" ? undefined : text);
}
