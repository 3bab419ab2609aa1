/** Tagged cells: a byte that gives the type, then the value in the shuffle's encoding. */
import {
  BinaryReader,
  BinaryWriter,
  type CellReader,
  type CellWriter,
  fromScaled,
  type Plain,
  setField,
} from "../../codec/index.js";

const MISSING = 0;
const NULL = 1;
const FALSE = 2;
const TRUE = 3;
const INT = 4;
const FLOAT = 5;
const BIGINT = 6;
const STRING = 7;
const DATE = 8;
const BYTES = 9;
const ARRAY = 10;
const OBJECT = 11;
/** In place of a name's number: the name is spelled out. */
const OTHER_NAME = 0;

export class TaggedWriter implements CellWriter {
  readonly out = new BinaryWriter();
  private readonly names: ReadonlyMap<string, number>;

  /** Members of nested objects with these names are written by number. */
  constructor(names: readonly string[]) {
    this.names = new Map(names.map((name, index) => [name, index + 1]));
  }

  null(): void {
    this.out.byte(NULL);
  }

  missing(): void {
    this.out.byte(MISSING);
  }

  string(value: string): void {
    this.out.byte(STRING);
    this.out.string(value);
  }

  int(value: number): void {
    if (Object.is(value, -0)) this.float(value);
    else {
      this.out.byte(INT);
      this.out.int(value);
    }
  }

  float(value: number): void {
    this.out.byte(FLOAT);
    this.out.float(value);
  }

  decimal(scaled: number, places: number): void {
    this.float(fromScaled(scaled, places));
  }

  bigint(value: bigint): void {
    this.out.byte(BIGINT);
    this.out.bigint(value);
  }

  boolean(value: boolean): void {
    this.out.byte(value ? TRUE : FALSE);
  }

  date(value: Date): void {
    this.out.byte(DATE);
    this.out.date(value);
  }

  bytes(value: Uint8Array): void {
    this.out.byte(BYTES);
    this.out.blob(value);
  }

  plain(value: Plain): void {
    if (typeof value === "string") this.string(value);
    else if (typeof value === "number") {
      if (Number.isSafeInteger(value)) this.int(value);
      else this.float(value);
    } else if (typeof value === "boolean") this.boolean(value);
    else if (typeof value === "bigint") this.bigint(value);
    else if (value === undefined) this.missing();
    else if (value === null) this.null();
    else if (Array.isArray(value)) this.array(value);
    else if (value instanceof Date) this.date(value);
    else if (value instanceof Uint8Array) this.bytes(value);
    else this.object(value as Record<string, Plain>);
  }

  private array(items: readonly Plain[]): void {
    this.out.byte(ARRAY);
    this.out.tag(items.length);
    for (const item of items) this.plain(item);
  }

  private object(members: Record<string, Plain>): void {
    const names = Object.keys(members);
    this.out.byte(OBJECT);
    this.out.tag(names.length);
    for (const name of names) {
      const number = this.names.get(name) ?? OTHER_NAME;
      this.out.tag(number);
      if (number === OTHER_NAME) this.out.string(name);
      this.plain(members[name]);
    }
  }
}

/** The typed methods trust the tag: use them only for columns that were written with that type, and are not empty. */
export class TaggedReader implements CellReader {
  readonly input = new BinaryReader();

  constructor(private readonly names: readonly string[]) {}

  empty(): boolean {
    const input = this.input;
    if (input.bytes[input.at] > NULL) return false;
    input.at++;
    return true;
  }

  wasNull(): boolean {
    return this.input.bytes[this.input.at - 1] === NULL;
  }

  string(): string {
    this.input.at++;
    return this.input.string();
  }

  int(): number {
    return this.tag() === INT ? this.input.int() : this.input.float();
  }

  float(): number {
    return this.int();
  }

  bigint(): bigint {
    this.input.at++;
    return this.input.bigint();
  }

  boolean(): boolean {
    return this.tag() === TRUE;
  }

  date(): Date {
    this.input.at++;
    return this.input.date();
  }

  bytes(): Uint8Array {
    this.input.at++;
    return this.input.blob();
  }

  /** A cell of any type. */
  plain(): Plain {
    const tag = this.tag();
    switch (tag) {
      case MISSING:
        return undefined;
      case NULL:
        return null;
      case INT:
        return this.input.int();
      case FLOAT:
        return this.input.float();
      case BIGINT:
        return this.input.bigint();
      case STRING:
        return this.input.string();
      case DATE:
        return this.input.date();
      case BYTES:
        return this.input.blob();
      case ARRAY:
        return this.array();
      case OBJECT:
        return this.object();
      default:
        return tag === TRUE;
    }
  }

  private tag(): number {
    return this.input.bytes[this.input.at++];
  }

  private array(): Plain {
    const items: Plain[] = [];
    for (let left = this.input.tag(); left > 0; left--) items.push(this.plain() as Plain);
    return items;
  }

  private object(): Plain {
    const members: Record<string, Plain> = {};
    for (let left = this.input.tag(); left > 0; left--) {
      const number = this.input.tag();
      setField(members, number === OTHER_NAME ? this.input.string() : this.names[number - 1], this.plain());
    }
    return members;
  }
}
