/** Undoes the spellings of JSON and of databases. What does not convert is returned as it is, for `check` to refuse. */
import { BadRecordError } from "../base/index.js";
import type { CellReader } from "./cells.js";
import type { RowDecoder } from "./codecs.js";
import { setField } from "./fields.js";
import * as is from "./is.js";
import { asBigint, asBoolean, asDate, asFloat, asInt, infinityOf } from "./native/convert.js";
import { matchNames } from "./native/names.js";

const BASE64 = /^[A-Za-z0-9+/_-]*={0,2}$/;

/**
 * How the format that is being read spells its values. In `json`, a string may be a date, bytes or a bigint, but is no
 * number or boolean. An `exact` format has every type, so a string is only ever a string. `any` allows them all.
 */
type Spellings = "any" | "json" | "exact";

let spellings: Spellings = "any";

export function readAs(wanted: Spellings, decoder: RowDecoder<unknown>, reader: CellReader): unknown {
  spellings = wanted;
  try {
    return decoder.read(reader);
  } finally {
    spellings = "any";
  }
}

export function isJson(): boolean {
  return spellings === "json";
}

export function int(value: unknown): unknown {
  return typeof value === "number" || spellings === "json" ? value : (asInt(value) ?? value);
}

export function float(value: unknown): unknown {
  if (typeof value === "number") return value;
  if (typeof value === "bigint" && spellsNumber(value)) return Number(value);
  return spellings === "json" && typeof value === "string" ? value : (asFloat(value) ?? value);
}

export function floatOrInfinity(value: unknown): unknown {
  return infinityOf(value) ?? float(value);
}

/** JavaScript writes a large number as its shortest digits and then zeros, which JSON's reader takes for a bigint. */
function spellsNumber(digits: bigint): boolean {
  return asBigint(String(Number(digits))) === digits;
}

export function bigint(value: unknown): unknown {
  return asBigint(value) ?? value;
}

export function boolean(value: unknown): unknown {
  return spellings === "json" ? value : (asBoolean(value) ?? value);
}

export function date(value: unknown): unknown {
  return spellings === "exact" ? value : (asDate(value) ?? value);
}

export function bytes(value: unknown): unknown {
  if (value instanceof Uint8Array) return new Uint8Array(value);
  if (spellings === "exact" || typeof value !== "string" || value.length % 4 === 1 || !BASE64.test(value)) return value;
  return new Uint8Array(Buffer.from(value, "base64"));
}

/** A map's pairs. */
export function pairs(value: unknown): unknown {
  return is.record(value) ? Object.entries(value) : value;
}

/** A value of any type. One from JSON is as `JSON.parse` gives it, but for an integer that it would change. */
export function unknown(value: unknown): unknown {
  return spellings === "json" ? asParsed(value) : value;
}

/** Changes `value`, which `parsePlain` gave, in place. */
export function asParsed(value: unknown): unknown {
  if (typeof value === "bigint") return spellsNumber(value) ? Number(value) : value;
  if (typeof value !== "object" || value === null) return value;
  const members = value as is.Fields;
  for (const name in members) {
    const member = members[name];
    if (typeof member === "bigint" || typeof member === "object") setField(members, name, asParsed(member));
  }
  return value;
}

/** Converts a value if it can, and otherwise leaves it for zod to coerce or catch. */
export function leniently(
  value: unknown,
  forMissing: null | undefined,
  forNull: null | undefined,
  convert: (value: unknown) => unknown,
): unknown {
  if (value === undefined) return forMissing;
  if (is.empty(value)) return forNull === null || spellings !== "json" ? forNull : value;
  try {
    return convert(value);
  } catch (error) {
    if (error instanceof BadRecordError) return unknown(value);
    throw error;
  }
}

/** NaN in place of a value that does not fit. No schema accepts or coerces it, so its `.catch()` applies. */
export function orMisfit(read: () => unknown): unknown {
  try {
    return read();
  } catch (error) {
    if (error instanceof BadRecordError) return Number.NaN;
    throw error;
  }
}

/** Adds to `object` the fields of `others` that are not `declared`. */
export function withOthers(
  object: is.Fields,
  others: Readonly<is.Fields> | undefined,
  declared: readonly string[],
  convert: (value: unknown) => unknown,
): is.Fields {
  for (const name in others) if (!declared.includes(name)) setField(object, name, convert(others[name]));
  return object;
}

/** The object with each `needed` field that it lacks taken from an undeclared one whose name is alike. */
export function renamed(object: is.Fields, declared: readonly string[], needed: readonly string[]): is.Fields {
  const others = spellings === "exact" ? [] : Object.keys(object).filter((name) => !declared.includes(name));
  const lacking = others.length === 0 ? [] : needed.filter((name) => !Object.hasOwn(object, name));
  if (lacking.length === 0) return object;
  const result = { ...object };
  for (const [index, place] of matchNames(lacking, others).places.entries()) {
    if (place < 0) continue;
    setField(result, lacking[index], object[others[place]]);
    delete result[others[place]];
  }
  return result;
}
