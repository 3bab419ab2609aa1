export type DecimalMark = "." | ",";
export type DateOrder = "dmy" | "mdy";

/** What settles the spellings that mean different things in different countries. */
export interface Spelling {
  /** Without it, each text is read by the mark that it shows. */
  readonly decimal?: DecimalMark;
  readonly dateOrder?: DateOrder;
  /** Where `decimal` is only a guess: the marks that are ambiguous before three digits, as in `1,234`. */
  readonly doubtfulMarks?: string;
}

/** A text with two readings. */
export class Ambiguity {
  constructor(
    /** The readings, and how to choose one. */
    readonly advice: string,
  ) {}
}
