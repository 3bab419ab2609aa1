/** Cursors over encoded values, and every conversion between values. */
export {
  append,
  dayAfter,
  decimalSum,
  exactSum,
  hashNumber,
  hashText,
  highOf,
  lowOf,
  mergeFolded,
  only,
  present,
  Quantile,
  roundingError,
  wholeOfParts,
} from "./aggregating.js";
export { dateUnlessEmpty, unboxed } from "./batch-cells.js";
export { BinaryReader } from "./binary-reader.js";
export { BinaryWriter, ESCAPE, INT_ZERO } from "./binary-writer.js";
export { ByteBuffer, copyRange, SLACK, viewOf } from "./byte-buffer.js";
export type { CellReader, CellWriter, Plain } from "./cells.js";
export * as check from "./check.js";
export { Choices } from "./choices.js";
export type { KeyCodec, NumberCodec, RowCodec, RowDecoder, RowEncoder, ValueCodec } from "./codecs.js";
export { mayPassBetween, testOf } from "./comparisons.js";
export { type Copier, copierOf, type Tally } from "./copier.js";
export {
  exactDecimal,
  exactWide,
  fromScaled,
  POWERS_OF_TEN,
  roundDecimal,
  roundWide,
  SCALED_LIMIT,
  scaledOf,
  toScaled,
  wideFromScaled,
  wideToScaled,
} from "./decimal.js";
export { mismatch } from "./failures.js";
export { ownField, setField, trimTuple } from "./fields.js";
export * as is from "./is.js";
export { isAscii } from "./native/ascii.js";
export { asBigint, asDate, asFloat, asInfinity, asInt, floatFor } from "./native/convert.js";
export { cellMismatch, describeValue, EXPECTED } from "./native/mismatch.js";
export { matchNames, simplifyName } from "./native/names.js";
export { NativeRowReader, NativeRowWriter } from "./native/native-row.js";
export { MAX_INTEGER_DIGITS, MAX_NESTING, parseCheckedPlain, parsePlain, tooDeeplyNested } from "./native/parse.js";
export { base64Of, showPlain, stringifyNumber, stringifyPlain } from "./native/stringify.js";
export { daysOf, dayText, ISO_DATE_BYTES, parseUtcDate, writeIsoDate } from "./native/utc-date.js";
export { exactnessOf, roundingOf } from "./nested-decimals.js";
export * as plain from "./plain.js";
export { asParsed, readAs, renamed } from "./plain.js";
export { Rules } from "./rules.js";
export { signedBytes, signedOf } from "./stored-decimal.js";
export { fromStored, toStored } from "./stored-value.js";
export { Tried } from "./tried.js";
export { canonical, isPrimitive, mapOfPairs } from "./value-map.js";
export { compareNumbers, compareValues, numberKey } from "./value-order.js";
export { encodeWtf8 } from "./wtf8.js";
