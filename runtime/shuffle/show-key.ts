import { inspect } from "node:util";

const MAX_LENGTH = 200;

/** A key on one short line, for messages. */
export function showKey(key: unknown): string {
  const text = typeof key === "string" ? JSON.stringify(key) : inspect(key, { breakLength: Infinity, depth: 4 });
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH).toWellFormed()}…` : text;
}
