/** `millrace/formats`: what a custom format is written with. */
export type { ByteBuffer } from "../codec/byte-buffer.js";
export type { CellReader, CellWriter, Plain } from "../codec/cells.js";
export { BadRecordError, MillraceError, TransientError } from "../errors.js";
export { storageFor } from "../storage/index.js";
export { sourceOfPairs } from "./custom/pairs-source.js";
export { type ByteStream, type FileSplit, listFiles, openBytes, planFileSplits, readAll } from "./files/index.js";
export type * from "./format.js";
