/** Infers each column's decimal mark and, if it can, its order of day and month, from a file's first rows. */
import { type Column, isNumeric } from "../../../../dsl/columns.js";
import type { SchemaNode } from "../../../../dsl/schema-node.js";
import { provenDateOrder } from "./dates.js";
import { provenDecimalMark } from "./numbers.js";
import type { DecimalMark, Spelling } from "./spelling.js";

/** A file's first rows, which are scanned only as far as they are needed. */
export interface FirstRows {
  readonly rows: Iterable<readonly string[]>;
  /** For each column, the place of its cell in a row, or -1. */
  readonly places: readonly number[];
  /** The decimal mark to assume where no cell proves one. */
  readonly likelyDecimal: DecimalMark;
}

/** Whether a file's first rows could change how these columns are read. */
export function needsSettling(columns: readonly Column[], declared: Spelling): boolean {
  return columns.some((column) => provesMark(column, declared) || provesOrder(column, declared));
}

/** A column follows the options, or else its first unambiguous cell, or else what the other columns agree on. */
export function settleSpellings(columns: readonly Column[], declared: Spelling, first?: FirstRows): Spelling[] {
  const { rows = [], places = [], likelyDecimal = "." } = first ?? {};
  const unproven = (proves: typeof provesMark): Set<number> =>
    new Set([...columns.keys()].filter((index) => places[index] >= 0 && proves(columns[index], declared)));
  const marks = new Proofs(unproven(provesMark), places, provenDecimalMark);
  const orders = new Proofs(unproven(provesOrder), places, provenDateOrder);
  for (const cells of rows) if (marks.examine(cells) + orders.examine(cells) === 0) break;
  const doubtfulMarks = likelyDecimal === "," || marks.found.size > 0 ? ".," : ",";
  return columns.map((_, index) => {
    const decimal = declared.decimal ?? marks.for(index);
    return {
      decimal: decimal ?? likelyDecimal,
      dateOrder: declared.dateOrder ?? orders.for(index),
      doubtfulMarks: decimal === undefined ? doubtfulMarks : undefined,
    };
  });
}

/** The first proof of one thing in each column. */
class Proofs<Proof> {
  readonly found = new Set<Proof>();
  private readonly byColumn = new Map<number, Proof>();

  constructor(
    private readonly unproven: Set<number>,
    private readonly places: readonly number[],
    private readonly prove: (cell: string) => Proof | undefined,
  ) {}

  /** Returns how many columns are still unproven. */
  examine(cells: readonly string[]): number {
    for (const index of this.unproven) {
      const proof = this.prove(cells[this.places[index]] ?? "");
      if (proof === undefined) continue;
      this.found.add(proof);
      this.byColumn.set(index, proof);
      this.unproven.delete(index);
    }
    return this.unproven.size;
  }

  for(index: number): Proof | undefined {
    return this.byColumn.get(index) ?? (this.found.size === 1 ? [...this.found][0] : undefined);
  }
}

function provesMark(column: Column, { decimal }: Spelling): boolean {
  if (decimal !== undefined) return false;
  return isNumeric(column) || ["int", "float", "bigint"].some((kind) => mustBe(kind, column.node));
}

function provesOrder({ node }: Column, { dateOrder }: Spelling): boolean {
  return dateOrder === undefined && mustBe("date", node);
}

/** Whether a cell that looks like one of `kind` is one. Beside a string it may be any text, and proves nothing. */
function mustBe(kind: string, node: SchemaNode): boolean {
  const kinds: string[] = (node.kind === "union" ? node.options : [node]).map((option) => option.kind);
  return kinds.includes(kind) && !kinds.includes("string");
}
