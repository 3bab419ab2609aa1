/** What to say of a row that does not fit its file's layout. */
import type { Dialect } from "./dialect.js";
import type { Flaw } from "./row-scanner.js";
import type { Row } from "./rows.js";

const COMMENT = /^(?:#|\/\/|--)/;
const SHOWN_NAMES = 3;

/** `row` is the row's text, here and below. */
export function quoteProblem(flaw: Flaw, row: string, dialect: Dialect): string {
  const problem =
    flaw === "open quote"
      ? "has a quote that is never closed"
      : "has text after a closing quote. A quote inside a quoted cell must be doubled";
  return problem + quoteAdvice(row, dialect);
}

export function quoteAdvice(row: string, dialect: Dialect): string {
  const unquoted = dialect.quotes ? ". If this file does not quote its cells, declare quote: false" : "";
  return optionAdvice(row, dialect) + unquoted;
}

export function widthProblem(count: number, row: string, { width, header, dialect, widerRows }: ExpectedRow): string {
  const separator = JSON.stringify(dialect.separator);
  const found = `has ${count} ${count === 1 ? "cell" : "cells"} separated by ${separator}`;
  const expected = header ? `the header has ${width}` : `${width} ${width === 1 ? "is" : "are"} declared`;
  const problem = `${found}, but ${expected}${optionAdvice(row, dialect)}`;
  if (count < width) return `${problem}. If rows may leave out empty cells at their end, declare shortRows: true`;
  const extra = header ? "" : ", and extra columns must be named in the columns option";
  const rowNames = header && widerRows && count === width + 1 ? rowNamesAdvice(header.cells) : "";
  // With one column, nothing in the file shows its separator.
  const other = width === 1 ? '. If the file has one column, declare another delimiter, such as ";"' : "";
  return `${problem}${rowNames}. A cell that holds ${separator} must be quoted${extra}${other}`;
}

/** Sentences, each after a full stop, on the options that the row seems to need. */
export function optionAdvice(row: string, dialect: Dialect): string {
  const comment = dialect.comment === undefined ? COMMENT.exec(row)?.[0] : undefined;
  const escapes =
    dialect.escape === undefined && ['\\"', `\\${dialect.separator}`, "\\\n"].some((pair) => `${row}\n`.includes(pair));
  return (
    (comment ? `. If such lines are remarks, declare comment: "${comment}"` : "") +
    (escapes ? '. If a backslash escapes the next character, as from Spark or MySQL, declare escape: "\\\\"' : "")
  );
}

function rowNamesAdvice(headings: readonly string[]): string {
  const names = ["rowName", ...headings.slice(0, SHOWN_NAMES)].map((name) => JSON.stringify(name));
  const list = names.join(", ") + (headings.length > SHOWN_NAMES ? ", ..." : "");
  return `. If each row starts with a name that has no heading, as R writes it, declare header: true, columns: [${list}]`;
}

interface ExpectedRow {
  readonly width: number;
  readonly header?: Row;
  readonly dialect: Dialect;
  readonly widerRows: boolean;
}
