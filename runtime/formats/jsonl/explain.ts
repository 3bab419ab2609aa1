import { BadRecordError } from "../../errors.js";
import type { RowSchema } from "../format.js";
import { describeValue, parsePlain } from "../plain/index.js";

const CONVERT_ARRAY = `If the file is one JSON array, convert it with: jq -c '.[]'`;
const SIGNS: readonly (readonly [sign: RegExp, advice: string])[] = [
  [
    /^\s*(?:[\]}]|"[^"]*"\s*:)|[[{,]\s*$/,
    "The file looks pretty-printed, or like one JSON array, but JSON lines has one whole value on each line. " +
      `Convert it with: jq -c . (for an array: jq -c '.[]')`,
  ],
  [/[\]}]\r[[{]/, "The file's lines seem to end with a carriage return alone. Convert them to line feeds"],
  [/\}\s*\{/, "The line seems to hold several values. Put each on a line of its own, as jq -c . does"],
  [/^\s*(?:\/\/|\/\*|#|```)/, "JSON has no comments or code fences. Remove the line"],
  [/,\s*[\]}]/, "JSON allows no comma before a closing bracket"],
];
/** Signs are looked for in this much of each end of a line. */
const EXAMINED_CHARACTERS = 2000;

/** Says why the scanner refused a line. */
export function explainLine(line: string, { shape, columns }: Pick<RowSchema, "shape" | "columns">): BadRecordError {
  let value: unknown;
  try {
    value = parsePlain(line);
  } catch (error) {
    if (!(error instanceof BadRecordError)) throw error;
    const ends = line.slice(0, EXAMINED_CHARACTERS) + line.slice(EXAMINED_CHARACTERS).slice(-EXAMINED_CHARACTERS);
    const advice = SIGNS.find(([sign]) => sign.test(ends))?.[1];
    return advice === undefined ? error : new BadRecordError(`${error.message}. ${advice}`);
  }
  const expected = shape === "tuple" ? `an array of ${columns.length} items` : "an object";
  if (!Array.isArray(value)) return new BadRecordError(`expected ${expected}, found ${describeValue(value)}`);
  return new BadRecordError(`expected ${expected}, found an array of ${value.length} items. ${CONVERT_ARRAY}`);
}

/** Adds the likely cause to the refusal of a line that is too long, or badly encoded. */
export function explainUnreadLine(error: unknown, start: string): unknown {
  if (!(error instanceof BadRecordError) || !/^\s*\[\s*\{/.test(start)) return error;
  return new BadRecordError(`${error.message}. ${CONVERT_ARRAY}`);
}
