import type { Column, RowShape } from "../../../dsl/columns.js";
import type { JsonlInputOptions } from "../../../dsl/formats/jsonl.js";
import { type FieldNode, mayBeLeftOut } from "../../../dsl/schema-node.js";
import { asParsed, readAs, renamed } from "../../codec/plain.js";
import { BadRecordError } from "../../errors.js";
import type { Position, ReadContext, RowSchema, Source } from "../format.js";
import type { LineReader } from "../lines/index.js";
import { keyOriginOf, parsePlain } from "../plain/index.js";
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
  private readonly fields: readonly FieldNode[];
  private readonly keyWidth: number;
  private readonly keyMayBeOffset: boolean;
  private readonly scanner: Scanner;
  private readonly cells: JsonCellReader;
  /** True if every cell of the value has a method of its own, so that no spelling is in question. */
  private readonly isFlat: boolean;
  /** Why the current line is no row of the declared shape, if the schema's `.catch()` is to have it all the same. */
  private misshapen: BadRecordError | undefined = undefined;

  constructor(lines: LineReader, options: JsonlInputOptions, ctx: ReadContext) {
    const origin = keyOriginOf(ctx, options);
    const hasKey = origin !== "position";
    const columns = [...(hasKey ? ctx.key.columns : []), ...ctx.value.columns];
    this.lines = lines;
    this.ctx = ctx;
    this.line = { shape: hasKey ? "object" : ctx.value.shape, columns };
    this.keyWidth = columns.length - ctx.value.columns.length;
    this.keyMayBeOffset = origin === "position" || (origin === "either" && ctx.value.shape === "object");
    this.fields = [...(hasKey ? fieldsOf(ctx.key) : []), ...fieldsOf(ctx.value)];
    this.scanner = new Scanner(lines.block, this.line.shape, this.fields);
    this.cells = new JsonCellReader(this.scanner.slots, columns, { dateOrder: options.dateOrder }, () => this.others());
    this.isFlat = !ctx.value.tree.needsZod && ctx.value.columns.every(({ type }) => type !== "plain");
  }

  fill(): Promise<boolean> {
    this.reportNames();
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
    return readAs("json", this.ctx.key, this.cells);
  }

  value(): unknown {
    this.cells.slot = this.keyWidth;
    return this.isFlat ? this.ctx.value.read(this.cells) : this.nestedValue();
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
    this.reportNames();
    return this.lines.close();
  }

  private reportNames(): void {
    const { sightings } = this.ctx;
    const headings = sightings?.complete === false ? this.scanner.headings() : undefined;
    if (headings) sightings?.see(headings);
  }

  private nestedValue(): unknown {
    const { ctx, misshapen } = this;
    const { value } = ctx;
    this.misshapen = undefined;
    if (misshapen) return this.parsedByZod(misshapen);
    try {
      return readAs("json", value, this.cells);
    } catch (error) {
      if (!(error instanceof BadRecordError) || !value.tree.needsZod || this.keyWidth > 0) throw error;
      return this.parsedByZod(error);
    }
  }

  /** Generated code follows types alone, and may take the wrong option of a union, so zod has the last word. */
  private parsedByZod(refusal: BadRecordError): unknown {
    try {
      return this.ctx.value.zod.parse(asParsed(this.parseLine()));
    } catch {
      throw refusal;
    }
  }

  private others(): Record<string, unknown> {
    const names = this.fields.map(({ name }) => name);
    const needed = this.fields.flatMap(({ name, node }) => (mayBeLeftOut(node) ? [] : name));
    const fields = renamed(this.parseLine() as Record<string, unknown>, names, needed);
    for (const name of names) delete fields[name];
    return fields;
  }

  private parseLine(): unknown {
    return parsePlain(this.lines.raw().trimStart());
  }

  private nextCarefully(): boolean {
    const { block } = this.lines;
    while (this.nextLine()) {
      const { start, end } = this.lines;
      // Files that were joined end to end have their marks at the starts of lines.
      const from = block.text.startsWith(BYTE_ORDER_MARK, start) ? start + BYTE_ORDER_MARK.length : start;
      if (skipSpace(block.view, from) >= end) continue;
      if (this.scanner.line(from) !== BROKEN) return true;
      const refusal = explainLine(block.decode(from, end), this.line);
      if (!this.ctx.value.tree.root.lenient || this.keyWidth > 0) throw refusal;
      this.misshapen = refusal;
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

/** The columns, with the whole of their schemas. */
function fieldsOf({ tree: { root }, columns }: RowSchema): readonly FieldNode[] {
  return root.kind === "object" ? root.fields : columns;
}
