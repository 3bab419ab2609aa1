/**
 * Programs use an escape character in two ways. Spark escapes only inside quotes, and leaves `c:\tmp` bare as it is.
 * MySQL, PostgreSQL and Hive quote nothing by default, and escape everywhere.
 */
import { remembered } from "../../base/index.js";

const CONTROLS: Readonly<Partial<Record<string, string>>> = {
  0: "\0",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  Z: "\x1a",
};

/** Whether a file that may quote its cells has escapes outside quotes too, as far as its `head` shows. */
export function escapesBareCells(head: string, mark: string, separator: string): boolean {
  const [marks, separators] = [mark, separator[0]].map(literally);
  const quotedCell = new RegExp(`(?<=^|[\r\n${separators}]) *"(?:[^"${marks}]|${marks}.|"")*("|$)`, "gs");
  const bare = head.replace(quotedCell, "");
  const escaped = escapedIn(bare, mark);
  if (escaped.some((next) => next !== "N" && meaningOf(next, mark, { separator, quotes: true }) === undefined)) {
    return false;
  }
  return bare.length === head.length || escaped.some((next) => next === mark || next === '"');
}

/** For what is between a cell's quotes. An escape before an ordinary character stays. */
export function unescapeQuoted(inner: string, mark: string): string {
  return inner.replace(patternsOf(mark).quoted, (pair) => (pair[1] === "0" ? "\0" : pair[1]));
}

/** A cell with an escape that no program writes was not escaped, and stays as it is. */
export function unescapeBare(cell: string, mark: string, dialect: Quoting): string {
  if (escapedIn(cell, mark).some((next) => meaningOf(next, mark, dialect) === undefined)) return cell;
  return cell.replace(patternsOf(mark).any, (pair) => meaningOf(pair[1], mark, dialect) ?? pair);
}

/** Letters stand for control characters only in a file that is laid out as a dump. */
function meaningOf(next: string, mark: string, { separator, quotes }: Quoting) {
  if (next === mark || next === separator[0] || '"\r\n'.includes(next)) return next;
  return !quotes || separator < " " ? CONTROLS[next] : undefined;
}

function escapedIn(text: string, mark: string): string[] {
  return text.match(patternsOf(mark).any)?.map((pair) => pair[1]) ?? [];
}

const patterns = new Map<string, { readonly any: RegExp; readonly quoted: RegExp }>();

function patternsOf(mark: string) {
  return remembered(patterns, mark, () => {
    const marks = literally(mark);
    return { any: new RegExp(`${marks}.`, "gs"), quoted: new RegExp(`""|${marks}["0${marks}]`, "g") };
  });
}

function literally(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

interface Quoting {
  readonly separator: string;
  readonly quotes: boolean;
}
