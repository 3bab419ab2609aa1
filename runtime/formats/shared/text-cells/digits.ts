/** Numbers as decimal digits, written four at a time. Up to three bytes past the last digit may be overwritten. */
import { POWERS_OF_TEN } from "../../../codec/index.js";

const ZEROS = 0x30303030;
const POINT = 0x2e;
const GROUP = 10_000;

/** The four digits of each number below 10,000, as values from 0 to 9, the first in the lowest byte. */
const GROUPS = new Int32Array(GROUP);
for (let value = 1; value < GROUP; value++) GROUPS[value] = (GROUPS[(value / 10) | 0] >>> 8) | ((value % 10) << 24);

/** Writes a safe integer that is not negative, and returns where it ends. */
export function writeDigits(value: number, bytes: Buffer, start: number): number {
  return value < GROUP * GROUP ? writeShort(value | 0, bytes, start) : writeLong(value, bytes, start);
}

/** Writes `thousandths / 1000`, which is not whole, without trailing zeros. */
export function writeThousandths(thousandths: number, bytes: Buffer, start: number): number {
  const whole = Math.floor(thousandths / 1000);
  const point = writeDigits(whole, bytes, start);
  const fraction = GROUPS[(thousandths - whole * 1000) | 0];
  writeGroup(fraction, bytes, point);
  bytes[point] = POINT;
  return point + 4 - (Math.clz32(fraction) >> 3);
}

/** Writes a decimal that is not negative, with exactly its places. */
export function writeScaled(scaled: number, places: number, bytes: Buffer, start: number): number {
  const unit = POWERS_OF_TEN[places];
  const whole = Math.floor(scaled / unit);
  const point = writeDigits(whole, bytes, start);
  if (places === 0) return point;
  // A leading 1 keeps the fraction's zeros, and gives way to the point.
  const end = writeDigits(unit + (scaled - whole * unit), bytes, point);
  bytes[point] = POINT;
  return end;
}

function writeShort(value: number, bytes: Buffer, start: number): number {
  if (value < GROUP) return writeFirstGroup(GROUPS[value], bytes, start);
  const high = (value / GROUP) | 0;
  return writeGroup(GROUPS[value - high * GROUP], bytes, writeFirstGroup(GROUPS[high], bytes, start));
}

function writeLong(value: number, bytes: Buffer, start: number): number {
  const high = Math.floor(value / (GROUP * GROUP));
  const low = (value - high * GROUP * GROUP) | 0;
  const middle = writeGroup(GROUPS[(low / GROUP) | 0], bytes, writeShort(high | 0, bytes, start));
  return writeGroup(GROUPS[low % GROUP], bytes, middle);
}

/** Leaves out leading zeros, but for a last one. */
function writeFirstGroup(digits: number, bytes: Buffer, at: number): number {
  const significant = digits | (1 << 24);
  const zeros = (31 - Math.clz32(significant & -significant)) >> 3;
  return writeGroup(digits >>> (8 * zeros), bytes, at) - zeros;
}

function writeGroup(digits: number, bytes: Buffer, at: number): number {
  const word = digits | ZEROS;
  bytes[at] = word;
  bytes[at + 1] = word >> 8;
  bytes[at + 2] = word >> 16;
  bytes[at + 3] = word >> 24;
  return at + 4;
}
