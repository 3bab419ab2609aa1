import { describeValue } from "../../codec/index.js";
import { NULL_MARK } from "../shared/text-cells/from-text.js";
import { BYTE_ORDER_MARK, TextWriter } from "../shared/text-cells/text-writer.js";

/** Writes only what `from.keyValue` reads back equal. */
export class LineWriter extends TextWriter {
  private started = false;

  override string(value: string): void {
    if (value.length === NULL_MARK.length && value === NULL_MARK) this.carefully(value);
    else this.text(value);
  }

  protected override endLine(): void {
    super.endLine();
    this.started = true;
  }

  protected carefully(text: string): void {
    const { separator, column, columns } = this;
    this.requireWellFormed(text);
    if (text.includes("\n") || text.includes("\r")) this.cannotHold(text, "has a line break");
    // A field's end and the separator's start may together look like a separator.
    if (!this.endsLine() && (text + separator).indexOf(separator) < text.length) {
      this.cannotHold(text, `has the separator ${JSON.stringify(separator)}`);
    }
    if ((text === "" || text === NULL_MARK) && columns[column].mayBeEmpty)
      this.cannotHold(text, "would be read back as null");
    // Readers drop one mark from the start of a file.
    const startsFile = !this.started && column === 0;
    this.verbatim(startsFile && text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK + text : text);
  }

  /** The last field may hold separators, unless a reader could take what follows them for the partition fields. */
  private endsLine(): boolean {
    const { key, value } = this.ctx;
    return this.column === this.columns.length - 1 && key.whole === undefined && value.whole === undefined;
  }

  private cannotHold(text: string, reason: string): never {
    return this.refuse(
      `${describeValue(text)} ${reason}, so to.text cannot hold it. ` +
        "Use to.csv or to.jsonl, or declare raw: true to write it anyway",
    );
  }
}
