import { randomUUID } from "node:crypto";
import { BadRecordError, messageOf } from "../../base/index.js";
import type { Plain } from "../cells.js";

/** How deep arrays and objects may lie inside one another. */
export const MAX_NESTING = 500;

/** Every unsafe integer has at least 16 digits. */
const UNUSUAL_NUMBER = /(?<![\d.])\d{16}|NaN|Infinity/;
/** Longer integers are read as `JSON.parse` reads them: making a bigint takes more than linear time. */
export const MAX_INTEGER_DIGITS = 10_000;
/** A number before a colon is left alone, since as a string it would pass for a name. */
const TOKEN = /["[\]{}]|(?:-?\d[\d.eE+-]*|NaN|-?Infinity)(?:\s*:)?/g;
const INTEGER = /^-?[1-9]\d*$/;
const NON_FINITE = /^(?:NaN|-?Infinity)$/;
/** The prefix of the placeholders for numbers that `JSON.parse` would change or refuse. No input can guess it. */
const MARK = randomUUID();

/**
 * `JSON.parse`, except that an integer outside the safe range becomes a bigint, and NaN and Infinity are numbers.
 * Throws `BadRecordError` for broken JSON, and past `MAX_NESTING`.
 */
export function parsePlain(text: string): Plain {
  return UNUSUAL_NUMBER.test(text) || mayNestTooDeeply(text) ? parseMarked(text) : parseJson(text);
}

/** `parsePlain` for a text that is known to be valid and within the limit. */
export function parseCheckedPlain(text: string): Plain {
  return UNUSUAL_NUMBER.test(text) ? parseMarked(text) : JSON.parse(text);
}

function parseMarked(text: string): Plain {
  const marked = markNumbers(text);
  if (marked === undefined) return parseJson(text);
  let value: Plain;
  try {
    value = JSON.parse(marked);
  } catch {
    // The message must quote the text as it was given.
    return parseJson(text);
  }
  return reviveNumbers(value);
}

export function tooDeeplyNested(): BadRecordError {
  return new BadRecordError(`the value is nested more than ${MAX_NESTING} levels deep, which is the limit`);
}

function parseJson(text: string): Plain {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new BadRecordError(`not valid JSON: ${messageOf(error)}`);
  }
}

function mayNestTooDeeply(text: string): boolean {
  if (text.length <= 2 * MAX_NESTING) return false;
  let openers = 0;
  for (const opener of "[{") {
    for (let at = text.indexOf(opener); at >= 0 && openers <= MAX_NESTING; at = text.indexOf(opener, at + 1)) openers++;
  }
  return openers > MAX_NESTING;
}

/** Checks the depth of JSON, and turns such numbers into marked strings. Undefined if it has none. */
function markNumbers(text: string): string | undefined {
  let marked = "";
  let copied = 0;
  let depth = 0;
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match !== null; match = TOKEN.exec(text)) {
    const token = match[0];
    if (token === '"') TOKEN.lastIndex = endOfString(text, TOKEN.lastIndex);
    else if (token === "]" || token === "}") depth--;
    else if (token === "[" || token === "{") {
      if (++depth > MAX_NESTING) throw tooDeeplyNested();
    } else if (isBigInteger(token) || NON_FINITE.test(token)) {
      marked += `${text.slice(copied, match.index)}"${MARK}${token}"`;
      copied = TOKEN.lastIndex;
    }
  }
  return copied === 0 ? undefined : marked + text.slice(copied);
}

function isBigInteger(token: string): boolean {
  if (token.length < 16 || token.length > MAX_INTEGER_DIGITS) return false;
  return INTEGER.test(token) && !Number.isSafeInteger(Number(token));
}

function endOfString(text: string, from: number): number {
  let at = from;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}

function reviveNumbers(value: Plain): Plain {
  if (typeof value === "string" && value.startsWith(MARK)) {
    const token = value.slice(MARK.length);
    return NON_FINITE.test(token) ? Number(token) : BigInt(token);
  }
  if (typeof value !== "object" || value === null) return value;
  // JSON.parse made `__proto__` an own property, so assigning to it is safe.
  const members = value as Record<string, Plain>;
  for (const name of Object.keys(members)) members[name] = reviveNumbers(members[name]);
  return value;
}
