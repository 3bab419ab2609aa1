/** Stages rows as the text of PostgreSQL's COPY, which that server loads as it is and the others get parsed. */
import type { Column } from "../../../dsl/columns.js";
import type { ByteBuffer } from "../../codec/byte-buffer.js";
import type { CellWriter, Plain } from "../../codec/cells.js";
import { BadRecordError } from "../../errors.js";
import type { PartFormat, WriteContext } from "../format.js";
import { stringifyPlain } from "../plain/index.js";
import { stagedWriter } from "../staged-lines.js";

export const STAGED_ROWS = "sql 1";

const TAB = 9;
const NEWLINE = 10;
const SPACE = 32;
const BACKSLASH = 92;
const LAST_ASCII = 127;
const ESCAPES: Readonly<Record<string, string>> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r" };

export function copyPart(ctx: WriteContext): PartFormat {
  const columns = [...ctx.key.columns, ...ctx.value.columns];
  return {
    open(out) {
      const cells = new CopyCellWriter(out, columns);
      return stagedWriter(out, STAGED_ROWS, (key, value) => {
        cells.index = 0;
        ctx.key.write(cells, key);
        ctx.value.write(cells, value);
        out.bytes[out.length - 1] = NEWLINE;
      });
    },
  };
}

/** Ends every cell with a tab. */
class CopyCellWriter implements CellWriter {
  index = 0;
  private readonly out: ByteBuffer;
  private readonly columns: readonly Column[];

  constructor(out: ByteBuffer, columns: readonly Column[]) {
    this.out = out;
    this.columns = columns;
  }

  null(): void {
    this.verbatim("\\N");
  }

  missing(): void {
    this.null();
  }

  string(value: string): void {
    const { out } = this;
    out.reserve(value.length + 1);
    const { bytes } = out;
    let at = out.length;
    for (let index = 0; index < value.length; index++) {
      const code = value.charCodeAt(index);
      if (code < SPACE || code > LAST_ASCII || code === BACKSLASH) {
        this.escaped(value);
        return;
      }
      bytes[at++] = code;
    }
    this.endCell(at);
  }

  int(value: number): void {
    this.string(`${value}`);
  }

  float(value: number): void {
    this.string(Object.is(value, -0) ? "-0" : `${value}`);
  }

  bigint(value: bigint): void {
    this.string(`${value}`);
  }

  boolean(value: boolean): void {
    this.string(value ? "1" : "0");
  }

  /** In UTC and with no zone, the one spelling that all the databases take. */
  date(value: Date): void {
    const year = value.getUTCFullYear();
    if (year < 1 || year > 9999) this.refuse(`the year ${year} is outside SQL's range of 1 to 9999`);
    const start = this.out.length;
    this.string(value.toISOString().slice(0, -1));
    this.out.bytes[start + "YYYY-MM-DD".length] = SPACE;
  }

  bytes(value: Uint8Array): void {
    this.verbatim(`\\\\x${Buffer.from(value.buffer, value.byteOffset, value.length).toString("hex")}`);
  }

  plain(value: Plain): void {
    this.string(stringifyPlain(value));
  }

  private escaped(value: string): void {
    if (!value.isWellFormed()) this.refuse("the text holds half of a surrogate pair, which UTF-8 cannot store");
    this.verbatim(value.replace(/[\\\t\n\r]/g, (character) => ESCAPES[character]));
  }

  private verbatim(text: string): void {
    const { out } = this;
    out.reserve(3 * text.length + 1);
    this.endCell(out.length + out.bytes.write(text, out.length));
  }

  private endCell(at: number): void {
    this.out.bytes[at] = TAB;
    this.out.length = at + 1;
    this.index++;
  }

  private refuse(problem: string): never {
    throw new BadRecordError(`field "${this.columns[this.index].name}": ${problem}`);
  }
}
