import type { Column } from "../../../../dsl/columns.js";
import { type CellReader, cellMismatch, type RowDecoder } from "../../../codec/index.js";
import * as parse from "./from-text.js";
import type { Spelling } from "./spelling.js";

const NO_OPTIONS: Spelling = {};

/** Reads a value from one text a column, such as parameters or environment variables. Throws `BadRecordError`. */
export function decodeTexts<Value>(
  decoder: RowDecoder<Value>,
  columns: readonly Column[],
  texts: Readonly<Record<string, string | undefined>>,
): Value {
  return decoder.read(new NamedTexts(columns, texts));
}

class NamedTexts implements CellReader {
  private readonly texts: readonly (string | undefined)[];
  private index = 0;

  constructor(
    private readonly columns: readonly Column[],
    texts: Readonly<Record<string, string | undefined>>,
  ) {
    this.texts = columns.map(({ name }) => (Object.hasOwn(texts, name) ? texts[name] : undefined));
  }

  /** A string that is given as "" stays one, so `--param prefix=` overrides a default. */
  empty(): boolean {
    const text = this.texts[this.index];
    const column = this.columns[this.index];
    const empty = text === undefined || (column.type !== "string" && parse.isEmptyText(text, column));
    if (empty) this.index++;
    return empty;
  }

  wasNull(): boolean {
    return this.texts[this.index - 1] !== undefined;
  }

  string(): string {
    return this.take(parse.stringFromText);
  }

  int(): number {
    return this.take(parse.intFromText);
  }

  float(): number {
    return this.take(parse.floatFromText);
  }

  bigint(): bigint {
    return this.take(parse.bigintFromText);
  }

  boolean(): boolean {
    return this.take(parse.booleanFromText);
  }

  date(): Date {
    return this.take(parse.dateFromText);
  }

  bytes(): Uint8Array {
    return this.take(parse.bytesFromText);
  }

  plain(): unknown {
    return this.take(parse.plainFromText);
  }

  private take<Value>(fromText: (text: string, column: Column, spelling: Spelling) => Value): Value {
    const column = this.columns[this.index];
    const text = this.texts[this.index++];
    if (text === undefined) throw cellMismatch(column.name, column.type, undefined);
    return fromText(text, column, NO_OPTIONS);
  }
}
