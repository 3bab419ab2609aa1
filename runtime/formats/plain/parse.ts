import { randomUUID } from "node:crypto";
import type { Plain } from "../../codec/cells.js";
import { BadRecordError, messageOf } from "../../errors.js";

/** How deep arrays and objects may lie inside one another. */
export const MAX_NESTING = 500;

/** Every unsafe integer has at least this many digits. */
const LONG_DIGITS = /(?<![\d.])\d{16}/;
/** Longer integers are read as `JSON.parse` reads them: making a bigint takes more than linear time. */
export const MAX_INTEGER_DIGITS = 10_000;
const TOKEN = /["[\]{}]|-?\d[\d.eE+-]*/g;
const INTEGER = /^-?\d+$/;
/** Starts the strings that stand in for big integers. No input can know it. */
const MARK = randomUUID();

/**
 * `JSON.parse`, except that an integer outside the safe range becomes a bigint.
 * Throws `BadRecordError` for broken JSON, and past `MAX_NESTING`.
 */
export function parsePlain(text: string): Plain {
  const value = parseJson(text);
  if (!LONG_DIGITS.test(text) && !mayNestTooDeeply(text)) return value;
  const marked = markBigIntegers(text);
  return marked === undefined ? value : reviveBigIntegers(JSON.parse(marked));
}

/** `parsePlain` for a text that is known to be valid and within the limit. */
export function parseCheckedPlain(text: string): Plain {
  const marked = LONG_DIGITS.test(text) ? markBigIntegers(text) : undefined;
  return marked === undefined ? JSON.parse(text) : reviveBigIntegers(JSON.parse(marked));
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

/** Checks the depth of valid JSON, and turns its big integers into marked strings. Undefined if it has none. */
function markBigIntegers(text: string): string | undefined {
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
    } else if (isBigInteger(token)) {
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
  while (text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}

function reviveBigIntegers(value: Plain): Plain {
  if (typeof value === "string") return value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value;
  if (typeof value !== "object" || value === null) return value;
  // JSON.parse made `__proto__` an own property, so assigning to it is safe.
  const members = value as Record<string, Plain>;
  for (const name of Object.keys(members)) members[name] = reviveBigIntegers(members[name]);
  return value;
}
