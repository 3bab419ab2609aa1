import { gatherFlags, MAX_SERIES, offered } from "./ascii-slices.js";

const SPACE = 32;
const TAB = 9;
const CARRIAGE_RETURN = 13;

/** The words of a text, as separated by ASCII white space. Faster than `split`. */
export function words(text: string): string[] {
  const { length } = text;
  const from = offered.startOf(text);
  const starts = offered.beginSeries();
  const found: string[] = [];
  let start = 0;
  for (let base = 0; base <= length; base += 32) {
    const count = Math.min(32, length - base);
    const inner = from < 0 ? gapsInText(text, base, count) : gapsInBytes(offered.view, from + base);
    // The end of the text is a gap too, and the last.
    let gaps = count < 32 ? (inner | (1 << count)) & (-1 >>> (31 - count)) : inner | 0;
    for (; gaps !== 0; gaps &= gaps - 1) {
      const at = base + 31 - Math.clz32(gaps & (0 - gaps));
      if (at > start) {
        starts[found.length & (MAX_SERIES - 1)] = from + start;
        found[found.length] = text.slice(start, at);
      }
      start = at + 1;
    }
  }
  if (from >= 0) offered.endSeries(found);
  return found;
}

/** A bit mask of the white space in up to 32 characters. It is branchless, since word lengths are unpredictable. */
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

/** The same for 32 bytes of ASCII. */
function gapsInBytes(view: DataView, start: number): number {
  let gaps = 0;
  for (let index = 0; index < 32; index += 8) {
    const front = flagGaps(view.getInt32((start + index) | 0, true));
    const back = flagGaps(view.getInt32((start + index + 4) | 0, true));
    gaps |= gatherFlags(front, back) << index;
  }
  return gaps;
}

/** Raises the high bit of each byte that is white space: that bit says whether adding to a byte took it past 127. */
function flagGaps(bytes: number): number {
  const word = bytes & 0x7f7f7f7f;
  const isSpace = ~((word ^ 0x20202020) + 0x7f7f7f7f);
  const isControl = (word + 0x77777777) & ~(word + 0x72727272);
  return (isSpace | isControl) & 0x80808080;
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
