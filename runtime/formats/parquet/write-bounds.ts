import { signedOf } from "../../codec/index.js";
import type { LeafValues } from "./leaf-writer.js";
import type { SchemaElement, Statistics } from "./library.js";

/** Compares the value from `a` to `aEnd` with that from `b` to `bEnd`. */
type IsLess = (view: DataView, a: number, aEnd: number, b: number, bEnd: number) => boolean;

/** The least and greatest value, by which readers skip row groups. */
export function boundsOf(values: LeafValues, { type, converted_type: annotation }: SchemaElement): Statistics {
  const { count, numbers, data } = values;
  if (count === 0 || type === "BOOLEAN" || annotation === "JSON") return {};
  if (data === undefined) {
    const [least, greatest] = extremeNumbers(numbers, count);
    if (type === "INT64") return { min_value: BigInt(least), max_value: BigInt(greatest) };
    if (type === "INT32") return { min_value: least | 0, max_value: greatest | 0 };
    return { min_value: least || -0, max_value: greatest || 0 };
  }
  const int64 = annotation === "UINT_64" ? isLessUint64 : isLessInt64;
  const isLess = type === "BYTE_ARRAY" ? isLessBytes : type === "INT64" ? int64 : isLessInt128;
  const [min_value, max_value] = extremeRanges(numbers, count, data.view, isLess).map(([start, end]) => {
    if (type === "INT64") return data.view.getBigInt64(start, true);
    const bytes = data.bytes.subarray(start, end);
    return type === "BYTE_ARRAY" ? new Uint8Array(bytes) : BigInt(signedOf(bytes));
  });
  return { min_value, max_value };
}

function extremeNumbers(numbers: Float64Array, count: number): [number, number] {
  let least = numbers[0];
  let greatest = least;
  for (let index = 1; index < count; index++) {
    const number = numbers[index];
    if (number < least) least = number;
    if (number > greatest) greatest = number;
  }
  return [least, greatest];
}

function extremeRanges(ends: Float64Array, count: number, view: DataView, isLess: IsLess): [number, number][] {
  const least: [number, number] = [0, ends[0] | 0];
  const greatest: [number, number] = [0, ends[0] | 0];
  for (let index = 1; index < count; index++) {
    const start = ends[index - 1] | 0;
    const end = ends[index] | 0;
    let passed: [number, number];
    if (isLess(view, start, end, least[0], least[1])) passed = least;
    else if (isLess(view, greatest[0], greatest[1], start, end)) passed = greatest;
    else continue;
    passed[0] = start;
    passed[1] = end;
  }
  return [least, greatest];
}

const isLessBytes: IsLess = (view, a, aEnd, b, bEnd) => {
  const shared = Math.min(aEnd - a, bEnd - b);
  let at = 0;
  for (; at + 4 <= shared; at += 4) {
    const [first, second] = [view.getUint32(a + at), view.getUint32(b + at)];
    if (first !== second) return first < second;
  }
  while (at < shared && view.getUint8(a + at) === view.getUint8(b + at)) at++;
  return at < shared ? view.getUint8(a + at) < view.getUint8(b + at) : aEnd - a < bEnd - b;
};

const isLessInt64: IsLess = (view, a, _aEnd, b) => view.getBigInt64(a, true) < view.getBigInt64(b, true);

const isLessUint64: IsLess = (view, a, _aEnd, b) => view.getBigUint64(a, true) < view.getBigUint64(b, true);

const isLessInt128: IsLess = (view, a, aEnd, b, bEnd) =>
  view.getInt8(a) === view.getInt8(b) ? isLessBytes(view, a, aEnd, b, bEnd) : view.getInt8(a) < view.getInt8(b);
