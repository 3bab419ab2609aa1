import * as z from "zod";
import { DeclarationError } from "./declaration-error.js";

/** The digits of a decimal, its places included: as a number, and as a string. */
export const DECIMAL_DIGITS = 15;
export const WIDE_DECIMAL_DIGITS = 38;

/** A decimal's sign, whole digits, fraction and exponent. */
export const DECIMAL_TEXT = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/;

/** A number with `places` decimal places, exact to 15 digits in all. It is rounded to them when it is emitted. */
export function decimal(places: number): z.ZodNumber;
/** A string such as `"12.50"` with `places` decimal places, exact to 38 digits in all. */
export function decimal(places: number, options: { as: "string" }): z.ZodString;
export function decimal(places: number, options?: { as: "string" }): z.ZodNumber | z.ZodString {
  const isWide = options?.as === "string";
  if (!Number.isInteger(places) || places < 0 || places > (isWide ? WIDE_DECIMAL_DIGITS : DECIMAL_DIGITS)) {
    throw new DeclarationError(
      `decimal() takes 0 to ${DECIMAL_DIGITS} places, or up to ${WIDE_DECIMAL_DIGITS} with { as: "string" }, not ${places}.`,
    );
  }
  // The mark is a check, since every copy of a schema keeps its checks.
  const params = { decimalPlaces: places };
  if (isWide)
    return z.string().refine((text) => DECIMAL_TEXT.test(text), { params, error: 'expected a decimal such as "12.5"' });
  const limit = 10 ** (DECIMAL_DIGITS - places);
  return z.number().refine((value) => Math.abs(value) < limit, { params, error: tooManyDigits(places) });
}

export function tooManyDigits(places: number): string {
  return `decimal(${places}) holds ${DECIMAL_DIGITS} digits, its places included. Use decimal(${places}, { as: "string" }), which holds ${WIDE_DECIMAL_DIGITS}`;
}
