import { inspect } from "node:util";

const MESSAGE_LENGTH = 200;

/** A key, a value or a record's text on one line, with control characters escaped. */
export function showValue(value: unknown, maxLength = MESSAGE_LENGTH): string {
  const limits = { depth: 8, maxArrayLength: maxLength, maxStringLength: maxLength };
  const options = { breakLength: Infinity, compact: true, ...limits };
  const text = typeof value === "string" ? JSON.stringify(value.slice(0, maxLength)) : inspect(value, options);
  return text.length > maxLength ? `${text.slice(0, maxLength).toWellFormed()}…` : text;
}
