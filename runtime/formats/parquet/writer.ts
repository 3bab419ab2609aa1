import type { Column } from "../../../dsl/columns.js";
import type { ByteBuffer } from "../../codec/index.js";
import type { RecordWriter, WriteContext } from "../format.js";
import { ShreddingCells } from "./cell-writer.js";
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
  private readonly cells: ShreddingCells;
  private readonly groups: RowGroup[] = [];
  private rows = 0;
  /** The leaves' memory when it was last measured, and the bytes in use at which it is measured again. */
  private held = 0;
  private measureAt = 0;
  private offset = MAGIC.length;

  constructor(
    private readonly out: ByteBuffer,
    private readonly ctx: WriteContext,
    columns: readonly Column[],
    private readonly compressor: PageCompressor,
  ) {
    this.shredder = new Shredder(columns);
    this.cells = new ShreddingCells(this.shredder);
    out.append(Buffer.from(MAGIC));
  }

  write(key: unknown, value: unknown): void {
    const { cells, ctx } = this;
    const { leaves } = this.shredder;
    cells.open();
    try {
      ctx.key.write(cells, key);
      ctx.value.write(cells, value);
    } catch (error) {
      for (const leaf of leaves) leaf.dropRow();
      throw error;
    }
    let bytes = 0;
    for (let index = 0; index < leaves.length; index++) bytes += leaves[index].keepRow();
    if (bytes >= this.measureAt) this.measure(bytes);
    if (++this.rows === GROUP_ROWS || bytes >= GROUP_BYTES) this.endGroup();
  }

  heldBytes(): number {
    return this.held;
  }

  flush(): void {
    this.endGroup();
    for (const leaf of this.shredder.leaves) leaf.release();
    this.measure(0);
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

  private measure(bytesInUse: number): void {
    this.held = this.shredder.leaves.reduce((sum, leaf) => sum + leaf.heldBytes(), 0);
    this.measureAt = bytesInUse + (bytesInUse >> 3);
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
    this.measureAt = 0;
  }
}
