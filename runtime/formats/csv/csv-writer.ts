import type { CsvOutputOptions } from "../../../dsl/formats/csv.js";
import type { ByteBuffer } from "../../codec/index.js";
import type { WriteContext } from "../format.js";
import { TextWriter } from "../shared/text-cells/text-writer.js";
import { looksLikeFormula } from "./formulas.js";

const NEEDS_QUOTES = /["\r\n]|^\s|^$|^\\N$/;
/** A reader works out the separator from a file's first row, so nothing there may look like another, or name one. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: Ctrl-A is a separator
const MISLEADS_READERS = /[,;\t|\x01]|^sep=/i;
const BACKSLASH = 0x5c;

/** RFC 4180, with line feeds. An empty cell is null, so an empty string is quoted, as is `\N`. */
export class CsvWriter extends TextWriter {
  private readonly escapesFormulas: boolean;
  private firstRow = true;
  /** A text that is the header's last name is quoted, so that no record repeats the header. */
  private readonly lastName: string = "";

  constructor(out: ByteBuffer, ctx: WriteContext, options: CsvOutputOptions) {
    super(out, ctx, options.delimiter ?? ",", '"');
    this.escapesFormulas = options.escapeFormulas ?? true;
    if (options.header === false || this.columns.length === 0) return;
    for (const { name } of this.columns) this.string(name);
    this.endLine();
    this.lastName = this.columns[this.columns.length - 1].name;
  }

  override string(value: string): void {
    if (startsHarmlessly(value.charCodeAt(0)) && !this.firstRow && value !== this.lastName) this.text(value);
    else if (!this.escapesFormulas || !looksLikeFormula(value)) this.carefully(value);
    else {
      this.carefully(`'${value}`);
      this.ctx.count("CSV_FORMULAS_ESCAPED");
    }
  }

  protected override endLine(): void {
    super.endLine();
    this.firstRow = false;
  }

  protected carefully(text: string): void {
    const { separator } = this;
    this.requireWellFormed(text);
    const quoted =
      NEEDS_QUOTES.test(text) ||
      text === this.lastName ||
      (text + separator).indexOf(separator) < text.length ||
      (this.firstRow && MISLEADS_READERS.test(text));
    this.verbatim(quoted ? `"${text.replaceAll('"', '""')}"` : text);
  }
}

/** Digits and the letters of most scripts: never white space, nor the start of a formula or of `\N`. */
function startsHarmlessly(code: number): boolean {
  if (code < 0x80) return (code > 0x40 && code !== BACKSLASH) || (code >= 0x30 && code <= 0x39);
  return (code > 0xa0 && code < 0x1680) || (code > 0x3000 && code < 0xfe00);
}
