import type { Column, RowShape } from "../../../dsl/columns.js";
import type { JsonlInputOptions } from "../../../dsl/formats/jsonl.js";
import type { Position, ReadContext, Source } from "../format.js";
import type { LineReader } from "../lines/index.js";
import { keyOriginOf } from "../plain/index.js";
import { JsonCellReader } from "./cell-reader.js";
import { explainLine, explainUnreadLine } from "./explain.js";
import { Scanner } from "./scanner.js";
import { BROKEN, skipSpace } from "./skip.js";
import { MISSING } from "./slots.js";

const BYTE_ORDER_MARK = "\xef\xbb\xbf";

export class JsonLinesSource implements Source {
  private readonly lines: LineReader;
  private readonly ctx: ReadContext;
  /** What a line holds. The key's columns come first, if it has any there. */
  private readonly line: { readonly shape: RowShape; readonly columns: readonly Column[] };
  private readonly keyWidth: number;
  private readonly keyMayBeOffset: boolean;
  private readonly scanner: Scanner;
  private readonly cells: JsonCellReader;

  constructor(lines: LineReader, options: JsonlInputOptions, ctx: ReadContext) {
    const origin = keyOriginOf(ctx, options);
    const hasKey = origin !== "position";
    const columns = [...(hasKey ? ctx.key.columns : []), ...ctx.value.columns];
    this.lines = lines;
    this.ctx = ctx;
    this.line = { shape: hasKey ? "object" : ctx.value.shape, columns };
    this.keyWidth = columns.length - ctx.value.columns.length;
    this.keyMayBeOffset = origin === "position" || (origin === "either" && ctx.value.shape === "object");
    this.scanner = new Scanner(lines.block, this.line.shape, columns);
    this.cells = new JsonCellReader(this.scanner.slots, columns, { dateOrder: options.dateOrder });
  }

  fill(): Promise<boolean> {
    return this.lines.fill();
  }

  /** Scanning a line finds its end too. Whatever is unusual is left to the line reader, and scanned again. */
  next(): boolean {
    const lines = this.lines;
    const start = lines.peek();
    const end = start < 0 ? BROKEN : this.scanner.line(start);
    if (end === BROKEN) return this.nextCarefully();
    lines.take(end);
    return true;
  }

  key(): unknown {
    if (this.keyMayBeOffset && (this.keyWidth === 0 || this.scanner.slots.kindOf(0) === MISSING))
      return this.lines.key();
    this.cells.slot = 0;
    return this.ctx.key.read(this.cells);
  }

  value(): unknown {
    this.cells.slot = this.keyWidth;
    return this.ctx.value.read(this.cells);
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
      if (this.scanner.line(from) === BROKEN) throw explainLine(block.decode(from, end), this.line);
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
