/** A decimal and its scaled integer: with 2 places, 12.5 is 1250. A wide decimal is a string, and its integer a bigint. */
import { DECIMAL_DIGITS, DECIMAL_TEXT, tooManyDigits, WIDE_DECIMAL_DIGITS } from "../../dsl/decimal.js";
import { BadRecordError } from "../base/index.js";
import { describeValue } from "./native/mismatch.js";

const POWERS_OF_TEN = Float64Array.from({ length: DECIMAL_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
/** A number's scaled integer is nearer to zero than this. */
export const SCALED_LIMIT = 1e15;
/** Cutting a number to 15 digits and scaling it move it by less than this share. */
const DRIFT = 6e-15;

/** Rounds half away from zero, from the first 15 digits, so that 1.005 is 101 although the number is a little less. */
export function toScaled(value: number, places: number, path?: string): number {
  const product = value * POWERS_OF_TEN[places];
  const nearest = Math.floor(product + 0.5);
  if (Math.abs(product - nearest) + Math.abs(product) * DRIFT < 0.5) return nearest;
  return roundDigits(value, places, path);
}

export function fromScaled(scaled: number, places: number): number {
  return scaled / POWERS_OF_TEN[places];
}

/** Rounds half away from zero. */
export function wideToScaled(text: string, places: number, path?: string): bigint {
  const digits = scaleText(text, places);
  if (digits === undefined) return refuse(path, `expected a decimal such as "12.5", found ${describeValue(text)}`);
  if (digits.scaled !== undefined) return digits.scaled;
  return refuse(path, `${describeValue(text)} has more than ${WIDE_DECIMAL_DIGITS} digits with its ${places} places`);
}

/** With exactly its places. */
export function wideFromScaled(scaled: bigint, places: number): string {
  const digits = String(scaled < 0n ? -scaled : scaled).padStart(places + 1, "0");
  const point = digits.length - places;
  return `${scaled < 0n ? "-" : ""}${digits.slice(0, point)}${places > 0 ? "." : ""}${digits.slice(point)}`;
}

function roundDigits(value: number, places: number, path?: string): number {
  const scaled = Number(scaleText(value.toExponential(DECIMAL_DIGITS - 1), places)?.scaled);
  return Math.abs(scaled) < SCALED_LIMIT ? scaled : refuse(path, `${value} does not fit. ${tooManyDigits(places)}`);
}

/** Undefined for a text that is no number. `scaled` is undefined past 38 digits. */
function scaleText(text: string, places: number): { scaled?: bigint; isExact: boolean } | undefined {
  const match = DECIMAL_TEXT.exec(text);
  if (match === null) return undefined;
  const [, sign, whole, fraction = "", exponent = "0"] = match;
  const digits = (whole + fraction).replace(/^0+/, "");
  const kept = digits === "" ? 0 : digits.length - fraction.length + Number(exponent) + places;
  if (kept > WIDE_DECIMAL_DIGITS) return { isExact: true };
  if (kept < 0) return { scaled: 0n, isExact: false };
  const dropped = digits.slice(kept);
  const size = BigInt(digits.slice(0, kept).padEnd(kept, "0")) + (dropped >= "5" ? 1n : 0n);
  const scaled = sign === "-" ? -size : size;
  return { scaled: size < WIDE_LIMIT ? scaled : undefined, isExact: !/[1-9]/.test(dropped) };
}

const WIDE_LIMIT = 10n ** BigInt(WIDE_DECIMAL_DIGITS);

function refuse(path: string | undefined, message: string): never {
  throw new BadRecordError(path === undefined ? message : `${path}: ${message}`);
}
