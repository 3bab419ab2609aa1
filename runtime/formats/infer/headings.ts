/** Tells a table's header from titles above it and from its first record, by what its columns hold. */
import { isFilled, type Row } from "../csv/rows.js";
import { isValue, kindOf, SPELLINGS } from "./cell-kind.js";

const MAX_TITLE_ROWS = 100;
/** So many rows above a blank line may be a preamble, even if they look like records. */
const MAX_PREAMBLE_ROWS = 20;
const TYPED_ROWS = 100;
const YEAR = /^(?:1[5-9]|20|21)\d\d$/;
const YES_OR_NO = /^(?:yes|no)$/i;
/** A label, or a comma of prose. */
const TITLE = /:\s*$|: |^ \S/;
const DATED_TITLE = /\p{L}.* (?:19|20)\d\d\b/u;

/** Coarser than a type: what the cells of one column have in common. */
type Family = "word" | "year" | "number" | "date" | "yes or no" | "true or false" | "none";

export interface Headings {
  /** The place of the header among the rows, or else of the first record. */
  readonly index: number;
  readonly isHeader: boolean;
}

/** `rows` are not blank, and most have `width` cells. */
export function findHeadings(rows: readonly Row[], width: number): Headings {
  const columns = new Columns(rows, width);
  const from = afterPreamble(rows, columns);
  const firstRecord = rows.findIndex((row, index) => index >= from && columns.isRecord(row, rows[index + 1]));
  const end = firstRecord < 0 ? Math.min(rows.length, MAX_TITLE_ROWS) : firstRecord;
  let best = -1;
  for (let index = from; index < end; index++) {
    if (columns.mayBeHeader(rows[index]) && (best < 0 || columns.isBetter(rows[index], rows[best]))) best = index;
    // Where every column holds words, nothing else shows where the records start.
    if (best >= 0 && !columns.hasValues && columns.isFull(rows[best]) && !columns.isTitle(rows[best])) break;
  }
  if (best >= 0 && (columns.hasValues || !columns.recurs(rows[best]))) return { index: best, isHeader: true };
  return { index: Math.max(0, best < 0 ? firstRecord : best), isHeader: false };
}

/** Where the table starts, if lines such as `Rows,250` and then a blank one come before its header. */
function afterPreamble(rows: readonly Row[], columns: Columns): number {
  const startsTable = (row: Row, index: number): boolean => {
    const above = rows[index - 1];
    if (above === undefined || above.next === row.start || !columns.isFull(row)) return false;
    if (!columns.hasValues)
      return (
        index === 1 && above.cells.some((cell) => cell.trim().split(" ").length > 2) && rows[2]?.start === row.next
      );
    const hasTableAbove = rows
      .slice(0, index - 1)
      .some((upper) => columns.isFull(upper) && columns.headsEveryColumn(upper) && !columns.isTitle(upper));
    return columns.headsEveryColumn(row) && !(hasTableAbove && columns.isRecord(above));
  };
  return Math.max(0, rows.slice(0, MAX_PREAMBLE_ROWS + 1).findIndex(startsTable));
}

class Columns {
  /** True if some column is mostly numbers, dates or booleans. */
  readonly hasValues: boolean;
  private readonly body: readonly Row[];
  /** For each such column, the families of its cells. */
  private readonly typed = new Map<number, Family[]>();

  constructor(
    rows: readonly Row[],
    private readonly width: number,
  ) {
    const fitting = rows.filter(({ cells }) => cells.length === width);
    this.body = fitting.slice(fitting.length > 1 ? 1 : 0).slice(-TYPED_ROWS);
    for (let place = 0; place < width; place++) {
      const families = this.body.map(({ cells }) => familyOf(cells[place])).filter((family) => family !== "none");
      const values = families.filter((family) => family !== "word");
      if (values.length > 0 && 2 * values.length >= families.length) this.typed.set(place, values);
    }
    this.hasValues = this.typed.size > 0;
  }

  isFull({ cells }: Row): boolean {
    return cells.length >= this.width - 1 && 2 * cells.filter(isFilled).length > this.width;
  }

  isRecord(row: Row, next?: Row): boolean {
    const places = [...this.typed.keys()];
    if (places.some((place) => this.heads(row, place)) || this.numbersColumns(row, next)) return false;
    return row.cells.length > this.width / 2 && places.some((place) => isValue(row.cells[place] ?? ""));
  }

  headsEveryColumn(row: Row): boolean {
    return [...this.typed.keys()].every((place) => this.heads(row, place) || !isFilled(row.cells[place] ?? "-"));
  }

  /** A header may lack a cell, for R's row names or for a separator that ends each record. */
  mayBeHeader({ cells, text }: Row): boolean {
    return (
      cells.length >= this.width ||
      (cells.length === this.width - 1 && (this.width > 2 || text.startsWith('"') || this.endsEmpty()))
    );
  }

  isBetter(lower: Row, upper: Row): boolean {
    if (this.isTitle(upper) && this.isFull(lower) && !this.isTitle(lower)) return true;
    const [below, above] = [lower, upper].map(({ cells }) => cells.filter(isFilled).length);
    if (!this.hasValues) return below > above;
    const fits = ({ cells }: Row): boolean => cells.length === this.width;
    return (
      this.headsEveryColumn(lower) &&
      (below > above || (fits(lower) && upper.cells.length > this.width && this.isFull(lower)))
    );
  }

  isTitle({ cells }: Row): boolean {
    const isPadded = this.body.some((row) => row.cells[1]?.startsWith(" "));
    return cells.some(
      (cell) => TITLE.test(isPadded ? cell.trim() : cell) || (this.hasValues && DATED_TITLE.test(cell)),
    );
  }

  /** Whether most cells of a row are met again in their columns, as no heading is. */
  recurs(row: Row): boolean {
    return 2 * row.cells.filter((cell, place) => isFilled(cell) && this.recursAt(row, place)).length > row.cells.length;
  }

  /** Whether a cell above a column of values is unlike them. */
  private heads(row: Row, place: number): boolean {
    const cell = row.cells[place] ?? "";
    const family = familyOf(cell);
    const families = this.typed.get(place) ?? [];
    // R and pandas leave the heading of the row names blank.
    if (place === 0 && cell === "") return !this.recursAt(row, place) && this.isFull(row) && this.body.length > 1;
    if (family === "none" || (family === "word" && !/\p{L}/u.test(cell))) return false;
    if (family === "word") return !this.recursAt(row, place);
    if (family === "number") return !families.includes("number") && !families.includes("year");
    return family === "year" ? this.isYearHeading(row, families) : !families.includes(family);
  }

  /** A lone number may be a year by chance, so every number in the row must be one. */
  private isYearHeading({ cells }: Row, families: readonly Family[]): boolean {
    const others = families.filter((family) => family !== "year");
    return others.length >= 0.9 * families.length && !cells.some((cell) => familyOf(cell) === "number");
  }

  /** Whether a row counts up in even steps, as in `0,1,2` or `age,10,20,30`, and the next does not. */
  private numbersColumns(row: Row, next: Row | undefined): boolean {
    const countsUp = ({ cells }: Row): boolean => {
      const numbers = cells.filter((cell) => /^\d+$/.test(cell)).map(Number);
      const step = numbers[1] - numbers[0];
      const isAll = numbers.length >= Math.max(3, cells.length - 1);
      return isAll && step > 0 && numbers.every((number, index) => number === numbers[0] + index * step);
    };
    const startsAtOne = row.cells[0] === "1" && row.cells.length < 5;
    return next !== undefined && countsUp(row) && !startsAtOne && !countsUp(next);
  }

  private recursAt(row: Row, place: number): boolean {
    return this.body.some(
      (other) => other.text !== row.text && other.start > row.start && other.cells[place] === row.cells[place],
    );
  }

  private endsEmpty(): boolean {
    return this.body.every(({ cells }) => !isFilled(cells[this.width - 1]));
  }
}

function familyOf(cell: string): Family {
  if (YEAR.test(cell.trim())) return "year";
  const kinds = SPELLINGS.map((spelling) => kindOf(cell, spelling));
  if (kinds.includes("empty")) return "none";
  if (kinds.includes("boolean")) return YES_OR_NO.test(cell.trim()) ? "yes or no" : "true or false";
  if (kinds.includes("date") || (kinds.includes("delicate") && cell.includes(":"))) return "date";
  return isValue(cell) ? "number" : "word";
}
