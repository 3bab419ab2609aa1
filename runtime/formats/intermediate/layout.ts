/** The parts of an intermediate file. docs/internals/intermediate-format.md shows the bytes. */

import { crc32 } from "node:zlib";
import type { Column, RowShape } from "../../../dsl/columns.js";
import { childrenOf, type SchemaNode } from "../../../dsl/schema-node.js";
import type { ByteBuffer } from "../../codec/index.js";
import type { RowSchema } from "../format.js";
import type { RowSchemas } from "../shared/columns.js";

export const MAGIC = Buffer.from("MRI");
export const VERSION = 1;
export const PREAMBLE_BYTES = MAGIC.length + 1;
/** The payload's length, the number of records, and the checksum. */
export const FRAME_HEAD_BYTES = 12;
/** The last bytes of the file: the length of the index's frame. */
export const TRAILER_BYTES = 4;

export interface StoredRow {
  readonly shape: RowShape;
  readonly columns: readonly Pick<Column, "name" | "type" | "mayBeEmpty">[];
}

export interface Header {
  readonly key: StoredRow;
  readonly value: StoredRow;
  /** The names of nested objects' members, which cells give by number. */
  readonly names: readonly string[];
}

export function headerOf({ key, value }: RowSchemas): Header {
  const nodes = [key, value].flatMap(({ columns, tree }) => [...columns.map(({ node }) => node), ...tree.definitions]);
  return { key: storedRowOf(key), value: storedRowOf(value), names: [...new Set(nodes.flatMap(memberNames))] };
}

/** Returns the frame's length. */
export function appendFrame(out: ByteBuffer, payload: Uint8Array, records: number): number {
  for (const word of [payload.length, records, crc32(payload, records)]) appendWord(out, word);
  out.append(payload);
  return FRAME_HEAD_BYTES + payload.length;
}

export function appendWord(out: ByteBuffer, word: number): void {
  out.reserve(4);
  out.length = out.bytes.writeUInt32LE(word, out.length);
}

function storedRowOf({ shape, columns }: RowSchema): StoredRow {
  return { shape, columns: columns.map(({ name, type, mayBeEmpty }) => ({ name, type, mayBeEmpty })) };
}

function memberNames(node: SchemaNode): string[] {
  if (node.kind !== "object") return childrenOf(node).flatMap(memberNames);
  return node.fields.flatMap((field) => [field.name, ...memberNames(field.node)]);
}
