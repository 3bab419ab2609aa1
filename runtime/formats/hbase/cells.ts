/** Values as `org.apache.hadoop.hbase.util.Bytes` encodes them, to and from the gateway's base64. */

import { isUtf8 } from "node:buffer";
import { type Column, isVerbatim } from "../../../dsl/columns.js";
import { placesOf } from "../../../dsl/schema-node.js";
import { BadRecordError, messageOf } from "../../base/index.js";
import {
  base64Of,
  type Plain,
  parsePlain,
  roundWide,
  signedBytes,
  signedOf,
  stringifyPlain,
  wideToScaled,
} from "../../codec/index.js";

export interface CellCodec {
  encode(value: Plain): string;
  /** Gives null for a cell with no bytes, unless that is a value of the type. */
  decode(base64: string): unknown;
}

interface Fixed {
  readonly java: string;
  readonly width: number;
  write(bytes: Buffer, value: never): void;
  read(bytes: Buffer): unknown;
}

/** Past these, a cell is taken for something other than a decimal. */
const MAX_SCALE = 1000;
const MAX_DECIMAL_BYTES = 512;

const LONG: Fixed = {
  java: "long",
  width: 8,
  write: (bytes, value: number | bigint) => bytes.writeBigInt64BE(BigInt(value)),
  read: (bytes) => bytes.readBigInt64BE(),
};

/** By the schema's number format, or else its cell type. */
const FIXED: Readonly<Record<string, Fixed | undefined>> = {
  int: LONG,
  bigint: LONG,
  uint64: { ...LONG, write: (bytes, value) => bytes.writeBigUInt64BE(value), read: (bytes) => bytes.readBigUInt64BE() },
  int32: {
    java: "int",
    width: 4,
    write: (bytes, value) => bytes.writeInt32BE(value),
    read: (bytes) => bytes.readInt32BE(),
  },
  uint32: {
    java: "int",
    width: 4,
    write: (bytes, value) => bytes.writeUInt32BE(value),
    read: (bytes) => bytes.readUInt32BE(),
  },
  float: {
    java: "double",
    width: 8,
    write: (bytes, value) => bytes.writeDoubleBE(value),
    read: (bytes) => bytes.readDoubleBE(),
  },
  float32: {
    java: "float",
    width: 4,
    write: (bytes, value) => bytes.writeFloatBE(value),
    read: (bytes) => bytes.readFloatBE(),
  },
  boolean: {
    java: "boolean",
    width: 1,
    write: (bytes, value) => bytes.writeInt8(value ? -1 : 0),
    read: (bytes) => bytes[0] !== 0,
  },
  date: {
    ...LONG,
    write: (bytes, value: Date) => bytes.writeBigInt64BE(BigInt(value.getTime())),
    read: (bytes) => new Date(Number(bytes.readBigInt64BE())),
  },
};

export function cellCodecOf(column: Column, asText: boolean): CellCodec {
  const { name, type, node } = column;
  const places = placesOf(node);
  const fixed = ("format" in node ? FIXED[node.format] : undefined) ?? FIXED[type];
  const codec = places === undefined ? codecOf(type, fixed, asText) : decimalCodec(places, asText);
  const emptyIsNull = !isVerbatim(column);
  const inField =
    <From, To>(convert: (from: From) => To) =>
    (from: From): To => {
      try {
        return convert(from);
      } catch (error) {
        throw new BadRecordError(`field "${name}": ${messageOf(error)}`);
      }
    };
  const decode = (base64: string) => (base64 === "" && emptyIsNull ? null : codec.decode(base64));
  return { encode: inField(codec.encode), decode: inField(decode) };
}

function codecOf(type: Column["type"], fixed: Fixed | undefined, asText: boolean): CellCodec {
  if (type === "bytes") return { encode: (value) => base64Of(value as Uint8Array), decode: bytesOf };
  if (type === "plain")
    return { encode: (value) => encodeText(stringifyPlain(value)), decode: (base64) => parsePlain(decodeText(base64)) };
  if (fixed !== undefined && !asText) return fixedCodec(fixed);
  return {
    encode: (value) => encodeText(value instanceof Date ? value.toISOString() : String(value)),
    decode: decodeText,
  };
}

/** A Java `BigDecimal` is its scale in 4 bytes, and then its scaled integer. */
function decimalCodec(places: number, asText: boolean): CellCodec {
  if (asText) return { encode: (value) => encodeText(roundWide(String(value), places)), decode: decodeText };
  const scale = Buffer.of(0, 0, 0, places);
  return {
    encode: (value) => base64Of(Buffer.concat([scale, signedBytes(wideToScaled(String(value), places))])),
    decode(base64) {
      const bytes = bytesOf(base64);
      if (
        bytes.length > scale.length &&
        bytes.length <= MAX_DECIMAL_BYTES &&
        Math.abs(bytes.readInt32BE()) <= MAX_SCALE
      ) {
        return `${signedOf(bytes.subarray(scale.length))}e${-bytes.readInt32BE()}`;
      }
      throw new RangeError(
        `expected a BigDecimal, found ${bytes.length} other bytes. For a number stored as text, list the field in ` +
          '"asText"; for a double, declare z.number()',
      );
    },
  };
}

function fixedCodec({ java, width, write, read }: Fixed): CellCodec {
  const scratch = Buffer.alloc(width + 1);
  return {
    encode(value) {
      write(scratch, value as never);
      return scratch.toString("base64", 0, width);
    },
    decode(base64) {
      if (scratch.write(base64, "base64") === width) return read(scratch);
      throw new RangeError(
        `expected a ${java} of ${width} bytes, found ${bytesOf(base64).length}. For a number stored as text, list the ` +
          'field in "asText"; for one of 4 bytes, declare z.int32() or z.float32()',
      );
    },
  };
}

export function encodeText(text: string): string {
  if (!text.isWellFormed()) throw new RangeError("the text holds half of a surrogate pair, which UTF-8 cannot store");
  return Buffer.from(text).toString("base64");
}

function decodeText(base64: string): string {
  const bytes = bytesOf(base64);
  if (!isUtf8(bytes)) throw new RangeError("expected text, found bytes that are not UTF-8");
  return bytes.toString();
}

export function bytesOf(base64: string): Buffer {
  return Buffer.from(base64, "base64");
}

/** As the HBase shell shows bytes. */
export function escapeBinary(base64: string): string {
  const hex = (character: string): string => character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0");
  return bytesOf(base64)
    .toString("latin1")
    .replace(/[^ -[\]-~]/g, (character) => `\\x${hex(character)}`);
}
