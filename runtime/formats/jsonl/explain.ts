import { BadRecordError } from "../../base/index.js";
import { describeValue, parsePlain } from "../../codec/index.js";
import type { RowSchema } from "../format.js";

type Row = Pick<RowSchema, "shape" | "columns">;
type Sign = readonly [sign: RegExp, advice: string];

const READ_ARRAY = "If the file is one JSON array, read it with from.json";
const SYNTAX_SIGNS: readonly Sign[] = [
  [/^\s*(?:\/\/|\/\*|#|```)/, "JSON has no comments or code fences. Remove the line"],
  [/,\s*[\]}]/, "JSON allows no comma before a closing bracket"],
];
const LINE_SIGNS: readonly Sign[] = [
  [
    /^\s*(?:[\]}]|"[^"]*"\s*:)|[[{,]\s*$/,
    "The file looks pretty-printed, or like one JSON array, but JSON lines has one whole value on each line. " +
      "Read it with from.json",
  ],
  [/[\]}]\r[[{]/, "The file's lines seem to end with a carriage return alone. Read it with from.json"],
  [/\}\s*\{/, "The line seems to hold several values. Read the file with from.json"],
  ...SYNTAX_SIGNS,
];
/** Signs are looked for in this much of each end of a line. */
const EXAMINED_CHARACTERS = 2000;

/** Says why the scanner refused a line. */
export function explainLine(line: string, row: Row): BadRecordError {
  return explain(line, row, LINE_SIGNS, `. ${READ_ARRAY}`);
}

/** The same for a record of `from.json`. */
export function explainValue(text: string, row: Row): BadRecordError {
  return explain(text, row, SYNTAX_SIGNS, "");
}

function explain(line: string, { shape, columns }: Row, signs: readonly Sign[], forArray: string): BadRecordError {
  let value: unknown;
  try {
    value = parsePlain(line);
  } catch (error) {
    if (!(error instanceof BadRecordError)) throw error;
    const ends = line.slice(0, EXAMINED_CHARACTERS) + line.slice(EXAMINED_CHARACTERS).slice(-EXAMINED_CHARACTERS);
    const advice = signs.find(([sign]) => sign.test(ends))?.[1];
    return advice === undefined ? error : new BadRecordError(`${error.message}. ${advice}`);
  }
  const expected = shape === "tuple" ? `an array of ${columns.length} items` : "an object";
  if (!Array.isArray(value)) return new BadRecordError(`expected ${expected}, found ${describeValue(value)}`);
  return new BadRecordError(`expected ${expected}, found an array of ${value.length} items${forArray}`);
}

/** Adds the likely cause to the refusal of a line that is too long, or badly encoded. */
export function explainUnreadLine(error: unknown, start: string): unknown {
  if (!(error instanceof BadRecordError) || !/^\s*\[\s*\{/.test(start)) return error;
  return new BadRecordError(`${error.message}. ${READ_ARRAY}`);
}
