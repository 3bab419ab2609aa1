import { BinaryReader } from "../codec/binary-reader.js";
import { ByteBuffer } from "../codec/byte-buffer.js";
import type { KeyCodec } from "../codec/wiring.js";
import { showKey } from "./show-key.js";

const KEPT = 5;

/** A reducer's largest groups. */
export class HotKeys {
  private readonly largest: { readonly key: ByteBuffer; readonly records: number }[] = [];
  private threshold = 0;

  offer(groupBytes: ByteBuffer, records: number): void {
    if (records > this.threshold) this.keep(groupBytes, records);
  }

  /** Largest first. */
  list(keys: KeyCodec<unknown, unknown>): { key: string; records: number }[] {
    const reader = new BinaryReader();
    return this.largest.map(({ key, records }) => {
      reader.open(key);
      return { key: showKey(keys.readGroup(reader)), records };
    });
  }

  private keep(groupBytes: ByteBuffer, records: number): void {
    const key = new ByteBuffer(groupBytes.length);
    key.append(groupBytes.contents());
    this.largest.push({ key, records });
    this.largest.sort((left, right) => right.records - left.records).splice(KEPT);
    this.threshold = this.largest[KEPT - 1]?.records ?? 0;
  }
}
