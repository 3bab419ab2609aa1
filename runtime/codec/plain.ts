/** Undoes the spellings of JSON and of databases. What does not convert is returned as it is, for `check` to refuse. */
import { asBigint, asBoolean, asDate, asFloat, asInt } from "../formats/plain/convert.js";
import type { CellReader } from "./cells.js";
import * as is from "./is.js";
import type { RowDecoder } from "./wiring.js";

const BASE64 = /^[A-Za-z0-9+/_-]*={0,2}$/;

/** True while a format that has dates and bytes of its own is being read, so that a string is only ever a string. */
let stringsAreExact = false;

/** Calls a decoder with no string taken for a date or for bytes. */
export function readExactly(decoder: RowDecoder<unknown>, reader: CellReader): unknown {
  stringsAreExact = true;
  try {
    return decoder.read(reader);
  } finally {
    stringsAreExact = false;
  }
}

export function int(value: unknown): unknown {
  return typeof value === "number" ? value : (asInt(value) ?? value);
}

export function float(value: unknown): unknown {
  if (typeof value === "number") return value;
  // JavaScript writes a large number as its shortest digits and then zeros, which JSON's reader takes for a bigint.
  if (typeof value === "bigint" && asBigint(String(Number(value))) === value) return Number(value);
  return asFloat(value) ?? value;
}

export function bigint(value: unknown): unknown {
  return asBigint(value) ?? value;
}

export function boolean(value: unknown): unknown {
  return asBoolean(value) ?? value;
}

export function date(value: unknown): unknown {
  return stringsAreExact ? value : (asDate(value) ?? value);
}

export function bytes(value: unknown): unknown {
  if (value instanceof Uint8Array) return new Uint8Array(value);
  if (stringsAreExact || typeof value !== "string" || value.length % 4 === 1 || !BASE64.test(value)) return value;
  return new Uint8Array(Buffer.from(value, "base64"));
}

/** A map's pairs. */
export function pairs(value: unknown): unknown {
  return is.record(value) ? Object.entries(value) : value;
}
