import type { JsonlInputOptions } from "../../../dsl/formats/jsonl.js";
import type { Position, ReadContext, Source } from "../format.js";
import type { LineReader } from "../lines/index.js";
import { JsonCellReader } from "./cell-reader.js";
import { explainLine, explainUnreadLine } from "./explain.js";
import { LineScanner } from "./scanner.js";
import { BROKEN, skipSpace } from "./skip.js";

const BYTE_ORDER_MARK = "\xef\xbb\xbf";

export class JsonLinesSource implements Source {
  private readonly lines: LineReader;
  private readonly schema: ReadContext["value"];
  private readonly scanner: LineScanner;
  private readonly cells: JsonCellReader;

  constructor(lines: LineReader, options: JsonlInputOptions, { value }: ReadContext) {
    const names = value.columns.map(({ name }) => name);
    this.lines = lines;
    this.schema = value;
    this.scanner = new LineScanner(lines.block, value.shape, names);
    this.cells = new JsonCellReader(this.scanner, lines.block, value.columns, { dateOrder: options.dateOrder });
  }

  fill(): Promise<boolean> {
    return this.lines.fill();
  }

  /** Scanning a line finds its end too. Whatever is unusual is left to the line reader, and scanned again. */
  next(): boolean {
    const lines = this.lines;
    const start = lines.peek();
    const end = start < 0 ? BROKEN : this.scanner.scan(start);
    if (end === BROKEN) return this.nextCarefully();
    lines.take(end);
    return true;
  }

  key(): unknown {
    return this.lines.key();
  }

  value(): unknown {
    this.cells.slot = 0;
    return this.schema.read(this.cells);
  }

  position(): Position {
    return this.lines.position();
  }

  raw(): string {
    return this.lines.raw();
  }

  bytesRead(): number {
    return this.lines.bytesRead();
  }

  close(): Promise<void> {
    return this.lines.close();
  }

  private nextCarefully(): boolean {
    const { block } = this.lines;
    while (this.nextLine()) {
      const { start, end } = this.lines;
      // Files that were joined end to end have their marks at the starts of lines.
      const from = block.text.startsWith(BYTE_ORDER_MARK, start) ? start + BYTE_ORDER_MARK.length : start;
      if (skipSpace(block.view, from) >= end) continue;
      if (this.scanner.scan(from) === BROKEN) throw explainLine(block.decode(from, end), this.schema);
      return true;
    }
    return false;
  }

  private nextLine(): boolean {
    try {
      return this.lines.next();
    } catch (error) {
      throw explainUnreadLine(error, this.lines.raw());
    }
  }
}
