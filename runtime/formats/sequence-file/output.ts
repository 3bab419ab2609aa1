import type { SequenceFileOutputOptions } from "../../../dsl/formats/sequence-file.js";
import { BadRecordError, UsageError } from "../../base/index.js";
import { NativeRowWriter, type Plain, type RowEncoder } from "../../codec/index.js";
import type { OutputFormat, RowSchema } from "../format.js";
import { bufferOf } from "../shared/compression/codec.js";
import { DamagedDataError, loadCompressor } from "../shared/compression/index.js";
import { layoutToWrite, requireCell, type Side } from "./bind.js";
import { openFileWriter } from "./file-writer.js";
import type { Header } from "./header.js";
import { type Layout, standardLayout } from "./layout.js";
import { finished, WritableReader } from "./writable-reader.js";
import { WritableWriter } from "./writable-writer.js";

interface SidePlan {
  readonly className: string;
  /** Absent for bytes that are serialized already. */
  readonly layout?: Layout;
}

export const output: OutputFormat<SequenceFileOutputOptions> = {
  async check(options, ctx) {
    sidePlan("key", ctx.key, options);
    sidePlan("value", ctx.value, options);
    if (options.compressionType && !options.compression) {
      throw new UsageError('compressionType needs a codec as well, such as compression: "snappy".');
    }
  },

  async prepare(options, ctx) {
    const { compression, compressionType = "block", metadata = {} } = options;
    const compressor = compression && (await loadCompressor(compression));
    const keys = new SideEncoder(sidePlan("key", ctx.key, options), ctx.key);
    const values = new SideEncoder(sidePlan("value", ctx.value, options), ctx.value);
    const blocks = compression !== undefined && compressionType === "block";
    const header: Header = { keyClass: keys.className, valueClass: values.className, compression, blocks, metadata };
    const record = new WritableWriter();
    const encode = (key: unknown, value: unknown): number => {
      record.length = 0;
      keys.encode(record, key);
      const valueStart = record.length;
      values.encode(record, value);
      return valueStart;
    };
    return { open: (out) => openFileWriter(out, header, { record, encode }, compressor) };
  },
};

function sidePlan(side: Side, schema: RowSchema, options: SequenceFileOutputOptions): SidePlan {
  if (options.as === undefined) return layoutToWrite(side, schema);
  requireCell(side, schema, "bytes");
  const className = options[`${side}Class`];
  if (className) return { className };
  throw new UsageError(`With as: "bytes", give ${side}Class: the Java class of which each ${side} is an instance.`);
}

/** Turns one side's value into cells, and those into bytes. */
class SideEncoder {
  readonly className: string;
  private readonly parts: readonly Layout[] | undefined;
  private readonly standard: Layout | undefined;
  private readonly cells = new NativeRowWriter();
  private readonly row: Plain[] = [null];
  private readonly checker = new WritableReader();

  constructor(
    { className, layout }: SidePlan,
    private readonly schema: RowEncoder<unknown>,
  ) {
    this.className = className;
    this.standard = standardLayout(className);
    this.parts = layout && ("parts" in layout ? layout.parts : [layout]);
  }

  encode(out: WritableWriter, value: unknown): void {
    const { row, parts } = this;
    this.schema.write(this.cells.open(row), value);
    if (parts) for (let at = 0; at < parts.length; at++) out.write(parts[at], row[at]);
    else out.append(this.checked(row[0] as Uint8Array));
  }

  /** Bytes that are not an instance of their standard class would make a file that nothing can read. */
  private checked(bytes: Uint8Array): Uint8Array {
    const { standard, checker } = this;
    try {
      if (standard) finished(checker, checker.load(bufferOf(bytes)).read(standard));
      return bytes;
    } catch (cause) {
      // Such as a Text that is not UTF-8, which Hadoop allows.
      if (cause instanceof BadRecordError) return bytes;
      if (!(cause instanceof DamagedDataError)) throw cause;
      throw new BadRecordError(`${bytes.length} bytes are not a serialized ${this.className}: ${cause.message}`);
    }
  }
}
