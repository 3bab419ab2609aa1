import type { Column } from "../../../dsl/columns.js";
import { type ByteBuffer, NativeRowWriter, type Plain } from "../../codec/index.js";
import type { RecordWriter, WriteContext } from "../format.js";
import type { PageCompressor } from "./codecs.js";
import { MAGIC } from "./footer.js";
import { ByteWriter, type RowGroup, writeMetadata } from "./library.js";
import { Shredder } from "./shred.js";
import { writeChunk } from "./write-chunk.js";

/** A row group ends at whichever comes first. */
const GROUP_ROWS = 128 * 1024;
const GROUP_BYTES = 16 * 1024 * 1024;
/** Java readers trust statistics only from a writer named in this form. */
const CREATED_BY = "millrace version 1.0.0";

export class ParquetFileWriter implements RecordWriter {
  private readonly shredder: Shredder;
  private readonly buffers: readonly ByteBuffer[];
  private readonly cells = new NativeRowWriter();
  private readonly row: Plain[];
  private readonly groups: RowGroup[] = [];
  private rows = 0;
  private offset = MAGIC.length;

  constructor(
    private readonly out: ByteBuffer,
    private readonly ctx: WriteContext,
    columns: readonly Column[],
    private readonly compressor: PageCompressor,
  ) {
    this.shredder = new Shredder(columns);
    this.buffers = this.shredder.leaves.flatMap((leaf) => leaf.buffers);
    this.row = columns.map(() => undefined);
    out.append(Buffer.from(MAGIC));
  }

  write(key: unknown, value: unknown): void {
    const { cells, row } = this;
    const { writes, leaves } = this.shredder;
    cells.open(row);
    this.ctx.key.write(cells, key);
    this.ctx.value.write(cells, value);
    try {
      for (let index = 0; index < writes.length; index++) writes[index](row[index], 0);
    } catch (error) {
      for (const leaf of leaves) leaf.dropRow();
      throw error;
    }
    let bytes = 0;
    for (let index = 0; index < leaves.length; index++) bytes += leaves[index].keepRow();
    if (++this.rows === GROUP_ROWS || bytes >= GROUP_BYTES) this.endGroup();
  }

  /** Asked after every record. */
  heldBytes(): number {
    const { buffers } = this;
    let bytes = 0;
    for (let index = 0; index < buffers.length; index++) bytes += buffers[index].bytes.length;
    return bytes;
  }

  flush(): void {
    this.endGroup();
    for (const buffer of this.buffers) buffer.release();
  }

  close(): void {
    this.flush();
    const footer = new ByteWriter();
    writeMetadata(footer, {
      version: 1,
      schema: this.shredder.schema,
      num_rows: this.groups.reduce((sum, group) => sum + group.num_rows, 0n),
      row_groups: this.groups,
      created_by: CREATED_BY,
      metadata_length: 0,
    } as Parameters<typeof writeMetadata>[1]);
    this.out.append(footer.getBytes());
    this.out.append(Buffer.from(MAGIC));
  }

  private endGroup(): void {
    const { out, rows, compressor } = this;
    if (rows === 0) return;
    const start = out.length;
    const columns = this.shredder.leaves.map((leaf) => {
      const chunk = writeChunk(leaf, rows, compressor, out, this.offset + out.length - start);
      leaf.clear();
      return chunk;
    });
    this.groups.push({
      columns,
      num_rows: BigInt(rows),
      file_offset: BigInt(this.offset),
      total_byte_size: columns.reduce((sum, { meta_data }) => sum + (meta_data?.total_uncompressed_size ?? 0n), 0n),
      total_compressed_size: BigInt(out.length - start),
    });
    this.offset += out.length - start;
    this.rows = 0;
  }
}
