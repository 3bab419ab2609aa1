/**
 * A decimal and its scaled integer: with 2 places, 12.5 is 1250. A wide decimal is a string, and its integer a bigint.
 * What a job makes is rounded, and what it reads must be exact. `path` starts the message of a `BadRecordError`.
 */
import { DECIMAL_DIGITS, DECIMAL_TEXT, tooManyDigits, WIDE_DECIMAL_DIGITS } from "../../dsl/decimal.js";
import { BadRecordError } from "../base/index.js";
import { describeValue } from "./native/mismatch.js";

export const POWERS_OF_TEN: Float64Array = Float64Array.from({ length: DECIMAL_DIGITS + 1 }, (_, power) =>
  Number(`1e${power}`),
);
/** A number's scaled integer is nearer to zero than this. */
export const SCALED_LIMIT = 1e15;
const WIDE_LIMIT = 10n ** BigInt(WIDE_DECIMAL_DIGITS);
/** Cutting a number to 15 digits and scaling it move it by less than this share. */
const DRIFT = 6e-15;
/** Nor by this much of the last place, but where that place is the 15th digit, and the cut is the rounding itself. */
const MAX_DRIFT = 0.1;
/** As decimals are written. A number keeps every digit of a short one. */
const USUAL_TEXT = /^(?!-[0.]*$)-?(?:0|[1-9]\d*)(?:\.\d+)?$/;

/** Rounds half away from zero, from the first 15 digits, so that 1.005 is 101 although the number is a little less. */
export function toScaled(value: number, places: number, path?: string): number {
  const product = value * POWERS_OF_TEN[places];
  const nearest = Math.floor(product + 0.5);
  const isClear = Math.abs(product - nearest) < 0.5 - MAX_DRIFT && Math.abs(product) < SCALED_LIMIT - 1;
  return isClear ? nearest : roundNearHalf(value, places, path);
}

/** For a decimal that has been checked or rounded. */
export function scaledOf(value: number, places: number): number {
  return Math.floor(value * POWERS_OF_TEN[places] + 0.5);
}

export function fromScaled(scaled: number, places: number): number {
  return scaled / POWERS_OF_TEN[places];
}

/** Rounds half away from zero. */
export function wideToScaled(text: string, places: number, path?: string): bigint {
  return isWritten(text, places) ? BigInt(text.replace(".", "")) : scaleWide(text, places, path).scaled;
}

/** With exactly its places. */
export function wideFromScaled(scaled: bigint | number, places: number): string {
  const digits = String(scaled < 0 ? -scaled : scaled).padStart(places + 1, "0");
  const point = digits.length - places;
  return `${scaled < 0 ? "-" : ""}${digits.slice(0, point)}${places > 0 ? "." : ""}${digits.slice(point)}`;
}

export function roundDecimal(value: number, places: number, path?: string): number {
  return fromScaled(toScaled(value, places, path), places);
}

export function roundWide(text: string, places: number, path?: string): string {
  return isWritten(text, places) ? text : wideFromScaled(scaleWide(text, places, path).scaled, places);
}

/** An input's number, bigint or text as a decimal, which must need no rounding. */
export function exactDecimal(value: unknown, places: number, path: string): number {
  if (typeof value === "number") {
    const scaled = Math.floor(value * POWERS_OF_TEN[places] + 0.5);
    if (scaled / POWERS_OF_TEN[places] === value && Math.abs(scaled) < SCALED_LIMIT) return value + 0;
  }
  return exactDigits(value, places, path);
}

/** The same for a wide decimal. A number must have at most 15 digits, since a longer one may have lost some. */
export function exactWide(value: unknown, places: number, path: string): string {
  if (typeof value === "string" && isWritten(value, places)) return value;
  const scaled = exactScaled(value, places, path);
  if (typeof value === "number" && Math.abs(Number(scaled)) >= SCALED_LIMIT) {
    refuse(path, `the number ${value} may have lost digits. Store a decimal of more than 15 digits as a string`);
  }
  return wideFromScaled(scaled, places);
}

function exactDigits(value: unknown, places: number, path: string): number {
  const isShort = typeof value === "string" && value.length <= DECIMAL_DIGITS && USUAL_TEXT.test(value);
  if (isShort) return exactDecimal(Number(value), places, path);
  return fromScaled(narrowed(exactScaled(value, places, path), value, places, path), places);
}

function exactScaled(value: unknown, places: number, path: string): bigint {
  const { scaled, isExact } = scaleWide(value, places, path);
  if (isExact) return scaled;
  return refuse(path, `${describeValue(value)} has more than ${places} decimal places. Declare more, or z.number()`);
}

/** Only what is too near a half to tell goes by its digits. */
function roundNearHalf(value: number, places: number, path?: string): number {
  const product = value * POWERS_OF_TEN[places];
  const nearest = Math.floor(product + 0.5);
  if (Math.abs(product - nearest) + Math.abs(product) * DRIFT < 0.5) return nearest;
  return narrowed(scaleText(value.toExponential(DECIMAL_DIGITS - 1), places)?.scaled, value, places, path);
}

function narrowed(scaled: bigint | undefined, value: unknown, places: number, path?: string): number {
  if (Math.abs(Number(scaled)) < SCALED_LIMIT) return Number(scaled);
  return refuse(path, `${describeValue(value)} does not fit. ${tooManyDigits(places)}`);
}

/** Whether `wideFromScaled` gives this very text. */
function isWritten(text: string, places: number): boolean {
  const hasPlaces = places === 0 ? !text.includes(".") : text[text.length - places - 1] === ".";
  return hasPlaces && text.length <= WIDE_DECIMAL_DIGITS && USUAL_TEXT.test(text);
}

interface Scaling {
  readonly scaled: bigint;
  /** False if it was rounded. */
  readonly isExact: boolean;
}

function scaleWide(value: unknown, places: number, path?: string): Scaling {
  const scaling = typeof value === "object" ? undefined : scaleText(String(value), places);
  if (scaling === undefined) return refuse(path, `expected a decimal, found ${describeValue(value)}`);
  if (scaling.scaled > -WIDE_LIMIT && scaling.scaled < WIDE_LIMIT) return scaling;
  return refuse(path, `${describeValue(value)} has more than ${WIDE_DECIMAL_DIGITS} digits, with its ${places} places`);
}

/** Undefined for a text that is no number. One of more than 38 digits gives `WIDE_LIMIT`. */
function scaleText(text: string, places: number): Scaling | undefined {
  const match = DECIMAL_TEXT.exec(text);
  if (match === null) return undefined;
  const [, sign, whole, fraction = "", exponent = "0"] = match;
  const digits = (whole + fraction).replace(/^0+/, "");
  const kept = digits === "" ? 0 : digits.length - fraction.length + Number(exponent) + places;
  if (kept > WIDE_DECIMAL_DIGITS) return { scaled: WIDE_LIMIT, isExact: true };
  if (kept < 0) return { scaled: 0n, isExact: false };
  const dropped = digits.slice(kept);
  const size = BigInt(digits.slice(0, kept).padEnd(kept, "0")) + (dropped >= "5" ? 1n : 0n);
  return { scaled: sign === "-" ? -size : size, isExact: !/[1-9]/.test(dropped) };
}

function refuse(path: string | undefined, message: string): never {
  throw new BadRecordError(path === undefined ? message : `${path}: ${message}`);
}
