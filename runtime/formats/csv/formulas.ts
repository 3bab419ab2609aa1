/** Strings that a spreadsheet would run are written after an apostrophe, which readers take off again. */

/** Apostrophes may come first, so that a string which only looks escaped is escaped too, and reads back as it was. */
const LEAD = /^['\s]*([=+\-@＝＋－＠])(?=.)/s;
const TELEPHONE = /^[\d\s().-]*$/;
const EXPONENT = /^[\d.]+e[+-]?\d+$/i;
/** A call, an operator, a link to another program or sheet, or a cell's address. */
const COMPUTES = /[(|!+*^&=<>[（]|^\s*\$?[a-z]{1,3}\$?\d+(?:\W|$)/i;

export function looksLikeFormula(text: string): boolean {
  const lead = LEAD.exec(text);
  if (lead === null) return false;
  if (lead[1] === "=" || lead[1] === "＝") return true;
  const rest = text.slice(lead[0].length);
  return COMPUTES.test(rest) && !TELEPHONE.test(rest) && !EXPONENT.test(rest);
}

export function unescapeFormula(text: string): string {
  return text.startsWith("'") && looksLikeFormula(text) ? text.slice(1) : text;
}
