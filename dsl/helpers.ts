import { offered } from "./ascii-slices.js";

const SPACE = 32;
const TAB = 9;
const CARRIAGE_RETURN = 13;

/** The words of a text, as separated by ASCII white space. Faster than `split`. */
export function words(text: string): string[] {
  const { length } = text;
  const from = offered.startOf(text);
  const found: string[] = [];
  let start = 0;
  for (let base = 0; base < length; base += 32) {
    const count = Math.min(32, length - base);
    let gaps = from < 0 ? gapsInText(text, base, count) : gapsInBytes(offered.view, from + base, count);
    for (; gaps !== 0; gaps &= gaps - 1) {
      const at = base + 31 - Math.clz32(gaps & -gaps);
      if (at > start) found[found.length] = text.slice(start, at);
      start = at + 1;
    }
  }
  if (start < length) found[found.length] = text.slice(start);
  return found;
}

/** A bit for each of up to 32 characters that is white space. Words end at random, so no branch depends on one. */
function gapsInText(text: string, start: number, count: number): number {
  let gaps = 0;
  for (let index = 0; index < count; index++) {
    const code = text.charCodeAt(start + index);
    const isSpace = (code ^ SPACE) - 1;
    const isControl = (TAB - 1 - code) & (code - CARRIAGE_RETURN - 1);
    gaps |= ((isSpace | isControl) >>> 31) << index;
  }
  return gaps;
}

/** The same for ASCII, four bytes at a time: a byte's high bit says whether adding to it took it past 127. */
function gapsInBytes(view: DataView, start: number, count: number): number {
  let gaps = 0;
  for (let index = 0; index < count; index += 4) {
    const word = view.getInt32(start + index, true) & 0x7f7f7f7f;
    const isSpace = ~((word ^ 0x20202020) + 0x7f7f7f7f);
    const isControl = (word + 0x77777777) & ~(word + 0x72727272);
    gaps |= (Math.imul((isSpace | isControl) & 0x80808080, 0x00204081) >>> 28) << index;
  }
  return gaps & (-1 >>> (32 - count));
}

/** A sum of integers is exact whenever it is a safe integer, even if a total on the way to it was not. */
export function sum(numbers: Iterable<number>): number {
  // A combiner's usual call, which needs no iterator.
  if (Array.isArray(numbers) && numbers.length === 2) return numbers[0] + numbers[1];
  let total = 0;
  let lost = 0;
  for (const number of numbers) {
    const next = total + number;
    if (Math.abs(next) > Number.MAX_SAFE_INTEGER) lost += roundingOf(total, number, next);
    total = next;
  }
  return total + lost;
}

/** What the addition of two numbers lost. */
function roundingOf(left: number, right: number, rounded: number): number {
  if (!Number.isFinite(rounded)) return 0;
  return Math.abs(left) >= Math.abs(right) ? left - rounded + right : right - rounded + left;
}
