/** Cursors over a row of JavaScript values, for formats whose library or driver has already decoded them. */

import { type CellType, type Column, isNumeric } from "../../../dsl/columns.js";
import { placesOf } from "../../../dsl/schema-node.js";
import type { CellReader, CellWriter, Plain } from "../cells.js";
import { exactWide, fromScaled } from "../decimal.js";
import * as is from "../is.js";
import { asBigint, asBoolean, asBytes, asDate, asInfinity, asInt, asString, floatFor } from "./convert.js";
import { cellMismatch } from "./mismatch.js";

/** Null and NaN are null cells, and undefined a missing one. */
export class NativeRowReader implements CellReader {
  private values: ArrayLike<unknown> = [];
  private index = 0;

  constructor(private readonly columns: readonly Column[]) {}

  /** Starts on a row, whose values are in the columns' order. `from` is the first cell to read. */
  open(values: ArrayLike<unknown>, from = 0): this {
    this.values = values;
    this.index = from;
    return this;
  }

  empty(): boolean {
    const value = this.values[this.index];
    if (!is.noNumber(value) || (typeof value === "string" && !isNumeric(this.columns[this.index]))) return false;
    this.index++;
    return true;
  }

  wasNull(): boolean {
    return this.values[this.index - 1] !== undefined;
  }

  string(): string {
    const value = this.values[this.index++];
    return typeof value === "string" ? value : this.otherString(value);
  }

  int(): number {
    return asInt(this.values[this.index++]) ?? this.refuse("int");
  }

  float(): number {
    const value = this.values[this.index++];
    return Number.isFinite(value) ? (value as number) : this.otherFloat(value);
  }

  bigint(): bigint {
    return asBigint(this.values[this.index++]) ?? this.refuse("bigint");
  }

  boolean(): boolean {
    return asBoolean(this.values[this.index++]) ?? this.refuse("boolean");
  }

  date(): Date {
    return asDate(this.values[this.index++]) ?? this.refuse("date");
  }

  bytes(): Uint8Array {
    return asBytes(this.values[this.index++]) ?? this.refuse("bytes");
  }

  plain(): unknown {
    return this.values[this.index++];
  }

  private otherString(value: unknown): string {
    const { name, node } = this.columns[this.index - 1];
    const places = placesOf(node);
    if (places !== undefined && typeof value === "number") return exactWide(value, places, `field "${name}"`);
    return asString(value) ?? this.refuse("string");
  }

  private otherFloat(value: unknown): number {
    const column = this.columns[this.index - 1];
    return floatFor(column, value) ?? asInfinity(value, column.node) ?? this.refuse("float");
  }

  private refuse(type: CellType): never {
    throw cellMismatch(this.columns[this.index - 1].name, type, this.values[this.index - 1]);
  }
}

/** Dates, bytes and nested values are kept, not copied: use them before the user's code runs again. */
export class NativeRowWriter implements CellWriter {
  /** The cells written since `open`. */
  values: Plain[] = [];
  private index = 0;

  /** Starts a row, in a new array or over the one given. */
  open(values: Plain[] = []): this {
    this.values = values;
    this.index = 0;
    return this;
  }

  null(): void {
    this.plain(null);
  }

  missing(): void {
    this.values[this.index++] = undefined;
  }

  string(value: string): void {
    this.plain(value);
  }

  int(value: number): void {
    this.plain(value);
  }

  float(value: number): void {
    this.plain(value);
  }

  decimal(scaled: number, places: number): void {
    this.plain(fromScaled(scaled, places));
  }

  bigint(value: bigint): void {
    this.plain(value);
  }

  boolean(value: boolean): void {
    this.plain(value);
  }

  date(value: Date): void {
    this.plain(value);
  }

  bytes(value: Uint8Array): void {
    this.plain(value);
  }

  plain(value: Plain): void {
    this.values[this.index++] = value;
  }
}
