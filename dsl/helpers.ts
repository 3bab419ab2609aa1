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

export function sum(numbers: Iterable<number>): number {
  let total = 0;
  for (const number of numbers) total += number;
  return total;
}
