import { ByteBuffer } from "../../codec/index.js";
import type { RecordWriter, WriteContext } from "../format.js";
import { TaggedWriter } from "./cells.js";
import { appendFrame, appendWord, type Header, MAGIC, VERSION } from "./layout.js";

const BLOCK_BYTES = 64 * 1024;
/** Records without cells take no bytes. */
const BLOCK_RECORDS = 64 * 1024;

export class IntermediateWriter implements RecordWriter {
  private readonly cells: TaggedWriter;
  /** The length of each frame so far. */
  private readonly index = new ByteBuffer(16);
  private records = 0;

  constructor(
    private readonly out: ByteBuffer,
    private readonly ctx: WriteContext,
    header: Header,
  ) {
    this.cells = new TaggedWriter(header.names);
    out.append(MAGIC);
    out.byte(VERSION);
    appendWord(this.index, appendFrame(out, Buffer.from(JSON.stringify(header)), 0));
  }

  write(key: unknown, value: unknown): void {
    const block = this.cells.out;
    const start = block.length;
    try {
      this.ctx.key.write(this.cells, key);
      this.ctx.value.write(this.cells, value);
    } catch (error) {
      block.length = start;
      throw error;
    }
    if (++this.records === BLOCK_RECORDS || block.length >= BLOCK_BYTES) this.endBlock();
  }

  heldBytes(): number {
    return this.cells.out.bytes.length;
  }

  flush(): void {
    this.endBlock();
    this.cells.out.release();
  }

  close(): void {
    this.flush();
    appendWord(this.out, appendFrame(this.out, this.index.contents(), 0));
  }

  private endBlock(): void {
    if (this.records === 0) return;
    appendWord(this.index, appendFrame(this.out, this.cells.out.contents(), this.records));
    this.cells.out.length = 0;
    this.records = 0;
  }
}
