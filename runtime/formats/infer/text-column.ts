/** Drafts columns of text cells. One of mixed or ambiguous texts is a string, which loses nothing. */

import type { FieldNode } from "../../../dsl/schema-node.js";
import { describeValue } from "../../codec/index.js";
import { standardNumber } from "../shared/text-cells/numbers.js";
import type { Spelling } from "../shared/text-cells/spelling.js";
import { type CellKind, kindOf, SPELLINGS } from "./cell-kind.js";
import { counted, orEmpty, SCALARS, type Scalar } from "./draft.js";
import { PlacesSeen } from "./places.js";

const NUMBERS: readonly CellKind[] = ["int", "bigint", "float", "infinite", "rounded"];
const DAY_AND_MONTH = /^\D*(\d\d?)[-/.] ?(?!\1\b)\d\d?[-/.] ?\d{4}/;
const ZONE = /(?:z|utc|gmt|:\d\d(?:[.,]\d+)? ?[+-]\d\d)/i;
const MAX_EXPLAINED_COLUMNS = 10;

/** What a column's cells are if they have one of the spellings. */
class Interpretation {
  /** The first cell of each kind. */
  readonly examples = new Map<CellKind, string>();
  /** The cell that made the column a string. */
  misfit: string | undefined;
  type: Scalar | undefined;

  constructor(
    private readonly spelling: Spelling,
    readonly places?: PlacesSeen,
  ) {}

  add(text: string): void {
    if (this.misfit !== undefined) return;
    const kind = kindOf(text, this.spelling);
    if (NUMBERS.includes(kind)) this.places?.add(String(standardNumber(text, this.spelling)));
    if (this.examples.has(kind)) return;
    this.examples.set(kind, text);
    this.type = typeOf([...this.examples.keys()].filter((seen) => seen !== "empty"));
    if (this.type === "string") this.misfit = this.examples.get("rounded") ?? text;
  }
}

function typeOf(kinds: readonly CellKind[]): Scalar | undefined {
  const has = (kind: CellKind): boolean => kinds.includes(kind);
  if (kinds.length === 0) return undefined;
  if (kinds.length === 1 && (kinds[0] === "boolean" || kinds[0] === "date")) return kinds[0];
  if (!kinds.every((kind) => NUMBERS.includes(kind))) return "string";
  if (kinds.every((kind) => kind === "int" || kind === "bigint")) return has("bigint") ? "bigint" : "int";
  if (has("bigint")) return "string";
  return has("infinite") ? "infinite" : "float";
}

export class TextColumn {
  private readonly interpretations: readonly Interpretation[];
  private hasNull = false;
  /** Cells that show what the column depends on: a decimal mark or an order of dates, a comma, a time zone. */
  private spelled: string | undefined;
  private hasComma = false;
  private lacksZone = false;

  constructor(
    readonly name: string,
    draftsDecimals = false,
  ) {
    this.interpretations = SPELLINGS.map(
      (spelling) => new Interpretation(spelling, draftsDecimals ? new PlacesSeen() : undefined),
    );
  }

  add(text: string | null): void {
    if (text === null) {
      this.hasNull = true;
      return;
    }
    for (const interpretation of this.interpretations) interpretation.add(text);
    const option = this.option();
    if (option === "decimal") {
      this.hasComma ||= text.includes(",");
      if (this.spelled === undefined && /[.,]/.test(text)) this.spelled = text;
    } else if (option === "dateOrder") {
      this.lacksZone ||= text.includes(":") && !ZONE.test(text);
      if (this.spelled === undefined && DAY_AND_MONTH.test(text)) this.spelled = text;
    }
  }

  isEmpty(): boolean {
    const [{ examples }] = this.interpretations;
    return [...examples.values()].every((text) => text.trim() === "");
  }

  /** The option that bears on the column's type, if any does. */
  option(): "decimal" | "dateOrder" | undefined {
    const [first, second] = this.interpretations;
    const type = first.type === "string" ? second.type : first.type;
    return type === "date"
      ? "dateOrder"
      : type === undefined || type === "string" || type === "boolean"
        ? undefined
        : "decimal";
  }

  /** The spelling that alone fits every cell, if just one does. */
  proven(): Spelling | undefined {
    const fitting = SPELLINGS.filter((_, index) => this.interpretations[index].type !== "string");
    return fitting.length === 1 ? fitting[0] : undefined;
  }

  /** Whether a reader would take this column's numbers rightly with no `decimal`, in a file that is likely to have points. */
  hasOnlyPoints(): boolean {
    return this.option() !== "decimal" || !this.hasComma;
  }

  /** The field, and why it is a string if that may surprise. */
  draft(spelling: Spelling): { field: FieldNode; reason?: string; lacksZone: boolean } {
    const option = this.option();
    const given = option && spelling[option];
    const index = Math.max(
      0,
      SPELLINGS.findIndex((each) => option && each[option] === given),
    );
    const { type = "string", examples, misfit, places } = this.interpretations[index];
    const isAmbiguous = option !== undefined && given === undefined && this.spelled !== undefined;
    // Among whole numbers, such a cell shows a column of ids.
    const rounded = examples.has("int") && !examples.has("float") ? examples.get("rounded") : undefined;
    const isString = type === "string" || isAmbiguous || rounded !== undefined;
    const scalar = isString ? SCALARS.string : type === "float" && places ? places.node() : SCALARS[type];
    const node = orEmpty(scalar, {
      nullable: this.hasNull || (!isString && examples.has("empty")),
    });
    const kept =
      rounded ?? ([...examples.keys()].some((kind) => kind !== "text" && kind !== "empty") ? misfit : undefined);
    const reason = isAmbiguous
      ? `${describeValue(this.spelled)} has two readings. Declare ${option} to read it otherwise`
      : kept && `it holds ${describeValue(kept)}`;
    return { field: { name: this.name, node }, reason, lacksZone: this.lacksZone && !isString };
  }
}

/** What most columns prove. */
export function commonSpelling(columns: readonly TextColumn[]): Spelling {
  const winner = (option: "decimal" | "dateOrder"): Spelling | undefined => {
    const proofs = columns.filter((column) => column.option() === option).map((column) => column.proven());
    const [first, second] = SPELLINGS.map((spelling) => proofs.filter((proof) => proof === spelling).length);
    return first + second === 0 ? undefined : SPELLINGS[Number(second > first)];
  };
  return { decimal: winner("decimal")?.decimal, dateOrder: winner("dateOrder")?.dateOrder };
}

export function draftColumns(columns: readonly TextColumn[], spelling: Spelling) {
  const drafts = columns.map((column) => column.draft(spelling));
  const reasons = drafts.flatMap(({ field, reason }) =>
    reason ? `${describeValue(field.name)} is a string, since ${reason}.` : [],
  );
  const unexplained = reasons.length - MAX_EXPLAINED_COLUMNS;
  const assumptions = [
    ...reasons.slice(0, MAX_EXPLAINED_COLUMNS),
    ...(unexplained > 0 ? [`The like holds for ${counted(unexplained, "more column")}.`] : []),
    ...(drafts.some(({ lacksZone }) => lacksZone) ? ["Times that name no zone are in UTC."] : []),
  ];
  return { fields: drafts.map(({ field }) => field), assumptions };
}
