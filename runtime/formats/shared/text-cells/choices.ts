/** A cell whose schema is a choice of types. Text has no types of its own, so it is read as one that the choice has. */
import type { Literal, SchemaNode } from "../../../../dsl/schema-node.js";
import { BadRecordError } from "../../../base/index.js";
import { asBigint, asFloat, asInt, parsePlain } from "../../../codec/index.js";
import { parseBoolean } from "./booleans.js";
import { parseDate } from "./dates.js";
import { mayBeRounded, ROUNDED_ADVICE, standardNumber } from "./numbers.js";
import { Ambiguity, type Spelling } from "./spelling.js";

const JSON_NUMBER = /^\s*-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?\s*$/i;
const CONTAINERS: readonly SchemaNode["kind"][] = ["object", "tuple", "array", "set", "record", "map", "reference"];

const choices = new WeakMap<SchemaNode, Choice>();

/** `node` is a union, or an enum of mixed types. */
export function choiceOf(node: SchemaNode): Choice {
  const choice = choices.get(node) ?? new Choice(node.kind === "union" ? node.options : [node]);
  choices.set(node, choice);
  return choice;
}

class Choice {
  private readonly kinds: ReadonlySet<SchemaNode["kind"]>;
  private readonly literals: readonly Literal[];
  /** Where any text is a string, only JSON's spellings are taken for another type, so that `007` stays as it is. */
  private readonly takesAnyText: boolean;
  private readonly takesBooleans: boolean;
  private readonly takesContainers: boolean;

  constructor(options: readonly SchemaNode[]) {
    const kinds = new Set(options.map(({ kind }) => kind));
    // A recursive option may be a choice itself, of any types.
    if (kinds.has("reference")) kinds.add("string").add("boolean").add("float").add("bigint");
    this.kinds = kinds;
    this.literals = options.flatMap((option) => (option.kind === "enum" ? option.values : []));
    this.takesAnyText = kinds.has("string") || kinds.has("bytes");
    this.takesBooleans = kinds.has("boolean") || this.literals.some((literal) => typeof literal === "boolean");
    this.takesContainers = CONTAINERS.some((kind) => kinds.has(kind));
  }

  /** A plain value, which is the text itself if no other type fits. Undefined for a blank that is no string either. */
  read(text: string, spelling: Spelling): unknown {
    const isString = this.takesAnyText || this.literals.includes(text);
    const trimmed = text.trim();
    if (trimmed === "") return isString ? text : undefined;
    if (trimmed[0] === '"' || (this.takesContainers && "[{".includes(trimmed[0]))) return jsonOrText(text);
    const standard = !isString || isPlainNumber(text, spelling) ? standardNumber(text, spelling) : undefined;
    const number = typeof standard === "string" ? numberOf(standard) : standard;
    if (number instanceof Ambiguity ? this.takesNumber(0) : this.takesNumber(number)) {
      const isRounded = typeof standard === "string" && !this.kinds.has("float") && mayBeRounded(standard);
      if (!isRounded) return number;
      if (!isString) return new Ambiguity(ROUNDED_ADVICE);
    }
    const mayBeBoolean = this.takesBooleans && (!isString || trimmed === "true" || trimmed === "false");
    const boolean = mayBeBoolean ? parseBoolean(text) : undefined;
    return boolean ?? (!isString && this.kinds.has("date") ? parseDate(text, spelling) : undefined) ?? text;
  }

  /** Whether the choice has numbers, and no string that `text` could be. */
  takesOnlyAsNumber(text: string): boolean {
    return this.takesNumber(0) && !this.takesAnyText && !this.literals.includes(text);
  }

  private takesNumber(number: number | bigint | undefined): boolean {
    const { kinds } = this;
    return (
      (kinds.has("int") && asInt(number) !== undefined) ||
      (kinds.has("float") && asFloat(number) !== undefined) ||
      (kinds.has("bigint") && asBigint(number) !== undefined) ||
      this.literals.some((literal) => literal === number || literal === asBigint(number))
    );
  }
}

/** As JSON spells it, but for a decimal comma in a file that has them. */
function isPlainNumber(text: string, { decimal }: Spelling): boolean {
  return JSON_NUMBER.test(decimal === "," ? text.replace(",", ".") : text);
}

/** An integer beyond the safe range is a bigint, as from `parsePlain`. */
function numberOf(standard: string): number | bigint | undefined {
  const number = Number(standard);
  return standard.endsWith(".") && !Number.isSafeInteger(number) ? asBigint(standard) : number;
}

function jsonOrText(text: string): unknown {
  try {
    return parsePlain(text);
  } catch (error) {
    if (error instanceof BadRecordError) return text;
    throw error;
  }
}
