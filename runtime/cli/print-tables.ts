import stringWidth from "string-width";
import { count, plural, printable, table } from "../base/index.js";
import type { ResultTable } from "../ledger/index.js";
import { printLines } from "./print.js";

/** Standard output gets only the tables. That one was cut is said on standard error. */
export function printTables(tables: readonly ResultTable[]): void {
  for (const [at, { name, columns, rows, records }] of tables.entries()) {
    const heading = tables.length > 1 ? [...(at > 0 ? [""] : []), `==> ${name} <==`] : [];
    const cells = [columns.map((column) => column.name), ...rows].map((row) => row.map(onOneLine));
    const right = columns.flatMap(({ isNumeric }, index) => (isNumeric ? index : []));
    printLines([...heading, ...table(cells, right, stringWidth)]);
    if (records > rows.length) {
      const shown = `These are the first ${count(rows.length)} of ${plural(records, "row")}.`;
      printLines([`${shown} To get them all, give --output FOLDER.`], process.stderr);
    }
  }
}

/** Also shows the marks that would turn the direction of the rest of a line. */
function onOneLine(cell: string): string {
  return printable(cell)
    .replaceAll("\n", "\\n")
    .replaceAll("\t", "\\t")
    .replace(/[\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
