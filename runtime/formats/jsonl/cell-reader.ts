import { type CellType, type Column, isNumeric } from "../../../dsl/columns.js";
import { placesOf } from "../../../dsl/schema-node.js";
import { BadRecordError } from "../../base/index.js";
import { asBigint, asFloat, asInfinity, asInt, type CellReader, cellMismatch, floatFor } from "../../codec/index.js";
import { bytesFromText, dateFromText } from "../shared/text-cells/from-text.js";
import type { Spelling } from "../shared/text-cells/spelling.js";
import { LETTER_F, LETTER_N, LETTER_T, LOWER_CASE, MINUS, ZERO } from "./skip.js";
import { MISSING, OTHER, SHORT_DECIMAL, SHORT_INTEGER, SIMPLE_STRING, type Slots } from "./slots.js";

/** Turns the values that the scanner found into cells. JSON has types, so `"5"` is no number and `5` no string. */
export class JsonCellReader implements CellReader {
  /** The next cell. */
  slot = 0;

  constructor(
    private readonly slots: Slots,
    private readonly columns: readonly Column[],
    private readonly spelling: Spelling,
    readonly others: () => Record<string, unknown>,
  ) {}

  empty(): boolean {
    const kind = this.slots.kindOf(this.slot);
    if (kind !== MISSING && !this.spellsNothing(kind)) return false;
    this.slot++;
    return true;
  }

  absent(): boolean {
    return this.slots.kindOf(this.slot) === MISSING && this.empty();
  }

  wasNull(): boolean {
    return this.slots.kindOf(this.slot - 1) !== MISSING;
  }

  string(): string {
    const slot = this.slot++;
    return this.slots.kindOf(slot) === SIMPLE_STRING ? this.slots.simpleStringOf(slot) : this.otherString(slot);
  }

  int(): number {
    const slot = this.slot++;
    return this.slots.kindOf(slot) === SHORT_INTEGER ? this.slots.integerOf(slot) : this.otherInt(slot);
  }

  float(): number {
    const slot = this.slot++;
    const kind = this.slots.kindOf(slot);
    if (kind === SHORT_DECIMAL || kind === SHORT_INTEGER) return this.slots.numbers[slot];
    const text = this.numberText(slot);
    const column = this.columns[slot];
    // Many writers put decimals in quotes.
    if (placesOf(column.node) !== undefined)
      return floatFor(column, text ?? this.slots.plainOf(slot)) ?? this.refuse(slot, "float");
    return asFloat(Number(text)) ?? this.infinity(slot, text) ?? this.refuse(slot, "float");
  }

  /** Many writers put 64-bit integers in quotes. */
  bigint(): bigint {
    const slot = this.slot++;
    if (this.slots.kindOf(slot) === SHORT_INTEGER) return BigInt(this.slots.numbers[slot]);
    return asBigint(this.numberText(slot) ?? this.slots.plainOf(slot)) ?? this.refuse(slot, "bigint");
  }

  boolean(): boolean {
    const slot = this.slot++;
    const first = this.slots.firstByteOf(slot);
    return first === LETTER_T || (first !== LETTER_F && this.refuse(slot, "boolean"));
  }

  date(): Date {
    const column = this.columns[this.slot];
    const number = this.numberText(this.slot);
    if (number === undefined) return dateFromText(this.string(), column, this.spelling);
    throw new BadRecordError(
      `${cellMismatch(column.name, "date", Number(number)).message}, which could count seconds or milliseconds. ` +
        "Declare it as, for example, z.number().transform((seconds) => new Date(seconds * 1000))",
    );
  }

  bytes(): Uint8Array {
    const column = this.columns[this.slot];
    return bytesFromText(this.string(), column);
  }

  plain(): unknown {
    return this.slots.plainOf(this.slot++);
  }

  /** Python writes NaN for any missing value, and Spark writes it in quotes for a number. */
  private spellsNothing(kind: number): boolean {
    const { slots, slot } = this;
    if (kind === SIMPLE_STRING) return isNumeric(this.columns[slot]) && slots.simpleStringOf(slot) === "NaN";
    return kind === OTHER && (slots.firstByteOf(slot) | LOWER_CASE) === LETTER_N;
  }

  private numberText(slot: number): string | undefined {
    const first = this.slots.firstByteOf(slot);
    return first === MINUS || (first >= ZERO && first <= ZERO + 9) ? this.slots.textOf(slot) : undefined;
  }

  private infinity(slot: number, text: string | undefined): number | undefined {
    return asInfinity(text === undefined ? this.slots.plainOf(slot) : Number(text), this.columns[slot].node);
  }

  private otherString(slot: number): string {
    const value = (isNumeric(this.columns[slot]) && this.numberText(slot)) || this.slots.plainOf(slot);
    return typeof value === "string" ? value : this.refuse(slot, this.columns[slot].type);
  }

  private otherInt(slot: number): number {
    return asInt(this.numberText(slot)) ?? this.refuse(slot, "int");
  }

  private refuse(slot: number, type: CellType): never {
    const found = this.slots.plainOf(slot);
    const error = cellMismatch(this.columns[slot].name, type, found);
    const isQuoted = (type === "int" || type === "float") && typeof found === "string" && asFloat(found) !== undefined;
    if (!isQuoted) throw error;
    throw new BadRecordError(`${error.message}. For a number in quotes, declare z.coerce.number()`);
  }
}
