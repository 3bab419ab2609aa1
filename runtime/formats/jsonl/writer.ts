import type { RowShape } from "../../../dsl/columns.js";
import { type ByteBuffer, base64Of, type CellWriter, type Plain, SLACK, viewOf } from "../../codec/index.js";
import type { RecordWriter, WriteContext } from "../format.js";
import { namedColumns, type RowSchemas } from "../shared/columns.js";
import { JsonWriter } from "./json-writer.js";
import { CLOSE_BRACE, CLOSE_BRACKET, LINE_FEED, OPEN_BRACE, OPEN_BRACKET } from "./skip.js";

/** What every line has in common. */
export interface LineLayout {
  readonly shape: RowShape;
  /** The labels, such as `"id":`, one after another. Label `n` lies between `labelEnds[n]` and the next. */
  readonly labels: DataView;
  readonly labelEnds: Int32Array;
}

/** A value with no key is written as itself. With a key, the columns of both make one object. */
export function layoutOf(schemas: RowSchemas): LineLayout {
  const shape = schemas.key.shape === "none" ? schemas.value.shape : "object";
  const labels = namedColumns(schemas, "to.jsonl").map(({ name }) =>
    Buffer.from(shape === "object" ? `${JSON.stringify(name)}:` : ""),
  );
  const labelEnds = new Int32Array(labels.length + 1);
  for (const [index, label] of labels.entries()) labelEnds[index + 1] = labelEnds[index] + label.length;
  return { shape, labels: viewOf(Buffer.concat([...labels, Buffer.alloc(SLACK)])), labelEnds };
}

export class JsonLinesWriter implements RecordWriter, CellWriter {
  private readonly json: JsonWriter;
  private column = 0;

  constructor(
    private readonly out: ByteBuffer,
    private readonly ctx: WriteContext,
    private readonly layout: LineLayout,
  ) {
    this.json = new JsonWriter(out);
  }

  write(key: unknown, value: unknown): void {
    const { out, json } = this;
    const { shape } = this.layout;
    const start = out.length;
    const isEnclosed = shape === "object" || shape === "tuple";
    this.column = 0;
    if (isEnclosed) out.byte(shape === "object" ? OPEN_BRACE : OPEN_BRACKET);
    try {
      this.ctx.key.write(this, key);
      this.ctx.value.write(this, value);
    } catch (error) {
      out.length = start;
      throw error;
    }
    if (isEnclosed) json.close(shape === "object" ? CLOSE_BRACE : CLOSE_BRACKET);
    else if (shape === "none") json.token("null");
    json.follow(LINE_FEED);
  }

  null(): void {
    this.labelled().token("null");
  }

  missing(): void {
    if (this.layout.shape === "object") this.column++;
    else this.null();
  }

  string(value: string): void {
    this.labelled().string(value);
  }

  int(value: number): void {
    this.labelled().int(value);
  }

  float(value: number): void {
    this.labelled().float(value);
  }

  decimal(scaled: number, places: number): void {
    this.labelled().decimal(scaled, places);
  }

  bigint(value: bigint): void {
    this.labelled().token(String(value));
  }

  boolean(value: boolean): void {
    this.labelled().token(value ? "true" : "false");
  }

  date(value: Date): void {
    this.labelled().date(value);
  }

  bytes(value: Uint8Array): void {
    this.string(base64Of(value));
  }

  plain(value: Plain): void {
    this.labelled().plain(value, this.layout.shape === "single" ? 0 : 1);
  }

  /** Starts the next cell. */
  private labelled(): JsonWriter {
    const { labels, labelEnds } = this.layout;
    this.out.appendRange(labels, labelEnds[this.column], labelEnds[++this.column]);
    return this.json;
  }
}
