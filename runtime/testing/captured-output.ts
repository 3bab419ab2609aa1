import { readFileSync } from "node:fs";
import { ByteBuffer, copierOf, roundingOf } from "../codec/index.js";
import {
  type OutputFormat,
  pairCheck,
  type RecordWriter,
  type RowSchema,
  type WriteContext,
} from "../formats/index.js";
import type { StagedFile } from "../job/index.js";

export interface CapturedFile {
  readonly pairs: [unknown, unknown][];
  /** As the declared format wrote them, not compressed. */
  readonly bytes: ByteBuffer;
}

/** Keeps a job's output in memory. A writer is not told its file's name, so the file holds the number of its capture. */
export class CapturedOutput {
  private readonly files: CapturedFile[] = [];

  /** The declared format still writes each pair, and so refuses what it would refuse in a run. */
  wrap(format: OutputFormat): OutputFormat {
    return {
      prepare: async (options, ctx) => {
        const parts = await format.prepare(options, ctx);
        return { extension: parts.extension, open: (out) => this.open(out, ctx, (bytes) => parts.open(bytes)) };
      },
    };
  }

  of({ token }: StagedFile): CapturedFile {
    return this.files[Number(readFileSync(token, "utf8"))];
  }

  private open(out: ByteBuffer, ctx: WriteContext, openWriter: (bytes: ByteBuffer) => RecordWriter): RecordWriter {
    const file: CapturedFile = { pairs: [], bytes: new ByteBuffer() };
    const writer = openWriter(file.bytes);
    const check = pairCheck(ctx);
    const [writtenKey, writtenValue] = [asWritten(ctx.key.whole ?? ctx.key), asWritten(ctx.value.whole ?? ctx.value)];
    return {
      write(key, value) {
        const start = file.bytes.length;
        try {
          check(key, value);
          writer.write(key, value);
        } catch (error) {
          file.bytes.length = start;
          throw error;
        }
        file.pairs.push([writtenKey(key), writtenValue(value)]);
      },
      close: () => {
        writer.close?.();
        out.append(Buffer.from(String(this.files.push(file) - 1)));
      },
    };
  }
}

/** Gives a copy, with the schema's defaults and rounding, and without the fields that it does not declare. */
function asWritten({ zod, tree }: RowSchema): (value: unknown) => unknown {
  const copyOf = copierOf(tree);
  const round = roundingOf(tree);
  return (value) => {
    const copy = copyOf(value);
    const parsed = zod.safeParse(copy);
    return round(parsed.success ? parsed.data : copy);
  };
}
