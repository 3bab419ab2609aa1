/** `millrace/formats`: what a custom format is written with. */

export { BadRecordError, MillraceError, TransientError } from "../../base/index.js";
export type { ByteBuffer, CellReader, CellWriter, Plain } from "../../codec/index.js";
export {
  type ByteStream,
  type CommitContext,
  type FileSplit,
  type InputFormat,
  listFiles,
  type OutputFormat,
  openBytes,
  type PartFormat,
  type PlanContext,
  type Position,
  planFileSplits,
  type ReadContext,
  type RecordWriter,
  type RowSchema,
  readAll,
  type Source,
  type Split,
  sourceOfPairs,
  type TargetContext,
  type WriteContext,
} from "../../formats/index.js";
export { storageFor } from "../../storage/index.js";
