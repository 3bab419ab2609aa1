import { DECIMAL_DIGITS } from "../../../dsl/decimal.js";
import type { SchemaNode } from "../../../dsl/schema-node.js";
import { SCALARS } from "./draft.js";

const MONEY_PLACES = 2;
const MOST_FIXED_PLACES = 4;
const PLAIN_NUMBER = /^[+-]?(\d+)\.?(\d*)$/;

/** Tells money and its like from measurements, by the places that a column's numbers are written with. */
export class PlacesSeen {
  least = Number.POSITIVE_INFINITY;
  most = 0;
  wholeDigits = 0;

  /** `text` has a point for its mark, and no groups. */
  add(text: string): void {
    const [, whole = "", fraction] = PLAIN_NUMBER.exec(text) ?? [];
    const places = fraction?.length ?? Number.POSITIVE_INFINITY;
    this.merge({ least: places, most: places, wholeDigits: whole.length });
  }

  merge(other: Pick<PlacesSeen, "least" | "most" | "wholeDigits">): void {
    this.least = Math.min(this.least, other.least);
    this.most = Math.max(this.most, other.most);
    this.wholeDigits = Math.max(this.wholeDigits, other.wholeDigits);
  }

  /** A decimal if all have the same few places, or at most two, as money has without its trailing zeros. */
  node(): SchemaNode {
    const { least, most: places } = this;
    const isFixed = places === MONEY_PLACES || (places === least && places > 0 && places <= MOST_FIXED_PLACES);
    return isFixed && this.wholeDigits + places <= DECIMAL_DIGITS ? { ...SCALARS.float, places } : SCALARS.float;
  }
}
