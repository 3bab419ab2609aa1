import type { CellType, Column } from "../../../dsl/columns.js";
import type { CellReader, Plain } from "../../codec/cells.js";
import { BadRecordError } from "../../errors.js";
import type { TextBlock } from "../lines/index.js";
import { asBigint, asFloat, asInt, mismatch } from "../plain/index.js";
import { parseCheckedPlain } from "../plain/parse.js";
import { bytesFromText, dateFromText } from "../text-cells/from-text.js";
import type { Spelling } from "../text-cells/spelling.js";
import { type LineScanner, MISSING, OTHER, SHORT_DECIMAL, SHORT_INTEGER, SIMPLE_STRING, SLOT_SIZE } from "./scanner.js";
import { MINUS, QUOTE, ZERO } from "./skip.js";

const LETTER_F = 0x66;
const LETTER_N = 0x6e;
const LETTER_T = 0x74;

/** Turns the values that the scanner found into cells. JSON has types, so `"5"` is no number and `5` no string. */
export class JsonCellReader implements CellReader {
  private readonly slots: Int32Array;
  private readonly numbers: Float64Array;
  private readonly block: TextBlock;
  private readonly columns: readonly Column[];
  private readonly spelling: Spelling;
  /** The next cell. */
  slot = 0;

  constructor(scanner: LineScanner, block: TextBlock, columns: readonly Column[], spelling: Spelling) {
    this.slots = scanner.slots;
    this.numbers = scanner.numbers;
    this.block = block;
    this.columns = columns;
    this.spelling = spelling;
  }

  empty(): boolean {
    const kind = this.kindOf(this.slot);
    if (kind !== MISSING && (kind !== OTHER || this.firstByteOf(this.slot) !== LETTER_N)) return false;
    this.slot++;
    return true;
  }

  wasNull(): boolean {
    return this.kindOf(this.slot - 1) !== MISSING;
  }

  string(): string {
    const slots = this.slots;
    const at = this.slot++ * SLOT_SIZE;
    if (slots[at] !== SIMPLE_STRING) return this.otherString(this.slot - 1);
    return this.block.text.slice(slots[at + 1] + 1, slots[at + 2] - 1);
  }

  int(): number {
    const slot = this.slot++;
    if (this.kindOf(slot) !== SHORT_INTEGER) return asInt(this.numberText(slot)) ?? this.refuse(slot, "int");
    const number = this.numbers[slot];
    // V8 keeps a small integer unboxed only if it was made as one.
    return (number | 0) === number ? number | 0 : number;
  }

  float(): number {
    const slot = this.slot++;
    const kind = this.kindOf(slot);
    if (kind === SHORT_DECIMAL || kind === SHORT_INTEGER) return this.numbers[slot];
    return asFloat(Number(this.numberText(slot))) ?? this.refuse(slot, "float");
  }

  /** Many writers put 64-bit integers in quotes. */
  bigint(): bigint {
    const slot = this.slot++;
    if (this.kindOf(slot) === SHORT_INTEGER) return BigInt(this.numbers[slot]);
    return asBigint(this.numberText(slot) ?? this.valueAt(slot)) ?? this.refuse(slot, "bigint");
  }

  boolean(): boolean {
    const slot = this.slot++;
    const first = this.firstByteOf(slot);
    return first === LETTER_T || (first !== LETTER_F && this.refuse(slot, "boolean"));
  }

  date(): Date {
    const slot = this.slot;
    if (this.numberText(slot) !== undefined) {
      throw new BadRecordError(
        `${mismatch(this.columns[slot].name, "date", this.valueAt(slot)).message}, which could count seconds or ` +
          "milliseconds. Declare it as, for example, z.number().transform((seconds) => new Date(seconds * 1000))",
      );
    }
    return dateFromText(this.string(), this.columns[slot], this.spelling);
  }

  bytes(): Uint8Array {
    const column = this.columns[this.slot];
    return bytesFromText(this.string(), column);
  }

  plain(): unknown {
    return this.valueAt(this.slot++);
  }

  private kindOf(slot: number): number {
    return this.slots[slot * SLOT_SIZE];
  }

  private firstByteOf(slot: number): number {
    return this.kindOf(slot) === MISSING ? 0 : this.block.bytes[this.slots[slot * SLOT_SIZE + 1]];
  }

  private textOf(slot: number): string {
    return this.block.decode(this.slots[slot * SLOT_SIZE + 1], this.slots[slot * SLOT_SIZE + 2]);
  }

  private numberText(slot: number): string | undefined {
    const first = this.firstByteOf(slot);
    return first === MINUS || (first >= ZERO && first <= ZERO + 9) ? this.textOf(slot) : undefined;
  }

  private valueAt(slot: number): Plain | undefined {
    return this.kindOf(slot) === MISSING ? undefined : parseCheckedPlain(this.textOf(slot));
  }

  private otherString(slot: number): string {
    if (this.firstByteOf(slot) !== QUOTE) this.refuse(slot, this.columns[slot].type);
    const quoted = this.textOf(slot);
    return quoted.includes("\\") ? JSON.parse(quoted) : quoted.slice(1, -1);
  }

  private refuse(slot: number, type: CellType): never {
    throw mismatch(this.columns[slot].name, type, this.valueAt(slot));
  }
}
