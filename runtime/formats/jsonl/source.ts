import type { LineReader } from "../shared/lines/index.js";
import { UTF8_MARK } from "../shared/lines/text-block.js";
import { explainLine, explainUnreadLine } from "./explain.js";
import { JsonSource } from "./json-source.js";
import { BROKEN, skipSpace } from "./skip.js";

export class JsonLinesSource extends JsonSource<LineReader> {
  /** Scanning a line finds its end too. Whatever is unusual is left to the line reader, and scanned again. */
  next(): boolean {
    const lines = this.records;
    const start = lines.peek();
    const end = start < 0 ? BROKEN : this.scanner.line(start);
    if (end === BROKEN) return this.nextCarefully();
    lines.take(end);
    return true;
  }

  private nextCarefully(): boolean {
    const { block } = this.records;
    while (this.nextLine()) {
      const { start, end } = this.records;
      // Concatenated files have byte order marks at the starts of lines.
      const from = block.text.startsWith(UTF8_MARK, start) ? start + UTF8_MARK.length : start;
      if (skipSpace(block.view, from) >= end) continue;
      return this.scanner.line(from) !== BROKEN || this.refuse(explainLine(block.decode(from, end), this.row));
    }
    return false;
  }

  private nextLine(): boolean {
    try {
      return this.records.next();
    } catch (error) {
      throw explainUnreadLine(error, this.records.raw());
    }
  }
}
