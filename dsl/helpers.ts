const SPACE = 32;
const TAB = 9;
const CARRIAGE_RETURN = 13;
/** A longer text is left to a regular expression. */
const MAX_SCANNED = 4096;

/** `write` without its checks, which cost more than copying a line. */
const scratch = Buffer.alloc(2 * MAX_SCANNED) as Buffer & { ucs2Write(text: string, start: number): number };
const codes = new Uint16Array(scratch.buffer, scratch.byteOffset, MAX_SCANNED);
const gaps = new Int32Array(MAX_SCANNED + 1);

/** The words of a text, as separated by ASCII white space. Faster than `split`. */
export function words(text: string): string[] {
  if (text.length > MAX_SCANNED) return text.match(/[^\t-\r ]+/g) ?? [];
  const candidates = findGaps(text);
  const found = new Array<string>(candidates + 1);
  let count = 0;
  let start = 0;
  for (let index = 0; index < candidates; index++) {
    const at = gaps[index];
    const code = codes[at];
    if (code !== SPACE && (code < TAB || code > CARRIAGE_RETURN)) continue;
    if (at > start) found[count++] = text.slice(start, at);
    start = at + 1;
  }
  if (start < text.length) found[count++] = text.slice(start);
  if (count <= candidates) found.length = count;
  return found;
}

/** Notes where spaces and control characters are. Words end at random, so the loop has no branch to mispredict. */
function findGaps(text: string): number {
  const length = scratch.ucs2Write(text, 0) >> 1;
  let count = 0;
  for (let at = 0; at < length; at++) {
    gaps[count] = at;
    count = (count + ((codes[at] - (SPACE + 1)) >>> 31)) | 0;
  }
  return count;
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
