const SPACE = 32;
const TAB = 9;
const CARRIAGE_RETURN = 13;

/** The words of a text, as separated by ASCII white space. Faster than `split`. */
export function words(text: string): string[] {
  const found: string[] = [];
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > SPACE || (code !== SPACE && (code < TAB || code > CARRIAGE_RETURN))) continue;
    if (at > start) found.push(text.slice(start, at));
    start = at + 1;
  }
  if (start < text.length) found.push(text.slice(start));
  return found;
}

/** A sum of integers is exact whenever it is a safe integer, even if a total on the way to it was not. */
export function sum(numbers: Iterable<number>): number {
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
