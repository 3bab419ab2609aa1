/** What settles the spellings that mean different things in different countries. */
export interface Spelling {
  readonly decimal?: "." | ",";
  readonly dateOrder?: "dmy" | "mdy";
  /** The file may come from where `1.234` means 1234, so that is ambiguous too. */
  readonly pointMayGroup?: boolean;
}

/** A text with two readings. */
export class Ambiguity {
  /** The readings, and how to choose one. */
  readonly advice: string;

  constructor(advice: string) {
    this.advice = advice;
  }
}
