/** From a column's physical values to the type that the schema declares, losing nothing that the type can hold. */

import type { CellType } from "../../../dsl/columns.js";
import { parsePlain } from "../../codec/index.js";
import { bufferOf } from "../shared/compression/codec.js";
import type { LeafType } from "./leaf-type.js";
import { FIRST_AGREED_TIME, type LegacyCalendar } from "./legacy-calendar.js";
import { DEFAULT_PARSERS, parseFloat16, type SchemaElement, type TimeUnit } from "./library.js";

const DAY_MILLISECONDS = 86_400_000;
const DAY_NANOSECONDS = 86_400_000_000_000n;
const JULIAN_DAY_OF_1970 = 2_440_588n;
const PLACES: Readonly<Record<TimeUnit, number>> = { MILLIS: 3, MICROS: 6, NANOS: 9 };
/** Up to here a power of ten is exact as a double. */
const EXACT_SCALE = 22;

/** A declared cell type; `nested` for arrays and objects; `any` where the schema does not settle the type. */
export type Wanted = Exclude<CellType, "plain" | "null"> | "nested" | "any";

export interface Conversion {
  /** `text` decodes UTF-8. `signed` and `unsigned` make numbers of 64-bit integers where they are safe. */
  readonly stored: "text" | "signed" | "unsigned" | "raw";
  /** Runs once a value, so that rows share no object. It never throws. */
  readonly convert?: (value: never) => unknown;
}

/** The types that a kind of column can be declared as. The first is the natural one. */
export const READABLE_AS: Readonly<Record<LeafType["kind"], readonly Wanted[]>> = {
  boolean: ["boolean"],
  integer: ["int", "bigint", "float"],
  float: ["float", "int", "bigint"],
  float16: ["float", "int", "bigint"],
  decimal: ["string", "float", "int", "bigint"],
  text: ["string", "bytes", "date", "nested"],
  json: ["nested", "string", "boolean", "int", "float", "bigint", "date"],
  bytes: ["bytes", "string"],
  uuid: ["string", "bytes"],
  date: ["date", "string"],
  timestamp: ["date", "string", "bigint"],
  time: ["string", "int", "bigint"],
  null: ["string", "boolean", "int", "float", "bigint", "date", "bytes", "nested"],
};

const TEXT: Conversion = { stored: "text" };
const JSON_TEXT: Conversion = { stored: "text", convert: parseIfJson };

type Integer = number | bigint;

export function conversionOf(
  element: SchemaElement,
  type: LeafType,
  declared: Wanted,
  calendar?: LegacyCalendar,
): Conversion {
  const wanted = declared === "any" ? READABLE_AS[type.kind][0] : declared;
  if (wanted === "bytes") return each((bytes: Uint8Array) => new Uint8Array(bytes));
  switch (type.kind) {
    case "text":
    case "bytes":
      return wanted === "nested" ? JSON_TEXT : TEXT;
    case "json":
      return wanted === "string" ? TEXT : JSON_TEXT;
    case "integer":
      if (!type.unsigned) return { stored: wanted === "bigint" ? "raw" : "signed" };
      return element.type === "INT32" ? each((value: number) => value >>> 0) : { stored: "unsigned" };
    case "float16":
      return each(parseFloat16);
    case "uuid":
      return each(DEFAULT_PARSERS.uuidFromBytes);
    case "decimal":
      return decimals(type.scale, wanted);
    case "date":
      return dates(wanted, calendar);
    case "timestamp":
      return timestamps(PLACES[type.unit], element, wanted, calendar);
    case "time":
      if (wanted !== "string") return { stored: "signed" };
      return each((ticks: Integer) => timeText(BigInt(ticks), PLACES[type.unit]));
    default:
      return { stored: "raw" };
  }
}

function each(convert: (value: never) => unknown): Conversion {
  return { stored: "signed", convert };
}

/** A fraction stays text where an integer is wanted, and is refused as such. With no scale, it is an integer column. */
function decimals(scale: number, wanted: Wanted): Conversion {
  const divisor = Number(`1e${scale}`);
  const exactDivisor = 10n ** BigInt(scale);
  return each((stored: Integer | Uint8Array) => {
    if (wanted === "float" && typeof stored === "number" && scale <= EXACT_SCALE) return stored / divisor;
    const unscaled = stored instanceof Uint8Array ? signedOf(stored) : BigInt(stored);
    if (wanted === "float" && scale > 0) return Number(`${unscaled}e-${scale}`);
    if (wanted === "string" || unscaled % exactDivisor !== 0n) return decimalText(unscaled, scale);
    return unscaled / exactDivisor;
  });
}

function signedOf(bigEndian: Uint8Array): bigint {
  return BigInt.asIntN(8 * bigEndian.length, BigInt(`0x0${bufferOf(bigEndian).toString("hex")}`));
}

function decimalText(unscaled: bigint, scale: number): string {
  if (scale === 0) return String(unscaled);
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, "0");
  return `${unscaled < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

function dates(wanted: Wanted, calendar?: LegacyCalendar): Conversion {
  const dateOf = (days: number): Date => new Date((calendar?.day(days) ?? days) * DAY_MILLISECONDS);
  return each(wanted === "string" ? (days: number) => dateOf(days).toJSON()?.split("T")[0] ?? dateOf(days) : dateOf);
}

function timestamps(places: number, element: SchemaElement, wanted: Wanted, legacy?: LegacyCalendar): Conversion {
  const perMillisecond = 10 ** (places - 3);
  const millisecondsOf = (ticks: bigint): number => Number(floorDivide(ticks, BigInt(perMillisecond)));
  // Spark's timestamps with no zone came after its old calendar.
  const isLocal = element.logical_type?.type === "TIMESTAMP" && !element.logical_type.isAdjustedToUTC;
  const calendar = isLocal ? undefined : legacy;
  const firstAgreed = BigInt(FIRST_AGREED_TIME) * BigInt(perMillisecond);
  const ticksOf = (stored: Integer): bigint => {
    const ticks = element.type === "INT96" ? nanosecondsOfInt96(BigInt(stored)) : BigInt(stored);
    if (calendar === undefined || ticks >= firstAgreed) return ticks;
    return ticks + BigInt(calendar.shift(millisecondsOf(ticks)) || 0) * BigInt(perMillisecond);
  };
  if (wanted === "bigint") return each(ticksOf);
  if (wanted === "string") return each((stored: Integer) => instantText(ticksOf(stored), places));
  return each((stored: Integer) => {
    const isPlain = typeof stored === "number" && (stored >= 0 || calendar === undefined);
    return new Date(isPlain ? Math.floor(stored / perMillisecond) : millisecondsOf(ticksOf(stored)));
  });
}

/** ISO 8601 with every stored digit. An instant that no Date can hold gives an invalid one. */
function instantText(ticks: bigint, places: number): string | Date {
  const perSecond = 10n ** BigInt(places);
  const seconds = floorDivide(ticks, perSecond);
  const date = new Date(Number(seconds) * 1000);
  const fraction = String(ticks - seconds * perSecond).padStart(places, "0");
  return Number.isNaN(date.getTime()) ? date : `${date.toISOString().slice(0, -4)}${fraction}Z`;
}

/** A day's end is 24:00, as in PostgreSQL and DuckDB. */
function timeText(ticks: bigint, places: number): string {
  return String(instantText(ticks, places)).replace("02T00", "01T24").slice(11, -1);
}

function nanosecondsOfInt96(stored: bigint): bigint {
  return ((stored >> 64n) - JULIAN_DAY_OF_1970) * DAY_NANOSECONDS + BigInt.asIntN(64, stored);
}

function floorDivide(dividend: bigint, divisor: bigint): bigint {
  return (dividend < 0n ? dividend - divisor + 1n : dividend) / divisor;
}

/** Anything else is left for the schema to refuse, once the whole row has been read. */
function parseIfJson(text: unknown): unknown {
  try {
    return typeof text === "string" ? parsePlain(text) : text;
  } catch {
    return text;
  }
}
