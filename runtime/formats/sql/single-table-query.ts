/**
 * Recognises `SELECT … FROM table [WHERE …] [ORDER BY …]`, each of whose rows is one row of that table.
 * Whatever else a query has, such as a join, a grouping or a limit, can change which key a row appears under.
 */
import type { Dialect, SqlColumn, TableName } from "./database.js";
import { quotedPattern } from "./query-parameters.js";

export interface SingleTableQuery {
  readonly table: TableName;
  /** The one of the query's columns that is the table's column of this name, unchanged. */
  passedOn(name: string, columns: readonly SqlColumn[]): SqlColumn | undefined;
}

/** MySQL runs what some comments hold, and a doubled quote would be taken for the start of another name. */
const UNREADABLE = /\/\*M?!|""|``/;
const OTHER_CLAUSE = /^(distinct|distinctrow|join|group|having|union|intersect|except|limit|offset|fetch)$/i;
const NAME = /^["`[\p{L}_]/u;

export function readSingleTableQuery(dialect: Dialect, query: string): SingleTableQuery | undefined {
  const tokens = outerTokens(dialect, query);
  const words = tokens.map((token) => token.toLowerCase());
  const from = words.indexOf("from");
  if (UNREADABLE.test(query) || words[0] !== "select" || from < 0) return undefined;
  if (tokens.some((token) => OTHER_CLAUSE.test(token))) return undefined;

  const end = words.findIndex((word, index) => index > from && (word === "where" || word === "order"));
  const source = tokens.slice(from + 1, end < 0 ? undefined : end);
  const shape = source.map((token) => (/^as$/i.test(token) ? "=" : NAME.test(token) ? "n" : token)).join("");
  if (!/^n(\.n)?(=?n)?$/.test(shape)) return undefined;
  const nameOf = (token: string): string =>
    /^["`[]/.test(token) ? token.slice(1, -1) : dialect === "postgres" ? token.toLowerCase() : token;
  const table =
    source[1] === "." ? { schema: nameOf(source[0]), name: nameOf(source[2]) } : { name: nameOf(source[0]) };

  const fold = (name: string): string => (dialect === "postgres" ? name : name.toLowerCase());
  const selected = plainItems(tokens.slice(1, from)).map((token) => fold(nameOf(token)));
  return {
    table,
    passedOn(name, columns) {
      // SQLite calls a second column of one name `id:1`.
      const named = columns.filter((column) => fold(column.name.replace(/:\d+$/, "")) === fold(name));
      return named.length === 1 && (selected.includes(fold(name)) || selected.includes("*")) ? named[0] : undefined;
    },
  };
}

/** Without comments and semicolons, and with only the `(` of what is in parentheses. */
function outerTokens(dialect: Dialect, query: string): string[] {
  const tokens: string[] = [];
  let depth = 0;
  for (const [token] of query.matchAll(new RegExp(`${quotedPattern(dialect)}|[\\w$\\x80-\\uffff]+|\\S`, "g"))) {
    if (depth === 0 && !/^(--|\/\*|;)/.test(token) && !(dialect === "mysql" && token[0] === "#")) tokens.push(token);
    if (token === "(") depth++;
    if (token === ")") depth--;
  }
  return tokens;
}

/** The last token of each item in a select list that is only `name`, `*`, `alias.name` or `alias.*`. */
function plainItems(list: readonly string[]): string[] {
  const items: string[][] = [[]];
  for (const token of list) {
    if (token === ",") items.push([]);
    else items[items.length - 1].push(token);
  }
  const plain = items.filter((item) => item.length === 1 || (item.length === 3 && item[1] === "."));
  return plain.map((item) => item[item.length - 1]);
}
