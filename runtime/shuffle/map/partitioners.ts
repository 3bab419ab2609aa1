import { columnOf } from "../../../dsl/columns.js";
import type { ShuffleDeclaration } from "../../../dsl/job.js";
import { readSchema } from "../../../dsl/read-schema.js";
import { placesOf } from "../../../dsl/schema-node.js";
import { messageOf, PartitionerError, showValue } from "../../base/index.js";
import { BinaryReader, ByteBuffer, ESCAPE, INT_ZERO, type KeyCodec } from "../../codec/index.js";
import { compareKeys, hashKey, wordAt } from "../key-bytes.js";

export interface Partitioner {
  /** Comes before the keys of a buffer whose contents are new. */
  open?(buffer: ByteBuffer): void;
  /** The reducer for the key at `start`, whose grouped fields end at `groupEnd`. */
  partitionOf(buffer: ByteBuffer, start: number, groupEnd: number): number;
}

type Hash = (buffer: ByteBuffer, start: number, end: number, flip: number) => number;

/** Strings, integers, booleans and bytes go where Hadoop sends them, whether as a key or as its one grouped field. */
export class HashPartitioner implements Partitioner {
  private readonly hash: Hash;
  private readonly flip: number;

  constructor(
    shuffle: Partial<ShuffleDeclaration>,
    private readonly reducers: number,
  ) {
    ({ hash: this.hash, flip: this.flip } = hashOf(shuffle));
  }

  partitionOf(buffer: ByteBuffer, start: number, groupEnd: number): number {
    return (this.hash(buffer, start, groupEnd, this.flip) & 0x7fffffff) % this.reducers;
  }
}

function hashOf({ key, groupBy, order }: Partial<ShuffleDeclaration>): { hash: Hash; flip: number } {
  if (!key) return { hash: hashOfOther, flip: 0 };
  const { root } = readSchema(key, "K2");
  const field = root.kind === "object" && groupBy?.length === 1 && root.fields.find(({ name }) => name === groupBy[0]);
  const { type, mayBeEmpty, node } = columnOf(field ? field.node : root, "key");
  const direction = typeof order === "object" ? field && order[field.name] : order;
  const flip = direction === "desc" ? 0xff : 0;
  if (mayBeEmpty || placesOf(node) !== undefined || (node.kind === "enum" && type !== "string"))
    return { hash: hashOfOther, flip };
  if (type === "string" || type === "bytes") return { hash: hashOfText, flip };
  if (type === "int" || type === "bigint") return { hash: hashOfInteger, flip };
  return { hash: type === "boolean" ? hashOfBoolean : hashOfOther, flip };
}

/** `31 * hash + byte` for each signed byte, from 1; four at a time until one is escaped. */
const hashOfText: Hash = ({ bytes, view }, start, end, flip) => {
  let hash = 1;
  let at = start;
  for (; flip === 0 && at + 4 < end; at += 4) {
    const word = view.getInt32(at);
    // A byte of 0 or 1 ends the string, or starts an escape.
    if (((word - 0x02020202) & ~word & 0x80808080) !== 0) break;
    const front = Math.imul(word >> 24, 31 ** 3) + Math.imul((word << 8) >> 24, 31 ** 2);
    hash = (Math.imul(hash, 31 ** 4) + front + Math.imul((word << 16) >> 24, 31) + ((word << 24) >> 24)) | 0;
  }
  for (; at < end - 1; at++) {
    let byte = bytes[at] ^ flip;
    if (byte === ESCAPE) byte = (bytes[++at] ^ flip) - 1;
    hash = (Math.imul(hash, 31) + ((byte << 24) >> 24)) | 0;
  }
  return hash;
};

/** The low 32 bits. */
const hashOfInteger: Hash = ({ bytes }, start, end, flip) => {
  let hash = (bytes[start] ^ flip) < INT_ZERO ? -1 : 0;
  for (let at = start + 1; at < end; at++) hash = (hash << 8) | (bytes[at] ^ flip);
  return hash;
};

const hashOfBoolean: Hash = ({ bytes }, start, _end, flip) => 1 - (bytes[start] ^ flip);

const hashOfOther: Hash = ({ view }, start, end) => hashKey(view, start, end);

/** Partition `n + 1` starts at the encoded group `bounds[n]`. */
export class RangePartitioner implements Partitioner {
  private readonly bounds = new ByteBuffer();
  private readonly starts: number[] = [];
  /** For each two-byte key prefix, the number of range bounds below it. Most keys need no other comparison. */
  private readonly boundsBelow = new Int32Array(0x10001);

  constructor(bounds: readonly Uint8Array[]) {
    for (const bound of bounds) {
      this.starts.push(this.bounds.length);
      this.bounds.append(bound);
      this.boundsBelow[(bound[0] ?? 0) * 256 + (bound[1] ?? 0) + 1]++;
    }
    for (let head = 1; head <= 0x10000; head++) this.boundsBelow[head] += this.boundsBelow[head - 1];
  }

  partitionOf({ view }: ByteBuffer, start: number, groupEnd: number): number {
    const head = wordAt(view, start, groupEnd) >>> 16;
    let low = this.boundsBelow[head];
    let high = this.boundsBelow[head + 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (compareKeys(view, start, this.bounds.view, this.starts[middle], groupEnd - start) < 0) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}

export function customPartitioner(
  keys: KeyCodec<unknown, unknown>,
  reducers: number,
  choose: (key: unknown) => number,
): Partitioner {
  const reader = new BinaryReader();
  return {
    open: (buffer) => reader.open(buffer),
    partitionOf(_buffer, start) {
      reader.at = start;
      const key = keys.readGroup(reader);
      try {
        const partition = choose(key);
        if (Number.isInteger(partition) && partition >= 0 && partition < reducers) return partition;
        throw new RangeError(`it returned ${partition}, and must return a whole number from 0 to ${reducers - 1}`);
      } catch (cause) {
        throw new PartitionerError(`The partitioner failed on the key ${showValue(key)}: ${messageOf(cause)}`, {
          cause,
        });
      }
    },
  };
}
