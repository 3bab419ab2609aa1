/** Stages rows as the text of PostgreSQL's COPY, which that server loads as it is and the others get parsed. */
import { type ByteBuffer, ISO_DATE_BYTES, type Plain, stringifyPlain, writeIsoDate } from "../../codec/index.js";
import type { PartFormat, WriteContext } from "../format.js";
import { stagedWriter } from "../shared/staged-lines.js";
import { TextWriter } from "../shared/text-cells/text-writer.js";
import { byteaOf } from "./copy-parser.js";

export const STAGED_ROWS = "sql 1";

const TAB = 9;
const SPACE = 32;
const ESCAPES: Readonly<Record<string, string>> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r" };

export function copyPart(ctx: WriteContext): PartFormat {
  return { open: (out) => stagedWriter(out, STAGED_ROWS, new CopyWriter(out, ctx)) };
}

class CopyWriter extends TextWriter {
  constructor(out: ByteBuffer, ctx: WriteContext) {
    super(out, ctx, "\t", "\\");
  }

  override null(): void {
    this.verbatim("\\N");
  }

  override boolean(value: boolean): void {
    this.int(value ? 1 : 0);
  }

  /** In UTC, with a space for the T and no Z: the one spelling that all the databases take. */
  override date(value: Date): void {
    const { out } = this;
    out.reserve(ISO_DATE_BYTES);
    if (!writeIsoDate(value, out.bytes, out.length)) {
      this.refuse(`the year ${value.getUTCFullYear()} is outside SQL's range of 1 to 9999`);
    }
    out.bytes[out.length + "YYYY-MM-DD".length] = SPACE;
    out.length += ISO_DATE_BYTES;
    out.bytes[out.length - 1] = TAB;
    this.column++;
  }

  override bytes(value: Uint8Array): void {
    this.verbatim(`\\${byteaOf(value)}`);
  }

  override plain(value: Plain): void {
    this.text(stringifyPlain(value));
  }

  protected carefully(text: string): void {
    this.requireWellFormed(text);
    this.verbatim(text.replace(/[\\\t\n\r]/g, (character) => ESCAPES[character]));
  }
}
