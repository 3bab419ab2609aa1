import { javaDouble, javaFloat, spacedHex } from "../sequence-file/java-text.js";
import { TextWriter } from "../shared/text-cells/text-writer.js";

/** Writes as Hadoop's TextOutputFormat does: Java's spellings, and nothing checked or escaped. */
export class RawWriter extends TextWriter {
  /** A null key or value goes with its separator. A null field keeps its place. */
  override null(): void {
    const { key, value } = this.ctx;
    if ((this.column < key.columns.length ? key : value).shape === "single") this.column++;
    else super.null();
  }

  override float(value: number): void {
    const { node } = this.columns[this.column];
    const single = node.kind === "float" && node.format === "float32";
    this.text(single ? javaFloat(Math.fround(value)) : javaDouble(value));
  }

  override bytes(value: Uint8Array): void {
    this.text(spacedHex(Buffer.from(value.buffer, value.byteOffset, value.length)));
  }

  protected carefully(text: string): void {
    this.verbatim(text);
  }
}
