/** gzip, with what can be told from the two ends of a file. */
import { type Codec, DamagedDataError, UnreadableDataError } from "./codec.js";
import { gzipMembers } from "./zlib.js";

const KEPT_BYTES = 64;
const MAGIC = "1f8b";
/** BGZF, which `bgzip` writes, is gzip with a field `BC` in each header and one fixed, empty member at the end. */
const BGZF_START = /^1f8b0804.{12}060042430200/;
const BGZF_END = "1f8b08040000000000ff0600424302001b0003000000000000000000";
/** A member ends with its length, whose last byte is nearly always zero. Compressed bytes never pass for text for long. */
const TEXT_AT_END = /(?:(?<=\0)(?:\r?\n|[\P{C}\t\r\n]{3,})|[\P{C}\t\r\n]{16,})$/u;

export const gzip: Codec = {
  ...gzipMembers,
  async *stream(stored, size) {
    /** The first bytes in hexadecimal, and the latest bytes. */
    let head = "";
    let tail = Buffer.alloc(0);
    const read = async (into: Uint8Array): Promise<number> => {
      const filled = into.subarray(0, await stored.read(into));
      head ||= Buffer.from(filled.subarray(0, KEPT_BYTES)).toString("hex");
      tail = Buffer.concat([tail, filled.subarray(-KEPT_BYTES)]).subarray(-KEPT_BYTES);
      return filled.length;
    };
    try {
      yield* gzipMembers.stream({ read }, size);
    } catch (cause) {
      if (!(cause instanceof DamagedDataError) || !head.startsWith(MAGIC)) throw cause;
      // zlib takes whatever follows a member for another one, and reports only a bad header.
      const text = TEXT_AT_END.exec(tail.toString().replaceAll("\ufffd", "\x01"))?.[0];
      if (!text) throw cause;
      const remedy = "Something wrote to it after it was compressed. Remove that text, or compress it too";
      throw new UnreadableDataError(`has text after the end of its gzip data (${JSON.stringify(text)}). ${remedy}`, {
        cause,
      });
    }
    if (BGZF_START.test(head) && !tail.toString("hex").endsWith(BGZF_END)) {
      throw new DamagedDataError("it lacks the block with which bgzip ends a file");
    }
  },
};
